"""Keep the queue true: propose what is missing, retire what events overtook, and let the policy decide the rest."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db.models import Q

from curation import findings
from curation.apply import decisions
from curation.apply.checks import objection_to, objection_to_correction
from curation.apply.door import apply, apply_as_one, queue_applying
from curation.compiler.precedence import Outcome
from curation.compiler.statements import Extract
from curation.models import Candidate, Changeset, Compilation, Kind, Replan, Resolution, Status
from curation.operations import Action
from curation.planning import matching, watching
from curation.planning.candidates import candidates_for
from curation.planning.desk import Desk
from curation.planning.excerpts import index_excerpts
from curation.planning.parts import siblings_of
from curation.planning.revisions import plan
from curation.policy import rulings
from sources.dating import Period
from sources.models import Revision
from sources.models import Status as RevisionStatus
from sources.queries import timeline
from tenants import jobs
from tenants.models import Job
from tenants.scope import current_tenant_id
from wiki.models import Evidence, Hold

IMPORT_GAP = timedelta(minutes=1)
MOST_PLANNED_AT_ONCE = 5  # of the other sources that a change overtakes. If there are more, a job plans them
PROPOSED_AFRESH = "The wiki changed, so it was proposed afresh."
# A source from a template contradicts its like in a dozen clauses. Past a few, they are applied as one.
MOST_APPLIED_APART, MOST_APPLIED_AS_ONE = 3, 50
VERDICT = ["status", "reason", "reviewed", "decided_by", "decided_at", "resolution"]
PLANNING_JOB = "curation.tasks.plan_again"


def take_in(compilation: Compilation, extract: Extract, desk: Desk) -> None:
    """Put a compiled revision on its source's timeline, and propose what it changes."""
    revision = compilation.revision
    ready = RevisionStatus.COMPILED if revision.compile else RevisionStatus.SEARCH_ONLY
    if not Revision.objects.filter(pk=revision.pk, status=RevisionStatus.COMPILING).update(status=ready):
        return  # retracted meanwhile
    compilation.save()
    desk.extracts[revision.pk] = extract
    if not revision.compile:
        index_excerpts(revision, extract.statements)
    # A retraction that was proposed before this upload must not take the upload with it.
    retractions = Candidate.objects.filter(status=Status.PENDING, kind=Kind.RETRACT, changeset__revision=None)
    for candidate in retractions.filter(changeset__source=revision.source_id, created_at__lt=revision.uploaded_at):
        conclude(candidate, Status.OBSOLETE, desk, by="Trail", reason="A new revision of the source was uploaded.")
    findings.raise_unchanged_date(revision)
    settle_source(revision.source_id, desk, also=[revision.pk])
    settle(desk)


def settle(desk: Desk) -> None:
    """Plan again what an apply has unsettled, until none unsettles another. What would take long is left to a job."""
    _retire_overtaken_edits(desk)
    while desk.reopened or desk.unsettled or desk.overtaken:
        if desk.reopened or (desk.unsettled and not desk.is_overdue):
            settle_source(min(desk.reopened or desk.unsettled), desk)
        elif len(desk.overtaken) <= MOST_PLANNED_AT_ONCE and not desk.is_overdue:
            settle_source(min(desk.overtaken), desk)
        else:
            _put_off(desk.unsettled | desk.overtaken)
            desk.unsettled.clear()
            desk.overtaken.clear()


def catch_up(changeset: Changeset, desk: Desk) -> bool:
    """Call this before deciding any of a changeset, in case a job has yet to plan it again. True if so."""
    source = changeset.source_id
    if not source or not (source in desk.overtaken or Replan.objects.filter(source=source).exists()):
        return False
    settle_source(source, desk)
    return True


def queue_planning() -> None:
    """After whatever is being imported or decided, so that a source is planned again once for all of it."""
    queued = Job.objects.filter(tenant=current_tenant_id() or 0, name=PLANNING_JOB, status=Job.Status.QUEUED)
    if not queued.exists():
        jobs.enqueue(PLANNING_JOB, 0, lane="apply", priority=-1)


def _put_off(sources: set[int]) -> None:
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source__any=sources)
    due = set(waiting.values_list("changeset__source", flat=True).distinct())
    due -= set(Replan.objects.values_list("source", flat=True))
    Replan.objects.bulk_create((Replan(source_id=source) for source in sorted(due)), batch_size=2000)
    queue_planning()


def settle_after(changeset: Changeset, desk: Desk) -> None:
    """Call this when some of a changeset has been decided."""
    if changeset.source_id:
        settle_source(changeset.source_id, desk, also=[changeset.revision_id])
    settle(desk)


