"""The policy, the queue, and what editors have decided or should look at."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from simple_history.models import HistoricalRecords

from curation.operations import Operation
from curation.rules import Rule
from sources.models import Revision, Source
from tenants.actors import ACCOUNT, Actor
from tenants.models import WITHIN_TENANT, TenantOwned, User
from wiki.models import Answer, Claim, Page

AN_UNDO: dict[str, Any] = {"null": True, "blank": True, "related_name": "+", **WITHIN_TENANT}


class Preset(models.TextChoices):
    MANUAL = "manual"
    BALANCED = "balanced"
    AUTOMATIC = "automatic"


class Policy(TenantOwned):
    preset = models.CharField(max_length=10, choices=Preset, default=Preset.BALANCED)
    rules = models.JSONField(default=list, help_text="Tried in order, before the preset.")
    protected_pages = ArrayField(models.TextField(), default=list, help_text="Slugs. Changes to these always wait.")
    second_editor = models.BooleanField(default=False, help_text="The proposer may not approve.")
    changed_by = models.CharField(max_length=300, blank=True)
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_policy")]

    @property
    def ordered_rules(self) -> list[Rule]:
        return [Rule.from_json(stored) for stored in self.rules]

    @property
    def named_pages(self) -> set[str]:
        return {*self.protected_pages, *(rule.page for rule in self.ordered_rules if rule.page)}


class Extraction(TenantOwned):
    """What the compiler made of one chunk. The key covers all that it read, so an entry is never out of date."""

    key = models.CharField(max_length=32)
    extract = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="one_extraction_a_key")]


class Compilation(TenantOwned):
    """A revision's statements, as references to the extractions of its chunks."""

    revision = models.OneToOneField(Revision, related_name="compilation", **WITHIN_TENANT)
    extractions = models.JSONField(help_text="Pairs of a chunk's first byte and its extraction's key.")
    amends = models.TextField(blank=True, help_text="The title of the source that the text says it amends.")


class Summary(TenantOwned):
    """What a model says matters in a revision. It is made from that revision's source alone."""

    revision = models.OneToOneField(Revision, related_name="summary", **WITHIN_TENANT)
    lines = models.JSONField(default=list)
    changes = ArrayField(models.CharField(max_length=32), default=list, help_text="The keys of those that it may cite.")
    is_due = models.BooleanField(default=True)


