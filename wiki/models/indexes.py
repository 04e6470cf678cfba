"""What claims, and the sentences of search-only sources, are found by."""

from django.db import models

from sources.models import Revision
from tenants.models import WITHIN_TENANT, TenantOwned, TenantPart
from wiki.models.claims import Wording
from wiki.triggers import one_door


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
