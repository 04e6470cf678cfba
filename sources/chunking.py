"""Lay a document's blocks out as one text, and cut it into chunks."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sources.document import Block, Document, Kind, Mark
from sources.language.governing import is_an_alternative, names_nothing, opens_with_a_condition, qualifies, restricts
from sources.serialising import Serialisable

BLOCK_SEPARATOR = "\n\n"
BLOCKS_PER_CHUNK = 16  # on average, within a long section


@dataclass(frozen=True)
class Passage(Serialisable):
    """Neighbouring blocks under the same headings. It holds no position, so it is equal wherever it moves."""

    headings: tuple[str, ...]
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return BLOCK_SEPARATOR.join(block.text for block in self.blocks)

    @property
    def read_text(self) -> str:
        """Without the skipped blocks, which may be hidden, and must have no part in any claim."""
        return BLOCK_SEPARATOR.join(block.text for block in self.blocks if block.kind != Kind.SKIPPED)


@dataclass(frozen=True)
class Layout:
    text: str
    marks: list[Mark]  # offsets count bytes of the text
    passages: list[tuple[int, Passage]]  # each with the byte at which it starts


def lay_out(document: Document) -> Layout:
    starts = block_starts(document.blocks)
    marks: list[Mark] = []
    for start, block in zip(starts, document.blocks, strict=True):
        counted, offset = 0, start
        for mark in block.marks:
            offset += len(block.text[counted : mark.offset].encode())
            counted = mark.offset
            if not marks or marks[-1].number != mark.number:
                marks.append(Mark(offset, mark.number))
    passages = [(starts[first], passage) for first, passage in _passages(document.blocks)]
    return Layout(BLOCK_SEPARATOR.join(block.text for block in document.blocks), marks, passages)


def block_starts(blocks: Sequence[Block]) -> list[int]:
    starts, offset = [], 0
    for block in blocks:
        starts.append(offset)
        offset += len(block.text.encode()) + len(BLOCK_SEPARATOR)
    return starts


def _passages(blocks: Sequence[Block]) -> Iterator[tuple[int, Passage]]:
    borders = list(_borders(blocks))
    open_headings: list[Block] = []
    for first, end in zip(borders, [*borders[1:], len(blocks)], strict=True):
        if (opening := blocks[first]).kind == Kind.HEADING:
            open_headings = [*(heading for heading in open_headings if heading.level < opening.level), opening]
        headings = tuple(heading.text for heading in open_headings)
        yield first, Passage(headings, tuple(replace(block, marks=()) for block in blocks[first:end]))


def _borders(blocks: Sequence[Block]) -> Iterator[int]:
    is_governed = False  # A table stays with a paragraph such as "These are not refunded:".
    for at, block in enumerate(blocks):
        if block.kind not in (Kind.HEADER, Kind.ROW, Kind.SKIPPED):
            is_governed = block.kind == Kind.PARAGRAPH and block.text.endswith(":") and restricts(block.text)
        if at == 0 or (_is_border(blocks[at - 1], block) and not (is_governed and block.kind == Kind.ROW)):
            yield at


def _is_border(before: Block, block: Block) -> bool:
    if block.kind == Kind.HEADING:
        return True
    # Borders follow content, not counts, so an edit moves no border but its own. None parts a lead-in from its list.
    can_open = block.kind in (Kind.PARAGRAPH, Kind.ROW, Kind.CODE) and not block.level and not before.text.endswith(":")
    if not can_open or zlib.crc32(block.text.encode()) % BLOCKS_PER_CHUNK:
        return False
    # Nor does one part a run of cases, since the last of them may be "Otherwise".
    leans_back = (qualifies, is_an_alternative, names_nothing, opens_with_a_condition)
    return not any(leans(block.text) for leans in leans_back)
