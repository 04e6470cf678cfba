"""What a reader made of a file, in the form in which a revision stores it."""

import json
from dataclasses import dataclass
from typing import Any

from sources.chunking import Passage, lay_out
from sources.digests import sha256
from sources.document import Document
from sources.models import Chunk, Revision

COLUMNS = ("text", "title", "front_matter", "unit", "marks", "parts")


@dataclass(frozen=True)
class RevisionText:
    columns: dict[str, Any]
    passages: list[tuple[int, Passage]]  # Each comes with the byte at which it starts.

    @classmethod
    def of_document(cls, document: Document, title: str) -> "RevisionText":
        layout = lay_out(document)
        lists = {"front_matter": document.front_matter, "marks": layout.marks, "parts": document.parts}
        as_stored = json.loads(json.dumps(lists))
        return cls({"text": layout.text, "title": title, "unit": document.unit, **as_stored}, list(layout.passages))

    @classmethod
    def of_revision(cls, revision: Revision) -> "RevisionText":
        columns = Revision.objects.values(*COLUMNS).get(pk=revision.pk)
        return cls(dict(columns), [(chunk.start, chunk.passage) for chunk in revision.chunks.order_by("start")])

    @property
    def whole(self) -> str:
        return self.columns["text"]

    def store(self, revision: Revision, **other_columns: Any) -> None:
        Revision.objects.filter(pk=revision.pk).update(**self.columns, text_sha256=sha256(self.whole), **other_columns)
        chunks = (
            Chunk(
                revision=revision,
                start=start,
                end=start + len(passage.text.encode()),
                headings=passage.headings,
                blocks=[vars(block) for block in passage.blocks],
            )
            for start, passage in self.passages
        )
        Chunk.objects.bulk_create(chunks, batch_size=100)
