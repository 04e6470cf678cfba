"""Propose to take verdicts back. An undo goes through the queue like any other proposal."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from curation.apply.standing import as_one, standing
from curation.apply.undo import reversal_of
from curation.models import Candidate, Changeset, Kind
from curation.operations import Revert
from curation.planning.desk import Desk
from curation.review.actions import propose
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.viewers import reading_everything
from wiki.models import Event


def undo_candidate(candidate: Candidate, *, actor: Actor) -> Candidate:
    """Undo an approval, a resolution or a rejection."""
    desk = Desk.take()
    candidate.refresh_from_db()
    if undo := candidate.undone_by:
        raise Outdated(f"This has already been undone by {undo.changeset.proposed_by}.")
    return _propose([_undoing([candidate])], f"Undo: {candidate.summary}", desk, actor)


def undo_changeset(changeset: Changeset, *, actor: Actor) -> Candidate:
    desk = Desk.take()
    decided = standing().filter(changeset=changeset).exclude(kind=Kind.REAFFIRM).order_by("-decided_at", "-id")
    operations = [_undoing(list(together)) for _, together in groupby(decided, lambda each: each.decided_at)]
    return _propose(operations, f"Undo {changeset.title}", desk, actor)


def undo_event(event: Event, *, actor: Actor) -> Candidate:
    """Undo what the event's changeset then did to the claims that this page shows."""
    desk = Desk.take()
    applied_at = Candidate.objects.get(pk=event.candidate).applied_at if event.by_date else event.created_at
    beside = Candidate.objects.filter(changeset__candidates=event.candidate, applied_at=applied_at)
    undone = {event.candidate, *beside.exclude(kind=Kind.REAFFIRM).values_list("pk", flat=True)}
    on_the_page = [Revert(candidate=pk, page=event.page_id) for pk in sorted(undone, reverse=True)]
    reversals = {operation: reversal_of(operation) for operation in on_the_page}
    # A candidate that did nothing beyond this page is undone as a whole.
    whole = [each.undone for each in reversals.values() if each.has_effect and not each.is_partial]
    parts = [operation for operation, each in reversals.items() if each.is_partial]
    operations = [*parts, *(Revert(candidate=each.pk) for each in whole)] if parts or not whole else [_undoing(whole)]
    return _propose(operations, f"Undo event {event.sequence} of {event.title}", desk, actor)


@reading_everything()
def _undoing(candidates: Sequence[Candidate]) -> Revert:
    """What followed from their verdict goes with them, unless something has been built on that."""
    operation = as_one(candidates)
    try:
        reversal_of(operation)
    except Outdated:
        return replace(operation, along=tuple(each.pk for each in candidates if each.pk != operation.candidate))
    return operation


@reading_everything()
def _propose(operations: list[Revert], summary: str, desk: Desk, actor: Actor) -> Candidate:
    effective, covered = [], set[int]()
    for operation in operations:
        if operation.candidate not in covered and reversal_of(operation).has_effect:
            effective.append(operation)
            covered.update(operation.candidates)
    if not effective:
        raise Refusal("This changed no claim, name or decision that is left to undo.")
    return propose(Kind.REVERT, effective, summary, desk, actor)
