"""Put what a model has found between published claims to editors: conflicts, doubts and repeats."""

from collections.abc import Sequence

from curation import findings
from curation.annotations.models import JudgedPair, Verdict
from curation.compiler.precedence import Outcome
from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import Judge, MarkRepeat, Operation, Rival, claims_of
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.planning.judged import MEANING, StatedPair, stated_pairs, unsettled
from curation.review import queue
from curation.review.submitting import submit
from tenants.actors import Actor
from tenants.llm.setup import Model

CONFIDENCE = 0.5  # Code has checked the pair's scope, and cannot check the verdict.


def raise_pairs(model: Model, desk: Desk) -> None:
    """Each pair is raised once, when both of its statements are published."""
    if not (stated := list(stated_pairs(JudgedPair.objects.filter(is_raised=False).order_by("id")))):
        return
    JudgedPair.objects.filter(pk__any=[pair.judged.pk for pair in stated]).update(is_raised=True)
    asked = _asked_before()
    pairs = [pair for pair in unsettled(stated) if pair.claims not in asked]
    for pair in pairs:
        if pair.judged.verdict == Verdict.CONFLICT:
            rivals = tuple(Rival(row.claim_id, Outcome.DISPUTED, MEANING) for row in (pair.earlier, pair.later))
            title = "The model finds that one claim contradicts another"
            _submit(Kind.CONTRADICTION, [Judge(rivals=rivals)], title, model, desk)
        elif pair.judged.verdict == Verdict.DOUBT:
            findings.raise_doubt(pair)
    if repeats := [_repeat(pair) for pair in pairs if pair.judged.verdict == Verdict.SAME]:
        _submit(Kind.MERGE, repeats, "The model finds that claims repeat others", model, desk)
    queue.settle(desk)


def _asked_before() -> set[frozenset[int]]:
    """A rewording has another fingerprint and is judged again, but it is the same claim."""
    asked = Candidate.objects.filter(status__in=[Status.PENDING, Status.REJECTED], kind=Kind.CONTRADICTION)
    by_a_model = asked.filter(payload__0__action=Judge.action)
    return {frozenset(claims_of(candidate.operations[0])) for candidate in by_a_model}


def _repeat(pair: StatedPair) -> MarkRepeat:
    """By age, so that no ring of repeats can hide all of its members."""
    older, newer = sorted((pair.earlier.wording, pair.later.wording), key=lambda wording: wording.pk)
    return MarkRepeat(wording=newer.digest, original=older.digest)


def _submit(kind: Kind, operations: Sequence[Operation], title: str, model: Model, desk: Desk) -> None:
    changeset = Changeset.by(Actor.model(model.name), title=title, created_at=desk.at)
    changeset.save()
    candidate = draft(changeset, kind, operations)
    candidate.confidence = CONFIDENCE
    submit([candidate], desk)
