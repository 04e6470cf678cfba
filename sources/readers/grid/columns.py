"""What each column of a table holds, and which way to take its cells that can be read in two."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sources.readers.grid import customs
from sources.readers.grid.customs import DATES, NUMBERS, Readings
from sources.readers.grid.days import read_day
from sources.readers.grid.numbers import read_number
from sources.readers.grid.words import names_identifiers

_LIST = re.compile(r"\d+(?:,\d+){2,}")
_OUTLINE = re.compile(r"\d\d?(?:\.[1-9]\d?)?")


class Exact(str):
    """A value that its file stores as a number or a date, so that there is nothing to guess."""

    __slots__ = ()


class GridColumn(NamedTuple):
    name: str
    cells: list[str]
    kind: str  # DATES, NUMBERS or ""
    readings: dict[str, Readings]

    @property
    def doubtful(self) -> list[str]:
        return [cell for cell, both in self.readings.items() if all(both) and both[0] != both[1]]

    @property
    def proofs(self) -> set[int]:
        """The customs for which it has a cell that allows no other."""
        return {int(both[0] is None) for both in self.readings.values() if None in both}


class ChosenCustom(NamedTuple):
    custom: int | None  # None when nothing settles it
    needs_locale: bool = False  # the file alone leaves it open, so another locale could give another reading


def survey(name: str, cells: list[str]) -> GridColumn:
    written = [cell for cell in cells if not isinstance(cell, Exact) and any(map(str.isdecimal, cell[:50]))]
    distinct = dict.fromkeys(written)
    if distinct and not names_identifiers(name) and not any(map(_is_list, distinct)):
        for kind, read in ((DATES, read_day), (NUMBERS, read_number)):
            readings: dict[str, Readings] = {cell: both for cell in distinct if (both := read(cell))}
            if 2 * sum(cell in readings for cell in written) >= len(written):
                return GridColumn(name, cells, kind, readings)
    return GridColumn(name, cells, "", {})


def _is_list(cell: str) -> bool:
    """Whether the cells are lists and not numbers: beside "1,2,3", "1,2" is a list too."""
    return bool(_LIST.fullmatch(cell)) and not read_number(cell)


def choose(
    columns: Sequence[GridColumn], shown_in_file: Callable[[str], int | None], locale: str
) -> list[ChosenCustom]:
    """A cell that reads two ways follows its column, else its table, else its file, else the locale."""
    # A first column of 1.1, 1.2 and 2.1 numbers the rows, and says nothing of the decimal mark.
    telling = columns[1:] if columns and all(map(_OUTLINE.fullmatch, columns[0].readings)) else columns
    by_table = {
        kind: customs.sole(custom for column in telling if column.kind == kind for custom in column.proofs)
        for kind in (DATES, NUMBERS)
    }

    def choice(column: GridColumn) -> ChosenCustom:
        doubtful, proofs, kind = column.doubtful, column.proofs, column.kind
        if len(proofs) == 1 or not doubtful:
            return ChosenCustom(min(proofs, default=customs.AMERICAN))
        # A column that keeps both customs shows that its file keeps neither.
        shown = None if proofs else by_table[kind]
        if shown is None and kind == NUMBERS:
            shown = customs.shown_by_currency(doubtful)
        if shown is None and not proofs:
            shown = shown_in_file(kind)
        if shown is not None:
            return ChosenCustom(shown)
        custom = customs.of_locale(kind, locale)
        if custom is None and kind == NUMBERS and not proofs:
            has_whole = any(both[0] == both[1] and cell != "0" for cell, both in column.readings.items())
            custom = customs.shown_by_zeros(doubtful, beside_whole_numbers=has_whole)
        return ChosenCustom(custom, needs_locale=True)

    return [choice(column) for column in columns]
