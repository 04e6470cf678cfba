"""A revision's text as a note, with a block id wherever a footnote leads."""

from collections.abc import Collection, Iterator

from sources.chunking import block_starts
from sources.document import Block, Kind
from sources.models import Revision
from wiki.pages.markdown import backtick_fence
from wiki.vault import dialect


def block_id(start: int) -> str:
    return f"byte-{start}"


def source_note(revision: Revision, cited: Collection[int]) -> str:
    """`cited` has the bytes at which cited blocks start."""
    properties = {
        "title": revision.title,
        "source": revision.source.name,
        "revision": revision.number,
        "effective_on": revision.effective_on,
        "sha256": revision.sha256,
        "tags": ["trail/source"],
    }
    return "\n".join([dialect.front_matter(properties), *_blocks(revision, cited)])


def _blocks(revision: Revision, cited: Collection[int]) -> Iterator[str]:
    for chunk in revision.chunks.order_by("start").iterator():
        blocks = chunk.passage.blocks
        for block, offset in zip(blocks, block_starts(blocks), strict=False):
            start = chunk.start + offset
            if block.kind != Kind.SKIPPED:
                gap = "\n\n" if block.kind == Kind.CODE else " "
                yield _written(block) + (f"{gap}^{block_id(start)}\n" if start in cited else "\n")


def _written(block: Block) -> str:
    """Rows are written as paragraphs, so that each can be linked to."""
    if block.kind == Kind.CODE:
        fence = backtick_fence(block.text).ljust(3, "`")
        return f"{fence}\n{block.text}\n{fence}"
    text = dialect.text(block.text)
    if block.kind == Kind.HEADING:
        return f"{'#' * min(block.level or 1, 6)} {text}"
    if block.kind == Kind.ITEM:
        return f"{'-' if block.ordinal is None else f'{block.ordinal}.'} {text}"
    return f"**{text}**" if block.kind == Kind.HEADER else text
