"""The jobs of a rebuild. They share a lane and the lowest priorities, so a rebuild takes one idle worker at most."""

from contextlib import suppress

from curation.apply import relations
from curation.models import Decision, Kind
from curation.operations import Configure
from curation.planning import successors
from curation.planning.desk import Desk
from curation.planning.extracts import compile_afresh
from curation.rebuild import due, rereading
from curation.review.actions import propose
from curation.review.verdicts import queue_topics
from sources import actions, derivation
from sources.models import Revision, Source, Status
from sources.queries import READY
from sources.texts import RevisionText
from tenants import jobs
from tenants.actors import TRAIL
from tenants.errors import Outdated
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.models import Evidence
from wiki.store import reindexing

READING_JOB = "curation.rebuild.tasks.read_again"
COMPARING_JOB = "curation.rebuild.tasks.compare_again"
RENEWING_JOB = "curation.rebuild.tasks.renew_rejections"
READING_PRIORITY = jobs.UNNOTICED


def start_due_rebuilds() -> None:
    """The scheduled task, which also runs when workers start."""
    jobs.in_each_open_tenant(queue_what_is_due)


def queue_what_is_due() -> None:
    was_underway = is_underway()
    reindexing.queue_if_due()
    if not is_reading_again():
        _queue_next(after=0)
    if not was_underway and is_underway():
        _queue_renewing()


def resume(job: Job) -> None:
    with jobs.finishing(job):
        queue_what_is_due()


def is_underway() -> bool:
    return jobs.own().filter(lane=reindexing.LANE, status__in=jobs.ACTIVE).exists()


def is_reading_again() -> bool:
    return jobs.own().filter(name=READING_JOB, status__in=jobs.ACTIVE).exists()


def force() -> None:
    """Treat all of the tenant's wiki as if an earlier version had made it."""
    reindexing.mark_all_outdated()
    Revision.objects.update(version=0)
    queue_what_is_due()


def read_again(job: Job) -> None:
    """Each job takes one revision, and queues the next."""
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.defer(None).defer("text").select_related("source").get(pk=job.target)
    result = rereading.read_again(revision) if revision.status in READY else None
    with jobs.finishing(job):
        if result:
            rereading.take_in(revision, result)
            _queue_comparing(revision.source_id)
        elif revision.status == Status.FAILED:
            actions.retry_if_failed(revision, priority=rereading.COMPILING_PRIORITY)
        _queue_next(after=revision.pk)


def renew_rejections(job: Job) -> None:
    """A retracted or overtaken revision is never read again, but copies of what was rejected of it must stay out."""
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.select_related("source").get(pk=job.target)
        text = None if revision.source.is_erased else RevisionText.of_revision(revision)
    statements = compile_afresh(text, revision.source.name)[0].statements if text else ()
    with jobs.finishing(job):
        Desk.take()
        if not Source.objects.get(pk=revision.source_id).is_erased:
            successors.renew_rejections(revision, statements)


def compare_again(job: Job) -> None:
    """The rules for conflicts may have changed, though no claim has. If that matters to a source, propose it."""
    with tenant_scope(job.tenant_id, snapshot=True):
        evidence = Evidence.objects.filter(source=job.target, closed_at=None)
        would_change = relations.would_change(set(evidence.values_list("claim", flat=True)))
    with jobs.finishing(job), suppress(Outdated):  # It may have been retracted meanwhile.
        if would_change:
            desk = Desk.take()
            source = Source.objects.get(pk=job.target)
            summary = f"Compare {source.name} with other sources again: Trail now judges conflicts differently"
            propose(Kind.EDIT, [Configure()], summary, desk, TRAIL, source=source)


def pass_over(revision_id: int, error: str) -> None:
    """One file that cannot be read again must not hold up the others, or be tried for ever."""
    revision = Revision.objects.get(pk=revision_id)
    notes = rereading.with_failure(revision.notes, f"The error was {error}.")
    Revision.objects.filter(pk=revision_id, status__in=READY).update(version=derivation.VERSION, notes=notes)
    _queue_next(after=revision_id)


def _queue_renewing() -> None:
    """These run before any file is read again."""
    rejecting = Decision.ever.filter(verdict=Decision.Verdict.REJECTED).values("source")
    outdated = Revision.objects.filter(source__in=rejecting, version__lt=derivation.VERSION, compilation__isnull=False)
    ids = outdated.order_by("pk").values_list("pk", flat=True)
    jobs.enqueue_all([Job(name=RENEWING_JOB, target=pk, lane=reindexing.LANE, priority=-1) for pk in ids])


def _queue_comparing(source: int) -> None:
    """It runs once all files have been read again, so that it compares frames of one version."""
    if not jobs.queued(COMPARING_JOB).filter(target=source).exists():
        jobs.enqueue(COMPARING_JOB, source, lane=reindexing.LANE, priority=READING_PRIORITY - 1)


def _queue_next(*, after: int) -> None:
    for pk in due.revisions(after=after):
        if due.is_free(Revision.objects.get(pk=pk)):
            on_failure = "curation.rebuild.tasks.pass_over"
            jobs.enqueue(READING_JOB, pk, lane=reindexing.LANE, priority=READING_PRIORITY, on_failure=on_failure)
            return
    if after:
        queue_topics(since=0)
