"""Cut and reshape blocks, and keep their marks and links true."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sources.document import Block, Kind, Mark


def cut(block: Block, start: int, end: int | None = None) -> Block:
    text = block.text[start:end]
    opening = [Mark(0, mark.number) for mark in block.marks if mark.offset <= start][-1:]
    later = [Mark(mark.offset - start, mark.number) for mark in block.marks if 0 < mark.offset - start < len(text)]
    links = tuple(link for link in block.links if link.label in text)
    return replace(block, text=text, marks=(*opening, *later), links=links)


def sections(blocks: Sequence[Block]) -> Iterator[tuple[Block | None, list[Block]]]:
    """Each heading with the blocks up to the next one. The first section has no heading."""
    heading: Block | None = None
    below: list[Block] = []
    for block in blocks:
        if block.kind == Kind.HEADING:
            yield heading, below
            heading, below = block, []
        else:
            below.append(block)
    yield heading, below
