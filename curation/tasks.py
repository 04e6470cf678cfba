from curation import queue
from curation.actions import propose
from curation.apply.door import apply
from curation.desk import Desk
from curation.extracts import compile_chunks
from curation.models import Candidate, Kind
from curation.models import Status as CandidateStatus
from curation.topics import new_topics
from sources.models import Revision, Status
from sources.vectors import embed_missing
from tenants.actors import Actor
from tenants.jobs import finishing
from tenants.models import Job
from tenants.scope import tenant_scope
from wiki.writing.indexing import searchable_text


def compile_revision(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.select_related("source").get(pk=job.target)
    compilation, extract = compile_chunks(revision)
    embed_missing(job.tenant_id, (searchable_text(revision.title, s.section, s.text) for s in extract.statements))
    with finishing(job):
        desk = Desk.take()
        ready = Status.COMPILED if revision.compile else Status.SEARCH_ONLY
        if not Revision.objects.filter(pk=revision.pk, status=Status.COMPILING).update(status=ready):
            return  # retracted meanwhile
        compilation.save()
        desk.extracts[revision.pk] = extract
        _retire_retraction(revision, desk)
        queue.settle_source(revision.source_id, desk, also=[revision.pk])
        queue.settle(desk)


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
            summary = f"{len(operations)} new topic{'s' * (len(operations) > 1)}"
            propose(Kind.TOPIC, operations, summary, desk, Actor("Trail"))


def _retire_retraction(revision: Revision, desk: Desk) -> None:
    """A retraction that was proposed before this upload must not take the upload with it."""
    waiting = Candidate.objects.filter(status=CandidateStatus.PENDING, kind=Kind.RETRACT, changeset__revision=None)
    for candidate in waiting.filter(changeset__source=revision.source_id, created_at__lt=revision.uploaded_at):
        reason = "A new revision of the source was uploaded."
        queue.conclude(candidate, CandidateStatus.OBSOLETE, desk, by="Trail", reason=reason)
