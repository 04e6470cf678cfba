"""Claims, their words and evidence, and how they stand to one another."""

from datetime import date
from functools import cached_property

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from sources.language.annotations import Annotation, annotation_of
from sources.language.frames import Frame
from sources.language.labels import named
from sources.language.talk import Turn, read_turn
from sources.models import Revision, Source
from tenants.models import WITHIN_TENANT, TenantOwned, TenantPart
from wiki.models.bases import Bitemporal, Traced
from wiki.models.pages import Page
from wiki.triggers import never_rewritten, one_door

# Every column of a wording but those that belong to the search index.
REWORDING = pgtrigger.UpdateOf(
    *"id tenant_id claim_id digest fingerprint text quote title section shape layout stored_frame".split()
)
HAS_A_START, HAS_AN_END = models.Q(valid_from__gt=date.min), models.Q(valid_to__lt=date.max)
FIXED_EVIDENCE = (
    "claim_id wording_id page_id source_id revision_id start end valid_from valid_to recorded_at stands_for_id".split()
)


class Claim(TenantOwned):
    """An identity, which outlives re-wrapping, moving and rewording."""

    anchor = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "anchor"], name="one_claim_an_anchor")]
        triggers = [one_door()]


class Wording(TenantOwned):
    """A claim as one source puts it. Revisions that leave it alone share the row, and its index entries."""

    claim = models.ForeignKey(Claim, related_name="wordings", **WITHIN_TENANT)
    digest = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=32, help_text="Equal for wordings that say the same.")
    text = models.TextField(help_text="Reads correctly alone.")
    quote = models.TextField()
    title = models.TextField(help_text="Of the revision that it stands in.")
    section = models.JSONField()
    shape = models.CharField(max_length=10)
    layout = models.JSONField(help_text="Its lead-in, list level, cells, columns and links.")
    stored_frame = models.JSONField()
    vector_key = models.CharField(max_length=32)
    binds = models.BooleanField(default=False, db_default=False, help_text="Its annotation has a duty or a ban.")
    version = models.PositiveSmallIntegerField(default=0, db_default=0, help_text="Of the Trail that indexed it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "digest"], name="one_wording_a_digest")]
        indexes = [
            models.Index(fields=["tenant", "fingerprint"], name="wording_fingerprint"),
            models.Index(fields=["tenant", "vector_key"], name="wording_vector"),
            models.Index(fields=["tenant", "version"], name="wording_version"),
            models.Index(fields=["tenant", "id"], condition=models.Q(shape="row"), name="wording_row"),
        ]
        triggers = [
            one_door(pgtrigger.Insert | pgtrigger.Delete | pgtrigger.Truncate | REWORDING),
            never_rewritten(operation=pgtrigger.Delete | REWORDING),
        ]

    @cached_property
    def frame(self) -> Frame:
        return Frame.from_json(self.stored_frame)

    @cached_property
    def annotation(self) -> Annotation:
        return annotation_of(self.text, self.read_annotation)

    @cached_property
    def read_annotation(self) -> Annotation | None:
        """What a model said of it, if one has read it."""
        return Annotation.from_json(self.layout["annotation"]) if "annotation" in self.layout else None

    @property
    def sentence(self) -> str:
        """The fingerprint of the whole quote, which Trail 0.1 may have split into several claims."""
        return self.layout.get("sentence", self.fingerprint)

    @property
    def context(self) -> tuple[str, ...]:
        """The headings and lead-ins that govern it, outermost first."""
        return tuple(self.layout.get("context", ()))

    @property
    def own_words(self) -> str:
        """Its text, less what that repeats of its title, headings and lead-ins."""
        return self.text[self.layout.get("own_from", 0) :]

    @property
    def turn(self) -> Turn | None:
        """Who says what, if it is part of a conversation."""
        is_labelled = self.shape == "sentence" and ": " in self.own_words
        return read_turn(self.own_words) if is_labelled and not self.stored_frame["comparable"] else None

    @property
    def named_cells(self) -> dict[str, str]:
        """A row's cells by column. It is empty unless each cell has a column of its own."""
        columns, cells = self.layout["columns"], self.layout["cells"]
        return dict(zip(columns, cells, strict=True)) if len(set(columns)) == len(columns) == len(cells) else {}

    @property
    def is_part(self) -> bool:
        return "sentence" in self.layout


class Evidence(TenantPart, Bitemporal, Traced):
    """These bytes support this claim. A row is added or closed, and never changed in any other way."""

    claim = models.ForeignKey(Claim, related_name="evidence", **WITHIN_TENANT)
    wording = models.ForeignKey(Wording, related_name="evidence", **WITHIN_TENANT)
    page = models.ForeignKey(Page, related_name="evidence", **WITHIN_TENANT)
    source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    revision = models.ForeignKey(Revision, related_name="+", db_index=False, **WITHIN_TENANT)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    block = models.PositiveIntegerField(help_text="Where its paragraph, item or row starts.")
    ordinal = models.IntegerField(null=True, blank=True, help_text="Its number in a procedure.")
    label = models.TextField(blank=True, default="", db_default="", help_text="The number that its item shows: (b).")
    clause = models.TextField(blank=True, default="", db_default="", help_text="How it is cited: 7.2(b).")
    stated_on = models.DateField(null=True, blank=True, help_text="The effective date that its source gives it.")
    reviewed = models.BooleanField(help_text="A person approved it, and not the policy.")
    stands_for = models.ForeignKey(
        "self",
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="Of a correction: the row whose place, page and days it has.",
        **WITHIN_TENANT,
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["tenant", "stands_for"], condition=~models.Q(stands_for=None), name="evidence_place_of"
            ),
            models.Index(fields=["revision", "start"], name="evidence_place"),
            models.Index(fields=["tenant", "clause"], condition=~models.Q(clause=""), name="evidence_clause"),
            models.Index(fields=["tenant", "opened_by"], name="evidence_opened_by"),
            models.Index(fields=["closed_by"], condition=~models.Q(closed_by=None), name="evidence_closed_by"),
            models.Index(fields=["tenant", "valid_from"], condition=HAS_A_START, name="evidence_start"),
            models.Index(fields=["tenant", "valid_to"], condition=HAS_AN_END, name="evidence_end"),
        ]
        triggers = [
            one_door(),
            never_rewritten("only_closed", pgtrigger.Delete | pgtrigger.UpdateOf(*FIXED_EVIDENCE)),
            never_rewritten("closed_once", pgtrigger.Update, pgtrigger.Q(old__closed_at__isnull=False)),
        ]

    @property
    def place(self) -> "Evidence":
        """The row that says where in a document this one stands."""
        return self.stands_for or self

    @property
    def number(self) -> str:
        """What its item shows. An earlier Trail kept only the ordinal."""
        return self.label or ("" if self.ordinal is None else f"{self.ordinal}.")

    @property
    def cited_as(self) -> str:
        """Such as "clause 7.2(b)". It is empty for a step, and where the heading has the number already."""
        is_headed = any(heading.startswith(self.clause) for heading in self.wording.section[-1:])
        return named(self.clause) if self.clause and self.ordinal is None and not is_headed else ""


class Relation(Bitemporal):
    class Kind(models.TextChoices):
        REVISES = "revises"  # within one source: lineage only, since another source may still state the old claim
        SUPERSEDES = "supersedes"  # across sources: puts the other claim out of force
        DISPUTES = "disputes"  # stored in both directions

    kind = models.CharField(max_length=10, choices=Kind)
    claim = models.ForeignKey(Claim, related_name="relations", **WITHIN_TENANT)
    other = models.ForeignKey(Claim, related_name="+", **WITHIN_TENANT)

    class Meta:
        triggers = [one_door()]


class Hold(Bitemporal):
    """A pending candidate questions this claim. It flags the claim at once, before anything is applied."""

    class Flag(models.TextChoices):
        STALE = "stale"
        DISPUTED = "disputed"
        INCOMPLETE = "incomplete"  # names no claim: statements are waiting that the wiki does not have yet

    claim = models.ForeignKey(Claim, null=True, blank=True, related_name="holds", **WITHIN_TENANT)
    candidate = models.BigIntegerField(db_index=True)
    flag = models.CharField(max_length=10, choices=Flag)
    keys = ArrayField(
        models.IntegerField(), null=True, blank=True, help_text="Of the terms and tables that wait. Null for any."
    )