def settle_source(source: int, desk: Desk, *, also: Iterable[int | None] = ()) -> None:
    """Plan those revisions of a source that have pending candidates, and `also` some others."""
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source=source)
    wanted = {*waiting.values_list("changeset__revision", flat=True), *also}
    everything = list(Revision.objects.filter(source=source).select_related("source").order_by("number"))
    windows = timeline(everything)
    watched: set[watching.Watched] = set()
    if source in desk.reopened:
        desk.reopened.discard(source)
        wanted.update(windows)
    for revision in (revision for revision in everything if revision.pk in wanted):
        held = _replan(revision, windows.get(revision.pk), desk)
        operations = [op for candidate in held for op in candidate.operations if op.statement is not None]
        if pending := [(op, desk.statements(revision)[op.statement or 0]) for op in operations]:
            watched.update(watching.watched_by(pending, matching.origins([revision.pk])[revision.pk]))
    watching.watch(source, watched)
    Replan.objects.filter(source=source).delete()
    desk.unsettled.discard(source)
    desk.overtaken.discard(source)


def submit(candidates: list[Candidate], desk: Desk, *, window: Period = Period()) -> list[Candidate]:
    """Put one changeset's candidates to the policy, in order. Returns those that it holds."""
    judge = rulings.Judge(rulings.current_policy(), candidates)
    held: list[Candidate] = []
    unsaved: list[Candidate] = []
    has_published = False
    for candidate in candidates:
        ruling = judge.ruling(candidate, {other.kind for other in held})
        is_new, has_new_reason = candidate.pk is None, ruling.reason != candidate.reason
        candidate.reason = ruling.reason
        if is_new and not ruling.publishes:
            unsaved.append(candidate)
        elif is_new or has_new_reason:
            _hold(unsaved, window, desk)  # first, so that ids follow the order of review
            unsaved = []
            candidate.save()
        if ruling.publishes:
            conclude(candidate, Status.APPROVED, desk, by=ruling.by, reason=ruling.reason, may_wait=has_published)
            has_published = True
        else:
            held.append(candidate)
    _hold(unsaved, window, desk)
    return held


def conclude(
    candidate: Candidate,
    status: Status,
    desk: Desk,
    *,
    by: str,
    reviewed: bool = False,
    reason: str = "",
    resolution: Resolution = Resolution.DISPUTE,
    may_wait: bool = False,
) -> None:
    """Take a candidate out of the queue, whether a person, the policy or events decided it.

    An approval of what no longer holds makes it obsolete instead. One that `may_wait` is applied by a job if the desk
    is overdue, and its holds stand until then.
    """
    if status == Status.APPROVED and (cause := objection_to(candidate)):
        status, by, reviewed, reason = Status.OBSOLETE, "Trail", False, cause
    candidate.note_verdict(status, desk.at, by=by, reviewed=reviewed, reason=reason, resolution=resolution)
    candidate.save(update_fields=VERDICT)
    if status != Status.APPROVED:
        Hold.objects.filter(candidate=candidate.pk, closed_at=None).update(closed_at=desk.at)
    elif may_wait and candidate.changeset.revision_id and desk.is_overdue:
        queue_applying(candidate)
    else:
        apply(candidate, desk)


def decide_together(candidates: Sequence[Candidate], status: Status, desk: Desk, *, by: str, reason: str) -> int:
    """An editor's one verdict on some of a changeset, in the order of review. Returns how many it was good for."""
    rest = list(candidates)
    flood = [each for each in rest if status == Status.APPROVED and _only_adds_a_dispute(each)][:MOST_APPLIED_AS_ONE]
    if len(flood) > MOST_APPLIED_APART:
        for candidate in flood:
            candidate.note_verdict(status, desk.at, by=by, reviewed=True, reason=reason)
        Candidate.objects.bulk_update(flood, VERDICT)
        apply_as_one(flood, desk)
        rest = [candidate for candidate in rest if candidate not in flood]
    for candidate in rest:
        conclude(candidate, status, desk, by=by, reviewed=True, reason=reason, may_wait=candidate != candidates[0])
        if status == Status.REJECTED:
            decisions.remember_rejection(candidate, desk)
    return sum(candidate.status == status for candidate in candidates)


def _only_adds_a_dispute(candidate: Candidate) -> bool:
    return candidate.kind == Kind.CONTRADICTION and all(op.action == Action.ADD for op in candidate.operations)