class Changeset(TenantOwned):
    """Candidates that are reviewed together: those of one revision, one retraction or one edit."""

    title = models.TextField()
    source = models.ForeignKey(Source, null=True, blank=True, related_name="changesets", **WITHIN_TENANT)
    revision = models.OneToOneField(Revision, null=True, blank=True, related_name="changeset", **WITHIN_TENANT)
    page = models.ForeignKey(
        Page, null=True, blank=True, related_name="+", help_text="Of an editor's text.", **WITHIN_TENANT
    )
    corrects = models.ForeignKey(Claim, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    batch = models.ForeignKey(
        Revision,
        null=True,
        blank=True,
        related_name="+",
        help_text="The first revision of its import.",
        **WITHIN_TENANT,
    )
    proposed_by = models.CharField(max_length=300)
    proposer = models.ForeignKey(User, **ACCOUNT)
    by_trail = models.BooleanField(default=False, help_text="Trail itself proposed it, or its lint or its model did.")
    created_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def by(cls, actor: Actor, **fields: Any) -> "Changeset":
        """A new one, unsaved."""
        return cls(proposed_by=actor.name, proposer_id=actor.user_id, by_trail=actor.is_trail, **fields)

    @property
    def author(self) -> Actor:
        return Actor(self.proposed_by, self.proposer_id, is_trail=self.by_trail)


class Kind(models.TextChoices):
    """In the order of review: the riskiest first."""

    CONTRADICTION = "contradiction"
    SUPERSEDE = "supersede"
    RETRACT = "retract"
    REVERT = "revert"
    ERASE = "erase"
    MERGE = "merge"
    EDIT = "edit"
    ADD = "add"
    TOPIC = "topic"
    ARTICLE = "article"
    ANSWER = "answer"
    REAFFIRM = "reaffirm"


class Status(models.TextChoices):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    OBSOLETE = "obsolete"


DECIDED = (Status.APPROVED, Status.REJECTED)
UNDOS = ("undone_by__changeset", "partly_undone_by__changeset")  # Select these to say who undid a candidate.


class Resolution(models.TextChoices):
    KEEP = "keep", "Keep the published claim"
    REPLACE = "replace", "Replace it"
    BOTH = "both", "Both are true"
    DISPUTE = "dispute", "Publish as a dispute"


class Candidate(TenantOwned):
    changeset = models.ForeignKey(Changeset, related_name="candidates", **WITHIN_TENANT)
    kind = models.CharField(max_length=15, choices=Kind)
    payload = models.JSONField()
    summary = models.TextField()
    confidence = models.FloatField()
    rank = models.SmallIntegerField(help_text="Its place in the review of its changeset, lowest first.")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    reason = models.TextField(blank=True, help_text="Why it waits, or why it was decided as it was.")
    resolution = models.CharField(max_length=10, choices=Resolution, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    decided_by = models.CharField(max_length=300, blank=True)
    decider = models.ForeignKey(User, **ACCOUNT)
    decided_at = models.DateTimeField(null=True, blank=True)
    reviewed = models.BooleanField(default=False, help_text="A person decided it, and not the policy.")
    applied = models.PositiveIntegerField(default=0, help_text="How many of its operations have been applied.")
    applied_at = models.DateTimeField(null=True, blank=True, help_text="Once set, it opens the door no more.")
    # Its status stays as it was decided. If the undo is itself undone, these are empty again.
    undone_by = models.ForeignKey("self", help_text="The undo that took its verdict back.", **AN_UNDO)
    partly_undone_by = models.ForeignKey("self", help_text="The latest undo of it on one page only.", **AN_UNDO)
    overwrote = models.JSONField(
        default=dict, db_default={}, help_text="Settings of a source or a revision, before it and after it."
    )

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "status"], name="candidate_status"),
            models.Index(fields=["tenant", "decided_at", "id"], name="candidate_decided"),
        ]

    @property
    def operations(self) -> list[Operation]:
        return [Operation.from_json(stored) for stored in self.payload]

    @property
    def has_waited(self) -> bool:
        """False of a decided one that an editor proposed, and that took effect in that very moment."""
        return self.changeset.by_trail or self.decided_at != self.changeset.created_at

    @property
    def undoing(self) -> str:
        """Who took it back, if anyone has."""
        if not (undo := self.undone_by or self.partly_undone_by):
            return ""
        how = "undone" if self.undone_by else "partly undone"
        return f"{how} by {undo.changeset.proposed_by}, with candidate {undo.pk}"

    @property
    def proposed_resolution(self) -> Resolution | None:
        """The one that an editor chose for a published dispute, for a second editor to approve."""
        proposed = self.payload[0].get("resolution")
        return Resolution(proposed) if proposed else None


class BulkDecision(TenantOwned):
    """An editor's verdict on many changesets, for as long as jobs are carrying it out."""

    changesets = ArrayField(models.BigIntegerField(), help_text="Those that are still to be decided.")
    kind = models.CharField(max_length=15, blank=True, help_text="If set, only candidates of this kind are meant.")
    substitution = models.CharField(
        max_length=32,
        blank=True,
        default="",
        db_default="",
        help_text="If set, only the edits with this key are meant.",
    )
    newest = models.BigIntegerField(help_text="The last candidate that was waiting when the verdict was given.")
    approving = models.BooleanField()
    by = models.CharField(max_length=300)
    decider = models.ForeignKey(User, **ACCOUNT)
    reason = models.TextField(blank=True)
    decided = models.PositiveIntegerField(default=0)
    groups = ArrayField(
        models.BigIntegerField(), null=True, blank=True, help_text="The editor's, unless they may read everything."
    )


class Watch(TenantOwned):
    """A pending statement's frame keys. When a claim with one of them comes or goes, the source is planned again."""

    source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    key = models.BigIntegerField()
    subject = ArrayField(models.TextField(), default=list, help_text="A claim that lacks one of these is no rival.")

    class Meta:
        indexes = [models.Index(fields=["tenant", "key"], name="watch_key")]


class Replan(TenantOwned):
    """A source whose pending candidates may be out of date. A job plans it again, unless an editor comes first."""

    source = models.OneToOneField(Source, related_name="+", **WITHIN_TENANT)


