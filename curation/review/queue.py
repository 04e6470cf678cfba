"""Keep the queue true: propose what is missing, retire what events overtook, and let the policy decide the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from curation import findings
from curation.apply.checks import objection_to, objection_to_correction
from curation.compiler.statements import Extract
from curation.models import Candidate, Changeset, Compilation, Kind, Replan, Status
from curation.operations import Operation
from curation.planning import watching
from curation.planning.candidates import candidates_for
from curation.planning.desk import Desk
from curation.planning.editions import Edition, editions_of
from curation.planning.excerpts import index_excerpts
from curation.planning.retractions import retractions_by_people
from curation.planning.revisions import plan
from curation.planning.successors import carry_rejections, rejected_anywhere
from curation.planning.waves import Wave
from curation.policy.returns import Returns
from curation.policy.rulings import Ruling, current_policy, rule_on
from curation.review import returning, submitting
from curation.review.imports import open_changesets
from curation.review.verdicts import Verdict, conclude, obsolete
from sources.models import Revision
from sources.models import Status as RevisionStatus
from sources.queries import READY
from tenants import jobs
from tenants.viewers import reading_everything

PLANNING_JOB = "curation.tasks.plan_again"
MOST_PLANNED_AT_ONCE = 5  # Of the other sources that a change overtakes. If there are more, a job plans them.
CAME_WHILE_RETRACTED = "The source had been retracted when this came. It is searched only if that retraction is undone."


@reading_everything()
def take_in(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> None:
    """Put compiled revisions on their sources' timelines, and propose what they change, in the order given."""
    revisions = _make_ready(compiled, desk)
    with_changesets = set(Changeset.objects.filter(revision__in=revisions).values_list("revision", flat=True))
    open_changesets([revision for revision in revisions if revision.pk not in with_changesets])
    _retire_earlier_retractions(revisions, desk)
    for revision in revisions:
        findings.raise_unchanged_date(revision)
    replan([revision.source_id for revision in revisions], desk)
    settle(desk)


@reading_everything()
def settle(desk: Desk) -> None:
    """Plan again what applies have unsettled, until none unsettles another. What would take long is left to a job."""
    returning.follow_undos(desk)
    _retire_overtaken_edits(desk)
    while desk.reopened or desk.unsettled or desk.overtaken:
        if desk.reopened:
            replan([min(desk.reopened)], desk)
        elif desk.unsettled and not desk.is_overdue:
            replan(sorted(desk.unsettled), desk)
        elif len(desk.overtaken) <= MOST_PLANNED_AT_ONCE and not desk.is_overdue:
            replan(sorted(desk.overtaken), desk)
        else:
            _put_off(desk.unsettled | desk.overtaken, desk)


@reading_everything()
def settle_after(changeset: Changeset, desk: Desk) -> None:
    """Call this when some of a changeset has been decided."""
    if changeset.source_id:
        replan([changeset.source_id], desk, also=changeset)
    settle(desk)


@reading_everything()
def catch_up(changeset: Changeset, desk: Desk) -> bool:
    """Call this before deciding any of a changeset, in case a job has yet to plan it again. True if so."""
    source = changeset.source_id
    if not source or not (source in desk.overtaken or Replan.objects.filter(source=source).exists()):
        return False
    replan([source], desk)
    return True


@reading_everything()
def replan(sources: Sequence[int], desk: Desk, *, also: Changeset | None = None) -> None:
    """Plan the open revisions of some sources, and submit the plans. The first is always done, whatever the time."""
    editions = _open_editions(sources, desk, also)
    desk.mark_settled(sources)
    Replan.objects.filter(source__any=sources).delete()
    watched: dict[int, set[watching.Watched]] = {source: set() for source in sources}
    watching.watch({source: set() for source in watched.keys() - {each.source for each in editions}})
    while editions:
        taken = _submit_a_wave(editions, watched, desk)
        last, editions = editions[taken - 1], editions[taken:]
        if editions and editions[0].source != last.source and desk.is_overdue:
            _put_off({edition.source for edition in editions}, desk)
            return


