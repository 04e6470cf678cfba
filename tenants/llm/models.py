from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from tenants.models import TenantOwned


class Endpoint(TenantOwned):
    """A tenant's choices. Without a row, or without `base_url`, the operator's model serves it, if there is one."""

    enabled = models.BooleanField(default=True)
    base_url = models.CharField(max_length=500, blank=True)
    secret = models.TextField(blank=True, help_text="The endpoint's key, encrypted.")
    key_changed_at = models.DateTimeField(null=True, blank=True, help_text="It stands for the key in the history.")
    compile_model = models.CharField(max_length=200, blank=True)
    answer_model = models.CharField(max_length=200, blank=True, help_text="If blank, the compile model answers.")
    purpose = models.CharField(max_length=600, blank=True, help_text="What the wiki is for.")
    page_types = models.CharField(max_length=600, blank=True, help_text="The kinds of thing that deserve a page.")
    glossary = models.TextField(max_length=20_000, blank=True, help_text="One term a line, then a colon.")
    quotes_only = models.BooleanField(
        default=False, db_default=False, help_text="Readers are shown the sources' words, and never the model's."
    )
    writes_articles = models.BooleanField(default=True)
    monthly_budget = models.PositiveBigIntegerField(null=True, blank=True, help_text="In tokens.")
    pause = models.CharField(max_length=500, blank=True, help_text="Why the model is not being called.")
    paused_until = models.DateTimeField(null=True, blank=True)
    history = HistoricalRecords(excluded_fields=["secret", "pause", "paused_until"])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_endpoint")]

    def calls_as(self, other: "Endpoint") -> bool:
        """Whether both call the same models, at the same address and with the same key."""
        names = ("base_url", "secret", "compile_model", "answer_model")
        return all(getattr(self, name) == getattr(other, name) for name in names)


class Reply(TenantOwned):
    """A reply that could be used. The key covers the endpoint, the model and all of the prompt."""

    key = models.CharField(max_length=64)
    text = models.TextField()
    sources = ArrayField(models.TextField(), help_text="The names of those that its prompt quoted, for erasure.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="one_reply_a_key")]


class Purpose(models.TextChoices):
    EXTRACT = "extract", "Annotating claims"
    PLACE = "place", "Choosing pages"
    JUDGE = "judge", "Judging conflicts"
    ARTICLE = "article", "Writing articles"
    QUERY = "query", "Turning questions into queries"
    ANSWER = "answer", "Writing answers"
    BRIEF = "brief", "Writing briefings"
    CHECK = "check", "Checking written text"
    REPAIR = "repair", "Repairing written text"
    TEST = "test", "Testing the model"


def purposes() -> list[tuple[str, str]]:
    """As a function, so that a new purpose needs no migration."""
    return Purpose.choices


class Usage(TenantOwned):
    """The ledger: one row for each call, whatever came of it. Until a call ends, it has the most that it may cost."""

    purpose = models.CharField(max_length=10, choices=purposes)
    model = models.CharField(max_length=200)
    is_operators = models.BooleanField(help_text="It went to the operator's endpoint, and so counts for the quota.")
    source = models.TextField(blank=True, help_text="The name of the source that it was for.")
    question = models.TextField(blank=True)
    prompt_tokens = models.PositiveIntegerField()
    reply_tokens = models.PositiveIntegerField()
    thought_tokens = models.PositiveIntegerField(default=0, help_text="Those of the reply that went on thinking.")
    is_estimate = models.BooleanField(help_text="The endpoint gave no counts.")
    saved_tokens = models.IntegerField(
        default=0, help_text="For an answer: how much longer its prompt would be with whole passages, not claims."
    )
    fault = models.CharField(max_length=20, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["tenant", "created_at"],
                include=["is_operators", "prompt_tokens", "reply_tokens"],
                name="usage_time",
            )
        ]