class StandingDecisions(models.Manager["Decision"]):
    def get_queryset(self) -> models.QuerySet["Decision"]:
        return super().get_queryset().filter(lapsed_by=None)


class Decision(TenantOwned):
    """What an editor chose. It names no revision or chunk, so it outlasts them."""

    class Verdict(models.TextChoices):
        REJECTED = "rejected"  # `source` may not publish the fingerprint in `key`
        KEPT = "kept"  # `claim` stays, though `source` dropped it
        NO_TOPIC = "no topic"  # `key` gets no page
        PREVAILS = "prevails"  # `claim` over `other`
        COMPATIBLE = "compatible"  # `claim` and `other`
        DISPUTED = "disputed"  # `claim` and `other`
        MOVED = "moved"  # `claim` is at home on `page`; only as `source` states it, if one is given
        UNDONE = "undone"  # only an editor may let `source` publish the fingerprint in `key`, or withdraw `claim`
        CORRECTED = "corrected"  # what an editor typed in `source`, opening with `claim`, has the place of `other`
        INHERITS = "inherits"  # `page` has claims of `source` from the page of the slug in `key`, and so its policy

    verdict = models.CharField(max_length=10, choices=Verdict)
    candidate = models.ForeignKey(Candidate, related_name="decisions", **WITHIN_TENANT)
    source = models.ForeignKey(Source, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    key = models.TextField(blank=True)
    claim = models.ForeignKey(Claim, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    other = models.ForeignKey(Claim, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    page = models.ForeignKey(Page, null=True, blank=True, related_name="+", db_index=False, **WITHIN_TENANT)
    lapsed_by = models.BigIntegerField(null=True, blank=True, help_text="The candidate that ended it.")

    objects = StandingDecisions()
    ever = models.Manager["Decision"]()


# The verdicts whose `key` is a fingerprint, and so must follow a statement that gets another.
OF_STATEMENTS = (Decision.Verdict.REJECTED, Decision.Verdict.UNDONE)


class Finding(TenantOwned):
    """Something for an editor to look at. It is raised once, and closes itself when mended."""

    class Kind(models.TextChoices):
        # Raised while compiling.
        OLD_VALUE = "old_value"  # `claim` still states a value that `other` changed
        IGNORED_AMENDMENT = "ignored_amendment"  # `claim`, of a later edition, still conflicts with amendment `other`
        UNCHANGED_DATE = "unchanged_date"  # `revision` changed the text but not the effective date that it states
        ACROSS_GROUPS = "across_groups"  # `claim` and `other` conflict, and not all who read one may read the other
        # Raised by lint, each by its own module in `lint.checks`.
        INTEGRITY = "integrity"
        CONTRADICTION = "contradiction"
        STALE = "stale"
        REVIEW_DUE = "review_due"
        GAP = "gap"
        DUPLICATE = "duplicate"
        NEXT_REVISION = "next_revision"
        BROKEN_LINK = "broken_link"
        MISSING_SOURCE = "missing_source"
        MISSING_TOPIC = "missing_topic"
        PROMOTION = "promotion"
        COVERAGE = "coverage"
        ORPHAN = "orphan"

    kind = models.CharField(max_length=20, choices=Kind)
    key = models.CharField(max_length=64, help_text="Tells it from others of its kind about the same source.")
    summary = models.TextField()
    claim = models.ForeignKey(Claim, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    other = models.ForeignKey(Claim, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    revision = models.ForeignKey(Revision, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    source = models.ForeignKey(Source, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    page = models.ForeignKey(Page, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    other_page = models.ForeignKey(Page, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    answer = models.ForeignKey(Answer, null=True, blank=True, related_name="+", **WITHIN_TENANT)
    candidate = models.ForeignKey(
        Candidate, null=True, blank=True, related_name="+", help_text="Its fix.", **WITHIN_TENANT
    )
    created_at = models.DateTimeField(default=timezone.now)
    sources = ArrayField(models.BigIntegerField(), null=True, help_text="Further ones that its summary tells of.")
    dismissed_by = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("tenant", "kind", "key", Coalesce("source", models.Value(0)), name="raised_once")
        ]
