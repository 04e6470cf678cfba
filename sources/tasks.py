from dataclasses import replace

from sources.actions import step, store_text
from sources.archives import retract_members, upload_members
from sources.chunking import Layout, lay_out
from sources.document import Document, Unreadable
from sources.models import UNFINISHED, Revision, Status
from sources.readers import sandbox
from sources.titles import title_of
from tenants.jobs import enqueue_all, finishing
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import tenant_scope

COMPILE_JOB = "curation.tasks.compile_revision"


def read_revision(job: Job, *others: Job) -> None:
    with tenant_scope(job.tenant_id):
        targets = Revision.objects.filter(pk__any=[each.target for each in (job, *others)])
        revisions = list(targets.select_related("source", "tenant").order_by("id"))
    read, unreadable = [], {}
    for revision in revisions:
        try:
            with revision.file.open() as file:
                document = sandbox.read(revision.source.name, file.read(), revision.tenant.locale, tenant=job.tenant_id)
        except Unreadable as cause:
            unreadable[revision.pk] = str(cause)
            continue
        document = replace(document, notes=(*document.notes, *upload_members(revision, document)))
        read.append((revision, document, lay_out(document)))
    with finishing(job, *others):
        for pk, refusal in unreadable.items():
            _fail(pk, refusal)
        _store(read)


def _store(read: list[tuple[Revision, Document, Layout]]) -> None:
    for revision, document, layout in read:
        if not revision.text_sha256:  # a retry after a failed compile keeps the text that was read
            store_text(revision, document, layout, title_of(document, revision.source.name))
    queued = Revision.objects.filter(pk__any=[revision.pk for revision, *_ in read], status=Status.QUEUED)
    still_wanted = set(queued.select_for_update(no_key=True).values_list("pk", flat=True))
    queued.update(status=Status.COMPILING)
    has_model = bool(compile_model())
    steps = []
    for revision, document, layout in read:
        if revision.pk in still_wanted:
            # Its priority finishes these sources before the next are started.
            # With a model, one source is work enough for a job, so it has no size to be batched by.
            compiling = step(COMPILE_JOB, revision, priority=1, size=0 if has_model else len(layout.text))
            compiling.calls_out = has_model
            steps.append(compiling)
            if document.members:
                retract_members(revision.source, keeping=[member.name for member in document.members])
    enqueue_all(steps)


def give_up(revision_id: int, error: str) -> None:
    _fail(revision_id, f"Trail could not process this file ({error}). Upload it again to retry.")


def _fail(revision_id: int, cause: str) -> None:
    unfinished = Revision.objects.filter(pk=revision_id, status__in=UNFINISHED)
    unfinished.update(status=Status.FAILED, error=cause)
