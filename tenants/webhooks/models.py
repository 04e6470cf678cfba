from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from tenants.models import WITHIN_TENANT, TenantOwned


class EventType(models.TextChoices):
    PAGE_CHANGED = "page.changed", "A page changed"  # Its subject is an event.
    CANDIDATE_WAITING = "candidate.waiting", "A candidate waits for review"
    CANDIDATE_DECIDED = "candidate.decided", "A candidate was decided"
    SOURCE_FAILED = "source.failed", "A source failed"  # Its subject is a revision.
    CONNECTION_FAILED = "connection.failed", "A connection began to fail"
    ANSWER_OVERTAKEN = "answer.overtaken", "An answer was overtaken"


TEST = "webhook.test"


class Webhook(TenantOwned):
    class Kind(models.TextChoices):
        PROGRAM = "program", "A program"
        SLACK = "slack", "A Slack channel"
        TEAMS = "teams", "A Teams channel"

    class State(models.TextChoices):
        ACTIVE = "active"
        GONE = "gone"  # Its endpoint answered 410.
        REMOVED = "removed"  # The row stays, since a change that is under way may be writing a delivery for it.

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PROGRAM)
    name = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    host = models.TextField(help_text="All that is shown of its address, the rest of which may be a secret.")
    encrypted_url = models.TextField()
    encrypted_secret = models.TextField()
    events = ArrayField(models.CharField(max_length=30, choices=EventType))
    includes_restricted = models.BooleanField(default=False, help_text="It is told of restricted sources too.")
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    silences = models.PositiveIntegerField(default=0, help_text="Attempts in a row that had no answer.")
    paused_until = models.DateTimeField(null=True, blank=True, help_text="It gave no answer, or asked for a pause.")
    added_by = models.CharField(max_length=300)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def is_a_channel(self) -> bool:
        return self.kind != self.Kind.PROGRAM

    @property
    def log(self) -> "models.QuerySet[Delivery]":
        """A reserved delivery may come to nothing, so only the job that completes it sees it."""
        return self.deliveries.exclude(status=Delivery.Status.RESERVED)


class Delivery(TenantOwned):
    """It holds ids and no text. The message is made for each attempt, so it obeys later restrictions and erasures."""

    class Status(models.TextChoices):
        RESERVED = "reserved"  # Its change has committed, and a job has yet to say what its subject is.
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"
        WITHHELD = "withheld"  # There was nothing in it that the webhook may be told.

    webhook = models.ForeignKey(Webhook, related_name="deliveries", **WITHIN_TENANT)
    message_id = models.UUIDField(default=uuid4, help_text="The `webhook-id` of every attempt.")
    type = models.CharField(max_length=30)
    subjects = ArrayField(models.BigIntegerField(), help_text="One id for a program, and any number for a channel.")
    cause = models.BigIntegerField(null=True, blank=True, help_text="The row of `Unlogged` that reserved it.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, help_text="When it is tried next, while it waits.")
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True, blank=True)
    outcome = models.TextField(blank=True, help_text="Of the latest attempt.")

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "due_at"], condition=models.Q(status="waiting"), name="delivery_due"),
            models.Index(fields=["cause"], condition=models.Q(status="reserved"), name="delivery_reserved"),
        ]
