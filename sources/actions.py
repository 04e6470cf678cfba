import unicodedata
from datetime import date
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from sources.digests import sha256
from sources.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH, megabytes
from sources.models import Revision, Source, Status
from tenants import jobs
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.scope import current_tenant_id, lock


def upload(
    name: str, file: IO[bytes], *, actor: Actor, effective_on: date | None = None, compile: bool = True
) -> Revision:
    """Store a file as the next revision of the source with this name, unless it repeats the latest one."""
    name, content = clean_name(name), file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"{name} is larger than {megabytes(MAX_FILE_BYTES)}, the most that one file may hold.")
    lock(f"upload {name}")
    source, _ = Source.objects.get_or_create(name=name)
    latest, checksum = source.revisions.order_by("number").last(), sha256(content)
    if latest and (latest.sha256, latest.given_date, latest.compile) == (checksum, effective_on, compile):
        if latest.status == Status.FAILED:
            _queue(latest)  # sending a file again is how people retry
        if latest.status != Status.RETRACTED:
            return latest
    revision = Revision.objects.create(
        source=source,
        number=latest.number + 1 if latest else 1,
        # Stored under its hash, so that no name a user chose ever becomes a path.
        file=default_storage.save(f"{current_tenant_id()}/{checksum[:2]}/{checksum}", ContentFile(content)),
        sha256=checksum,
        size=len(content),
        compile=compile,
        given_date=effective_on,
        uploaded_by=actor.name,
    )
    _queue(revision)
    return revision


def clean_name(name: str) -> str:
    """One name for a path as Windows, macOS and Linux each spell it."""
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal("A source's name cannot hold control characters or broken Unicode.")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    cleaned = "/".join(part.strip() for part in parts if part.strip() not in ("", "."))
    if not 0 < len(cleaned) <= MAX_NAME_LENGTH:
        raise Refusal(f"A source's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return cleaned


def queue_step(name: str, revision: Revision, *, priority: int = 0) -> None:
    """Queue a job on a revision. One source's jobs run in turn, and a failure shows on the revision."""
    lane = f"source {revision.source_id}"
    jobs.enqueue(name, revision.pk, lane=lane, priority=priority, on_failure="sources.tasks.give_up")


def _queue(revision: Revision) -> None:
    revision.status, revision.error = Status.QUEUED, ""
    revision.save(update_fields=["status", "error"])
    queue_step("sources.tasks.read_revision", revision)
