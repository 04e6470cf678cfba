"""Keep the queue true: propose what is missing, retire what events overtook, and let the policy decide the rest."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db.models import Q

from curation import findings, policy
from curation.apply.checks import check
from curation.apply.door import apply
from curation.compiler.precedence import Outcome
from curation.compiler.statements import Extract
from curation.desk import Desk
from curation.excerpts import index_excerpts
from curation.models import Candidate, Changeset, Compilation, Kind, Resolution, Status, Watch
from curation.operations import Action
from curation.parts import siblings_of
from curation.planning import plan
from curation.proposals import candidates_for
from sources.dating import Period
from sources.models import Revision
from sources.models import Status as RevisionStatus
from sources.queries import timeline
from tenants.errors import Refusal
from wiki.models import Evidence, Hold

IMPORT_GAP = timedelta(minutes=1)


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
    """Plan the pending revisions of every unsettled source again, until no apply has unsettled another."""
    _retire_overtaken_edits(desk)
    while desk.unsettled or desk.reopened:
        settle_source(min(desk.unsettled | desk.reopened), desk)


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
    watched: set[int] = set()
    if source in desk.reopened:
        desk.reopened.discard(source)
        wanted.update(windows)
    for revision in (revision for revision in everything if revision.pk in wanted):
        held = _replan(revision, windows.get(revision.pk), desk)
        stated = (op.statement for candidate in held for op in candidate.operations if op.statement is not None)
        watched.update(key for at in stated for key in desk.statements(revision)[at].frame.keys)
    known = set(Watch.objects.filter(source=source).values_list("key", flat=True))
    Watch.objects.filter(source=source, key__in=known - watched).delete()
    Watch.objects.bulk_create((Watch(source_id=source, key=key) for key in watched - known), batch_size=2000)
    desk.unsettled.discard(source)


def submit(candidates: list[Candidate], desk: Desk, *, window: Period = Period()) -> list[Candidate]:
    """Put one changeset's candidates to the policy, in order. Returns those that it holds."""
    judge = policy.Judge(policy.current_policy(), candidates)
    held: list[Candidate] = []
    for candidate in candidates:
        is_new = candidate.pk is None
        ruling = judge.ruling(candidate, {other.kind for other in held})
        if is_new or ruling.reason != candidate.reason:
            candidate.reason = ruling.reason
            candidate.save()
        if ruling.publishes:
            conclude(candidate, Status.APPROVED, desk, by=ruling.by, reason=ruling.reason)
            continue
        held.append(candidate)
        if is_new:
            _flag(candidate, window, desk)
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
) -> None:
    """Take a candidate out of the queue, whether a person, the policy or events decided it."""
    candidate.note_verdict(status, desk.at, by=by, reviewed=reviewed, reason=reason, resolution=resolution)
    candidate.save(update_fields=["status", "reason", "reviewed", "decided_by", "decided_at", "resolution"])
    Hold.objects.filter(candidate=candidate.pk, closed_at=None).update(closed_at=desk.at)
    if status == Status.APPROVED:
        apply(candidate, desk)


def _retire_overtaken_edits(desk: Desk) -> None:
    """No plan stands behind what editors propose, so each is checked on its own."""
    waiting = Candidate.objects.filter(status=Status.PENDING).select_related("changeset")
    for candidate in waiting.filter(
        Q(kind__in=[Kind.EDIT, Kind.MERGE, Kind.REVERT, Kind.ANSWER])
        | Q(kind=Kind.CONTRADICTION, changeset__source=None)
        | ~Q(changeset__corrects=None)
    ):
        if candidate.changeset.revision_id:
            desk.unsettled.add(candidate.changeset.source_id or 0)
            continue
        try:
            for operation in candidate.operations:
                check(operation)
        except Refusal as cause:
            conclude(candidate, Status.OBSOLETE, desk, by="Trail", reason=str(cause))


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
    drafts = (
        candidates_for(changeset, plan(changeset, revision, window, desk), desk.statements(revision)) if window else []
    )
    standing = {(c.kind, tuple(c.operations)): c for c in changeset.candidates.filter(status=Status.PENDING)}
    candidates = [standing.pop((d.kind, tuple(d.operations)), d) if standing else d for d in drafts]
    for overtaken in standing.values():
        cause = "The wiki changed, so it was proposed afresh." if window else "Its revision no longer applies."
        conclude(overtaken, Status.OBSOLETE, desk, by="Trail", reason=cause)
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


def _flag(candidate: Candidate, window: Period, desk: Desk) -> None:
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
    days = {"valid_from": window.start, "valid_to": window.end}
    holds = (
        Hold(claim_id=claim, candidate=candidate.pk, flag=flag, recorded_at=desk.at, **days) for claim, flag in flags
    )
    Hold.objects.bulk_create(holds, batch_size=1000)
