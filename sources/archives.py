"""An archive is a source that only lists its files. Each file is a source too, named "archive.zip/its/path"."""

import io
from collections.abc import Collection

from django.db.models import QuerySet

from sources.actions import upload
from sources.document import Document
from sources.models import Revision, Source, Status
from tenants import jobs
from tenants.errors import Outage, Refusal
from tenants.scope import tenant_scope

RETRACT_JOB = "curation.tasks.retract_source"


def upload_members(archive: Revision, document: Document) -> list[str]:
    """Returns notes on the files that were refused. A retry is harmless: an unchanged file makes no revision."""
    if archive.original_id and archive.text_sha256:
        return []  # A rebuild has read it. Its files may have been revised or erased since they were taken out.
    notes, actor = [], archive.sender
    for path, content in document.members:
        if content is None:
            continue
        try:
            with tenant_scope(archive.tenant_id):  # one each, as every upload holds a lock until it commits
                if Revision.objects.filter(pk=archive.pk, status=Status.QUEUED).exists():
                    name, file = f"{archive.source.name}/{path}", io.BytesIO(content)
                    upload(
                        name,
                        file,
                        actor=actor,
                        effective_on=archive.given_date,
                        ends_on=archive.ends_on,
                        compile=archive.compile,
                    )
        except Outage:
            raise  # the file is not at fault, so it must not be left out
        except Refusal as refusal:
            notes.append(f"{path[:200]} was left out: {refusal}")
    return notes


def files_of(archive: Source) -> QuerySet[Source]:
    """All that it has ever held. None if it is no archive."""
    if not archive.revisions.filter(unit="entry").exists():
        return Source.objects.none()
    return Source.objects.filter(name__startswith=f"{archive.name}/")


def members_of(archive: Source) -> QuerySet[Source]:
    """Those of its files that are not retracted."""
    return files_of(archive).filter(pk__in=Revision.objects.exclude(status=Status.RETRACTED).values("source"))


def retract_members(archive: Source, *, keeping: Collection[str] = ()) -> None:
    """Propose the retraction of an archive's files, but for those at these paths."""
    prefix, kept = f"{archive.name}/", set(keeping)
    for member in members_of(archive):
        if member.name.removeprefix(prefix) not in kept:
            jobs.enqueue(RETRACT_JOB, member.pk, lane=f"source {member.pk}")
