"""The wiki. A trigger refuses every write to these tables but those of an apply.

Holds, links, answers, the search index and what serves raw answers are outside it, and so is adding a draft: they
publish nothing.
"""

from datetime import date
from functools import cached_property

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from sources.dating import Period
from sources.language.frames import Frame
from sources.language.labels import named
from sources.models import Revision, Source
from tenants import days
from tenants.models import WITHIN_TENANT, TenantOwned, TenantPart
from wiki.triggers import never_rewritten, one_door, only_for_an_approval, only_when_owed

# Every column of a wording but the two that belong to the search index.
REWORDING = pgtrigger.UpdateOf(
    *"id tenant_id claim_id digest fingerprint text quote title section shape layout stored_frame".split()
)
HAS_A_START, HAS_AN_END = models.Q(valid_from__gt=date.min), models.Q(valid_to__lt=date.max)
FIXED_EVIDENCE = (
    "claim_id wording_id page_id source_id revision_id start end valid_from valid_to recorded_at stands_for_id".split()
)


class Recorded(TenantOwned):
    """On the first clock: when the wiki began to say this, and when it stopped."""

    recorded_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class Traced(models.Model):
    """Knows which applies added and closed it, so that either can be undone."""

    opened_by = models.BigIntegerField(help_text="A candidate's id.")
    closed_by = models.BigIntegerField(null=True, blank=True)

    class Meta:
        abstract = True


class Bitemporal(Recorded):
    """On the second clock too: the days on which it applies. `date.min` and `date.max` stand for no limit."""

    valid_from = models.DateField()
    valid_to = models.DateField(help_text="The first day on which it no longer applies.")

    class Meta:
        abstract = True

    @property
    def period(self) -> Period:
        return Period(self.valid_from, self.valid_to)


class Page(TenantOwned):
    """A name to gather claims under. It is in the wiki whenever it has a claim to show."""

    slug = models.CharField(max_length=120)
    title = models.TextField()
    parent = models.ForeignKey("self", null=True, blank=True, related_name="parts", **WITHIN_TENANT)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "slug"], name="one_page_a_slug")]
        triggers = [one_door()]


class FormerTitle(TenantOwned):
    """What a page was called until a time."""

    page = models.ForeignKey(Page, related_name="former_titles", **WITHIN_TENANT)
    title = models.TextField()
    closed_at = models.DateTimeField()
    closed_by = models.BigIntegerField(help_text="A candidate's id.")

    class Meta:
        triggers = [one_door()]


class DatedTitle(Bitemporal, Traced):
    """What a page is called on the days of an earlier or a later edition of its source."""

    page = models.ForeignKey(Page, related_name="dated_titles", **WITHIN_TENANT)
    key = models.TextField(help_text="Its alias. A title ends when another page takes that.")
    title = models.TextField()

    class Meta:
        triggers = [one_door()]


class Alias(Recorded, Traced):
    """Mentions under this key are mentions of this page. A key that starts with "/" is a source's address."""

    key = models.TextField(db_collation="C")  # so that a range finds the keys that start with a word
    page = models.ForeignKey(Page, related_name="aliases", **WITHIN_TENANT)
    is_title = models.BooleanField(help_text="A source with this title belongs on the page. Otherwise a nickname.")

    class Meta:
        indexes = [models.Index(fields=["tenant", "key"], name="alias_key")]
        constraints = [
            models.UniqueConstraint(fields=["tenant", "key"], condition=models.Q(closed_at=None), name="one_page_a_key")
        ]
        triggers = [one_door()]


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

    @property
    def sentence(self) -> str:
        """The fingerprint of the whole quote, which a model may have split into several claims."""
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


class Mention(TenantPart):
    """Stored whether or not a page has this key, so that a later page gathers it without a recompile."""

    wording = models.ForeignKey(Wording, related_name="mentions", db_index=False, **WITHIN_TENANT)
    key = models.TextField(db_collation="C")
    text = models.TextField()
    form = models.CharField(max_length=10)
    short_for = models.TextField(blank=True)
    salience = models.SmallIntegerField(help_text="How far the claim is about what it mentions.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wording", "key"], name="one_mention_a_key")]
        indexes = [
            models.Index(fields=["tenant", "key", "-salience", "wording"], name="mention_rank"),
            models.Index(fields=["tenant", "short_for"], condition=~models.Q(short_for=""), name="mention_short_for"),
        ]
        triggers = [one_door()]


