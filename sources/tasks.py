from dataclasses import replace
from pathlib import PurePosixPath

import regex

from sources.actions import queue_step, store_text
from sources.archives import retract_members, upload_members
from sources.chunking import lay_out
from sources.document import Document, Kind, Unreadable
from sources.language.names import is_signpost
from sources.limits import MAX_TITLE_LENGTH
from sources.models import Revision, Status
from sources.readers import sandbox
from tenants.jobs import finishing
from tenants.models import Job
from tenants.scope import tenant_scope

COMPILE_JOB = "curation.tasks.compile_revision"


def read_revision(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        revision = Revision.objects.get(pk=job.target)
        name, locale = revision.source.name, revision.tenant.locale
    try:
        with revision.file.open() as file:
            document = sandbox.read(name, file.read(), locale)
    except Unreadable as cause:
        with finishing(job):
            _fail(revision.pk, str(cause))
        return
    layout = lay_out(document)
    document = replace(document, notes=(*document.notes, *upload_members(revision, document)))
    with finishing(job):
        if not revision.text_sha256:  # a retry after a failed compile keeps the text that was read
            store_text(revision, document, layout, title_of(document, name))
        if Revision.objects.filter(pk=revision.pk, status=Status.QUEUED).update(status=Status.COMPILING):
            queue_step(COMPILE_JOB, revision, priority=1)  # finish one source before starting the next
            if document.members:
                retract_members(revision.source, keeping=[member.name for member in document.members])


def give_up(revision_id: int, error: str) -> None:
    _fail(revision_id, f"Trail could not process this file ({error}). Upload it again to retry.")


def title_of(document: Document, name: str) -> str:
    """The declared title or first heading, unless that is a mere "Overview": then the file's name."""
    if document.named_by_file and not is_signpost(note := PurePosixPath(name).stem):
        return note[:MAX_TITLE_LENGTH]
    blocks = [block for block in document.blocks if block.kind != Kind.SKIPPED]
    headings = [block for block in blocks if block.kind == Kind.HEADING]
    if document.unit in ("item", "row"):  # the name of a key, a sheet or one table of several is no title for all
        tables = sum(block.kind == Kind.HEADER for block in blocks)
        sheets = {part.name.removeprefix("sheet ") for part in document.parts}
        headings = [block for block in headings if block.text not in sheets and tables < 2 and document.unit == "row"]
    for title in (document.title, headings[0].text if headings else ""):
        if title and not is_signpost(title):
            return title[:MAX_TITLE_LENGTH]
    path = PurePosixPath(name)
    stem = next((part for part in (path.stem, *reversed(path.parent.parts)) if not is_signpost(part)), name)
    title = " ".join(stem.replace("_", " ").replace("-", " ").split()) or name
    title = regex.sub(r"\bfaq\b", "FAQ", title)
    return (title[0].upper() + title[1:])[:MAX_TITLE_LENGTH]


def _fail(revision_id: int, cause: str) -> None:
    unfinished = Revision.objects.filter(pk=revision_id, status__in=[Status.QUEUED, Status.COMPILING])
    unfinished.update(status=Status.FAILED, error=cause)
