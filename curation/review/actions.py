"""Propose, approve and reject. Each runs inside the tenant's scope."""

from collections.abc import Callable, Collection, Mapping, Sequence

from curation.apply.checks import check, objection_to
from curation.models import Candidate, Changeset, Kind, Resolution, Status
from curation.operations import Operation, Retract
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.policy.rulings import current_policy, may_approve
from curation.review import queue
from curation.review.submitting import submit
from curation.review.verdicts import Verdict, conclude, obsolete
from sources.archives import members_of
from sources.language.english.numbers import counted
from sources.models import Source
from sources.models import Status as SourceStatus
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.scope import on_another_connection, tenant_scope
from tenants.viewers import reading_everything


def approve(
    candidate_id: int,
    *,
    actor: Actor,
    resolution: Resolution | None = None,
    only: Collection[int] | None = None,
    reason: str = "",
    desk: Desk | None = None,
) -> Candidate:
    """Approve a candidate, or `only` the operations at some positions, which become a candidate of their own."""
    desk = desk or Desk.take()
    candidate = _pending(candidate_id, only, desk, approving=True)
    _check_approver(candidate.changeset, actor)
    _decide([candidate], Verdict(Status.APPROVED, actor, reason, reviewed=True, resolution=resolution), desk)
    return candidate


def approve_own(candidate: Candidate, *, actor: Actor, reason: str = "") -> Candidate:
    """Approve what the actor has just proposed, unless the policy has done so or wants a second editor."""
    if candidate.status == Status.PENDING and may_approve(candidate.changeset, actor, current_policy()):
        desk = Desk.take()
        desk.at = candidate.changeset.created_at  # One moment for both, since it has never waited.
        return approve(candidate.pk, actor=actor, reason=reason, desk=desk)
    return candidate


def reject(candidate_id: int, *, actor: Actor, only: Collection[int] | None = None, reason: str = "") -> Candidate:
    desk = Desk.take()
    candidate = _pending(candidate_id, only, desk, approving=False)
    _decide([candidate], Verdict(Status.REJECTED, actor, reason, reviewed=True), desk)
    return candidate


def decide_changeset(
    changeset: Changeset,
    *,
    actor: Actor,
    approving: bool,
    reason: str = "",
    newest: int | None = None,
    shown: Mapping[int, int] | None = None,
) -> int:
    """Decide all that waits in a changeset. Returns how many candidates that was.

    A contradiction is resolved as its proposer chose, and otherwise becomes a dispute.
    `newest` is the last candidate that the editor has seen. If a later one waits, nothing is decided.
    `shown` narrows the verdict to some candidates, by their ids, and to so many of the first items of each.
    """
    desk = Desk.take()
    seen = set(changeset.candidates.filter(status=Status.PENDING).values_list("pk", flat=True))
    _catch_up(changeset, desk)
    waiting = list(changeset.candidates.filter(status=Status.PENDING).order_by("rank", "id"))
    if not waiting:
        raise Outdated("Nothing in this changeset is waiting any more.")
    if max(candidate.pk for candidate in waiting) > (max(seen, default=0) if newest is None else newest):
        raise Outdated("This changeset has changed since you opened it, so nothing was decided. Look it over again.")
    if shown is not None and not (waiting := [candidate for candidate in waiting if candidate.pk in shown]):
        raise Outdated("Nothing on that screen is waiting any more.")
    if approving:
        _check_approver(changeset, actor)
        for candidate in waiting:
            _check_still_holds(candidate, desk)
    if shown is not None:
        waiting = [split_off(each, range(min(shown[each.pk], len(each.payload))), desk) for each in waiting]
    status = Status.APPROVED if approving else Status.REJECTED
    _decide(waiting, Verdict(status, actor, reason, reviewed=True), desk)
    return sum(candidate.status == status for candidate in waiting)


def propose_retraction(source: Source, *, actor: Actor) -> Candidate:
    desk = Desk.take()
    if not source.revisions.exclude(status=SourceStatus.RETRACTED).exists():
        raise Outdated(f"{source.name} has already been retracted.")
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source=source)
    if proposed := waiting.filter(kind=Kind.RETRACT, payload__0__action=Retract.action).first():
        return proposed
    members = tuple(members_of(source).order_by("name").values_list("pk", flat=True))
    summary = f"Retract {source.name}" + (f" and its {counted(len(members), 'file')}" if members else "")
    return propose(Kind.RETRACT, [Retract(members=members)], summary, desk, actor, source=source)