class Posting(TenantPart):
    """The word index. Plain rows, because row-level security keeps PostgreSQL from using a GIN index."""

    wording = models.ForeignKey(Wording, related_name="postings", **WITHIN_TENANT)
    term = models.TextField(db_collation="C")  # so that a range finds the terms that start alike
    weight = models.FloatField(help_text="BM25, without the term's rarity.")

    class Meta:
        indexes = [models.Index(fields=["tenant", "term"], include=["wording", "weight"], name="posting_term")]


class FrameKey(TenantPart):
    """Wordings that share a key are alike enough to be compared for a conflict, or have the same words."""

    wording = models.ForeignKey(Wording, related_name="frame_keys", **WITHIN_TENANT)
    key = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "key"], include=["wording"], name="frame_key")]


class Link(Recorded):
    """Written with the events, from the pages as they read on the log's day. `pages.links` has any other day's."""

    page = models.ForeignKey(Page, related_name="links", **WITHIN_TENANT)
    target = models.ForeignKey(Page, related_name="backlinks", **WITHIN_TENANT)
    weight = models.FloatField()


class Filing(Recorded, Traced):
    """An answer kept as a page. It cites claims, and is never evidence for one."""

    page = models.ForeignKey(Page, related_name="filings", **WITHIN_TENANT)
    claims = ArrayField(models.BigIntegerField())
    result = models.TextField(blank=True, help_text="What was computed from the claims, and on which day.")

    class Meta:
        triggers = [one_door()]


class Arrival(TenantOwned):
    """Claims that have come since an answer was filed, and alter its result. It is stale while one is in force."""

    filing = models.ForeignKey(Filing, related_name="arrivals", **WITHIN_TENANT)
    claims = ArrayField(models.BigIntegerField())
    recorded_at = models.DateTimeField()

    class Meta:
        triggers = [one_door()]


class Draft(TenantOwned):
    """A lead that a model wrote and code checked. It publishes nothing, and is kept so that it is proposed once."""

    page = models.ForeignKey(Page, related_name="drafts", **WITHIN_TENANT)
    key = models.CharField(max_length=32, help_text="Covers the claims that the model was shown.")
    sentences = models.JSONField(help_text="Each with its `text`, and the `anchors` that it cites.")
    wordings = ArrayField(models.CharField(max_length=32), help_text="The digests of those that it cites.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="one_draft_a_key")]
        triggers = [one_door(pgtrigger.Update)]  # since a published lead shows its words


class Lead(Recorded, Traced):
    """A page opens with it only while it shows every cited claim, undisputed and in the same words."""

    page = models.ForeignKey(Page, related_name="leads", **WITHIN_TENANT)
    draft = models.ForeignKey(Draft, related_name="+", **WITHIN_TENANT)

    class Meta:
        triggers = [one_door()]


class Repeat(Recorded, Traced):
    """One wording says what another does, so a page that shows the other need not gather it. Both are digests."""

    wording = models.CharField(max_length=32)
    other = models.CharField(max_length=32)

    class Meta:
        indexes = [models.Index(fields=["tenant", "wording"], name="repeat_wording")]
        triggers = [one_door()]


class Event(TenantOwned):
    """A page as an apply or a new day left it. Append-only, and chained so that a payload can be erased."""

    sequence = models.PositiveBigIntegerField()
    page = models.ForeignKey(Page, related_name="events", **WITHIN_TENANT)
    previous = models.ForeignKey("self", null=True, blank=True, related_name="+", **WITHIN_TENANT)
    candidate = models.BigIntegerField()
    actor = models.CharField(max_length=300)
    created_at = models.DateTimeField()
    valid_on = models.DateField(help_text="The tenant's day when it was written, for which it shows the page.")
    by_date = models.BooleanField(
        default=False, db_default=False, help_text="Its candidate was applied earlier, and took effect or lapsed now."
    )
    past_day = models.DateField(
        null=True, blank=True, help_text="If the page reads as before: the last of the earlier days that were changed."
    )
    since = models.DateTimeField(null=True, blank=True, help_text="If it covers several moments, the first.")
    title = models.TextField()
    markdown = models.TextField(blank=True, help_text="Empty when the page has left the wiki.")
    payload_digest = models.CharField(max_length=64)
    chain_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "sequence"], name="one_event_a_number")]
        indexes = [
            models.Index(fields=["tenant", "candidate"], name="event_candidate"),
            models.Index(fields=["tenant", "created_at"], condition=~models.Q(since=None), name="event_deferred"),
        ]
        triggers = [
            only_when_owed(),
            one_door(pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate),
            never_rewritten(),
        ]


