"""The answers that were given, and those that are kept as pages."""

from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from tenants import days
from tenants.actors import ACCOUNT
from tenants.models import WITHIN_TENANT, TenantOwned, User
from wiki.models.bases import Recorded, Traced
from wiki.models.claims import Claim, Evidence
from wiki.models.pages import Page
from wiki.triggers import one_door


class Answer(TenantOwned):
    class Mode(models.TextChoices):
        COMPUTED = "computed"
        COMPILED = "compiled"
        RAW = "raw"
        NONE = "none"

    question = models.TextField(help_text="It stands alone: a follow-up has been completed from the one before.")
    follows = models.ForeignKey("self", null=True, blank=True, related_name="+", db_index=False, **WITHIN_TENANT)
    follow_up = models.TextField(blank=True, db_default="", help_text="The question as it was put, if it follows one.")
    text = models.TextField()
    mode = models.CharField(max_length=10, choices=Mode)
    value = models.JSONField(null=True, blank=True)
    claims = ArrayField(models.BigIntegerField(), help_text="The claims that it rests on.")
    closest = ArrayField(
        models.BigIntegerField(), default=list, db_default=[], help_text="The first claims that were shown beside it."
    )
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
    asker = models.ForeignKey(User, **ACCOUNT)
    written_by = models.CharField(max_length=200, blank=True, db_default="", help_text="A model's name.")
    lines = models.JSONField(default=list, db_default=[], blank=True, help_text="Those of a written answer.")
    conflicts = models.JSONField(
        default=list, db_default=[], blank=True, help_text="Pairs of places in `claims` that the model found at odds."
    )
    query = models.JSONField(null=True, blank=True, help_text="What a model turned the question into.")
    note = models.TextField(blank=True, db_default="", help_text="What kept a model's answer, or some of it, out.")
    created_at = models.DateTimeField(default=timezone.now)
    asked_on = models.DateField(default=days.today, help_text="The tenant's day then.")
    sources = ArrayField(
        models.BigIntegerField(), null=True, help_text="Behind its claims, as far as its asker could read them."
    )

    def save(self, **options: Any) -> None:
        """Others are shown it only if they may read all of its sources."""
        shown = [*self.claims, *self.closest]
        behind = Evidence.objects.filter(claim__any=shown).values("source").distinct()
        self.sources = ArraySubquery(behind) if shown else []
        if options.get("update_fields"):
            options["update_fields"] = [*options["update_fields"], "sources"]
        super().save(**options)


class Feedback(TenantOwned):
    """What its asker said of an answer."""

    class Verdict(models.TextChoices):
        HELPED = "helped"
        WRONG = "wrong"

    answer = models.OneToOneField(Answer, related_name="feedback", **WITHIN_TENANT)
    verdict = models.CharField(max_length=10, choices=Verdict)
    comment = models.TextField(blank=True)
    given_at = models.DateTimeField()
    is_settled = models.BooleanField(default=False, help_text="An editor has dealt with it.")


class TeamCheck(TenantOwned):
    """A question that an editor has kept, with the claim that should answer it."""

    question = models.TextField()
    claim = models.ForeignKey(Claim, related_name="+", db_index=False, **WITHIN_TENANT)
    kept_by = models.CharField(max_length=300)
    kept_at = models.DateTimeField(default=timezone.now)


class RawPolicy(TenantOwned):
    enabled = models.BooleanField(default=True, help_text="Search-only sources may answer, labelled as unreviewed.")
    promote_after = models.PositiveIntegerField(default=0, help_text="Compile one after this many answers. 0: never.")
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_raw_policy")]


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
