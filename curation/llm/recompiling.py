"""Have a model read sources that are compiled already.

This costs money, so it waits for an admin to ask. As in a rebuild, a source whose annotations differ gets a further
reading of the same upload. That changes no claim, and leaves the wiki's past as it was.
"""

from itertools import islice

from django.db.models import Exists, OuterRef, Q

from curation.annotations.models import AnnotatedRevision, JudgedStatement, Progress
from curation.annotations.progress import follow_up
from curation.llm.annotating import reader_of
from curation.llm.reading import forget_failures
from curation.models import Candidate, Changeset, Compilation
from curation.models import Status as CandidateStatus
from curation.planning.desk import Desk
from curation.planning.extracts import extract_of
from curation.review import queue
from sources.actions import add_reading, lane_of, lock_name
from sources.models import Revision, Status
from sources.queries import timeline
from sources.texts import RevisionText
from tenants import auditing, days, jobs
from tenants.actors import Actor
from tenants.llm.faults import TOO_LARGE, USELESS
from tenants.llm.setup import Model, required_model
from tenants.models import Job

RECOMPILE_JOB = "curation.llm.tasks.recompile_revision"
QUEUED_AT_ONCE = 20  # so that a model that fails again leaves few jobs with nothing to do


def unread(model: Model) -> list[Revision]:
    """The revisions that apply today or later, and that this model has not read in full with these instructions."""
    is_typed = Exists(Changeset.objects.filter(revision=OuterRef("pk")).exclude(page=None))
    by_source: dict[int, list[Revision]] = {}
    for revision in Revision.objects.filter(~is_typed).select_related("source").order_by("id"):
        by_source.setdefault(revision.source_id, []).append(revision)
    failed = {cause.value for cause in TOO_LARGE | USELESS}
    current = {revision.pk: revision for revisions in by_source.values() for revision in _current(revisions)}
    annotations = AnnotatedRevision.objects.filter(Q(reader=reader_of(model)) | ~Q(due=""), revision__in=current)
    done = {found.revision_id for found in annotations.iterator() if found.due or failed.isdisjoint(found.fallbacks)}
    return [revision for pk, revision in current.items() if pk not in done]


def recompile(*, actor: Actor) -> int:
    """Start on all that is unread, and on the pages that have no article. Returns how many revisions that is."""
    model = required_model()
    Desk.take()
    revisions = unread(model)
    forget_failures()
    for revision in revisions:
        AnnotatedRevision.objects.update_or_create(revision=revision, defaults={"due": AnnotatedRevision.Due.ALL})
    unbelieved = JudgedStatement.objects.filter(is_believed=False)
    AnnotatedRevision.objects.filter(revision__in=unbelieved.values("revision")).update(is_judged=False)
    unbelieved.delete()
    Progress.objects.update_or_create(defaults={"written_through": 0})
    follow_up()
    auditing.record(actor, auditing.Kind.MODEL, "recompile requested", details=f"{len(revisions)} revisions")
    return len(revisions)


def queue_what_is_due() -> bool:
    """True when it queued any."""
    active = jobs.own().filter(name=RECOMPILE_JOB, status__in=jobs.ACTIVE)
    due = (
        AnnotatedRevision.objects.exclude(due="").exclude(revision__in=active.values("target")).defer("stored_outcomes")
    )
    ready = [found.revision for found in islice(filter(is_ready, due.order_by("revision")), QUEUED_AT_ONCE)]
    alike = {"name": RECOMPILE_JOB, "priority": -1, "calls_out": True}
    jobs.enqueue_all([Job(target=each.pk, lane=lane_of(each.source_id), size=each.size, **alike) for each in ready])
    return bool(ready)


def is_ready(annotated: AnnotatedRevision) -> bool:
    """Not while its source has changes to review, which editors would then be asked about twice."""
    revisions = list(Revision.objects.filter(source=annotated.revision.source_id).order_by("number"))
    if annotated.revision not in _current(revisions):
        AnnotatedRevision.objects.filter(pk=annotated.pk).update(due="")
        return False
    undecided = Candidate.objects.filter(changeset__source=annotated.revision.source_id, applied_at=None)
    waits = undecided.filter(status__in=[CandidateStatus.PENDING, CandidateStatus.APPROVED]).exists()
    return not waits and revisions[-1].status == Status.COMPILED


def take_in(standing: AnnotatedRevision, fresh: AnnotatedRevision) -> None:
    revision = Revision.objects.defer(None).select_related("source").get(pk=standing.revision_id)
    lock_name(revision.source.name)
    desk = Desk.take()
    if not AnnotatedRevision.objects.filter(pk=standing.pk).exclude(due="").exists() or not is_ready(standing):
        return
    if standing.annotations == fresh.annotations:
        fresh.pk = standing.pk
        fresh.save(force_update=True)
        return
    AnnotatedRevision.objects.filter(pk=standing.pk).update(due="")
    original = revision.compilation
    fresh.revision = _add_reading(revision, fresh.model)
    fresh.save()
    compilation = Compilation(revision=fresh.revision, extractions=original.extractions, amends=original.amends)
    queue.take_in([(compilation, extract_of(fresh.revision))], desk)


def _current(revisions: list[Revision]) -> list[Revision]:
    windows, today = timeline(revisions), days.today()
    return [r for r in revisions if r.status == Status.COMPILED and windows[r.pk] and windows[r.pk].end > today]


def _add_reading(revision: Revision, model: str) -> Revision:
    note = f"This is the file of revision {revision.number}, compiled again with {model}."
    remarks = {"notes": [*revision.notes, note], "doubts": revision.doubts}
    # It keeps the stored text and its statements, and so is as old as they are.
    again = add_reading(
        revision, actor=Actor.model(model), status=Status.COMPILING, version=revision.version, **remarks
    )
    RevisionText.of_revision(revision).store(again)
    return Revision.objects.select_related("source").get(pk=again.pk)