def _retire_overtaken_edits(desk: Desk) -> None:
    """No plan stands behind what editors propose, so each is checked on its own."""
    waiting = Candidate.objects.filter(status=Status.PENDING).select_related("changeset")
    edits = Q(changeset__revision=None) & ~Q(kind__in=[Kind.TOPIC, Kind.LEAD])
    for candidate in waiting.filter(edits | ~Q(changeset__corrects=None)):
        if cause := objection_to(candidate):
            conclude(candidate, Status.OBSOLETE, desk, by="Trail", reason=cause)


def changeset_for(revision: Revision) -> Changeset:
    """Unsaved, and in no import yet."""
    title = f"{revision.source.name}, revision {revision.number}"
    return Changeset(revision=revision, source=revision.source, title=title, proposed_by=revision.uploaded_by)


def join_imports(changesets: Sequence[Changeset]) -> None:
    """Give unsaved changesets their imports. Any but the first must be of first revisions, in the order of upload."""
    last: Changeset | None = None
    for changeset in changesets:
        assert changeset.revision
        follows = last and last.revision and changeset.revision.uploaded_at - last.revision.uploaded_at <= IMPORT_GAP
        is_same_run = follows and last and last.proposed_by == changeset.proposed_by
        changeset.batch_id = last.batch_id if last and is_same_run else _import_of(changeset.revision)
        last = changeset


def _replan(revision: Revision, window: Period | None, desk: Desk) -> list[Candidate]:
    if not (changeset := Changeset.objects.filter(revision=revision).first()):
        join_imports([changeset := changeset_for(revision)])
        changeset.save()
    changeset.revision = revision
    cause = objection_to_correction(changeset) if window else "Its revision no longer applies."
    operations = plan(changeset, revision, window, desk) if window and not cause else []
    drafts = candidates_for(changeset, operations, desk.statements(revision)) if operations else []
    standing = {(c.kind, tuple(c.operations)): c for c in changeset.candidates.filter(status=Status.PENDING)}
    candidates = [standing.pop((d.kind, tuple(d.operations)), d) if standing else d for d in drafts]
    for overtaken in standing.values():
        conclude(overtaken, Status.OBSOLETE, desk, by="Trail", reason=cause or PROPOSED_AFRESH)
    # Unchanged claims go first: the pages that the others write then show them under their new evidence.
    candidates.sort(key=lambda candidate: candidate.kind != Kind.REAFFIRM)
    return submit(candidates, desk, window=window or Period())


def _import_of(revision: Revision) -> int:
    """An import is one person's run of uploads, with no pause in it and no source twice."""
    earlier = Revision.objects.filter(uploaded_by=revision.uploaded_by, pk__lt=revision.pk).order_by("-pk")
    first, began = revision.pk, revision.uploaded_at
    for pk, uploaded_at, batch in earlier.values_list("pk", "uploaded_at", "changeset__batch")[:100]:
        if began - uploaded_at > IMPORT_GAP:
            break
        if batch:
            return first if Changeset.objects.filter(batch=batch, source=revision.source_id).exists() else batch
        first, began = pk, uploaded_at
    return first


def _hold(unsaved: list[Candidate], window: Period, desk: Desk) -> None:
    """Save candidates that wait, and flag the claims that they question."""
    days = {"valid_from": window.start, "valid_to": window.end}
    holds = (
        Hold(claim_id=claim, candidate=candidate.pk, flag=flag, recorded_at=desk.at, **days)
        for candidate in Candidate.objects.bulk_create(unsaved, batch_size=1000)
        for claim, flag in _flags(candidate)
    )
    Hold.objects.bulk_create(holds, batch_size=1000)


def _flags(candidate: Candidate) -> set[tuple[int | None, str]]:
    flags: set[tuple[int | None, str]] = set()
    for operation in candidate.operations:
        if operation.action == Action.RETRACT:
            open_rows = Evidence.objects.filter(source=candidate.changeset.source_id, closed_at=None)
            flags.update((claim, Hold.Flag.STALE) for claim in open_rows.values_list("claim", flat=True))
        elif operation.claim and operation.action != Action.MOVE:
            flags.add((operation.claim, Hold.Flag.STALE))
        if operation.statement is not None and not operation.claim:
            flags.add((None, Hold.Flag.INCOMPLETE))
        for rival in operation.rivals:
            flags.add((rival.claim, Hold.Flag.DISPUTED if rival.outcome == Outcome.DISPUTED else Hold.Flag.STALE))
    own = {operation.claim for operation in candidate.operations if operation.claim}
    flags.update((claim, Hold.Flag.STALE) for claim in siblings_of(own, candidate.changeset.source_id))
    return flags