class Unlogged(TenantOwned):
    """An apply or a new day may have changed this page, and the log has yet to say so. Readers see it already."""

    class Weight(models.IntegerChoices):
        """When several candidates change a page at one time, its event is named for the weightiest."""

        MENTION = 0  # The page has only gained a claim of another page, or a link.
        ADDITION = 1
        CHANGE = 2
        APPROVED_ADDITION = 3  # By a person, and not by the policy.
        APPROVED_CHANGE = 4

    page = models.ForeignKey(Page, related_name="+", db_index=False, **WITHIN_TENANT)
    candidate = models.BigIntegerField()
    actor = models.CharField(max_length=300)
    weight = models.SmallIntegerField(choices=Weight, default=Weight.MENTION)
    changed_at = models.DateTimeField()
    valid_on = models.DateField(default=days.today, help_text="The tenant's day then.")
    past_day = models.DateField(null=True, blank=True, help_text="The last day before then that was changed too.")
    eve = models.DateField(null=True, blank=True, help_text="The day before, if only the day has changed.")
    claims = ArrayField(
        models.BigIntegerField(),
        default=list,
        db_default=[],
        help_text="What its candidate brings or takes on that day, if others' approvals change the page then too.",
    )

    class Meta:
        indexes = [models.Index(fields=["tenant", "page"], name="unlogged_page")]
        triggers = [only_for_an_approval(), one_door(pgtrigger.Update | pgtrigger.Truncate)]


class LoggedDay(TenantOwned):
    """From this time until the next row's, events and stored links show the pages as they apply on this day."""

    day = models.DateField()
    began_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "began_at"], name="logged_day_start")]


class Hold(Bitemporal):
    """A pending candidate questions this claim. It flags the claim at once, before anything is applied."""

    class Flag(models.TextChoices):
        STALE = "stale"
        DISPUTED = "disputed"
        INCOMPLETE = "incomplete"  # names no claim: statements are waiting that the wiki does not have yet

    claim = models.ForeignKey(Claim, null=True, blank=True, related_name="holds", **WITHIN_TENANT)
    candidate = models.BigIntegerField(db_index=True)
    flag = models.CharField(max_length=10, choices=Flag)


class Answer(TenantOwned):
    class Mode(models.TextChoices):
        COMPUTED = "computed"
        COMPILED = "compiled"
        RAW = "raw"
        NONE = "none"

    question = models.TextField()
    text = models.TextField()
    mode = models.CharField(max_length=10, choices=Mode)
    value = models.JSONField(null=True, blank=True)
    claims = ArrayField(models.BigIntegerField(), help_text="The claims that it rests on.")
    arrivals = ArrayField(
        models.BigIntegerField(),
        default=list,
        db_default=[],
        help_text="Claims that have come since, and alter what it computed.",
    )
    raw_sources = ArrayField(
        models.BigIntegerField(), default=list, help_text="The search-only sources that it quotes."
    )
    as_of = models.DateTimeField(null=True, blank=True)
    valid_on = models.DateField()
    asked_by = models.CharField(max_length=300)
    written_by = models.CharField(max_length=200, blank=True, db_default="", help_text="A model's name.")
    query = models.JSONField(null=True, blank=True, help_text="What a model turned the question into.")
    note = models.TextField(blank=True, db_default="", help_text="What kept a model's answer, or some of it, out.")
    created_at = models.DateTimeField(default=timezone.now)
    asked_on = models.DateField(default=days.today, help_text="The tenant's day then.")


class RawPolicy(TenantOwned):
    enabled = models.BooleanField(default=True, help_text="Search-only sources may answer, labelled as unreviewed.")
    promote_after = models.PositiveIntegerField(default=0, help_text="Compile one after this many answers. 0: never.")
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_raw_policy")]


class Excerpt(TenantOwned):
    """A sentence of a search-only revision. Nobody has reviewed it, and no page shows it."""

    revision = models.ForeignKey(Revision, related_name="excerpts", **WITHIN_TENANT)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=32)
    text = models.TextField()
    quote = models.TextField()
    section = models.JSONField()
    vector_key = models.CharField(max_length=32)
    version = models.PositiveSmallIntegerField(default=0, db_default=0, help_text="Of the Trail that indexed it.")

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "vector_key"], name="excerpt_vector"),
            models.Index(fields=["tenant", "version"], name="excerpt_version"),
        ]


class ExcerptPosting(TenantOwned):
    excerpt = models.ForeignKey(Excerpt, related_name="postings", **WITHIN_TENANT)
    term = models.TextField()
    weight = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "term"], include=["excerpt", "weight"], name="excerpt_term")]
