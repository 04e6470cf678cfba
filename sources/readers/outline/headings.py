"""A heading makes no claim. So large or bold type that heads nothing, and says something itself, is a paragraph."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sources.document import Block, Kind
from sources.readers.looks import reason_to_skip
from sources.readers.options import Options
from sources.readers.spans import Look

_TAKEN_OUT = {reason_to_skip(look, Options()) for look in (Look.STRUCK, Look.HIDDEN)} | {"table of contents"}
_LONGEST_LABEL = 2  # In words.


def without_idle_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    read = [at for at, block in enumerate(blocks) if block.kind is not Kind.SKIPPED]
    following = {at: blocks[later] for at, later in pairwise(read)}
    is_first = True
    for at, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            after = following.get(at)
            was_emptied = any(each.reason in _TAKEN_OUT for each in blocks[at + 1 : at + 2])
            heads_nothing = not after or (after.kind is Kind.HEADING and after.level <= block.level)
            words = block.text.split()
            if heads_nothing and len(words) > _LONGEST_LABEL and not (is_first or was_emptied or block.label):
                block = replace(block, kind=Kind.PARAGRAPH, level=0)
            is_first = False
        yield block
