from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from django.db import models

from curation.compiler.statements import Extract
from sources.language.annotations import Annotation
from sources.models import Revision, Source
from sources.serialising import Serialisable
from tenants.models import WITHIN_TENANT, TenantOwned


@dataclass(frozen=True)
class Outcome(Serialisable):
    """What a model made of a statement. If it made nothing, `fallback` says why."""

    annotation: Annotation | None = None
    fallback: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"annotation": self.annotation.to_json()} if self.annotation else {"fallback": self.fallback}


class Reading(TenantOwned):
    """One statement, as one model read it in its section. Stored as it comes, so many jobs can read a long source."""

    source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    reader = models.CharField(max_length=32, help_text="Covers the model, the prompt and the admin's description.")
    fingerprint = models.CharField(max_length=32)
    outcome = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "reader", "fingerprint", "source"], name="one_reading")
        ]


class AnnotatedRevision(TenantOwned):
    """The readings that a revision was compiled with."""

    class Due(models.TextChoices):
        REST = "rest"  # what a pause put off
        ALL = "all"  # an admin has asked for a recompile

    revision = models.OneToOneField(Revision, related_name="annotated", **WITHIN_TENANT)
    model = models.CharField(max_length=200, blank=True)
    reader = models.CharField(max_length=32, blank=True, help_text="Set if this reader has seen every statement.")
    stored_outcomes = models.JSONField(default=dict, help_text="By fingerprint.")
    due = models.CharField(max_length=4, choices=Due, blank=True)
    is_judged = models.BooleanField(default=False, db_default=False, help_text="Or there is no need that it be.")

    class Meta:
        indexes = [
            models.Index(fields=["tenant"], condition=~models.Q(due=""), name="annotated_revision_due"),
            models.Index(fields=["tenant"], condition=models.Q(is_judged=False), name="annotated_revision_unjudged"),
        ]

    @property
    def outcomes(self) -> dict[str, Outcome]:
        return {fingerprint: Outcome.from_json(stored) for fingerprint, stored in self.stored_outcomes.items()}

    @property
    def annotations(self) -> dict[str, Annotation]:
        return {key: outcome.annotation for key, outcome in self.outcomes.items() if outcome.annotation}

    @property
    def fallbacks(self) -> dict[str, int]:
        reasons = (found["fallback"] for found in self.stored_outcomes.values() if "fallback" in found)
        return dict(Counter(reasons).most_common())

    def applied_to(self, extract: Extract) -> Extract:
        read = self.annotations
        annotated = (
            each.annotated(read[key]) if (key := each.fingerprint) in read else each for each in extract.statements
        )
        return replace(extract, statements=tuple(annotated))


class JudgedStatement(TenantOwned):
    """A model has been shown this statement beside the claims that are related to it."""

    revision = models.ForeignKey(Revision, related_name="+", **WITHIN_TENANT)
    fingerprint = models.CharField(max_length=32)
    is_believed = models.BooleanField(help_text="Its reply was of use, and right about the controls.")

    class Meta:
        indexes = [models.Index(fields=["tenant", "fingerprint"], name="judged_statement")]


class Verdict(models.TextChoices):
    CONFLICT = "conflict"
    DOUBT = "doubt"
    SAME = "same"


class JudgedPair(TenantOwned):
    """What a model found between two statements. They are named by fingerprint, since neither need be published."""

    source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    fingerprint = models.CharField(max_length=32)
    other_source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    other = models.CharField(max_length=32)
    verdict = models.CharField(max_length=8, choices=Verdict)
    is_raised = models.BooleanField(default=False, help_text="Both have been published, and it was put to editors.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "fingerprint", "other"], name="one_verdict_a_pair")]
        indexes = [models.Index(fields=["tenant", "other"], name="judged_pair_other")]


class Progress(TenantOwned):
    written_through = models.PositiveBigIntegerField(help_text="The last event whose page's article was seen to.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_progress")]
