"""The text of each cited revision as a note, with a block id wherever a footnote leads."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from sources.chunking import block_starts
from sources.document import Block, Kind
from sources.models import Revision
from wiki.models import Evidence
from wiki.pages.markdown import backtick_fence
from wiki.vault import dialect
from wiki.vault.names import NoteNames


class SourceNotes:
    """It learns from the pages' footnotes which revisions need a note, and which of their blocks need an id."""

    def __init__(self, names: NoteNames) -> None:
        self._names = names
        self.revisions: dict[int, Revision] = {}
        self.note_of: dict[int, str] = {}
        self._cited_blocks: dict[int, set[int]] = defaultdict(set)

    def load(self, revision_ids: set[int]) -> None:
        """Name the notes of these revisions, so that they can be cited."""
        new = Revision.objects.filter(pk__any=revision_ids - self.revisions.keys()).select_related("source")
        for revision in new.defer(None).defer("text").order_by("id"):
            file_name = revision.source.name.rpartition("/")[2]
            self.revisions[revision.pk] = revision
            self.note_of[revision.pk] = self._names.reserve(f"{file_name[-80:]} (revision {revision.number})")

    def cite(self, row: Evidence) -> str:
        """Return the text of a footnote, which links to the block that the quote stands in."""
        revision = self.revisions[row.revision_id]
        self._cited_blocks[revision.pk].add(row.block)
        parts = (
            dialect.link(f"{self.note_of[revision.pk]}#{_block_id(row.block)}", row.source.name),
            f"revision {revision.number}",
            f"effective {row.stated_on}" if row.stated_on else "",
            dialect.text(revision.locate(row.start)),
            f"bytes {row.start}–{row.end}: “{dialect.text(row.wording.quote)}”",
        )
        return ", ".join(part for part in parts if part)

    def links(self) -> list[str]:
        named = sorted((revision.source.name, self.note_of[pk]) for pk, revision in self.revisions.items())
        return [dialect.link(note, name) for name, note in named]

    def notes(self) -> Iterator[tuple[str, str]]:
        """Yield each note's name and text."""
        for pk, revision in self.revisions.items():
            properties = {
                "title": revision.title,
                "source": revision.source.name,
                "revision": revision.number,
                "effective_on": revision.effective_on,
                "sha256": revision.sha256,
                "tags": ["trail/source"],
            }
            blocks = _blocks(revision, self._cited_blocks[pk])
            yield self.note_of[pk], "\n".join([dialect.front_matter(properties), *blocks])


def _block_id(start: int) -> str:
    return f"^byte-{start}"


def _blocks(revision: Revision, cited: Collection[int]) -> Iterator[str]:
    """`cited` has the bytes at which the cited blocks start."""
    for chunk in revision.chunks.order_by("start").iterator():
        blocks = chunk.passage.blocks
        for block, offset in zip(blocks, block_starts(blocks), strict=False):
            if block.kind == Kind.SKIPPED:
                continue
            written, start = _written(block), chunk.start + offset
            if start in cited:
                written += ("\n\n" if block.kind == Kind.CODE else " ") + _block_id(start)
            yield f"{written}\n"


def _written(block: Block) -> str:
    """Rows are written as paragraphs, so that each can be linked to."""
    if block.kind == Kind.CODE:
        fence = backtick_fence(block.text).ljust(3, "`")
        return f"{fence}\n{block.text}\n{fence}"
    text = dialect.text(block.text)
    if block.kind == Kind.HEADING:
        return f"{'#' * min(block.level or 1, 6)} {text}"
    if block.kind == Kind.ITEM:
        if block.label not in ("", f"{block.ordinal}."):
            return f"- {dialect.text(block.label)} {text}"
        return f"{'-' if block.ordinal is None else f'{block.ordinal}.'} {text}"
    return f"**{text}**" if block.kind == Kind.HEADER else text
