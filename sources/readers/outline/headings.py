"""Headings that are not set as such, and large or bold type that is no heading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sources.document import Block, Kind
from sources.readers.looks import reason_to_skip
from sources.readers.options import Options
from sources.readers.prose import could_be_heading
from sources.readers.spans import Look

_TAKEN_OUT = {reason_to_skip(look, Options()) for look in (Look.STRUCK, Look.HIDDEN)} | {"table of contents"}
_LONGEST_LABEL = 2  # In words.


def with_titles_in_capitals(blocks: Sequence[Block]) -> Iterator[Block]:
    """A typist makes a heading of "A. PURPOSE" with capitals alone. Prose follows it, and no further item."""
    depth = 0
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        is_a_title = block.kind is Kind.ITEM and block.level == 1 and block.label and block.text.isupper()
        heads_prose = after and after.kind is Kind.PARAGRAPH and not after.level and not after.text.isupper()
        if is_a_title and heads_prose and could_be_heading(block.text):
            yield block.as_heading(depth + 1, block.label)
        else:
            depth = block.level if block.kind is Kind.HEADING else depth
            yield block


def without_idle_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """A heading makes no claim. So one that heads nothing, and says something itself, is a paragraph."""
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
