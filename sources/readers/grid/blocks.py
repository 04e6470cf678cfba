"""Writes a grid's tables as blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sources.document import CELL_SEPARATOR, Block, Kind, Mark, Unreadable
from sources.limits import MAX_CELLS, MAX_COLUMNS
from sources.readers.grid.layout import GridRow, GridTable, find_tables
from sources.readers.grid.values import Speller
from sources.readers.prose import could_be_heading, is_labelled
from sources.readers.row_groups import with_groups
from sources.readers.sizes import check_grid, too_many_cells


class Formatting(NamedTuple):
    """What a sheet shows of its structure. A cell is given by its row's number and its column."""

    merged_from_above: set[tuple[int, int]]
    widths: dict[tuple[int, int], int]  # Of the cells that are merged over columns.
    bold_labels: set[int]  # The rows that are one bold cell over a row that is not bold.


_UNFORMATTED = Formatting(set(), {}, set())


class Grids:
    """Reads the grids of one file, and keeps count of their size."""

    def __init__(self, locale: str, *, from_1904: bool = False) -> None:
        self.speller = Speller(locale, from_1904=from_1904)
        self.notes = self.speller.notes
        self._rows = self._filled = self._cells = 0

    def count(self, row: GridRow) -> GridRow:
        """Call this as each row is met, so that a file past a limit is refused before it is all read."""
        self._rows += 1
        self._filled += len(row.cells)
        check_grid(self._rows, self._filled)
        if len(row.cells) > MAX_COLUMNS:
            raise Unreadable(f"A row has more than {MAX_COLUMNS:,} columns. Remove those that are not needed.")
        return row

    def blocks(self, rows: Sequence[GridRow], level: int = 1, formatting: Formatting = _UNFORMATTED) -> Iterator[Block]:
        """Turn a grid into blocks. The title of a table becomes a heading of this `level`."""
        for table in find_tables(rows):
            for at, row in enumerate(table.above):
                yield _remark(row, 0 if at else level)
            yield from with_groups(list(self.table(table, formatting)))
            yield from (_remark(row, 0) for row in table.below)

    def table(self, table: GridTable, formatting: Formatting = _UNFORMATTED) -> Iterator[Block]:
        header = table.header
        used = sorted({column for row in (*table.rows, *filter(None, [header])) for column in row.cells})
        self._cells += len(used) * len(table.rows)
        if self._cells > MAX_CELLS:
            raise too_many_cells()
        names = tuple(str(header.cells.get(column, "")) if header else "" for column in used)
        if header:
            yield _row(Kind.HEADER, header.number, names, ())
        rows = [row for row in table.rows if not header or row.cells != header.cells]
        rows = [_widened(row, used, formatting) for row in rows] if header and formatting.widths else rows
        columns = self.speller.respell(names, [[row.cells.get(c, "") for row in rows] for c in used])
        for row, cells in zip(rows, zip(*columns, strict=True), strict=True):
            if (len(used) == 1 and not header) or _is_a_banner(row, formatting):
                yield _remark(row, 0)
            else:
                merged = (at for at, column in enumerate(used) if (row.number, column) in formatting.merged_from_above)
                yield _row(Kind.ROW, row.number, tuple(map(str, cells)), names if header else (), tuple(merged))


def _is_a_banner(row: GridRow, formatting: Formatting) -> bool:
    is_set_off = row.number in formatting.bold_labels or (row.number, min(row.cells)) in formatting.widths
    return len(row.cells) == 1 and is_set_off


def _widened(row: GridRow, used: Sequence[int], formatting: Formatting) -> GridRow:
    """A cell that is merged over columns is stated of each, unless it is the label with which its row begins."""
    cells = dict(row.cells)
    for left, text in list(row.cells.items())[1:]:
        if width := formatting.widths.get((row.number, left)):
            cells |= {column: text for column in used if left < column < left + width}
    return GridRow(row.number, cells)


def _row(
    kind: Kind, number: int, cells: tuple[str, ...], columns: tuple[str, ...], merged: tuple[int, ...] = ()
) -> Block:
    marks = (Mark(0, number),)
    return Block(kind, CELL_SEPARATOR.join(cells), cells=cells, columns=columns, marks=marks, merged=merged)


def _remark(row: GridRow, level: int) -> Block:
    """Make a block of a row outside any table. If a `level` is given, a lone short cell is a title of that level."""
    cells = [str(cell) for cell in dict.fromkeys(row.cells.values())]
    text = f"{cells[0].removesuffix(':')}: {cells[1]}" if len(cells) == 2 else "; ".join(cells)
    text = text.removeprefix("# ")
    titles = bool(level) and len(cells) == 1 and could_be_heading(text) and not is_labelled(text)
    return Block(Kind.HEADING if titles else Kind.PARAGRAPH, text, level * titles, marks=(Mark(0, row.number),))
