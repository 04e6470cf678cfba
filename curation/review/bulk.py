"""Work through more of the queue than one request can: a whole import, or all that waits under a new policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max, QuerySet

from curation.models import BulkDecision, Candidate, Changeset, Status
from curation.operations import Publish
from curation.planning.desk import Desk
from curation.policy.rulings import current_policy, may_approve
from curation.review import queue
from curation.review.actions import split_off
from curation.review.submitting import submit
from curation.review.substitutions import key_of, substitutions_in
from curation.review.verdicts import Verdict, conclude
from tenants import jobs
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.models import Job
from tenants.viewers import Viewer, current_viewer, reading_as, reading_everything

STEP = 20  # candidates after which the lock is let go, at the end of their changeset


@dataclass(frozen=True)
class Selection:
    """A part of the queue. What is left empty selects everything."""

    kind: str = ""
    batch: int | None = None
    name: str = ""  # words of the changeset's title, which starts with its source's name
    substitution: str = ""  # the key of an edit that several sources make. Only those items of a candidate are meant

    def waiting(self) -> QuerySet[Candidate]:
        filters = {"kind": self.kind, "changeset__batch": self.batch, "changeset__title__icontains": self.name}
        waiting = Candidate.objects.filter(status=Status.PENDING, **{k: v for k, v in filters.items() if v})
        if not self.substitution:
            return waiting
        shared = substitutions_in(waiting).get(self.substitution)
        return waiting.filter(pk__any=shared.candidates if shared else [])

    def approvable(self, actor: Actor) -> QuerySet[Candidate]:
        """Those that wait, but for any that the policy wants another editor to approve."""
        waiting, policy = self.waiting(), current_policy()
        if not policy.second_editor:
            return waiting
        changesets = Changeset.objects.filter(pk__in=waiting.values("changeset"))
        return waiting.exclude(changeset__any=[each.pk for each in changesets if not may_approve(each, actor, policy)])


def decide_selection(
    selection: Selection, *, actor: Actor, approving: bool, reason: str = "", newest: int | None = None
) -> BulkDecision:
    """Decide the first changesets now, and leave the rest to a job. `newest` is the last candidate that was seen."""
    desk, waiting = Desk.take(), selection.waiting()
    if not (last := waiting.aggregate(last=Max("id"))["last"]):
        raise Outdated("Nothing of that is waiting any more.")
    if newest is not None and last > newest:
        raise Outdated("The queue has changed since you opened it, so nothing was decided. Look it over again.")
    chosen = selection.approvable(actor) if approving else waiting
    allowed = sorted(set(chosen.values_list("changeset", flat=True)))
    if not allowed:
        raise Refusal("You proposed all of these, and the policy wants another editor to approve them.")
    viewer = current_viewer()
    bulk = BulkDecision.objects.create(
        changesets=allowed,
        kind=selection.kind,
        substitution=selection.substitution,
        newest=last,
        approving=approving,
        by=actor.name,
        decider_id=actor.user_id,
        reason=reason,
        groups=None if viewer.groups is None else sorted(viewer.groups),
    )
    _advance(bulk, desk)
    return bulk


def continue_deciding(job: Job) -> None:
    with jobs.finishing(job):
        desk = Desk.take()
        _advance(BulkDecision.objects.get(pk=job.target), desk)


def _advance(bulk: BulkDecision, desk: Desk) -> None:
    goal, status = bulk.decided + STEP, Status.APPROVED if bulk.approving else Status.REJECTED
    verdict = Verdict(status, Actor(bulk.by, bulk.decider_id), bulk.reason, reviewed=True)
    while bulk.changesets and bulk.decided < goal:
        with reading_everything():
            changeset = Changeset.objects.get(pk=bulk.changesets.pop(0))
        queue.catch_up(changeset, desk)
        waiting = Selection(bulk.kind).waiting().filter(changeset=changeset).order_by("rank", "id")
        with reading_as(Viewer(None if bulk.groups is None else frozenset(bulk.groups))):
            seen = [candidate for candidate in waiting if _was_seen(candidate, bulk.newest)]
        if bulk.substitution:
            seen = list(_with_only(bulk.substitution, seen, desk))
        conclude(((candidate, verdict) for candidate in seen), desk)
        bulk.decided += sum(candidate.status == status for candidate in seen)
        queue.settle_after(changeset, desk)
        desk.at += timedelta(microseconds=1)  # each changeset gets a time of its own, as when decided one by one
        if desk.is_overdue:
            break
    if bulk.changesets:
        bulk.save()
        queue_deciding(bulk.pk)
    else:
        bulk.delete()


def _with_only(substitution: str, candidates: list[Candidate], desk: Desk) -> Iterator[Candidate]:
    for candidate in candidates:
        if only := [at for at, operation in enumerate(candidate.operations) if key_of(operation) == substitution]:
            yield split_off(candidate, only, desk)


def _was_seen(candidate: Candidate, newest: int) -> bool:
    """Deciding one source can bring a conflict to light in the next, and nobody has seen that yet.

    A statement that was shown as a conflict, and has only gained rivals of the same kind, has been seen.
    """
    if candidate.pk <= newest or not (conflicts := _conflicts(candidate)):
        return True
    shown = Candidate.objects.filter(changeset=candidate.changeset_id, pk__lte=newest, kind=candidate.kind)
    return conflicts <= {conflict for earlier in shown for conflict in _conflicts(earlier)}


def _conflicts(candidate: Candidate) -> set[tuple[int, str]]:
    stating = (operation for operation in candidate.operations if isinstance(operation, Publish))
    return {(operation.statement, rival.outcome) for operation in stating for rival in operation.rivals}


def queue_deciding(bulk_id: int) -> None:
    jobs.enqueue("curation.review.bulk.continue_deciding", bulk_id, lane="apply", priority=2)


def reconsider_later(after: int = 0) -> None:
    if Candidate.objects.filter(status=Status.PENDING, changeset__gt=after).exists():
        jobs.enqueue("curation.review.bulk.reconsider", after, lane="apply", priority=2)


def reconsider(job: Job) -> None:
    """Put the first waiting changeset after the job's target to the policy again, and queue the next."""
    with jobs.finishing(job):
        desk = Desk.take()
        waiting = Changeset.objects.filter(candidates__status=Status.PENDING, pk__gt=job.target)
        if changeset := waiting.order_by("id").first():
            if not changeset.revision_id:
                submit(list(changeset.candidates.filter(status=Status.PENDING).order_by("id")), desk)
            queue.settle_after(changeset, desk)
            reconsider_later(changeset.pk)
