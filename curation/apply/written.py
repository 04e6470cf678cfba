"""Carry out what a model proposes about published claims: repeats and conflicts."""

from curation.apply import decisions
from curation.models import Candidate
from curation.operations import Judge
from wiki.models import Repeat, Wording
from wiki.store.change import Change


def mark_repeat(wording: str, original: str, change: Change) -> None:
    Repeat.objects.create(wording=wording, other=original, **change.opening)
    change.reshown.update(Wording.objects.filter(digest=wording).values_list("claim", flat=True))


def judge(operation: Judge, candidate: Candidate, change: Change) -> None:
    earlier, later = operation.rivals
    decisions.remember_resolution(candidate, later.claim, [earlier])
    change.claims.update((earlier.claim, later.claim))


def undo(undone: Candidate, change: Change) -> None:
    """Close the repeats that a candidate opened, and open again those that it closed."""
    for wording, original in Repeat.objects.filter(closed_by=undone.pk).values_list("wording", "other"):
        mark_repeat(wording, original, change)
    opened = Repeat.objects.filter(opened_by=undone.pk, closed_at=None)
    change.reshown.update(Wording.objects.filter(digest__in=opened.values("wording")).values_list("claim", flat=True))
    opened.update(**change.closing)
