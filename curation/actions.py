"""What people and programs do to the queue. Each runs inside the tenant's scope."""

from collections.abc import Collection

from curation import decisions, queue
from curation.apply.checks import check
from curation.desk import Desk
from curation.models import Candidate, Changeset, Finding, Kind, Policy, Preset, Resolution, Status
from curation.operations import Action, Operation
from curation.proposals import draft
from sources.models import Source
from sources.models import Status as SourceStatus
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.scope import lock
from wiki.ask.raw import raw_policy


def approve(
    candidate_id: int,
    *,
    actor: Actor,
    resolution: Resolution = Resolution.DISPUTE,
    only: Collection[int] | None = None,
    reason: str = "",
) -> Candidate:
    """Approve a candidate, or `only` the operations at some positions, which become a candidate of their own."""
    desk = Desk.take()
    candidate = _pending(candidate_id, only, desk)
    queue.conclude(candidate, Status.APPROVED, desk, by=actor.name, reviewed=True, reason=reason, resolution=resolution)
    _settle_after(candidate, desk)
    return candidate


def reject(candidate_id: int, *, actor: Actor, only: Collection[int] | None = None, reason: str = "") -> Candidate:
    desk = Desk.take()
    candidate = _pending(candidate_id, only, desk)
    queue.conclude(candidate, Status.REJECTED, desk, by=actor.name, reviewed=True, reason=reason)
    decisions.remember_rejection(candidate, desk)
    _settle_after(candidate, desk)
    return candidate


def decide_changeset(
    changeset: Changeset, *, actor: Actor, approving: bool, reason: str = "", newest: int | None = None
) -> int:
    """Decide all that waits in a changeset, contradictions as disputes. Returns how many candidates that was.

    `newest` is the last candidate that the editor has seen. If a later one waits, nothing is decided.
    """
    desk = Desk.take()
    waiting = list(changeset.candidates.filter(status=Status.PENDING).order_by("rank", "id"))
    if not waiting:
        raise Outdated("Nothing in this changeset is waiting any more.")
    if newest is not None and max(candidate.pk for candidate in waiting) > newest:
        raise Outdated("This changeset has changed since you opened it, so nothing was decided. Look it over again.")
    for candidate in waiting:
        status = Status.APPROVED if approving else Status.REJECTED
        queue.conclude(candidate, status, desk, by=actor.name, reviewed=True, reason=reason)
        if not approving:
            decisions.remember_rejection(candidate, desk)
    _settle_after(waiting[0], desk)
    return len(waiting)


def propose_retraction(source: Source, *, actor: Actor) -> Candidate:
    desk = Desk.take()
    if not source.revisions.exclude(status=SourceStatus.RETRACTED).exists():
        raise Outdated(f"{source.name} has already been retracted.")
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source=source)
    if proposed := waiting.filter(kind=Kind.RETRACT, changeset__revision=None).first():
        return proposed
    return propose(Kind.RETRACT, [Operation(Action.RETRACT)], f"Retract {source.name}", desk, actor, source=source)


def propose(
    kind: Kind, operations: list[Operation], summary: str, desk: Desk, actor: Actor, *, source: Source | None = None
) -> Candidate:
    """Put a changeset of one candidate to the policy."""
    for operation in operations:
        check(operation)
    changeset = Changeset.objects.create(title=summary, source=source, proposed_by=actor.name, created_at=desk.at)
    candidate = draft(changeset, kind, operations)
    queue.submit([candidate], desk)
    queue.settle(desk)
    return candidate


def dismiss(finding: Finding, *, actor: Actor) -> Finding:
    finding.dismissed_by = finding.dismissed_by or actor.name
    finding.save(update_fields=["dismissed_by"])
    return finding


def promote(source: Source) -> None:
    """Compile a search-only source. Its claims then go through the queue like any others."""
    desk = Desk.take()
    if not source.revisions.filter(status=SourceStatus.SEARCH_ONLY).update(status=SourceStatus.COMPILED, compile=True):
        raise Outdated(f"{source.name} has no search-only revision.")
    desk.reopened.add(source.pk)
    queue.settle(desk)


def set_raw_policy(*, actor: Actor, enabled: bool | None = None, promote_after: int | None = None) -> None:
    lock("policy")
    policy = raw_policy()
    policy.enabled = policy.enabled if enabled is None else enabled
    policy.promote_after = policy.promote_after if promote_after is None else promote_after
    policy._history_user = actor.user  # type: ignore[attr-defined]
    policy.save()


def set_policy(preset: Preset, *, actor: Actor) -> Policy:
    lock("policy")
    policy = Policy.objects.first() or Policy()
    policy.preset = preset
    policy._history_user = actor.user  # type: ignore[attr-defined]
    policy.save()
    return policy


def _pending(candidate_id: int, only: Collection[int] | None, desk: Desk) -> Candidate:
    candidate = Candidate.objects.select_related("changeset").get(pk=candidate_id)
    if candidate.status == Status.OBSOLETE:
        raise Outdated(f"This candidate is obsolete. {candidate.reason}")
    if candidate.status != Status.PENDING:
        raise Outdated(f"This candidate was already {candidate.status} by {candidate.decided_by}.")
    operations = candidate.operations
    if only is None or set(only) == set(range(len(operations))):
        return candidate
    if not only or not set(only) <= set(range(len(operations))):
        raise Refusal(f"Choose at least one of the candidate's items, which are numbered 0 to {len(operations) - 1}.")
    revision = candidate.changeset.revision
    statements = desk.statements(revision) if revision else ()
    chosen, rest = (
        draft(candidate.changeset, Kind(candidate.kind), part, statements)
        for part in ([op for at, op in enumerate(operations) if (at in only) == wanted] for wanted in (True, False))
    )
    # The rest is a new candidate, so that nobody can decide it by the positions that they saw before.
    queue.conclude(candidate, Status.OBSOLETE, desk, by="Trail", reason="Part of it was decided; the rest still waits.")
    chosen.save()
    if not revision:  # a revision's rest comes from planning it again
        queue.submit([rest], desk)
    return chosen


def _settle_after(candidate: Candidate, desk: Desk) -> None:
    changeset = candidate.changeset
    if changeset.source_id:
        queue.settle_source(changeset.source_id, desk, also=[changeset.revision_id])
    queue.settle(desk)
