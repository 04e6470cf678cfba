from collections import Counter
from dataclasses import dataclass, replace

from django.db import models

from curation.compiler.statements import Extract, Part
from sources.models import Revision, Source
from sources.serialising import Serialisable
from tenants.models import WITHIN_TENANT, TenantOwned
from wiki.models import Claim, Wording


@dataclass(frozen=True)
class Restatement(Serialisable):
    """What a model made of a sentence. Without parts it stays verbatim, and `fallback` says why."""

    parts: tuple[Part, ...] = ()
    fallback: str = ""


class Reading(TenantOwned):
    """One sentence, as one model read it. Stored as it comes, so a long source is compiled by many jobs."""

    source = models.ForeignKey(Source, related_name="+", **WITHIN_TENANT)
    reader = models.CharField(max_length=32, help_text="Covers the model, the prompt and the admin's description.")
    fingerprint = models.CharField(max_length=32)
    outcome = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "reader", "fingerprint", "source"], name="one_reading")
        ]


class Annotation(TenantOwned):
    """The readings that a revision was compiled with. Their parts never change, since candidates refer to them."""

    class Due(models.TextChoices):
        REST = "rest"  # what a pause put off
        ALL = "all"  # an admin has asked for a recompile

    revision = models.OneToOneField(Revision, related_name="annotation", **WITHIN_TENANT)
    model = models.CharField(max_length=200, blank=True)
    reader = models.CharField(max_length=32, blank=True, help_text="Set if this reader has seen every sentence.")
    stored_outcomes = models.JSONField(default=dict, help_text="By fingerprint.")
    due = models.CharField(max_length=4, choices=Due, blank=True)

    class Meta:
        indexes = [models.Index(fields=["tenant"], condition=~models.Q(due=""), name="annotation_due")]

    @property
    def outcomes(self) -> dict[str, Restatement]:
        return {fingerprint: Restatement.from_json(stored) for fingerprint, stored in self.stored_outcomes.items()}

    @property
    def fallbacks(self) -> dict[str, int]:
        return dict(Counter(filter(None, (found["fallback"] for found in self.stored_outcomes.values()))).most_common())

    def applied_to(self, extract: Extract) -> Extract:
        parts = {fingerprint: outcome.parts for fingerprint, outcome in self.outcomes.items() if outcome.parts}
        worded = (
            replace(statement, parts=parts[statement.fingerprint])
            if statement.fingerprint in parts and statement.is_prose
            else statement
            for statement in extract.statements
        )
        return replace(extract, statements=tuple(worded))


class Compared(TenantOwned):
    """A model has judged this wording against those that are like it."""

    wording = models.OneToOneField(Wording, related_name="compared", **WITHIN_TENANT)


class Judgement(TenantOwned):
    """Kept so that a pair is put to the model, and to an editor, once."""

    class Verdict(models.TextChoices):
        SAME = "same"
        SUPERSEDES = "supersedes"
        CONTRADICTS = "contradicts"
        COMPATIBLE = "compatible"
        UNSURE = "unsure"  # no verdict passed the checks

    claim = models.ForeignKey(Claim, related_name="+", **WITHIN_TENANT)
    other = models.ForeignKey(Claim, related_name="+", **WITHIN_TENANT)
    verdict = models.CharField(max_length=12, choices=Verdict)


class Progress(TenantOwned):
    led_through = models.PositiveBigIntegerField(help_text="The last event whose page was considered for a lead.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_progress")]
