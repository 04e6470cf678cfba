from contextlib import suppress

from curation import queue
from curation.actions import promote, propose, propose_retraction
from curation.apply.door import apply
from curation.assisted.reading import Unfinished, annotate
from curation.desk import Desk
from curation.extracts import compile_chunks
from curation.models import Candidate, Kind
from curation.topics import new_topics
from sources.actions import queue_step
from sources.models import Revision, Source, Status
from tenants.actors import Actor
from tenants.errors import Outdated
from tenants.jobs import finishing
from tenants.models import Job
from tenants.scope import tenant_scope


def compile_revision(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.select_related("source").get(pk=job.target)
    compilation, extract = compile_chunks(revision)
    try:
        annotation = annotate(revision, extract)
    except Unfinished:
        with finishing(job):
            queue_step(job.name, revision, priority=job.priority)
        return
    with finishing(job):
        desk = Desk.take()
        if annotation and Revision.objects.filter(pk=revision.pk, status=Status.COMPILING).exists():
            annotation.save()
        queue.take_in(compilation, annotation.applied_to(extract) if annotation else extract, desk)


def continue_applying(job: Job) -> None:
    with finishing(job):
        desk = Desk.take()
        apply(Candidate.objects.get(pk=job.target), desk)
        queue.settle(desk)


def gather_topics(job: Job) -> None:
    """Propose pages for what has become common since the candidate that the job names."""
    with finishing(job):
        desk = Desk.take()
        if operations := new_topics(since=job.target):
            propose(Kind.TOPIC, operations, "New topics", desk, Actor("Trail"))


def promote_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # promoted or retracted meanwhile
        promote(Source.objects.get(pk=job.target))


def retract_source(job: Job) -> None:
    with finishing(job), suppress(Outdated):  # retracted meanwhile
        propose_retraction(Source.objects.get(pk=job.target), actor=Actor("Trail"))
