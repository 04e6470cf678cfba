"""Remember what editors choose, so that it is never asked again."""

from collections.abc import Collection

from django.db.models import Q

from curation.compiler.precedence import Outcome
from curation.models import Candidate, Decision, Resolution
from curation.operations import Publish, Replace, Retitle, Reword, Rival, Topic, Withdraw
from curation.planning.desk import Desk
from curation.planning.excerpts import forget_excerpts
from curation.planning.homes import refusal_key
from curation.planning.judged import MEANING
from curation.planning.matching import JUDGED
from wiki.models import Evidence

Verdict = Decision.Verdict
SAID = ("verdict", "source_id", "key", "claim_id", "other_id", "page_id")  # The columns that say what was decided.


def said(decision: Decision) -> tuple[object, ...]:
    return tuple(getattr(decision, name) for name in SAID)


def remember_rejection(candidate: Candidate, desk: Desk) -> None:
    made = Decision.objects.bulk_create(refusals(candidate, desk), batch_size=1000)
    forget_excerpts([decision.key for decision in made if decision.verdict == Verdict.REJECTED])


def refusals(candidate: Candidate, desk: Desk) -> list[Decision]:
    """Unsaved decisions that keep a candidate from being proposed again."""
    source, revision = candidate.changeset.source_id, candidate.changeset.revision
    statements = desk.statements(revision) if revision else ()
    made = []
    for operation in candidate.operations:
        if isinstance(operation, Publish):
            fingerprint = statements[operation.statement].fingerprint
            made.append(Decision(verdict=Verdict.REJECTED, source_id=source, key=fingerprint))
        if isinstance(operation, Reword | Replace | Withdraw):
            made.append(Decision(verdict=Verdict.KEPT, source_id=source, claim_id=operation.claim))
        if isinstance(operation, Retitle) and revision:
            made.append(Decision(verdict=Verdict.REJECTED, source_id=source, key=refusal_key(revision.title)))
        if isinstance(operation, Topic):
            made += [Decision(verdict=Verdict.NO_TOPIC, key=key) for key in operation.keys]
    for decision in made:
        decision.candidate = candidate
    return made


def awaiting_an_editor(candidate: Candidate, desk: Desk, *, only: Collection[int] | None = None) -> list[Decision]:
    """Unsaved decisions that keep the policy from publishing a revision's candidate, or `only` some claims of it."""
    if not (revision := candidate.changeset.revision):
        return []
    statements, operations = desk.statements(revision), candidate.operations
    stated = [statements[each.statement] for each in operations if isinstance(each, Publish)]
    withdrawn = {each.claim for each in operations if isinstance(each, Withdraw)}
    if only is not None:
        rows = Evidence.objects.filter(opened_by=candidate.pk, revision=revision, claim__any=only)
        starts = set(rows.values_list("start", flat=True))
        stated, withdrawn = [each for each in stated if each.start in starts], withdrawn.intersection(only)
    keys = [each.fingerprint for each in stated]
    if Retitle() in operations:
        keys.append(refusal_key(revision.title))
    return [
        *(Decision(verdict=Verdict.UNDONE, source_id=revision.source_id, key=key) for key in keys),
        *(Decision(verdict=Verdict.UNDONE, source_id=revision.source_id, claim_id=claim) for claim in withdrawn),
    ]


def note_decided_again(candidates: Collection[Candidate], desk: Desk) -> None:
    """What was undone has now had its editor, so the policy may rule on it again."""
    sources = {candidate.changeset.source_id for candidate in candidates}
    waiting = Decision.objects.filter(verdict=Verdict.UNDONE, source__in=sources)
    if undone := [(decision.pk, said(decision)) for decision in waiting]:
        for candidate in candidates:
            decided = set(map(said, awaiting_an_editor(candidate, desk)))
            waiting.filter(pk__any=[pk for pk, each in undone if each in decided]).update(lapsed_by=candidate.pk)


def remember_resolution(candidate: Candidate, claim: int, rivals: Collection[Rival]) -> None:
    """`claim` is the newcomer. When the policy publishes a dispute, nobody has decided anything.

    A conflict that only a model sees is admitted here, since no rule would find it again.
    """
    for rival in (rival for rival in rivals if rival.about == MEANING):
        pair = {"claim_id": claim, "other_id": rival.claim}
        Decision.objects.create(verdict=Verdict.DISPUTED, key=JUDGED, candidate=candidate, **pair)
    if not (candidate.reviewed and candidate.resolution):
        return
    verdict = {Resolution.BOTH: Verdict.COMPATIBLE, Resolution.DISPUTE: Verdict.DISPUTED}.get(
        Resolution(candidate.resolution), Verdict.PREVAILS
    )
    disputed = [rival.claim for rival in rivals if rival.outcome == Outcome.DISPUTED]
    pairs = ((rival, claim) if candidate.resolution == Resolution.KEEP else (claim, rival) for rival in disputed)
    Decision.objects.bulk_create(
        Decision(verdict=verdict, candidate=candidate, claim_id=a, other_id=b) for a, b in pairs
    )


def share(old: int, new: int) -> None:
    """When a newer compiler makes two claims of one, what editors decided of it holds for both."""
    if Decision.objects.filter(Q(claim=new) | Q(other=new)).exists():
        return
    for each in Decision.objects.filter(Q(claim=old) | Q(other=old)).exclude(verdict=Verdict.KEPT).order_by("id"):
        each.pk = None
        each.claim_id, each.other_id = (new if claim == old else claim for claim in (each.claim_id, each.other_id))
        each.save()
