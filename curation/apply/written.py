"""Apply what a model proposes about published claims: leads, repeats and conflicts."""

from curation.apply import decisions
from curation.models import Candidate, Decision
from curation.operations import Operation
from curation.planning.desk import Desk
from curation.planning.matching import JUDGED
from curation.planning.revisions import still_stated
from tenants.errors import Outdated
from wiki.models import Draft, Lead, Repeat, Wording
from wiki.store.change import Change


def check(operation: Operation) -> None:
    if not all(still_stated(rival.claim) for rival in operation.rivals):
        raise Outdated("One of the claims has changed or left the wiki since.")


def lead(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for draft in Draft.objects.filter(key__in=[key for operation in operations for key in operation.keys]):
        _set_lead(draft.page_id, draft.pk, change)


def repeat(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        _add_repeat(operation.keys[0], operation.keys[1], change)


def judge(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        earlier, later = operation.rivals
        pair = {"claim_id": later.claim, "other_id": earlier.claim}
        Decision.objects.create(verdict=Decision.Verdict.DISPUTED, key=JUDGED, candidate=candidate, **pair)
        decisions.remember_resolution(candidate, later.claim, [earlier])
        change.claims.update(pair.values())


def undo(undone: Candidate, change: Change) -> None:
    """Close the leads and repeats that a candidate opened, and open again those that it closed."""
    for page in Lead.objects.filter(opened_by=undone.pk, closed_at=None).values_list("page", flat=True):
        _set_lead(page, None, change)
    for page, draft in Lead.objects.filter(closed_by=undone.pk).values_list("page", "draft"):
        _set_lead(page, draft, change)
    for wording, other in Repeat.objects.filter(closed_by=undone.pk).values_list("wording", "other"):
        _add_repeat(wording, other, change)
    opened = Repeat.objects.filter(opened_by=undone.pk, closed_at=None)
    change.reshown.update(Wording.objects.filter(digest__in=opened.values("wording")).values_list("claim", flat=True))
    opened.update(closed_at=change.at, closed_by=change.candidate)


def _set_lead(page: int, draft: int | None, change: Change) -> None:
    Lead.objects.filter(page=page, closed_at=None).update(closed_at=change.at, closed_by=change.candidate)
    if draft:
        Lead.objects.create(page_id=page, draft_id=draft, recorded_at=change.at, opened_by=change.candidate)
    change.pages.add(page)


def _add_repeat(wording: str, other: str, change: Change) -> None:
    Repeat.objects.create(wording=wording, other=other, recorded_at=change.at, opened_by=change.candidate)
    change.reshown.update(Wording.objects.filter(digest=wording).values_list("claim", flat=True))
