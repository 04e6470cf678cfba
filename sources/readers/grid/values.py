"""Writes each column's numbers and dates in one spelling, so that how a table was saved changes no claim."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sources.readers.grid.days import from_serial, read_day
from sources.readers.grid.numbers import read_number
from sources.readers.grid.words import names_dates, names_identifiers

Readings = tuple[str | None, str | None]  # as the United States would read a cell, and as Germany would
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_LIST = re.compile(r"\d+(?:,\d+){2,}")
_DOUBTFUL_YEAR = re.compile(r"\d\d?[-/.]\d\d?[-/.][3-6]\d(?!\d)")
_WHOLE = re.compile(r"-?\d+\.0")


class Exact(str):
    """A value that its file stores as a number or a date, so that there is nothing to guess."""

    __slots__ = ()


class _Column(NamedTuple):
    name: str
    cells: list[str]
    kind: str  # "dates", "numbers" or ""
    readings: dict[str, Readings]


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, and so no name."""
    return isinstance(cell, Exact) or bool(any(map(str.isdecimal, cell[:50])) and (read_day(cell) or read_number(cell)))


def normalise(names: Sequence[str], cells: Sequence[list[str]], locale: str, notes: list[str]) -> list[list[str]]:
    """Takes and returns columns. A cell that reads two ways follows its column, else its table, else the locale."""
    columns = [_survey(name or str(at), column) for at, (name, column) in enumerate(zip(names, cells, strict=True), 1)]
    by_table = {kind: _evident(c for c in columns if c.kind == kind) for kind in ("dates", "numbers")}
    result = []
    for column in columns:
        choice = _evident([column])
        if choice is None:
            choice = by_table.get(column.kind)
        doubtful = next((cell for cell, both in column.readings.items() if all(both) and both[0] != both[1]), None)
        if choice is None and doubtful and not locale:
            notes.append(
                f"The {column.kind} in column “{column.name}” can be read in two ways, as {doubtful} shows. "
                "They stay as written, since no locale is chosen."
            )
            result.append(column.cells)
            continue
        if choice is None and doubtful:
            choice = _customary(locale, column.kind)
            notes.append(
                f"The {column.kind} in column “{column.name}” can be read in two ways. They were read as the locale "
                f"{locale} writes them: {doubtful} is {column.readings[doubtful][choice]}."
            )
        plain = {cell: both[choice or 0] or both[not choice] or cell for cell, both in column.readings.items()}
        if column.kind == "dates" and (short := next(filter(_DOUBTFUL_YEAR.match, plain), None)):
            notes.append(f"The years in column “{column.name}” lack their century. {short} was read as {plain[short]}.")
        respelled = [cell if isinstance(cell, Exact) else plain.get(cell, cell) for cell in column.cells]
        result.append(_tidy(column.name, respelled, notes))
    return result


def _survey(name: str, cells: list[str]) -> _Column:
    written = [cell for cell in cells if not isinstance(cell, Exact) and any(map(str.isdecimal, cell[:50]))]
    distinct = dict.fromkeys(written)
    if distinct and not names_identifiers(name) and not any(map(_is_list, distinct)):
        for kind, read in (("dates", read_day), ("numbers", read_number)):
            readings: dict[str, Readings] = {cell: both for cell in distinct if (both := read(cell))}
            if 2 * sum(cell in readings for cell in written) >= len(written):
                return _Column(name, cells, kind, readings)
    return _Column(name, cells, "", {})


def _is_list(cell: str) -> bool:
    """Beside "1,2,3", "1,2" is a list too."""
    return bool(_LIST.fullmatch(cell)) and not read_number(cell)


def _evident(columns: Iterable[_Column]) -> int | None:
    """Which of the two readings these columns call for, if some cells allow only it and none only the other."""
    sides = {int(both[0] is None) for column in columns for both in column.readings.values() if None in both}
    return sides.pop() if len(sides) == 1 else None


def _customary(locale: str, kind: str) -> int:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        customs = Locale.parse(locale.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        customs = Locale("en", "US")
    if kind == "numbers":
        return int(get_decimal_symbol(customs) == ",")
    pattern = customs.date_formats["short"].pattern
    return int(pattern.find("d") < pattern.find("M"))


def _tidy(name: str, cells: list[str], notes: list[str]) -> list[str]:
    """Undoes what exporting does to a whole column."""
    filled = [cell for cell in cells if cell]
    if errors := [cell for cell in filled if cell[0] == "#" and _SPREADSHEET_ERROR.fullmatch(cell)]:
        notes.append(f"Column “{name}” holds a spreadsheet error ({errors[0]}) in {len(errors)} of its cells.")
    if not filled or names_identifiers(name):
        return cells
    if all(cell.lower() in ("true", "false") for cell in filled):
        return [cell.lower() for cell in cells]
    if len(filled) > 1 and all(map(_WHOLE.fullmatch, filled)):
        return [cell.removesuffix(".0") for cell in cells]
    if names_dates(name) and all(map(from_serial, filled)):
        example = f"{filled[0]} is {from_serial(filled[0])}"
        notes.append(f"The numbers in column “{name}” were read as a spreadsheet's dates: {example}.")
        return [from_serial(cell) or "" for cell in cells]
    return cells
