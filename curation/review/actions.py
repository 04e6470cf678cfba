"""What people and programs do to the queue. Each runs inside the tenant's scope."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import Any

from curation.apply.checks import check, objection_to
from curation.models import Candidate, Changeset, Finding, Kind, Policy, Preset, Resolution, Status
from curation.operations import Operation, Retract
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.policy.rulings import current_policy, may_approve, page_titles
from curation.review import bulk, queue
from curation.review.submitting import submit
from curation.review.verdicts import Verdict, conclude, obsolete
from curation.rules import MAX_RULES, Rule
from sources.actions import upload
from sources.models import Revision, Source
from sources.models import Status as SourceStatus
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.scope import lock, on_another_connection, tenant_scope
from wiki.search.raw import raw_policy

POLICY_PARTS = ("preset", "rules", "protected_pages", "second_editor")


def approve(
    candidate_id: int,
    *,
    actor: Actor,
    resolution: Resolution = Resolution.DISPUTE,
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
        return approve(candidate.pk, actor=actor, reason=reason)
    return candidate


def reject(candidate_id: int, *, actor: Actor, only: Collection[int] | None = None, reason: str = "") -> Candidate:
    desk = Desk.take()
    candidate = _pending(candidate_id, only, desk, approving=False)
    _decide([candidate], Verdict(Status.REJECTED, actor, reason, reviewed=True), desk)
    return candidate


def decide_changeset(
    changeset: Changeset, *, actor: Actor, approving: bool, reason: str = "", newest: int | None = None
) -> int:
    """Decide all that waits in a changeset, contradictions as disputes. Returns how many candidates that was.

    `newest` is the last candidate that the editor has seen. If a later one waits, nothing is decided.
    """
    desk = Desk.take()
    seen = set(changeset.candidates.filter(status=Status.PENDING).values_list("pk", flat=True))
    _catch_up(changeset, desk)
    waiting = list(changeset.candidates.filter(status=Status.PENDING).order_by("rank", "id"))
    if not waiting:
        raise Outdated("Nothing in this changeset is waiting any more.")
    if max(candidate.pk for candidate in waiting) > (max(seen, default=0) if newest is None else newest):
        raise Outdated("This changeset has changed since you opened it, so nothing was decided. Look it over again.")
    if approving:
        _check_approver(changeset, actor)
        for candidate in waiting:
            _check_still_holds(candidate, desk)
    status = Status.APPROVED if approving else Status.REJECTED
    _decide(waiting, Verdict(status, actor, reason, reviewed=True), desk)
    return sum(candidate.status == status for candidate in waiting)


def propose_retraction(source: Source, *, actor: Actor) -> Candidate:
    desk = Desk.take()
    if not source.revisions.exclude(status=SourceStatus.RETRACTED).exists():
        raise Outdated(f"{source.name} has already been retracted.")
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source=source)
    if proposed := waiting.filter(kind=Kind.RETRACT, changeset__revision=None).first():
        return proposed
    return propose(Kind.RETRACT, [Retract()], f"Retract {source.name}", desk, actor, source=source)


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


def dismiss(finding: Finding, *, actor: Actor) -> Finding:
    """Its fix is rejected with it."""
    Desk.take()  # or a lint run could be changing it
    if not Finding.objects.filter(pk=finding.pk).exists():
        raise Outdated("This finding has just been mended.")
    finding.refresh_from_db()
    if not finding.dismissed_by:
        # Not its summary, which may quote a source that is erased later.
        subject, details = finding.get_kind_display(), f"finding {finding.pk}"
        auditing.record(actor, auditing.Kind.FINDING, "dismissed", subject, source=finding.source_id, details=details)
    finding.dismissed_by = finding.dismissed_by or actor.name
    finding.save(update_fields=["dismissed_by"])
    if finding.candidate and finding.candidate.status == Status.PENDING:
        reject(finding.candidate.pk, actor=actor, reason="Its finding was dismissed.")
    return finding


def promote(source: Source) -> None:
    """Compile a search-only source. Its claims then go through the queue like any others."""
    desk = Desk.take()
    if not source.revisions.filter(status=SourceStatus.SEARCH_ONLY).update(status=SourceStatus.COMPILED, compile=True):
        raise Outdated(f"{source.name} has no search-only revision.")
    desk.reopened.add(source.pk)
    queue.settle(desk)


def retry(source: Source, *, actor: Actor) -> Revision:
    """Read the stored file of a failed upload again."""
    latest = source.latest_revision()
    if latest.status != SourceStatus.FAILED:
        raise Outdated(f"The latest upload of {source.name} has not failed.")
    with latest.file.open() as file:
        return upload(source.name, file, actor=actor, effective_on=latest.given_date, compile=latest.compile)


def assign_source(source: Source, *, actor: Actor, owner: str, review_on: date | None) -> None:
    """Say who answers for a source, and by when. That changes no claim, so it needs no review."""
    source.owner, source.review_on = owner, review_on
    actor.signs(source).save(update_fields=["owner", "review_on"])


def set_raw_policy(*, actor: Actor, enabled: bool | None = None, promote_after: int | None = None) -> None:
    lock("policy")
    policy = raw_policy()
    policy.enabled = policy.enabled if enabled is None else enabled
    policy.promote_after = policy.promote_after if promote_after is None else promote_after
    actor.signs(policy).save()


def set_policy(preset: Preset | None = None, *, actor: Actor, **changes: Any) -> Policy:
    """Change the parts that are given (see `drafted_policy`). A job then puts all that waits to the new policy."""
    lock("policy")
    before, policy = current_policy(), drafted_policy(preset, **changes)
    if policy.pk and all(getattr(before, part) == getattr(policy, part) for part in POLICY_PARTS):
        return before
    policy.changed_by = actor.name
    actor.signs(policy).save()
    bulk.reconsider_later()
    return policy


def drafted_policy(
    preset: Preset | None = None,
    *,
    rules: Sequence[Rule] | None = None,
    protected_pages: Collection[str] | None = None,
    second_editor: bool | None = None,
) -> Policy:
    """The policy with some parts changed, unsaved."""
    policy = current_policy()
    policy.preset = preset or policy.preset
    if rules is not None:
        _check_rules(rules)
        policy.rules = [rule.to_json() for rule in rules]
    if protected_pages is not None:
        policy.protected_pages = sorted(set(protected_pages))
    if second_editor is not None:
        policy.second_editor = second_editor
    if unknown := policy.named_pages - page_titles([policy]).keys():
        raise Refusal(f"There is no page with the slug '{min(unknown)}'.")
    return policy


def _check_rules(rules: Sequence[Rule]) -> None:
    if len(rules) > MAX_RULES:
        raise Refusal(f"A policy may have at most {MAX_RULES} rules.")
    for number, rule in enumerate(rules, 1):
        for least, most in ((rule.min_confidence, rule.max_confidence), (rule.min_authority, rule.max_authority)):
            if least is not None and most is not None and least > most:
                raise Refusal(f"Rule {number} can never match: {least:g} is more than {most:g}.")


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
    if only is None or set(only) == set(range(len(operations))):
        return candidate
    if not only or not set(only) <= set(range(len(operations))):
        raise Refusal(f"Choose at least one of the candidate's items, which are numbered 0 to {len(operations) - 1}.")
    revision = candidate.changeset.revision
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
