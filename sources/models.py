from bisect import bisect_right
from datetime import date

import pgtrigger
from django.contrib.postgres.indexes import OpClass
from django.db import models
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone
from pgvector.django import BitField, HalfVectorField, HnswIndex
from simple_history.models import HistoricalRecords

from sources.chunking import Passage
from sources.document import place
from sources.language.embeddings import DIMENSIONS
from sources.limits import MAX_NAME_LENGTH
from tenants import days
from tenants.actors import ACCOUNT, Actor
from tenants.models import WITHIN_TENANT, TenantOwned, User, group_ids
from tenants.triggers import IS_ERASING, Guard

ERASED_FOLDER = "(erased)"
UNRECORDED = "default"  # as a revision's locale: it was read as en-US, which was then every tenant's default
# A further reading of an old upload has a high number, and is still not the latest upload.
OLDEST_UPLOAD_FIRST = (Coalesce("original", "id", output_field=models.BigIntegerField()).asc(), "id")
NEWEST_UPLOAD_FIRST = (Coalesce("original", "id", output_field=models.BigIntegerField()).desc(), "-id")
SIGNS = Cast(models.Func("vector", function="binary_quantize"), BitField(length=DIMENSIONS))
FILE_OR_TEXT_CHANGES = (
    "((NEW.source_id, NEW.number, NEW.file, NEW.sha256) <> (OLD.source_id, OLD.number, OLD.file, OLD.sha256) OR "
    "OLD.text_sha256 <> '' AND (NEW.text, NEW.text_sha256, NEW.marks) <> (OLD.text, OLD.text_sha256, OLD.marks))"
)


class Source(TenantOwned):
    name = models.CharField(max_length=MAX_NAME_LENGTH, help_text="Its identity, folders included.")
    authority = models.SmallIntegerField(default=0, help_text="A source never supersedes one of higher authority.")
    amends = models.ForeignKey("self", null=True, blank=True, related_name="amendments", **WITHIN_TENANT)
    owner = models.CharField(max_length=300, blank=True, help_text="Who answers for it.")
    review_on = models.DateField(null=True, blank=True, help_text="The day by which it should be read again.")
    groups = group_ids("Only their members read it, and admins. With none, it is open.")
    link = models.TextField(blank=True, default="", db_default="", help_text="Where its original lives.")
    created_at = models.DateTimeField(default=timezone.now)
    history = HistoricalRecords()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "name"], name="one_source_a_name"),
            models.CheckConstraint(condition=models.Q(link__regex="^(https?://|$)"), name="link_is_on_the_web"),
        ]
        indexes = [models.Index(fields=["tenant"], condition=~models.Q(groups=[]), name="restricted_source")]

    def __str__(self) -> str:
        return self.name

    def latest_revision(self) -> "Revision":
        """The last reading of its latest upload."""
        return self.revisions.order_by(*NEWEST_UPLOAD_FIRST)[0]

    @property
    def is_erased(self) -> bool:
        return self.name.startswith(f"{ERASED_FOLDER}/")


