"""What a language model has added to pages."""

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import WITHIN_TENANT, TenantOwned
from wiki.models.bases import Recorded, Traced
from wiki.models.pages import Page
from wiki.triggers import one_door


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
