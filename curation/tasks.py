import time
from contextlib import suppress
from dataclasses import replace

from curation.annotations.models import Annotation
from curation.apply.catching_up import log_some, render_some
from curation.apply.door import apply, queue_applying
from curation.llm.reading import Unfinished, annotate
from curation.models import Candidate, Kind, Replan
from curation.planning.desk import TURN_SECONDS, Desk
from curation.planning.extracts import compile_all, extract_of
from curation.review import queue
from curation.review.actions import promote, propose, propose_retraction
from curation.review.newcomers import take_in_some
from curation.topics.proposing import new_topics, reshaping_decisions
from sources.models import Revision, Source, Status
from tenants.actors import Actor
from tenants.errors import Outdated
from tenants.jobs import enqueue_all, finishing
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import tenant_scope


def compile_revision(job: Job, *others: Job) -> None:
    with tenant_scope(job.tenant_id):
        targets = Revision.objects.filter(pk__any=[each.target for each in (job, *others)])
        revisions, has_model = list(targets.select_related("source").order_by("id")), bool(compile_model())
    # If the model was turned on after these were queued, they must not wait for it on the last worker.
    unfinished = revisions if has_model and not job.calls_out else []
    compiled, annotations = [], []
    for compilation, extract in compile_all([] if unfinished else revisions):
        revision = compilation.revision
        try:
            annotation = annotate(revision, extract) if has_model or revision.number > 1 else None
        except Unfinished:
            unfinished.append(revision)
            continue
        annotations += [annotation] if annotation else []
        compiled.append((compilation, annotation.applied_to(extract) if annotation else extract))
    with finishing(job, *others):
        if compiled:
            desk = Desk.take()
            for annotation in annotations:
                if Revision.objects.filter(pk=annotation.revision_id, status=Status.COMPILING).exists():
                    annotation.save()
            left = take_in_some(compiled, desk)
            Annotation.objects.filter(revision__in=left).delete()  # their next jobs make them again
            unfinished += left
        _queue_again([each for each in (job, *others) if each.target in {r.pk for r in unfinished}], has_model)


def _queue_again(done: list[Job], has_model: bool) -> None:
    kept = ("name", "target", "lane", "priority", "on_failure")
    enqueue_all(
        [
            Job(**{name: getattr(job, name) for name in kept}, size=0 if has_model else job.size, calls_out=has_model)
            for job in done
        ]
    )


def continue_applying(job: Job) -> None:
    """Each batch commits and frees the lock. A few share a job, because loading a long source's statements is slow."""
    began = time.monotonic()
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.filter(changeset__candidates=job.target, compile=True).first()
        is_readable = revision and not revision.source.is_erased
        extracts = {revision.pk: extract_of(revision)} if revision and is_readable else {}
    deadline = time.monotonic() + max(TURN_SECONDS, time.monotonic() - began)
    while True:
        with tenant_scope(job.tenant_id):
            desk = replace(Desk.take(), extracts=extracts)
            candidate = Candidate.objects.get(pk=job.target)
            if not candidate.applied_at:
                apply(candidate, desk, queue_rest=False)
                queue.settle(desk)
        if candidate.applied_at or time.monotonic() > deadline:
            break
    with finishing(job):
        if not candidate.applied_at:
            queue_applying(candidate)


def plan_again(job: Job) -> None:
    """Bring up to date the pending candidates of the sources that were put off, for one turn."""
    with finishing(job):
        desk = Desk.take()
        for source in Replan.objects.order_by("id").values_list("source", flat=True):
            queue.settle_source(source, desk)
            if desk.is_overdue:
                queue.queue_planning()
                break
        queue.settle(desk)


def log_pages(job: Job) -> None:
    with tenant_scope(job.tenant_id, snapshot=True):
        rendered = render_some(job.target)
    with finishing(job):
        log_some(rendered, job.target, Desk.take())


def gather_topics(job: Job) -> None:
    """Propose pages for what has become common since the candidate that the job names."""
    with tenant_scope(job.tenant_id, snapshot=True):  # slow after a large import, so not under the lock
        decided, operations = reshaping_decisions(), new_topics(since=job.target)
    with finishing(job):
        desk = Desk.take()
        if reshaping_decisions() != decided:
            _queue_again([job], has_model=False)
        elif operations:
            propose(Kind.TOPIC, operations, "New topics", desk, Actor("Trail"))


def promote_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # promoted or retracted meanwhile
        promote(Source.objects.get(pk=job.target))


def retract_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # retracted meanwhile
        propose_retraction(Source.objects.get(pk=job.target), actor=Actor("Trail"))