class RestrictedFolder(TenantOwned):
    """A new source under this name gets these groups."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    groups = group_ids("At least one.")
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="one_restriction_a_folder")]


class Status(models.TextChoices):
    QUEUED = "queued"
    COMPILING = "compiling"
    COMPILED = "compiled"
    SEARCH_ONLY = "search_only"
    FAILED = "failed"
    RETRACTED = "retracted"


UNFINISHED = (Status.QUEUED, Status.COMPILING)
NO_DRAFT = "overruled"  # In place of a draft's mark, when an editor has said that the text is approved.
IS_DRAFT = ~models.Q(draft_mark__in=["", NO_DRAFT])


class RevisionManager(models.Manager["Revision"]):
    def get_queryset(self) -> models.QuerySet["Revision"]:
        return super().get_queryset().defer("text", "marks", "parts", "doubts")


class Revision(TenantOwned):
    """An upload, or a further reading of one. A trigger keeps its file, and its text once read, from ever changing."""

    class DateOrigin(models.TextChoices):
        UPLOAD = "upload"
        FRONT_MATTER = "front matter"
        TEXT = "text"
        EDITOR = "editor"
        COMMIT = "commit"
        # With these, it has no effective date.
        MADE = "date made"
        UNRESOLVED = "unresolved"

    source = models.ForeignKey(Source, related_name="revisions", **WITHIN_TENANT)
    number = models.PositiveIntegerField()
    original = models.ForeignKey(
        "self", null=True, blank=True, related_name="+", help_text="The upload that it reads again.", **WITHIN_TENANT
    )
    version = models.PositiveSmallIntegerField(default=0, db_default=0, help_text="Of the Trail that last read it.")
    file = models.FileField(max_length=200)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    compile = models.BooleanField(default=True)
    given_date = models.DateField(null=True, blank=True, help_text="The effective date given with the upload.")
    ends_on = models.DateField(null=True, blank=True, help_text="The day on which its file left a branch.")
    uploaded_by = models.CharField(max_length=300)
    uploader = models.ForeignKey(User, **ACCOUNT)
    uploaded_at = models.DateTimeField(default=timezone.now)
    ingested_from = models.TextField(
        blank=True, default="", db_default="", help_text="The file that `trail ingest` read."
    )
    undated_from = models.DateField(default=days.today, help_text="The day that stands in for an effective date.")
    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)

    text = models.TextField(blank=True, help_text="Offsets count its UTF-8 bytes.")
    text_sha256 = models.CharField(max_length=64, blank=True)
    title = models.TextField(blank=True)
    front_matter = models.JSONField(default=list)
    unit = models.CharField(max_length=10, blank=True, help_text="What the marks count, such as line, page or row.")
    marks = models.JSONField(default=list, help_text="Pairs of an offset and the unit that starts there.")
    parts = models.JSONField(default=list, help_text="Sheets, chapters and attachments: base, name and unit.")
    notes = models.JSONField(default=list)
    holds = models.JSONField(default=list, db_default=[], help_text="Those of its notes that hold it for review.")
    with_hidden = models.BooleanField(default=False, db_default=False, help_text="What its author hid is read too.")
    doubts = models.JSONField(default=list, help_text="What the file alone leaves open: kind, column and cells.")
    locale = models.CharField(max_length=10, blank=True, default=UNRECORDED, help_text="That it was read with.")
    stated_on = models.DateField(null=True, blank=True, help_text="The date that the file gives itself.")
    effective_on = models.DateField(null=True, blank=True)
    effective_origin = models.CharField(max_length=12, choices=DateOrigin, blank=True)
    stated_version = models.CharField(
        max_length=20, blank=True, default="", db_default="", help_text="As the file or its name gives it."
    )
    draft_mark = models.CharField(
        max_length=20, blank=True, default="", db_default="", help_text="Where it is marked as a draft."
    )

    objects = RevisionManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "number"], name="one_revision_a_number")]
        indexes = [
            models.Index(fields=["tenant"], condition=models.Q(status="search_only"), name="search_only"),
            models.Index(fields=["tenant"], condition=IS_DRAFT, name="drafts"),
        ]
        triggers = [
            Guard(
                name="immutable",
                operation=pgtrigger.Update,
                condition=pgtrigger.Condition(FILE_OR_TEXT_CHANGES),
                refusal="A revision is immutable",
                unless=[IS_ERASING],
            )
        ]

    @property
    def upload_id(self) -> int:
        """This is the same for all readings of one upload."""
        return self.original_id or self.pk

    def readings(self) -> models.QuerySet["Revision"]:
        """All the readings of its upload, this one included."""
        return Revision.objects.filter(models.Q(pk=self.upload_id) | models.Q(original=self.upload_id))

    @property
    def starts_on(self) -> date | None:
        """The day before which it does not apply, even as its source's only revision."""
        has_a_start = self.effective_origin not in ("", self.DateOrigin.MADE)
        return self.effective_on or (self.undated_from if has_a_start else None)

    @property
    def is_draft(self) -> bool:
        return self.draft_mark not in ("", NO_DRAFT)

    @property
    def sender(self) -> Actor:
        return Actor(self.uploaded_by, self.uploader_id)

    def locate(self, offset: int) -> str:
        """Where a byte of the text stands in the original: "page 3", "sheet Fees, row 40"."""
        at = bisect_right(self.marks, offset, key=lambda mark: mark[0])
        return place(self.marks[at - 1][1], self.unit, self.parts) if at else ""

    def unit_at(self, offset: int) -> str:
        """What is counted in the part of the file that holds a byte of the text."""
        at = bisect_right(self.marks, offset, key=lambda mark: mark[0])
        within = bisect_right(self.parts, self.marks[at - 1][1], key=lambda part: part[0]) if at else 0
        return self.parts[within - 1][2] if within else self.unit


class Chunk(TenantOwned):
    revision = models.ForeignKey(Revision, related_name="chunks", **WITHIN_TENANT)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    headings = models.JSONField()
    blocks = models.JSONField()

    @property
    def passage(self) -> Passage:
        return Passage.from_json({"headings": self.headings, "blocks": self.blocks})


class Embedding(TenantOwned):
    """A text's vector, under the text's digest, so that no text is embedded twice."""

    key = models.CharField(max_length=32)
    vector = HalfVectorField(dimensions=DIMENSIONS)
    in_graph = models.BooleanField(default=False, db_default=False, help_text="Found through the HNSW index.")

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "in_graph"], name="embedding_part"),
            HnswIndex(
                OpClass(SIGNS, "bit_hamming_ops"),
                condition=models.Q(in_graph=True),
                name="embedding_graph",
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="one_embedding_a_text")]
