"""Read a table of dos and don'ts down its columns. Two cells that are side by side in it have nothing in common."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from sources.document import CELL_SEPARATOR, Block, Kind
from sources.language.governing import excepts, forbids, heads_a_side, permits
from sources.readers.outline.blocks import cut

MOST_NAME_WORDS = 4


def list_opposed_columns(blocks: Sequence[Block]) -> list[Block]:
    result: list[Block] = []
    for is_table, run in groupby(blocks, key=lambda block: block.kind in (Kind.HEADER, Kind.ROW)):
        together = list(run)
        result += _table(together) if is_table else together
    return result


def _table(table: list[Block]) -> Iterator[Block]:
    head, *rows = table
    is_one_table = rows and not head.columns and all(row.kind == Kind.ROW for row in rows)
    if not is_one_table or not are_opposed(head.cells) or any(len(row.cells) != len(head.cells) for row in rows):
        yield from table
        return
    for column in range(len(head.cells)):
        yield replace(_cell(head, column), kind=Kind.PARAGRAPH)
        for row in rows:
            if row.cells[column] and column not in row.merged:
                yield replace(_cell(row, column), kind=Kind.ITEM, level=head.level + 1)


def are_opposed(names: Sequence[str]) -> bool:
    if len(names) != 2 or any(len(name.split()) > MOST_NAME_WORDS for name in names):
        return False
    against = [forbids(name) or excepts(name) for name in names]
    if all(map(heads_a_side, names)) and against[0] != against[1]:
        return True
    return any(map(forbids, names)) and any(map(permits, names))


def _cell(row: Block, column: int) -> Block:
    start = row.text.find(row.cells[column], len(row.cells[0] + CELL_SEPARATOR) if column and row.cells[0] else 0)
    cell = cut(row, max(0, start), max(0, start) + len(row.cells[column]))
    return replace(cell, text=row.cells[column], cells=(), columns=(), merged=())
