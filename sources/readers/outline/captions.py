"""Forms put a value first, and say what it is in brackets below: "Nevada", then "(State of incorporation)"."""

from collections.abc import Sequence
from dataclasses import replace

from sources.document import Block, Kind
from sources.readers.prose import ends_sentence, is_bracketed
from sources.readers.tables import join

_LONGEST_VALUE = 100


def attach_captions(blocks: Sequence[Block]) -> list[Block]:
    result: list[Block] = []
    for block in blocks:
        above = result[-1] if result and result[-1].kind is block.kind and result[-1].level == block.level else None
        if above and block.kind is Kind.PARAGRAPH and is_bracketed(block.text) and _is_a_value(above.text):
            result[-1] = replace(join([above, block]) or above, level=block.level)
        elif above and block.kind is Kind.ROW and _names_the_cells(block, above):
            result[-1] = replace(above, columns=tuple(cell[1:-1] for cell in block.cells))
            result.append(replace(block, kind=Kind.SKIPPED, cells=(), merged=(), reason="labels of the row above"))
        else:
            result.append(block)
    return result


def _is_a_value(text: str) -> bool:
    return len(text) <= _LONGEST_VALUE and not ends_sentence(text)


def _names_the_cells(row: Block, above: Block) -> bool:
    """Accounts put their losses in brackets, so a caption must have words."""
    is_alike = len(row.cells) == len(above.cells) and not (row.columns or above.columns)
    return is_alike and all(is_bracketed(cell) and cell[1].isalpha() for cell in row.cells)
