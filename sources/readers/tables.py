"""Tables as rows under named columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sources.document import CELL_SEPARATOR, Block, Kind, Mark
from sources.readers.headers import names_columns
from sources.readers.outline.columns import are_opposed
from sources.readers.prose import BULLETS
from sources.readers.row_groups import with_groups
from sources.readers.tree import CELLS, HEADINGS, ROW_GROUPS, Element

_LONGEST_VALUE = 1500  # a longer cell in a table without a header is a page's column, not a value
_LONGEST_REPEAT = 300
_LONGEST_NAME = 6  # of a column, in words
_SAMPLE = 20  # of rows, to see what the columns hold


class HtmlRow(NamedTuple):
    cells: list[Element]
    in_head: bool


class HtmlTable(NamedTuple):
    element: Element
    rows: list[HtmlRow]
    outside: Element  # the caption, and whatever else is in no cell


@dataclass(eq=False)
class _Cell:
    content: Block | None
    names_column: bool
    bold: bool
    row: int


_Grid = list[list[_Cell | None]]


def parse(element: Element) -> HtmlTable:
    table = HtmlTable(element, [], Element("div", element.number))

    def collect(parent: Element, in_head: bool) -> None:
        cells: list[Element] = []
        for node in parent.children:
            if isinstance(node, Element) and node.tag in CELLS:
                if not cells:
                    table.rows.append(HtmlRow(cells, in_head))
                cells.append(node)
            elif isinstance(node, Element) and node.tag in {"tr", "form", *ROW_GROUPS}:
                collect(node, in_head or node.tag == "thead")
            else:
                table.outside.children.append(node)

    collect(element, False)
    if _has_opposed_columns(table):
        table.rows[0] = table.rows[0]._replace(in_head=True)  # "Do" and "Don't" name columns, however they are set.
    return table


def _has_opposed_columns(table: HtmlTable) -> bool:
    return bool(table.rows) and are_opposed([cell.text().strip() for cell in table.rows[0].cells])


def to_blocks(table: HtmlTable, read_cell: Callable[[Element], list[Block]], level: int) -> list[Block] | None:
    """Turn a table into blocks. A table that only lays out a page gives None."""
    if _is_layout(table) or (places := _place(table.rows)) is None:
        return None
    cells: dict[Element, _Cell] = {}
    asides: list[list[Block]] = [[] for _ in table.rows]
    holds_lists = _has_opposed_columns(table)
    for index, row in enumerate(table.rows):
        for element in row.cells:
            blocks = read_cell(element)
            content = [block for block in blocks if block.kind is not Kind.SKIPPED]
            asides[index].extend(block for block in blocks if block.kind is Kind.SKIPPED)
            bold = all(block.kind is Kind.HEADING or not any(map(str.isalpha, block.text)) for block in content)
            bold = bold and (not content or element.contains("b", "strong", *HEADINGS) or content[0].level > 0)
            if holds_lists:
                content = [replace(block, kind=Kind.ITEM) for block in content]
            cells[element] = _Cell(join(content), row.in_head or element.tag == "th", bold, index)
    grid = _drop_spacers([[cells[element] if element else None for element in row] for row in places])

    head = _head(grid)
    names = [_column_name([grid[index][column] for index in head]) for column in range(len(grid[0]))] if head else []
    columns = tuple(name.text if name else "" for name in names)
    result: list[Block | None] = []
    for index, line in enumerate(grid):
        if head and index == head[0]:
            result.append(make_row(Kind.HEADER, names, (), level))
        elif index not in head:
            result.append(_body_row(line, index, columns if head and index > head[0] else (), level))
        result.extend(asides[index])
    return with_groups([block for block in result if block])


def join(blocks: Sequence[Block | None], separator: str | None = None) -> Block | None:
    """One line from several blocks, with their marks and links."""
    pieces: list[str] = []
    marks: list[Mark] = []
    length = 0
    for index, block in enumerate(blocks):
        before = blocks[index - 1] if index else None
        if index:
            listed = before and block and Kind.ITEM in (before.kind, block.kind) and before.text[-1].isalnum()
            pieces.append(separator or ("; " if listed else " "))
            length += len(pieces[-1])
        if block:
            code = block.kind is Kind.CODE
            for mark in block.marks[:1] if code else block.marks:
                if not marks or marks[-1].number != mark.number:
                    marks.append(Mark(length + mark.offset if marks else 0, mark.number))
            pieces.append(" ".join(block.text.split()) if code else block.text)
            length += len(pieces[-1])
    if not marks:
        return None
    links = tuple(link for block in blocks if block for link in block.links)
    return Block(Kind.PARAGRAPH, "".join(pieces), links=links, marks=tuple(marks))


def _is_layout(table: HtmlTable) -> bool:
    if table.element.attributes.get("role") in ("presentation", "none") or not table.rows:
        return True
    cells = [cell for row in table.rows for cell in row.cells]
    if not table.rows[0].in_head and all(cell.tag == "th" for cell in cells):  # Mail templates set columns so.
        said = [text for cell in cells if (text := cell.text().strip())]
        return table.element.contains("table") or len(said) < 2 or any(map(_is_prose, said))
    if table.rows[0].in_head or any(cell.tag == "th" for cell in cells):
        return False
    return (
        all(len(row.cells) == 1 for row in table.rows)
        or table.element.contains("table", "h1", "h2")
        or any(len(" ".join(cell.text().split())) > _LONGEST_VALUE for cell in cells)
    )


def _is_prose(text: str) -> bool:
    return len(text.split()) > _LONGEST_NAME and "." in text


def _place(rows: list[HtmlRow]) -> list[list[Element | None]] | None:
    """Puts each cell in every position that it spans. None if that would dwarf the table itself."""
    budget = 10_000 + 20 * sum(len(row.cells) for row in rows)
    grid: list[dict[int, Element]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for cell in row.cells:
            while column in grid[index]:
                column += 1
            width = min(max(1, cell.integer("colspan", 1)), 100)
            for line in grid[index : index + (cell.integer("rowspan", 1) or len(rows))]:
                line.update(dict.fromkeys(range(column, column + width), cell))
                if (budget := budget - width) < 0:
                    return None
            column += width
    width = max(max(line) for line in grid) + 1
    return [[line.get(column) for column in range(width)] for line in grid] if width * len(rows) < 2 * budget else None


def _drop_spacers(grid: _Grid) -> _Grid:
    """Keeps the columns in which some text starts."""
    used = {
        column
        for line in grid
        for column, cell in enumerate(line)
        if cell and cell.content and not (column and line[column - 1] is cell)
    }
    kept = sorted(used)
    return [[line[column] for column in kept] for line in grid]


def _filled(line: Sequence[_Cell | None]) -> list[_Cell]:
    return [cell for cell in dict.fromkeys(line) if cell and cell.content]


def _head(grid: _Grid) -> range:
    """The rows that name the columns. A title that spans the table may come before them."""
    rows = [(index, cells) for index, line in enumerate(grid) if (cells := _filled(line))]
    if len(rows) > 2 and len(rows[0][1]) == 1 and len(set(grid[rows[0][0]])) == 1 and len(grid[0]) > 1:
        rows = rows[1:]
    if not rows:
        return range(0)
    first = rows[0][0]
    marked = 0
    while marked < min(len(rows), 4) and all(cell.names_column for cell in rows[marked][1]):
        if marked and len(set(grid[rows[marked][0]])) == 1:
            break
        marked += 1
    if marked:
        return range(first, (rows[marked - 1][0] if marked < len(rows) else first) + 1)
    bold = [all(cell.bold for cell in cells) for _, cells in rows[:2]]
    if bold == [True, False] and len(rows[0][1]) > 1:
        return range(first, first + 1)
    top, *body = ([cell.content.text if cell and cell.content else "" for cell in grid[at]] for at, _ in rows[:_SAMPLE])
    return range(first, first + names_columns(top, body))


def _column_name(cells: Sequence[_Cell | None]) -> Block | None:
    return join([cell.content for cell in _filled(cells)])


def _body_row(line: Sequence[_Cell | None], index: int, columns: tuple[str, ...], level: int) -> Block | None:
    filled = _filled(line)
    if not any(cell.row == index for cell in filled):
        return None
    contents = [cell.content for cell in filled if cell.content]
    if len(contents) == 1 and (not columns or (len(line) > 1 and len(set(line)) == 1)):
        return replace(contents[0], level=level)
    if len(contents) == 2 and not columns and contents[0].text in BULLETS:
        return replace(contents[1], kind=Kind.ITEM, level=level + 1)
    values: list[Block | None] = []
    merged: list[int] = []
    for column, cell in enumerate(line):
        content = cell.content if cell else None
        spanned = column > 0 and line[column - 1] is cell
        if not columns and (spanned or cell is None):
            continue
        repeated = cell and (spanned or cell.row != index)
        if content and repeated and (len(content.text) > _LONGEST_REPEAT or _same_name(columns, column, spanned)):
            content = None
        if content and cell and cell.row != index:
            merged.append(len(values))
        values.append(content)
    row = make_row(Kind.ROW, values, columns, level)
    return row and replace(row, merged=tuple(merged))


def _same_name(columns: tuple[str, ...], column: int, spanned: bool) -> bool:
    return spanned and columns[column] == columns[column - 1]


def make_row(kind: Kind, values: Sequence[Block | None], columns: tuple[str, ...], level: int) -> Block | None:
    joined = join(values, CELL_SEPARATOR)
    cells = tuple(value.text if value else "" for value in values)
    return replace(joined, kind=kind, level=level, cells=cells, columns=columns) if joined else None
