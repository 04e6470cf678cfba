"""Writes each column's numbers and dates in one spelling, so that how a table was saved changes no claim."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from sources.document import Doubt
from sources.readers.grid import customs
from sources.readers.grid.columns import ChosenCustom, Exact, GridColumn, choose, survey
from sources.readers.grid.days import from_serial, read_day
from sources.readers.grid.numbers import read_number
from sources.readers.grid.words import names_dates, names_identifiers

SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|ERROR!|###+)|Err:5\d\d")
_DOUBTFUL_YEAR = re.compile(r"\d\d?[-/.]\d\d?[-/.][3-6]\d(?!\d)")
_WHOLE = re.compile(r"-?\d+\.0")


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, and so no name."""
    return isinstance(cell, Exact) or bool(any(map(str.isdecimal, cell[:50])) and (read_day(cell) or read_number(cell)))


class Speller:
    """Respells the columns of one file, and keeps what it has to say of them."""

    def __init__(self, locale: str, *, from_1904: bool = False) -> None:
        self.locale, self.from_1904 = locale, from_1904
        self.all_cells: Iterable[str] = ()  # of the whole file. They are read only if a table leaves a doubt
        self.notes: list[str] = []
        self.doubts: list[Doubt] = []

    def respell(self, names: Sequence[str], cells: Sequence[list[str]]) -> list[list[str]]:
        """Rewrite the dates and numbers of some columns so that each has one reading."""
        named = enumerate(zip(names, cells, strict=True), 1)
        columns = [survey(name or str(at), column) for at, (name, column) in named]
        choices = choose(columns, lambda kind: self._shown[kind], self.locale)
        return [self._respelled(column, choice) for column, choice in zip(columns, choices, strict=True)]

    @cached_property
    def _shown(self) -> dict[str, int | None]:
        text = "\n".join(cell for cell in self.all_cells if not isinstance(cell, Exact))
        return {kind: customs.shown_in(kind, text) for kind in (customs.DATES, customs.NUMBERS)}

    def _respelled(self, column: GridColumn, choice: ChosenCustom) -> list[str]:
        custom = choice.custom or 0
        left = set(column.doubtful if choice.custom is None else ())
        plain = {c: both[custom] or both[not custom] or c for c, both in column.readings.items() if c not in left}
        if choice.needs_locale:
            self._note(column, choice.custom)
        if column.kind == customs.DATES and (short := next(filter(_DOUBTFUL_YEAR.match, plain), None)):
            self.notes.append(
                f"The years in column “{column.name}” lack their century. {short} was read as {plain[short]}."
            )
        respelled = [cell if isinstance(cell, Exact) else plain.get(cell, cell) for cell in column.cells]
        return _tidy(column.name, respelled, self.notes, from_1904=self.from_1904)

    def _note(self, column: GridColumn, custom: int | None) -> None:
        doubtful = column.doubtful
        example, both = doubtful[0], column.readings[doubtful[0]]
        if custom is None:
            outcome = f"{example} is {both[0]} or {both[1]}. Nothing is computed from them until a locale is chosen."
        elif self.locale:
            outcome = f"They were read as the locale {self.locale} writes them: {example} is {both[custom]}."
        else:
            outcome = f"Their zeros show that {example} is {both[custom]}."
        self.notes.append(f"The {column.kind} in column “{column.name}” can be read in two ways. {outcome}")
        is_open = custom is None and column.kind == customs.NUMBERS
        self.doubts.append(Doubt(column.kind, column.name, tuple(doubtful) if is_open else ()))


def _tidy(name: str, cells: list[str], notes: list[str], *, from_1904: bool) -> list[str]:
    """Undoes what exporting does to a whole column."""
    filled = [cell for cell in cells if cell]
    if errors := [cell for cell in filled if cell[0] in "#E" and SPREADSHEET_ERROR.fullmatch(cell)]:
        notes.append(f"Column “{name}” holds a spreadsheet error ({errors[0]}) in {len(errors)} of its cells.")
    if not filled or names_identifiers(name):
        return cells
    if all(cell.lower() in ("true", "false") for cell in filled):
        return [cell.lower() for cell in cells]
    if len(filled) > 1 and all(map(_WHOLE.fullmatch, filled)):
        return [cell.removesuffix(".0") for cell in cells]
    serials = [cell for cell in filled if not read_day(cell)] if names_dates(name) else []
    if serials and all(map(from_serial, serials)):
        example = f"{serials[0]} is {from_serial(serials[0], from_1904=from_1904)}"
        notes.append(f"The numbers in column “{name}” were read as a spreadsheet's dates: {example}.")
        return [from_serial(cell, from_1904=from_1904) or cell for cell in cells]
    return cells
