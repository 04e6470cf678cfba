"""Headings that are not set as such, and large or bold type that is no heading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sources.document import Block, Kind
from sources.language.governing import has_a_main_verb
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
    """A heading makes no claim. So one that is a sentence, or heads nothing and says something, is a paragraph.

    It stays a heading as well if it has text under it, or ends a section, under which it would otherwise fall.
    """
    read = [at for at, block in enumerate(blocks) if block.kind is not Kind.SKIPPED]
    following = {at: blocks[later] for at, later in pairwise(read)}
    open_level = 0
    for at, block in enumerate(blocks):
        if block.kind is not Kind.HEADING:
            yield block
            continue
        after = following.get(at)
        was_emptied = any(each.reason in _TAKEN_OUT for each in blocks[at + 1 : at + 2])
        heads_nothing = not after or (after.kind is Kind.HEADING and after.level <= block.level)
        may_state = open_level and len(block.text.split()) > _LONGEST_LABEL and not (was_emptied or block.label)
        is_a_sentence = block.text.endswith(".") and has_a_main_verb(block.text)
        states = may_state and (heads_nothing or is_a_sentence)
        if not (states and heads_nothing and block.level > open_level):
            open_level = block.level
            yield block
        if states:
            yield replace(block, kind=Kind.PARAGRAPH, level=0)
