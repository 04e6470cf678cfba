"""The jobs that compile sources and keep the queue and the log moving."""

import time
from contextlib import suppress

from curation.annotations.models import AnnotatedRevision
from curation.annotations.progress import follow_up, summarise
from curation.apply.new_days import note_days_passed
from curation.inbox.queueing import queue_telling
from curation.llm import waiting
from curation.llm.judging import judging_model
from curation.llm.raising import raise_pairs
from curation.llm.reading import annotate
from curation.models import Candidate, Kind, Replan
from curation.models import Status as CandidateStatus
from curation.planning.desk import TURN_SECONDS, Desk
from curation.planning.extracts import compile_all, extract_of
from curation.rebuild.tasks import is_reading_again
from curation.review import queue, verdicts
from curation.review.actions import propose, propose_retraction
from curation.review.upkeep import promote
from curation.topics.proposing import groups_concerned, reshaping_decisions, summary_of, topic_changes
from sources.models import Revision, Source, Status
from tenants.actions import NEW_DAY_JOB
from tenants.actors import TRAIL
from tenants.errors import Outdated
from tenants.jobs import enqueue_all, enqueue_once, finishing, in_each_open_tenant
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.history import events, turns
from wiki.models import Unlogged

SOURCES_PLANNED_TOGETHER = 50
CANDIDATES_LOADED = 250


def compile_revision(job: Job, *others: Job) -> None:
    """Extract statements outside the wiki's lock, and then take it to propose them."""
    with tenant_scope(job.tenant_id):
        targets = Revision.objects.filter(pk__any=[each.target for each in (job, *others)])
        revisions = list(targets.select_related("source").order_by("id"))
        model = compile_model()
    # If the model was turned on after these were queued, they must not wait for it on the last worker.
    extracted = compile_all(revisions) if job.calls_out or not model else []
    read = annotate([(compilation.revision, extract) for compilation, extract in extracted], model)
    batch = (job, *others)
    with finishing(*batch):
        compiled, held = [], set()
        if read:
            desk = Desk.take()
            wanted = set(Revision.objects.filter(pk__any=read, status=Status.COMPILING).values_list("pk", flat=True))
            for compilation, extract in (each for each in extracted if each[0].revision_id in wanted):
                if annotated := read[compilation.revision_id]:
                    AnnotatedRevision.objects.filter(revision=annotated.revision_id).delete()  # that of an import
                    annotated.save()
                if annotated and annotated.annotations and judging_model():
                    held.add(compilation.revision_id)
                else:
                    compiled.append((compilation, annotated.applied_to(extract) if annotated else extract))
        if compiled:
            queue.take_in(compiled, desk)
            summarise(compilation.revision for compilation, _ in compiled if model)
        waiting.hold([each for each in batch if each.target in held])
        unfinished = {revision.pk for revision in revisions} - read.keys()
        _queue_again([each for each in batch if each.target in unfinished], bool(model))


def take_in_revision(job: Job, *others: Job) -> None:
    """For revisions that a model has judged, or that have waited for that long enough."""
    with tenant_scope(job.tenant_id):
        targets = AnnotatedRevision.objects.filter(revision__any=[each.target for each in (job, *others)])
        read = list(targets.select_related("revision__source").order_by("revision"))
    extracted = compile_all([annotated.revision for annotated in read])
    with finishing(job, *others):
        desk = Desk.take()
        # One at a time, so that of two statements that the model found to conflict, the later meets the earlier.
        for annotated, (compilation, extract) in zip(read, extracted, strict=True):
            queue.take_in([(compilation, annotated.applied_to(extract))], desk)
        if model := compile_model():
            raise_pairs(model, desk)
            summarise(annotated.revision for annotated in read)
            follow_up()


def _queue_again(done: list[Job], has_model: bool) -> None:
    again = []
    for job in done:
        same = {name: getattr(job, name) for name in ("name", "target", "lane", "priority", "on_failure", "size")}
        again.append(Job(**same, calls_out=has_model))
    enqueue_all(again)


def continue_applying(job: Job) -> None:
    """Apply what is approved and was too much for one turn. Each apply commits, and so frees the lock."""
    unapplied = Candidate.objects.filter(status=CandidateStatus.APPROVED, applied_at=None).order_by("id")
    began = time.monotonic()
    with tenant_scope(job.tenant_id):
        first = Revision.objects.filter(changeset__in=unapplied.values("changeset")[:1], compile=True)
        extracts = {revision.pk: extract_of(revision) for revision in first}
    # Loading a long source's statements is slow, so the job goes on for at least as long again.
    deadline = time.monotonic() + max(TURN_SECONDS, time.monotonic() - began)
    while time.monotonic() < deadline:
        with tenant_scope(job.tenant_id):
            desk = Desk.take()
            desk.extracts = extracts
            if not (candidates := list(unapplied.select_related("changeset")[:CANDIDATES_LOADED])):
                break
            verdicts.publish(candidates, desk)
            queue.settle(desk)
    with finishing(job):
        if unapplied.exists():
            verdicts.queue_applying()


def plan_again(job: Job) -> None:
    """Plan the sources that were put off, for one turn."""
    with finishing(job):
        desk = Desk.take()
        due = Replan.objects.order_by("id").values_list("source", flat=True)
        queue.replan(list(due[:SOURCES_PLANNED_TOGETHER]), desk)
        queue.settle(desk)
        if due.exists():
            queue.queue_planning()


def log_pages(job: Job) -> None:
    with finishing(job):
        events.write_due(TURN_SECONDS)
        verdicts.queue_logging()
        if not Unlogged.objects.exists() and compile_model():
            follow_up()


def start_due_days() -> None:
    """The scheduled task, for the tenants in whose wikis something has taken effect or lapsed."""
    in_each_open_tenant(queue_due_day)


def queue_due_day() -> None:
    if turns.is_due():
        enqueue_once(NEW_DAY_JOB, lane="day", priority=2)


def begin_day(job: Job) -> None:
    with finishing(job):
        note_days_passed(Desk.take())
        verdicts.queue_logging()
        queue_telling()


def gather_topics(job: Job) -> None:
    """Propose what follows for the topics from the candidate that the job names, and from those after it."""
    groups = tuple(map(int, job.lane.split()[1:]))
    with tenant_scope(job.tenant_id, snapshot=True):  # This is slow after a large import, so not under the lock.
        decided = reshaping_decisions()
        # Half a wiki read in the old way would give the wrong topics. The rebuild asks for them when it ends.
        topics = [] if is_reading_again() else topic_changes(since=job.target, groups=groups)
    with finishing(job):
        desk = Desk.take()
        if reshaping_decisions() != decided:
            _queue_again([job], has_model=False)
            return
        if topics:
            propose(Kind.TOPIC, topics, summary_of(topics), desk, TRAIL)
        for group in () if groups else sorted(groups_concerned(since=job.target)):
            verdicts.queue_topics(since=job.target, group=group)


def promote_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # It may have been promoted or retracted meanwhile.
        promote(Source.objects.get(pk=job.target))


def retract_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # It may have been retracted meanwhile.
        propose_retraction(Source.objects.get(pk=job.target), actor=TRAIL)
