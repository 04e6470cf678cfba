"""Pages, their titles and names, and the links between them."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import WITHIN_TENANT, TenantOwned
from wiki.models.bases import Bitemporal, Recorded, Traced
from wiki.triggers import one_door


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
    page = models.ForeignKey(Page, related_name="aliases", db_index=False, **WITHIN_TENANT)
    is_title = models.BooleanField(help_text="A source with this title belongs on the page. Otherwise a nickname.")
    groups = ArrayField(
        models.BigIntegerField(),
        null=True,
        help_text="For whom it names a topic: everyone, if empty. If null, only for those who read the page's claims.",
    )

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "key"], name="alias_key"),
            models.Index(fields=["tenant", "page"], name="alias_page"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["tenant", "key"], condition=models.Q(closed_at=None), name="one_page_a_key")
        ]
        triggers = [one_door()]


class Link(Recorded):
    """Written with the events, from the pages as they read on the log's day. `pages.links` has any other day's."""

    page = models.ForeignKey(Page, related_name="links", **WITHIN_TENANT)
    target = models.ForeignKey(Page, related_name="backlinks", **WITHIN_TENANT)
    weight = models.FloatField()
    sources = ArrayField(models.BigIntegerField(), null=True, help_text="Each of them makes it.")
