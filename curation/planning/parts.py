"""A model may split a sentence into several claims. Operations still name sentences, and reach its claims from here."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce

from curation.compiler.statements import Statement
from curation.models import Decision
from curation.operations import KEEPS_ANCHOR, OnClaim, Publish, Reaffirm, Replace
from sources.models import Revision
from wiki.models import Evidence, Wording

# `Wording.sentence`, for a query on evidence.
SENTENCE = Coalesce(KeyTextTransform("sentence", "wording__layout"), "wording__fingerprint", output_field=TextField())

Siblings = Mapping[int, Mapping[int, str]]


class Arrival(NamedTuple):
    """One claim that an operation publishes."""

    operation: Publish
    statement: Statement
    layout: dict[str, Any]  # what a model adds to its wording
    heir_to: int | None  # the claim whose anchor it may take over


def siblings(evidence: QuerySet[Evidence]) -> Siblings:
    """For each claim of a split sentence, the texts of all of that sentence's claims, by claim and in order."""
    rows = evidence.filter(wording__layout__has_key="sentence").order_by("wording__layout__part")
    sentences: dict[str, dict[int, str]] = defaultdict(dict)
    for sentence, claim, text in rows.values_list(SENTENCE, "claim", "wording__text"):
        sentences[sentence][claim] = text
    return {claim: texts for texts in sentences.values() for claim in texts}


def siblings_of(claims: Collection[int], source: int | None) -> set[int]:
    """The claims that share a sentence with one of these in a source."""
    found = siblings(Evidence.objects.filter(source=source, closed_at=None)) if claims and source else {}
    return {sibling for claim in claims for sibling in found.get(claim, ())}


def arriving(stated: Mapping[Publish, Statement], earlier: Siblings, revision: Revision) -> list[Arrival]:
    if not earlier and not any(statement.parts for statement in stated.values()):  # As always without a model.
        return [_whole(operation, statement) for operation, statement in stated.items()]
    refusals = Decision.objects.filter(source=revision.source_id, verdict=Decision.Verdict.REJECTED)
    verbatim = {operation for operation in stated if isinstance(operation, Reaffirm) and operation.verbatim}
    _refuse_only_the_wording([stated[operation] for operation in verbatim], refusals)
    removed = set(refusals.values_list("key", flat=True))
    wholes = Wording.objects.filter(claim__any=earlier).exclude(layout__has_key="sentence")
    is_split = any(len(statement.parts) > 1 for statement in stated.values())
    once_whole = set(wholes.values_list("claim", flat=True)) if is_split else set()
    arrivals = []
    for operation, statement in stated.items():
        old = earlier.get(operation.claim) if isinstance(operation, OnClaim) else None
        if not statement.parts and not old:
            arrivals.append(_whole(operation, statement))
            continue
        claims = [replace(statement, parts=())] if operation in verbatim else statement.claims
        heirs = _heirs(operation, claims, old, once_whole)
        for at, claim in enumerate(claims):
            layout: dict[str, Any] = {"about": _about(claim)} if claim.parts else {}
            layout |= {"sentence": statement.fingerprint, "part": at} if len(claims) > 1 else {}
            if len(claims) == 1 or claim.fingerprint not in removed:
                arrivals.append(Arrival(operation, claim, layout, heirs.get(at)))
    return arrivals


def _whole(operation: Publish, statement: Statement) -> Arrival:
    return Arrival(operation, statement, {}, operation.claim if isinstance(operation, KEEPS_ANCHOR) else None)


def _about(claim: Statement) -> dict[str, Any]:
    return {name: value for name, value in vars(claim.parts[0]).items() if name != "text"}


def _heirs(
    operation: Publish, claims: list[Statement], old: Mapping[int, str] | None, once_whole: set[int]
) -> dict[int, int]:
    """By position. When a value changes, the claims of its sentence that do not hold it keep their anchors."""
    if not isinstance(operation, OnClaim):
        return {}
    old = old or {operation.claim: ""}
    by_text = {text: claim for claim, text in old.items()}
    heirs = {at: by_text[claim.text] for at, claim in enumerate(claims) if claim.text in by_text}
    if isinstance(operation, KEEPS_ANCHOR):
        left = [claim for claim in old if claim not in heirs.values()]
        return heirs | dict(zip((at for at in range(len(claims)) if at not in heirs), left, strict=False))
    # Another source that states the old sentence whole would join a claim that once stood for it.
    is_safe = isinstance(operation, Replace) and operation.changes == ("value",)
    return {at: claim for at, claim in heirs.items() if is_safe and claim not in once_whole}


def _refuse_only_the_wording(statements: list[Statement], refusals: QuerySet[Decision]) -> None:
    """To reject a model's wording of a published sentence is not to reject the sentence."""
    keys = {statement.fingerprint: statement.wording_key for statement in statements}
    for decision in refusals.filter(key__in=keys):
        Decision.objects.filter(pk=decision.pk).update(key=keys[decision.key])
