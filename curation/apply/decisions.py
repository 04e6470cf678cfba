"""Remember what editors choose, so that it is never asked again."""

from collections.abc import Iterable

from django.db.models import Q

from curation.compiler.precedence import Outcome
from curation.models import Candidate, Decision, Resolution
from curation.operations import Publish, Replace, Retitle, Reword, Rival, Topic, Withdraw
from curation.planning.desk import Desk
from curation.planning.excerpts import forget_excerpts
from curation.planning.homes import refusal_key

Verdict = Decision.Verdict


def remember_rejection(candidate: Candidate, desk: Desk) -> None:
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
    Decision.objects.bulk_create(made, batch_size=1000)
    forget_excerpts([decision.key for decision in made if decision.verdict == Verdict.REJECTED])


def remember_resolution(candidate: Candidate, claim: int, rivals: Iterable[Rival]) -> None:
    """`claim` is the newcomer. When the policy publishes a dispute, nobody has decided anything."""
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