def queue_planning() -> None:
    """Sources that have been planned before wait for whatever is being imported, and are then planned once."""
    has_new = Replan.objects.filter(source__in=_never_planned().values("source")).exists()
    jobs.enqueue_once(PLANNING_JOB, lane="apply", priority=2 if has_new else -1)


def _make_ready(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> list[Revision]:
    """Returns the revisions that have not been retracted meanwhile."""
    ids = [compilation.revision_id for compilation, _ in compiled]
    compiling = Revision.objects.filter(pk__any=ids, status=RevisionStatus.COMPILING)
    wanted = set(compiling.values_list("pk", flat=True))
    compiling.filter(compile=True).update(status=RevisionStatus.COMPILED)
    _make_searchable(list(compiling.all()))
    compiled = [(compilation, extract) for compilation, extract in compiled if compilation.revision_id in wanted]
    Compilation.objects.bulk_create(compilation for compilation, _ in compiled)
    for compilation, extract in compiled:
        desk.extracts[compilation.revision_id] = extract
        if compilation.revision.number > 1:
            carry_rejections(compilation.revision, extract.statements)
        if not compilation.revision.compile:
            rejected = rejected_anywhere(compilation.revision, extract.statements)
            index_excerpts(compilation.revision, [s for s in extract.statements if s.fingerprint not in rejected])
    return [compilation.revision for compilation, _ in compiled]


def _make_searchable(revisions: Sequence[Revision]) -> None:
    """No candidate asks about a search-only revision, so one of a retracted source awaits the retraction's undo."""
    sources = {revision.source_id for revision in revisions if revision.number > 1}
    if sources:
        sources -= set(Revision.objects.filter(source__any=sources, status__in=READY).values_list("source", flat=True))
    retracted = retractions_by_people(sources) if sources else {}
    for revision in revisions:
        revision.status = RevisionStatus.SEARCH_ONLY
        if revision.source_id in retracted:
            revision.status, revision.notes = RevisionStatus.RETRACTED, [*revision.notes, CAME_WHILE_RETRACTED]
    Revision.objects.bulk_update(revisions, ["status", "notes"])


def _open_editions(sources: Sequence[int], desk: Desk, also: Changeset | None) -> list[Edition]:
    """Those that have candidates waiting or have never had any, and all of a source that has been reopened."""
    waits = Exists(Candidate.objects.filter(changeset=OuterRef("pk"), status=Status.PENDING))
    is_new = ~Exists(Candidate.objects.filter(changeset=OuterRef("pk")))
    is_ready = Q(revision__status__in=READY)
    is_open = waits | (is_ready & (is_new | Q(source__any=desk.reopened))) | Q(pk=also.pk if also else None)
    changesets = Changeset.objects.filter(is_open, source__any=sources, revision__isnull=False)
    place = {source: at for at, source in enumerate(sources)}
    return sorted(editions_of(list(changesets)), key=lambda edition: (place[edition.source], edition.revision.number))


def _submit_a_wave(editions: Sequence[Edition], watched: dict[int, set[watching.Watched]], desk: Desk) -> int:
    """Plan and submit the first editions, as many as do not depend on one another. Returns how many those were."""
    waiting = defaultdict(list)
    for candidate in Candidate.objects.filter(
        changeset__in=[each.changeset for each in editions], status=Status.PENDING
    ):
        waiting[candidate.changeset_id].append(candidate)
    wave, policy, returns = Wave(desk), current_policy(), Returns(each.changeset for each in editions)
    rulings: list[Ruling] = []
    retired: list[tuple[Candidate, Verdict]] = []
    for edition, operations in zip(editions, plan(editions, desk), strict=False):
        if not wave.admits(edition, operations):
            break
        candidates, outdated = _brought_up_to_date(waiting[edition.changeset.pk], edition, operations, desk)
        own = rule_on(candidates, policy, returns)
        wave.add(edition, published=[op for each in own if each.publishes for op in each.candidate.operations])
        held = [op for each in own if not each.publishes for op in each.candidate.operations]
        watched[edition.source].update(watching.watched_by(held, edition, desk))
        rulings += own
        retired += outdated
        if wave.is_closed or desk.is_overdue:
            break
    sources = {edition.source for edition in wave.editions}
    watching.watch({source: watched[source] for source in sources})
    conclude(retired, desk)
    submitting.follow(rulings, desk, windows={edition.changeset.pk: edition.window for edition in wave.editions})
    if len(sources) == 1:  # What a source publishes cannot overtake what it holds back.
        desk.overtaken -= sources
    return len(wave.editions)


def _brought_up_to_date(
    waiting: list[Candidate], edition: Edition, operations: list[Operation], desk: Desk
) -> tuple[list[Candidate], list[tuple[Candidate, Verdict]]]:
    """The candidates of a plan, of which any that waits already is kept, and the verdicts on the others that wait."""
    changeset = edition.changeset
    cause = objection_to_correction(changeset) if edition.window else "Its revision no longer applies."
    drafts = (
        candidates_for(changeset, operations, desk.statements(edition.revision)) if operations and not cause else []
    )
    unmatched = {(candidate.kind, tuple(candidate.operations)): candidate for candidate in waiting}
    candidates = [unmatched.pop((each.kind, tuple(each.operations)), each) for each in drafts]
    for candidate in candidates:
        candidate.changeset = changeset
    # Unchanged claims go first, so that an event is named for a candidate that changed something.
    candidates.sort(key=lambda candidate: candidate.kind != Kind.REAFFIRM)
    verdict = obsolete(cause or "The wiki changed, so it was proposed afresh.")
    return candidates, [(candidate, verdict) for candidate in unmatched.values()]


def _put_off(sources: Collection[int], desk: Desk) -> None:
    waiting = Changeset.objects.filter(Q(candidates__status=Status.PENDING) | Q(pk__in=_never_planned()))
    due = set(waiting.filter(source__any=sources).values_list("source", flat=True))
    due -= set(Replan.objects.values_list("source", flat=True))
    Replan.objects.bulk_create((Replan(source_id=source) for source in sorted(due)), batch_size=2000)
    desk.mark_settled(sources)
    queue_planning()


def _never_planned() -> QuerySet[Changeset]:
    """Those of revisions that have no candidate. A few were planned, and came to nothing."""
    return Changeset.objects.filter(~Exists(Candidate.objects.filter(changeset=OuterRef("pk"))), revision__isnull=False)


def _retire_earlier_retractions(revisions: Sequence[Revision], desk: Desk) -> None:
    """A retraction that was proposed before an upload must not take the upload with it."""
    uploaded_at = {revision.source_id: revision.uploaded_at for revision in revisions}
    retractions = Candidate.objects.filter(status=Status.PENDING, kind=Kind.RETRACT, changeset__revision=None)
    own = retractions.filter(changeset__source__any=uploaded_at).annotate(source=F("changeset__source"))
    verdict = obsolete("A new revision of the source was uploaded.")
    conclude(((each, verdict) for each in own if each.created_at < uploaded_at[each.source]), desk)


def _retire_overtaken_edits(desk: Desk) -> None:
    """No plan stands behind what editors propose, so each is checked on its own."""
    waiting = Candidate.objects.filter(status=Status.PENDING).select_related("changeset")
    edits = Q(changeset__revision=None) & ~Q(kind__in=[Kind.TOPIC, Kind.ARTICLE])
    objections = ((each, objection_to(each)) for each in waiting.filter(edits | ~Q(changeset__corrects=None)))
    conclude(((candidate, obsolete(cause)) for candidate, cause in objections if cause), desk)
