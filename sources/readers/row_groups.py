"""Labels that stand among a table's rows, such as "North office". Each becomes a cell of the rows under it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sources.document import CELL_SEPARATOR, Block, Kind
from sources.language.english.computing import GROUP_COLUMNS, GROUP_NOUNS, SURELY_A_TOTAL, TOTAL

_LONGEST_LABEL = 8  # in words
_LONGEST_ACRONYM = 4
_SURELY_A_TOTAL = re.compile(SURELY_A_TOTAL, re.I)
_MAYBE_A_TOTAL = re.compile(rf"(?:{TOTAL})\b.*|.*\b(?:{TOTAL}):?", re.I)


def with_groups_in_each_table(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Rewrite a whole document, in which a table may repeat its header on each page."""
    ends: dict[int, int] = {}  # For the header of each table, where its rows end.
    start = None
    for at, block in enumerate(blocks):
        if block.kind is Kind.HEADER and (start is None or block.cells != blocks[start].cells):
            start = at
        elif block.kind is Kind.ROW and start is not None and block.columns == blocks[start].cells:
            ends[start] = at + 1
        elif block.kind not in (Kind.HEADER, Kind.SKIPPED) and not _is_short_text(block):
            start = None
    result = list(blocks)
    for start, end in ends.items():
        result[start:end] = with_groups(blocks[start:end])
    return tuple(result)


def _is_short_text(block: Block) -> bool:
    return block.kind is Kind.PARAGRAPH and _could_be_a_label(block)


def with_groups(blocks: Sequence[Block]) -> list[Block]:
    """Rewrite the blocks of one table. A row whose one cell spans the table must come as a paragraph."""
    result = list(blocks)
    first = next((at + 1 for at, block in enumerate(blocks) if block.kind is Kind.HEADER), len(blocks))
    body = [at for at in range(first, len(blocks)) if blocks[at].kind not in (Kind.SKIPPED, Kind.HEADER)]
    labels = _labels(blocks, body)
    if not labels:
        return result
    named = {column.casefold() for column in blocks[first - 1].cells}
    name = next((name for name in GROUP_COLUMNS if name.casefold() not in named), "")
    label = ""
    for at in body:
        block = blocks[at]
        if at in labels:
            text = block.cells[0] if block.cells else block.text
            label = text.removesuffix(":")
            result[at] = replace(block, kind=Kind.HEADER, text=text, cells=(), columns=())
        elif block.kind is Kind.ROW and block.columns:
            if _ends_a_group(block, label, is_last=at == body[-1]):
                label = ""
            cells = (*block.cells, *[""] * (len(block.columns) - len(block.cells)), label)
            text = block.text + CELL_SEPARATOR + label
            result[at] = replace(block, text=text, cells=cells, columns=(*block.columns, name))
    return result


def _labels(blocks: Sequence[Block], body: Sequence[int]) -> set[int]:
    over_rows = [at for at, below in pairwise(body) if _could_be_a_label(blocks[at]) and _filled(blocks[below]) > 1]
    sure = {at for at in over_rows if not blocks[at].cells or blocks[at].cells[0].endswith(":")}
    if not (lone := [at for at in over_rows if at not in sure]):
        return sure
    # A lone cell may be a record of which only the name is known. Labels begin with the first row, and recur.
    rows = [blocks[at] for at in body if _filled(blocks[at]) > 1]
    recur = over_rows[0] == body[0] and len(over_rows) > 1 and 2 * len(over_rows) <= len(body)
    is_wide = len(rows[0].cells) > 2  # With two columns, it takes only one missing value to leave a cell alone.
    if recur and (is_wide or len(rows) >= 2 * len(over_rows)):
        return set(over_rows)
    # Or else a label is unlike the name of any row.
    names = [row.cells[0] for row in rows if row.cells[0] and not _is_a_total(row)]
    marks = [_lacks_digits, _is_in_capitals, _names_a_group] if is_wide else [_lacks_digits]
    marks = [mark for mark in marks if not any(map(mark, names))]
    return sure | {at for at in lone if any(mark(blocks[at].cells[0]) for mark in marks)}


def _could_be_a_label(block: Block) -> bool:
    if block.kind is Kind.ROW and (len(block.columns) < 2 or _filled(block) != 1 or not block.cells[0]):
        return False
    text = block.cells[0] if block.cells else block.text
    is_a_remark = len(text.split()) > _LONGEST_LABEL or text.endswith((".", "!", "?")) or text[0] in "*†("
    return not is_a_remark and not _SURELY_A_TOTAL.fullmatch(text)


def _filled(block: Block) -> int:
    return sum(map(bool, block.cells))


def _lacks_digits(cell: str) -> bool:
    return not any(map(str.isdigit, cell))


def _is_in_capitals(cell: str) -> bool:
    return cell.isupper() and len(cell) > _LONGEST_ACRONYM


def _names_a_group(cell: str) -> bool:
    return not GROUP_NOUNS.isdisjoint(cell.lower().split())


def _is_a_total(row: Block) -> bool:
    return bool(_MAYBE_A_TOTAL.fullmatch(next(filter(None, row.cells))))


def _ends_a_group(row: Block, label: str, *, is_last: bool) -> bool:
    """A total may be of every group, so it belongs to none. "Total knee replacement" is an ordinary row."""
    text = next(filter(None, row.cells))
    if not row.cells[0] and not any(map(str.isalpha, row.text)):
        return is_last
    is_sparse = _filled(row) < len(row.cells)
    names_the_group = label.casefold() in text.casefold()
    return bool(_SURELY_A_TOTAL.fullmatch(text)) or (_is_a_total(row) and (is_last or is_sparse or names_the_group))
