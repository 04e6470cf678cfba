"""The log of pages, and what it still owes."""

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants import days
from tenants.models import WITHIN_TENANT, TenantOwned
from wiki.models.pages import Page
from wiki.triggers import never_rewritten, one_door, only_for_an_approval, only_when_owed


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
    sources = ArrayField(models.BigIntegerField(), null=True, help_text="Behind its text. A reader needs them all.")
    linked = ArrayField(models.BigIntegerField(), null=True, help_text="The pages that its text names.")
    payload_digest = models.CharField(max_length=64)
    chain_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "sequence"], name="one_event_a_number")]
        indexes = [
            models.Index(fields=["tenant", "candidate"], name="event_candidate"),
            models.Index(fields=["tenant", "created_at"], condition=~models.Q(since=None), name="event_deferred"),
            models.Index(fields=["tenant", "sequence"], condition=models.Q(by_date=True), name="event_by_date"),
        ]
        triggers = [
            only_when_owed(),
            one_door(pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate),
            never_rewritten(),
        ]

    def earlier(self) -> "Event | None":
        """The page's last event before this one, among those that the viewer may read."""
        return Event.objects.filter(page=self.page_id, sequence__lt=self.sequence).order_by("sequence").last()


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
