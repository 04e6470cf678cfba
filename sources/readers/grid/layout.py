"""Finds the tables in a grid, among its titles, remarks and empty rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sources.language.english import units
from sources.readers.grid.days import read_day
from sources.readers.grid.values import is_value

_LONGEST_NAME = 200
_MOST_LINES_ABOVE = 30
_SAMPLE = 20  # of the rows below a header, to see what its columns hold
_YEAR = re.compile(r"(?:19|20)\d\d")
_NO_UNIT = ("", "-", "–", "—")
_BRACKETED = re.compile(r"[(\[](.{1,20})[)\]]")


class GridRow(NamedTuple):
    number: int
    cells: dict[int, str]  # the filled ones, by column


@dataclass
class GridTable:
    above: list[GridRow] = field(default_factory=list)  # titles and remarks
    header: GridRow | None = None
    rows: list[GridRow] = field(default_factory=list)
    below: list[GridRow] = field(default_factory=list)


def find_tables(rows: Sequence[GridRow]) -> Iterator[GridTable]:
    """`rows` leaves out the empty ones, which show as gaps in the numbers."""
    for side in _sides(rows):
        start = 0
        while start < len(side):
            table, first = _open(side, start)
            start = _end(side, first, table)
            table.rows = list(side[first:start])
            _take_remarks(table)
            yield table


def _sides(rows: Sequence[GridRow]) -> list[Sequence[GridRow]]:
    """Parts tables that stand side by side: an empty column lies between them, and their rows differ."""
    used = sorted({column for row in rows for column in row.cells})
    for at in range(2, len(used) - 1):
        if used[at] - used[at - 1] > 1:
            left = [GridRow(n, part) for n, cells in rows if (part := {c: v for c, v in cells.items() if c < used[at]})]
            right = [
                GridRow(n, part) for n, cells in rows if (part := {c: v for c, v in cells.items() if c >= used[at]})
            ]
            extents = [[row.number for row in side if len(row.cells) > 1] for side in (left, right)]
            if all(extents) and (extents[0][0] != extents[1][0] or abs(extents[0][-1] - extents[1][-1]) > 1):
                return [left, right]
            break
    return [rows]


def _open(rows: Sequence[GridRow], start: int) -> tuple[GridTable, int]:
    """The table that begins here, without its rows, and where those begin."""
    for at in range(start, min(len(rows), start + _MOST_LINES_ABOVE)):
        row, below = rows[at], _run(rows, at + 1)
        if _is_preamble(rows, at):
            continue
        table = GridTable(list(rows[start:at]))
        if len(below) > 1 and _is_subheader(row, below[0], below[1:]):
            table.header, at = _stack(row, below[0], table), at + 1
        elif _is_header(row, below):
            table.header = row
            if len(table.above) and len(table.above[-1].cells) > 1 and _needs_groups(table.above[-1], row):
                table.header = _stack(table.above.pop(), row, table)
        else:
            return table, at
        if at + 2 < len(rows) and (named := _with_units(table.header, rows[at + 1], _run(rows, at + 2))):
            table.header, at = named, at + 1
        return table, at + 1
    return GridTable(), start


def _run(rows: Sequence[GridRow], start: int) -> Sequence[GridRow]:
    """The first few rows from here on, up to an empty one."""
    run = rows[start : start + _SAMPLE]
    return run[: next((at for at in range(2, len(run)) if run[at].number > run[at - 1].number + 1), len(run))]


def _is_preamble(rows: Sequence[GridRow], at: int) -> bool:
    """Whether a row is a title, or a detail such as "Exported by: Maria"."""
    cells = list(rows[at].cells.values())
    ahead = rows[at + 1 : at + 1 + _SAMPLE]
    if not ahead or cells[0].startswith("# "):
        return bool(ahead) and (len(cells) < 3 or not cells[0].startswith("# of "))
    if len(cells) == 1:
        return ahead[0].number > rows[at].number + 1 or any(len(row.cells) > 1 for row in ahead)
    if len(cells) > 2:
        return False
    for index, row in enumerate(ahead):
        following = ahead[index + 1 :]
        if len(row.cells) > 2:
            wide = 2 * sum(len(other.cells) > 2 for other in following) > len(following)
            return wide and _is_header(row, following) and not _lists_numbers(ahead[:index])
        if len(row.cells) == 2 and row.number > rows[at + index].number + 1:
            details = cells[0].endswith(":") or (bool(_typed(following)) and not _lists_numbers(ahead[:index]))
            return details and bool(following) and _is_header(row, following)
    return False


def _lists_numbers(rows: Sequence[GridRow]) -> bool:
    """Details of an export hold names and dates. Several numbers make a table of their own."""
    return sum(is_value(cell) and not read_day(cell) for row in rows for cell in row.cells.values()) > 1


def _typed(rows: Sequence[GridRow]) -> set[int]:
    """The columns that hold mostly numbers or dates."""
    balance: dict[int, int] = {}
    for row in rows:
        for column, cell in row.cells.items():
            balance[column] = balance.get(column, 0) + (1 if is_value(cell) else -1)
    return {column for column, lead in balance.items() if lead > 0}


def _is_header(row: GridRow, below: Sequence[GridRow]) -> bool:
    if 2 * sum(len(cell) > _LONGEST_NAME for cell in row.cells.values()) >= len(row.cells):  # a survey has some
        return False
    values = {column: cell for column, cell in row.cells.items() if is_value(cell)}
    if not values:
        heads_list = (len(below) > 1 or bool(_typed(below))) and not row.cells[min(row.cells)].endswith((".", "!", "?"))
        return len(row.cells) > 1 or heads_list
    # Years, days and steps name columns too, when what stands below them is of another kind.
    under = [other.cells[column] for other in below for column in values if column in other.cells]
    if all(map(_YEAR.fullmatch, values.values())):
        return bool(under) and not all(map(_YEAR.fullmatch, under))
    if all(map(read_day, values.values())):
        return bool(under) and 2 * sum(bool(read_day(cell)) for cell in under) < len(under)
    named = _typed(below) & row.cells.keys() - values.keys()
    return len(named) >= len(values) or (
        len(values) > 2 and [*values.values()] == [str(n + 1) for n in range(len(values))]
    )


def _is_subheader(top: GridRow, row: GridRow, below: Sequence[GridRow]) -> bool:
    """Whether `top` only names groups of the columns that `row` names."""
    if row.number > top.number + 1 or not _is_header(row, below) or not _is_header(top, below):
        return False
    spans = bool(row.cells.keys() - top.cells.keys()) or len(set(top.cells.values())) < len(top.cells)
    typed = _typed(below)
    over_values = bool(typed) and len(typed & row.cells.keys()) > len(typed) / 2
    sparse = 2 * len(set(top.cells.values())) <= len(row.cells)
    return spans and (over_values or (sparse and not typed)) and not _with_units(top, row, below)


def _needs_groups(top: GridRow, row: GridRow) -> bool:
    return top.number + 1 == row.number and len(set(row.cells.values())) < len(row.cells)


def _stack(top: GridRow, row: GridRow, table: GridTable) -> GridRow:
    """One header from two. Names that are whole and distinct stay as they are, with their groups as a remark."""
    if len(set(row.cells.values())) == len(row.cells) and top.cells.keys() <= row.cells.keys():
        table.above.append(top)
        return row
    names, group = {}, ""
    for column in sorted(top.cells | row.cells):
        group = top.cells.get(column, group)
        names[column] = " ".join(dict.fromkeys(filter(None, (group, row.cells.get(column)))))
    return GridRow(top.number, names)


def _with_units(header: GridRow, row: GridRow, below: Sequence[GridRow]) -> GridRow | None:
    """The header with the units that stand in the row under it, if that is what the row holds."""
    row = GridRow(
        row.number, {column: cell for column, cell in row.cells.items() if cell.strip("[]()") not in _NO_UNIT}
    )
    bare = {column: m[1] if (m := _BRACKETED.fullmatch(cell)) else cell for column, cell in row.cells.items()}
    typed = _typed(below)
    measures = [column for column in bare if column in typed]
    if not measures or not bare.keys() <= header.cells.keys() or any(map(is_value, bare.values())):
        return None
    known = [
        c for c in measures if bare[c] != row.cells[c] or bare[c] in units.SYMBOLS or bare[c].lower() in units.NAMES
    ]
    if 2 * len(known) < len(measures) or (len(bare) > len(measures) and len(known) < 2):
        return None
    return GridRow(header.number, {c: f"{name} ({bare[c]})" if c in bare else name for c, name in header.cells.items()})


def _end(rows: Sequence[GridRow], first: int, table: GridTable) -> int:
    """Where the next table begins. An empty row alone ends nothing: people leave them between groups of rows."""
    for at in range(first + 1, len(rows)):
        if rows[at].number == rows[at - 1].number + 1:
            continue
        head = next((i for i in range(at, min(at + 3, len(rows))) if len(rows[i].cells) > 1), None)
        if head is None or not _is_header(rows[head], below := _run(rows, head + 1)) or not below:
            continue
        row = rows[head]
        if table.header and row.cells == table.header.cells:
            if head > at:
                return at
            continue
        before = rows[max(first, at - _SAMPLE) : at]
        columns = {column for other in (*before, table.header or before[0]) for column in other.cells}
        names_values = _typed(below) & row.cells.keys() or _typed(before) & row.cells.keys()
        complete = all(other.cells.keys() <= row.cells.keys() for other in below)
        if complete and (
            names_values or not row.cells.keys() <= columns or (head > at and row.cells.keys() != columns)
        ):
            return at
    return len(rows)


def _take_remarks(table: GridTable) -> None:
    """Lone cells that follow the last gap are footnotes, not rows."""
    rows = table.rows
    lone = next((at + 1 for at in reversed(range(len(rows))) if len(rows[at].cells) > 1), 0)
    for at in range(lone or len(rows), len(rows)):
        text = next(iter(rows[at].cells.values()))
        if rows[at].number > rows[at - 1].number + 1 or len(text.split()) > 5:
            table.rows, table.below = rows[:at], rows[at:]
            return
