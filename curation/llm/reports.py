"""Read what the model has done, and what it would cost to have it do more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Sum
from django.db.models.functions import Length

from curation.annotations.models import AnnotatedRevision
from curation.llm import recompiling
from curation.operations import MarkRepeat, Operation, SetSection
from sources.models import Revision
from tenants.llm import ledger, pausing, setup
from tenants.llm.models import Endpoint, Usage
from tenants.llm.setup import Model, answer_model, compile_model, current_endpoint
from tenants.viewers import reading_everything
from wiki.models import Draft, Wording

# Tokens for one character of a source: reading it, and the pairs and leads that follow. See docs/models.md.
TOKENS_PER_CHARACTER = 2.0
CHARACTERS_PER_WORD = 6
ENOUGH_TO_LEARN_FROM = 50_000  # characters


@dataclass(frozen=True)
class Report:
    """What a model made of one revision."""

    name: str
    sentences: int
    annotated: int
    fallbacks: dict[str, int]  # the statements that it did not annotate, by reason


@dataclass(frozen=True)
class Estimate:
    tokens: int
    left_this_month: int | None
    is_learnt: bool  # from this wiki's own ledger
    revisions: int = 0

    @property
    def fits(self) -> bool:
        return self.left_this_month is None or self.tokens <= self.left_this_month


def report_of(revision: Revision) -> Report | None:
    if not (read := AnnotatedRevision.objects.filter(revision=revision).first()) or not read.stored_outcomes:
        return None
    count, fallbacks = len(read.stored_outcomes), read.fallbacks
    return Report(read.model, count, count - sum(fallbacks.values()), fallbacks)


@reading_everything()
def estimate(characters: int, model: Model, *, revisions: int = 0) -> Estimate:
    """At the rate of what this model has compiled here, once that is enough to go by."""
    read = AnnotatedRevision.objects.filter(model=model.name, due="").order_by("revision__source", "-revision")
    latest = Revision.objects.filter(pk__in=read.distinct("revision__source").values("revision"))
    known = _characters(latest.values_list("pk", flat=True))
    spent = ledger.total(Usage.objects.filter(model=model.name, purpose__in=ledger.COMPILING))
    is_learnt = known >= ENOUGH_TO_LEARN_FROM
    rate = spent / known if is_learnt else TOKENS_PER_CHARACTER
    return Estimate(round(characters * rate), ledger.left_this_month(model), is_learnt, revisions)


def recompile_estimate(model: Model) -> Estimate:
    revisions = [revision.pk for revision in recompiling.unread(model)]
    return estimate(_characters(revisions), model, revisions=len(revisions))


def described() -> Any:
    """The settings, and what comes of them."""
    pausing.reason()  # which ends a pause that has run out
    endpoint: Any = current_endpoint()
    compiling, answering = compile_model(endpoint), answer_model(endpoint)
    if not compiling and not answering:  # With no model, nothing is paused.
        endpoint.pause, endpoint.paused_until = "", None
    endpoint.notice = _notice(endpoint)
    endpoint.has_key = bool(endpoint.secret)
    endpoint.compiles_with, endpoint.answers_with = (model.name if model else "" for model in (compiling, answering))
    endpoint.recompile = recompile_estimate(compiling) if compiling else None
    return endpoint


def proposed_texts(operation: Operation) -> list[str]:
    """What an editor must read to decide on a section or a repeat."""
    if isinstance(operation, SetSection):
        drafts = Draft.objects.filter(key=operation.draft)
        return [" ".join(line["text"] for line in draft.lines) for draft in drafts]
    if isinstance(operation, MarkRepeat):
        digests = operation.wording, operation.original
        texts = dict(Wording.objects.filter(digest__in=digests).values_list("digest", "text"))
        return [texts[key] for key in digests if key in texts]
    return []


def _notice(endpoint: Endpoint) -> str:
    if setup.key_is_unreadable(endpoint):
        return setup.UNREADABLE_KEY
    return setup.NO_TOKENS if setup.lacks_tokens(endpoint) else ""


def _characters(revisions: Iterable[int]) -> int:
    return Revision.objects.filter(pk__in=revisions).aggregate(total=Sum(Length("text")))["total"] or 0
