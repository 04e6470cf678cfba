"""Gives a table's rows their columns' names, which carry over from page to page."""

from collections.abc import Callable
from dataclasses import replace
from itertools import dropwhile, pairwise

from sources.document import Block, Kind
from sources.readers.grid.values import is_value
from sources.readers.headers import names_columns
from sources.readers.looks import see
from sources.readers.options import Options
from sources.readers.pdf.model import Cell, PdfLine, PdfTable, text_of
from sources.readers.spans import Span, make_block
from sources.readers.tables import make_row

_LONGEST_NAME = 80

_Row = list[Cell]


class Rows:
    def __init__(self, read_cell: Callable[[Cell], list[Span]], options: Options) -> None:
        self._read_cell, self._options = read_cell, options
        self.columns: tuple[str, ...] = ()
        self._last: PdfLine | None = None
        self._head: list[_Row] = []
        self._asides: list[Block] = []

    def interrupt(self) -> None:
        """Note that other text has come between the rows."""
        self.columns, self._last = (), None

    def blocks(self, line: PdfLine, cells: _Row, below: _Row) -> list[Block]:
        """The row, and then whatever was struck or hidden in it."""
        last, self._last, self._asides = self._last, line, []
        turns_the_page = bool(last and last.page < line.page)
        if line.table and (not last or last.table is not line.table):
            goes_on = turns_the_page and len(self.columns) == len(cells)
            self._head = _head(line.table, self.columns if goes_on else ())
            self.columns = self.columns if goes_on else ()
        elif line.table and last and not self.columns and len(_distinct(last.cells)) == 1:
            # A form sets one table under another, with only a caption between them.
            rest = [*dropwhile(lambda row: row is not cells, line.table.rows)]
            self._head = self._head or rest[: _is_header(cells, rest[1:], ruled=False, surely=True)]
        if any(cells is row for row in self._head):
            rows = [self._header()] if cells is self._head[0] else []
        elif _heads_pairs(_distinct(cells), _distinct(below)):
            rows = [replace(title, kind=Kind.HEADER) for title in map(self._value, _distinct(cells)) if title]
        else:
            has_columns = (line.table or turns_the_page) and len(self.columns) == len(cells)
            above = last.cells if last and line.table and last.table is line.table else []
            rows = self._body(cells, above, self.columns if has_columns else (), in_table=bool(line.table))
        return [*filter(None, rows), *dict.fromkeys(self._asides)]

    def _header(self) -> Block | None:
        header = make_row(Kind.HEADER, [self._value(cell) for cell in _names(self._head)], (), 0)
        self.columns = header.cells if header else ()
        return header

    def _body(self, cells: _Row, above: _Row, columns: tuple[str, ...], *, in_table: bool) -> list[Block | None]:
        distinct = _distinct(cells)
        if len(distinct) == 1 and (not columns or sum(map(bool, cells)) > 1):
            return [self._value(distinct[0])]
        if not columns:
            if in_table and _is_pairs(distinct):
                pairs = zip(distinct[::2], distinct[1::2], strict=True)
                return [make_row(Kind.ROW, [self._value(label), self._value(value)], (), 0) for label, value in pairs]
            kept = [at for at, cell in enumerate(cells) if not (at and cell and cell is cells[at - 1])]
            cells, above = [cells[at] for at in kept], [above[at] for at in kept if above]
        row = make_row(Kind.ROW, [self._value(cell) for cell in cells], columns, 0)
        merged = (at for at, cell in enumerate(cells) if cell and any(cell is c for c in above))
        return [replace(row, merged=tuple(merged))] if row else []

    def _value(self, cell: Cell) -> Block | None:
        seen = see(self._read_cell(cell), self._options)
        self._asides += seen.asides
        return make_block(Kind.PARAGRAPH, seen.spans)


def _distinct(row: _Row) -> _Row:
    return list({id(cell): cell for cell in row if cell}.values())


def _is_bold(cell: Cell) -> bool:
    return all(line.bold for line in cell)


def _is_pairs(cells: _Row) -> bool:
    """A form often sets its entries side by side, each a label and a value."""
    labels = [_is_bold(cell) or text_of(cell).endswith(":") for cell in cells]
    return len(cells) > 2 and labels == [True, False] * (len(cells) // 2)


def _heads_pairs(titles: _Row, below: _Row) -> bool:
    """Whether these are the titles of forms that stand side by side."""
    are_titles = all(_is_bold(cell) and not any(map(str.isdigit, text_of(cell))) for cell in titles)
    return are_titles and len(below) == 2 * len(titles) and _is_pairs(below)


def _names(head: list[_Row]) -> _Row:
    return [[line for cell in _distinct(list(column)) for line in cell] for column in zip(*head, strict=True)]


def _head(table: PdfTable, earlier: tuple[str, ...]) -> list[_Row]:
    """The rows that name the columns. `earlier` are the names on the page before, if the table may go on from there."""
    rows = table.rows
    if len(rows) > 2 and len(_distinct(rows[0])) == 1 and all(rows[0]):
        rows = rows[1:]  # It is the table's title.
    has_tiers = len(rows) > 2 and any(cell and cell is other for cell, other in pairwise(rows[0]))
    for count in (2, 1) if has_tiers else (1,):
        names = _names(rows[:count])
        if count == 2 and any(is_value(text_of(cell)) and not _is_year(text_of(cell)) for cell in rows[1]):
            continue
        # A table that goes on may begin with any row, so only a clear header counts.
        if tuple(map(text_of, names)) == earlier or _is_header(names, rows[count:], table.ruled, surely=bool(earlier)):
            return rows[:count]
    return []


def _is_year(text: str) -> bool:
    return len(text) == len("2025") and text.isdecimal()


def _is_header(first: _Row, body: list[_Row], ruled: bool, *, surely: bool) -> bool:
    names = [text_of(cell) for cell in first]
    given = [name for name in names if name]
    if not all(names[1:]) and (len(given) < 3 or 2 * len(given) <= len(names)):
        return False
    if any(
        len(name) > _LONGEST_NAME or name.endswith(":") or (is_value(name) and not _is_year(name)) for name in given
    ):
        return False
    if len(set(given)) < len(given) or _is_pairs(_distinct(first)):
        return False
    if all(map(_is_bold, first)) and any(not all(map(_is_bold, row)) for row in body[:2]):
        return True
    columns = [[text_of(row[at]) for row in body if row[at]] for at in range(len(first))]
    fewest = 1 if len(first) > 2 and not surely else 2
    typed = any(
        name and not is_value(name) and 2 * sum(map(is_value, values)) > len(values) >= fewest
        for name, values in zip(names, columns, strict=True)
    )
    # Without names, nothing would show which of a row's cells were empty.
    has_holes = all(names) and not all(map(all, body))
    plain = not any(map(str.isdigit, "".join(names))) and len(first) > 2
    if typed or surely:
        return typed
    is_named = names_columns(names, [[text_of(cell) for cell in row] for row in body])
    return is_named or not names[0] or (plain and (ruled or has_holes))
