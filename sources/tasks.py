"""The job that reads uploaded files and hands their text on to be compiled."""

from dataclasses import replace

from sources import derivation, reading
from sources.actions import compiling_step
from sources.archives import retract_members, upload_members
from sources.document import Document, Unreadable
from sources.models import UNFINISHED, Revision, Status
from sources.readers import sandbox
from sources.texts import RevisionText
from sources.titles import title_of
from tenants.jobs import enqueue_all, finishing
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import tenant_scope
from tenants.webhooks.models import EventType
from tenants.webhooks.outbox import announce


def read_revision(job: Job, *others: Job) -> None:
    with tenant_scope(job.tenant_id):
        targets = Revision.objects.filter(pk__any=[each.target for each in (job, *others)])
        revisions = list(targets.select_related("source", "tenant").order_by("id"))
    read, unreadable = [], {}
    for revision in revisions:
        name = revision.source.name
        try:
            document = read_file(revision, name, revision.tenant.locale)
        except Unreadable as cause:
            unreadable[revision.pk] = str(cause)
            continue
        document = replace(document, notes=(*document.notes, *upload_members(revision, document)))
        read.append((revision, document, RevisionText.of_document(document, title_of(document, name))))
    with finishing(job, *others):
        for pk, refusal in unreadable.items():
            _fail(pk, refusal)
        _store(read)


def read_file(revision: Revision, name: str, locale: str) -> Document:
    """The name chooses the reader. This is slow, so call it outside a transaction."""
    with revision.file.open() as file:
        return sandbox.read(name, file.read(), locale, tenant=revision.tenant_id, with_hidden=revision.with_hidden)


def _store(read: list[tuple[Revision, Document, RevisionText]]) -> None:
    for revision, document, text in read:
        if not revision.text_sha256:  # A retry after a failed compile keeps the text that was read.
            text.store(revision, **reading.settle(revision, document, text.whole))
    queued = Revision.objects.filter(pk__any=[revision.pk for revision, *_ in read], status=Status.QUEUED)
    still_wanted = set(queued.select_for_update(no_key=True).values_list("pk", flat=True))
    queued.update(status=Status.COMPILING)
    has_model = bool(compile_model())
    steps = []
    for revision, document, text in read:
        if revision.pk in still_wanted:
            # Its priority finishes these sources before the next are started.
            steps.append(compiling_step(revision, text, priority=1, has_model=has_model))
            if document.members:
                retract_members(revision.source, keeping=[member.name for member in document.members])
    enqueue_all(steps)


def give_up(revision_id: int, error: str) -> None:
    _fail(revision_id, f"Trail could not process this file ({error}). Upload it again to retry.")


def _fail(revision_id: int, cause: str) -> None:
    unfinished = Revision.objects.filter(pk=revision_id, status__in=UNFINISHED)
    if unfinished.update(status=Status.FAILED, error=cause, version=derivation.VERSION):
        announce(EventType.SOURCE_FAILED, [revision_id])
