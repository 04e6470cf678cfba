import time
from contextlib import suppress
from dataclasses import replace

from curation import queue
from curation.actions import promote, propose, propose_retraction
from curation.apply.catching_up import log_some, render_some
from curation.apply.door import apply, queue_applying
from curation.assisted.reading import Unfinished, annotate
from curation.compiler.statements import Extract
from curation.desk import Desk
from curation.extracts import compile_all
from curation.models import Candidate, Kind
from curation.newcomers import take_in_all
from curation.topics import new_topics, reshaping_decisions
from sources.actions import queue_step
from sources.models import Revision, Source, Status
from tenants.actors import Actor
from tenants.errors import Outdated
from tenants.jobs import finishing
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import tenant_scope

APPLYING_SECONDS = 60


def compile_revision(job: Job, *others: Job) -> None:
    with tenant_scope(job.tenant_id):
        targets = Revision.objects.filter(pk__any=[each.target for each in (job, *others)])
        revisions, has_model = list(targets.select_related("source").order_by("id")), bool(compile_model())
    compiled, annotations, unfinished = [], [], []
    for compilation, extract in compile_all(revisions):
        revision = compilation.revision
        try:
            annotation = annotate(revision, extract) if has_model or revision.number > 1 else None
        except Unfinished:
            unfinished.append(revision)
            continue
        annotations += [annotation] if annotation else []
        compiled.append((compilation, annotation.applied_to(extract) if annotation else extract))
    with finishing(job, *others):
        for revision in unfinished:
            queue_step(job.name, revision, priority=job.priority)
        if compiled:
            desk = Desk.take()
            for annotation in annotations:
                if Revision.objects.filter(pk=annotation.revision_id, status=Status.COMPILING).exists():
                    annotation.save()
            take_in_all(compiled, desk)


def continue_applying(job: Job) -> None:
    """Each batch commits and frees the lock. They share a job because loading a long source's statements is slow."""
    deadline, extracts = time.monotonic() + APPLYING_SECONDS, dict[int, Extract]()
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
            operations = new_topics(since=job.target)
        if operations:
            propose(Kind.TOPIC, operations, "New topics", desk, Actor("Trail"))


def promote_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # promoted or retracted meanwhile
        promote(Source.objects.get(pk=job.target))


def retract_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # retracted meanwhile
        propose_retraction(Source.objects.get(pk=job.target), actor=Actor("Trail"))
