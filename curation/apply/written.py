"""Carry out what a model proposes about published claims: leads, repeats and conflicts."""

from curation.apply import decisions
from curation.models import Candidate, Decision
from curation.operations import Judge, SetLead
from curation.planning.matching import JUDGED
from wiki.models import Draft, Lead, Repeat, Wording
from wiki.store.change import Change


def set_lead(operation: SetLead, change: Change) -> None:
    if draft := Draft.objects.filter(key=operation.draft).first():
        _replace_lead(draft.page_id, draft.pk, change)


def mark_repeat(wording: str, original: str, change: Change) -> None:
    Repeat.objects.create(wording=wording, other=original, **change.opening)
    change.reshown.update(Wording.objects.filter(digest=wording).values_list("claim", flat=True))


def judge(operation: Judge, candidate: Candidate, change: Change) -> None:
    earlier, later = operation.rivals
    pair = {"claim_id": later.claim, "other_id": earlier.claim}
    Decision.objects.create(verdict=Decision.Verdict.DISPUTED, key=JUDGED, candidate=candidate, **pair)
    decisions.remember_resolution(candidate, later.claim, [earlier])
    change.claims.update(pair.values())


def undo(undone: Candidate, change: Change) -> None:
    """Close the leads and repeats that a candidate opened, and open again those that it closed."""
    for page in Lead.objects.filter(opened_by=undone.pk, closed_at=None).values_list("page", flat=True):
        _replace_lead(page, None, change)
    for page, draft in Lead.objects.filter(closed_by=undone.pk).values_list("page", "draft"):
        _replace_lead(page, draft, change)
    for wording, original in Repeat.objects.filter(closed_by=undone.pk).values_list("wording", "other"):
        mark_repeat(wording, original, change)
    opened = Repeat.objects.filter(opened_by=undone.pk, closed_at=None)
    change.reshown.update(Wording.objects.filter(digest__in=opened.values("wording")).values_list("claim", flat=True))
    opened.update(**change.closing)


def _replace_lead(page: int, draft: int | None, change: Change) -> None:
    Lead.objects.filter(page=page, closed_at=None).update(**change.closing)
    if draft:
        Lead.objects.create(page_id=page, draft_id=draft, **change.opening)
