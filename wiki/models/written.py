"""What a language model has added to pages."""

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import WITHIN_TENANT, TenantOwned
from wiki.models.bases import Recorded, Traced
from wiki.models.pages import Page
from wiki.triggers import one_door


class Draft(TenantOwned):
    """The text of one section of an article. It publishes nothing, and an erasure leaves it empty."""

    page = models.ForeignKey(Page, related_name="drafts", **WITHIN_TENANT)
    key = models.CharField(max_length=32, help_text="By which a candidate names it.")
    heading = models.TextField(default="", db_default="")
    lines = models.JSONField(help_text="Each cites positions in `claims`.")
    claims = models.JSONField(
        default=list, db_default=[], help_text="All that it was written from: an anchor and a digest of the words."
    )
    wordings = ArrayField(models.CharField(max_length=32), help_text="The digest of the wording of each of `claims`.")
    model = models.CharField(max_length=200, default="", db_default="", help_text="Empty if an editor wrote it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="one_draft_a_key")]
        triggers = [one_door(pgtrigger.Update)]  # since a published section shows its words


class ArticleSection(Recorded, Traced):
    """A page shows its text only while it shows every cited claim, undisputed and in the same words."""

    OPENING = 0
    ASIDE = -1  # It has no text, and holds the claims that the outline left out.

    page = models.ForeignKey(Page, related_name="article_sections", **WITHIN_TENANT)
    draft = models.ForeignKey(Draft, related_name="+", **WITHIN_TENANT)
    position = models.SmallIntegerField(default=OPENING, db_default=OPENING)
    is_pinned = models.BooleanField(default=False, db_default=False, help_text="Only an editor may replace it.")

    class Meta:
        triggers = [one_door()]


class Repeat(Recorded, Traced):
    """One wording says what another does, so a page that shows the other need not gather it. Both are digests."""

    wording = models.CharField(max_length=32)
    other = models.CharField(max_length=32)

    class Meta:
        indexes = [models.Index(fields=["tenant", "wording"], name="repeat_wording")]
        triggers = [one_door()]