@reading_everything()
def propose(
    kind: Kind, operations: Sequence[Operation], summary: str, desk: Desk, actor: Actor, *, source: Source | None = None
) -> Candidate:
    """Put a changeset of one candidate to the policy."""
    changeset = Changeset.by(actor, title=summary, source=source, created_at=desk.at)
    check(operations, changeset)
    changeset.save()
    candidate = draft(changeset, kind, operations)
    submit([candidate], desk)
    queue.settle(desk)
    return candidate


def _decide(candidates: Sequence[Candidate], verdict: Verdict, desk: Desk) -> None:
    """For candidates of one changeset."""
    conclude(((candidate, verdict) for candidate in candidates), desk)
    queue.settle_after(candidates[0].changeset, desk)


def _check_approver(changeset: Changeset, actor: Actor) -> None:
    if not may_approve(changeset, actor, current_policy()):
        raise Refusal("You proposed this, and the policy wants another editor to approve it.")


def _catch_up(changeset: Changeset, desk: Desk) -> None:
    if queue.catch_up(changeset, desk):  # a refusal would undo the new plan, so a job must be there to make it again
        _even_if_refused(changeset.tenant_id, queue.queue_planning)


def _even_if_refused(tenant_id: int, write: Callable[[], None]) -> None:
    """A refusal undoes all that its request wrote, so this writes on another connection."""

    def in_scope() -> None:
        with tenant_scope(tenant_id):
            write()

    on_another_connection(in_scope)


@reading_everything()
def _check_still_holds(candidate: Candidate, desk: Desk) -> None:
    """Refuse a candidate that can no longer be applied, and take it out of the queue."""
    if not (cause := objection_to(candidate)):
        return

    def retire() -> None:
        row = Candidate.objects.filter(pk=candidate.pk, status=Status.PENDING)
        # A row that the refused request has written is skipped, since its own transaction holds it.
        if stored := row.select_for_update(no_key=True, skip_locked=True).first():
            conclude([(stored, obsolete(cause))], desk)

    _even_if_refused(candidate.tenant_id, retire)
    raise Outdated(f"This candidate is obsolete. {cause}")


def _pending(candidate_id: int, only: Collection[int] | None, desk: Desk, *, approving: bool) -> Candidate:
    _catch_up(Candidate.objects.select_related("changeset").defer("payload").get(pk=candidate_id).changeset, desk)
    candidate = Candidate.objects.select_related("changeset").get(pk=candidate_id)
    if candidate.status == Status.OBSOLETE:
        raise Outdated(f"This candidate is obsolete. {candidate.reason}")
    if candidate.status != Status.PENDING:
        raise Outdated(f"This candidate was already {candidate.status} by {candidate.decided_by}.")
    if approving:
        _check_still_holds(candidate, desk)
    operations = candidate.operations
    if only is None:
        return candidate
    if not only or not set(only) <= set(range(len(operations))):
        raise Refusal(f"Choose at least one of the candidate's items, which are numbered 0 to {len(operations) - 1}.")
    return split_off(candidate, only, desk)


@reading_everything()
def split_off(candidate: Candidate, only: Collection[int], desk: Desk) -> Candidate:
    """Make a candidate of the operations at some positions, for the caller to decide."""
    operations, revision = candidate.operations, candidate.changeset.revision
    if len(set(only)) == len(operations):
        return candidate
    statements = desk.statements(revision) if revision else ()
    kind = Kind(candidate.kind)
    chosen = draft(candidate.changeset, kind, [op for at, op in enumerate(operations) if at in only], statements)
    rest = draft(candidate.changeset, kind, [op for at, op in enumerate(operations) if at not in only], statements)
    # The rest is a new candidate, so that nobody can decide it by the positions that they saw before.
    conclude([(candidate, obsolete("Part of it was decided; the rest still waits."))], desk)
    chosen.save()
    if not revision:  # a revision's rest comes from planning it again
        submit([rest], desk)
    return chosen
