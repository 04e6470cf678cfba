"""Gives a table's rows their columns' names, which carry over from page to page."""

from collections.abc import Callable

from sources.document import Block, Kind
from sources.readers.grid.values import is_value
from sources.readers.pdf.model import Cell, PdfLine, PdfTable, text_of
from sources.readers.spans import Span, make_block
from sources.readers.tables import make_row

_LONGEST_NAME = 80


class Rows:
    def __init__(self, read_cell: Callable[[Cell], list[Span]]) -> None:
        self.read_cell = read_cell
        self.columns: tuple[str, ...] = ()
        self._last: PdfLine | None = None

    def interrupt(self) -> None:
        """Note that other text has come between the rows."""
        self.columns, self._last = (), None

    def block(self, line: PdfLine, cells: list[Cell]) -> Block | None:
        last, self._last = self._last, line
        is_header = False
        if line.table and (not last or last.table is not line.table):
            goes_on = bool(last and last.page < line.page) and len(self.columns) == len(cells)
            # A table that goes on may begin with any row, so only a clear header counts.
            is_header = _has_header(line.table, surely=goes_on) or tuple(map(text_of, cells)) == self.columns
            self.columns = self.columns if goes_on else ()
        columns = self.columns if line.table or (last and last.page < line.page) else ()
        columns = columns if len(columns) == len(cells) else ()
        distinct = list({id(cell): cell for cell in cells if cell}.values())
        if len(distinct) == 1 and (not columns or sum(map(bool, cells)) > 1):
            return make_block(Kind.PARAGRAPH, self.read_cell(distinct[0]))
        values = [make_block(Kind.ROW, self.read_cell(cell)) for cell in (cells if is_header or columns else distinct)]
        if not is_header:
            return make_row(Kind.ROW, values, columns, 0)
        if header := make_row(Kind.HEADER, values, (), 0):
            self.columns = header.cells
        return header


def _has_header(table: PdfTable, *, surely: bool) -> bool:
    first, *body = table.rows
    names = [text_of(cell) for cell in first]
    if not all(names[1:]) or any(len(name) > _LONGEST_NAME or name.endswith(":") for name in names):
        return False
    if len(set(names)) < len(names) or any(is_value(name) and len(name) != len("2025") for name in names):
        return False
    bold = [all(line.bold for cell in row for line in cell) for row in table.rows[:2]]
    if bold == [True, False]:
        return True
    columns = [[text_of(row[at]) for row in body if row[at]] for at in range(len(first))]
    typed = any(not is_value(n) and 2 * sum(map(is_value, c)) > len(c) > 1 for n, c in zip(names, columns, strict=True))
    plain = not any(map(str.isdigit, "".join(names)))
    return typed or (not surely and (not names[0] or (table.ruled and plain and len(first) > 2)))
