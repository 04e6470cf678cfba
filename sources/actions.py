import unicodedata
from collections.abc import Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from sources import reading
from sources.chunking import Layout, lay_out
from sources.digests import sha256
from sources.document import Block, Document, Kind, Mark
from sources.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH, megabytes
from sources.models import ERASED_FOLDER, Chunk, Revision, Source, Status
from sources.usage import require_room
from tenants import auditing, jobs
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Job
from tenants.scope import current_tenant_id, lock

TYPED_TEXT_FOLDER = "(editors)"
READ_JOB = "sources.tasks.read_revision"


def upload(
    name: str, file: IO[bytes], *, actor: Actor, effective_on: date | None = None, compile: bool = True
) -> Revision:
    """Store a file as the next revision of the source with this name, unless it repeats the latest one."""
    name, content = clean_name(name), file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"{name} is larger than {megabytes(MAX_FILE_BYTES)}, the most that one file may hold.")
    check_folder(name)
    lock_name(name)
    known = Source.objects.filter(name=name).first()
    source = known or _new_source(name, actor)
    latest, checksum = known and known.revisions.order_by("number").last(), sha256(content)
    if latest and (latest.sha256, latest.given_date, latest.compile) == (checksum, effective_on, compile):
        if latest.status == Status.FAILED:
            _queue(latest)  # sending a file again is how people retry
            auditing.record(
                actor, auditing.Kind.SOURCE, "retried", source=source.pk, details=f"revision {latest.number}"
            )
            return latest
        if latest.status != Status.RETRACTED and not reading.would_read_differently(latest):
            return latest
    number = latest.number + 1 if latest else 1
    revision = _new_revision(source, number, content, actor, compile=compile, given_date=effective_on)
    _queue(revision)
    return revision


def lock_name(name: str) -> None:
    """Whoever adds to, renames or erases the source with this name does so in turn."""
    lock(f"upload {name}")


def check_folder(name: str) -> None:
    if name.startswith(f"{TYPED_TEXT_FOLDER}/"):
        raise Refusal(f"The folder '{TYPED_TEXT_FOLDER}' is kept for what editors type. Choose another name.")
    if name.startswith(f"{ERASED_FOLDER}/"):
        raise Refusal(f"The folder '{ERASED_FOLDER}' is kept for erased sources. Choose another name.")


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
    jobs.enqueue_all([step(name, revision, priority=priority)])


def step(name: str, revision: Revision, *, priority: int = 0, size: int = 0) -> Job:
    """A job on a revision, unsaved. One source's jobs run in turn, and a failure shows on the revision."""
    lane, on_failure = lane_of(revision.source_id), "sources.tasks.give_up"
    return Job(name=name, target=revision.pk, lane=lane, priority=priority, size=size, on_failure=on_failure)


def lane_of(source: int) -> str:
    return f"source {source}"


def _queue(revision: Revision) -> None:
    if revision.status != Status.QUEUED:
        revision.status, revision.error = Status.QUEUED, ""
        revision.save(update_fields=["status", "error"])
    jobs.enqueue_all([step(READ_JOB, revision, size=revision.size)])


def store_text(revision: Revision, document: Document, layout: Layout, title: str) -> None:
    Revision.objects.filter(pk=revision.pk).update(
        text=layout.text,
        text_sha256=sha256(layout.text),
        title=title,
        front_matter=document.front_matter,
        unit=document.unit,
        marks=layout.marks,
        parts=document.parts,
        **reading.settle(revision, document, layout.text),
    )
    chunks = (
        Chunk(
            revision=revision,
            start=start,
            end=start + len(passage.text.encode()),
            headings=passage.headings,
            blocks=[vars(block) for block in passage.blocks],
        )
        for start, passage in layout.passages
    )
    Chunk.objects.bulk_create(chunks, batch_size=500)


def record_typed_text(text: str, *, title: str, section: Sequence[str], actor: Actor) -> Revision:
    """Make what an editor typed a source of its own, in their name. It is plain text, so no reader is needed."""
    lock("typed text")
    folder = clean_name(f"{TYPED_TEXT_FOLDER}/{actor.user.email if actor.user else actor.name}")
    # Not a count, since erasure takes sources out of the folder.
    earlier = Source.objects.filter(name__startswith=f"{folder}/").values_list("name", flat=True)
    numbers = (int(stem) for name in earlier if (stem := PurePosixPath(name).stem).isdecimal())
    source = _new_source(f"{folder}/{max(numbers, default=0) + 1}.txt", actor)
    revision = _new_revision(source, 1, text.encode(), actor, status=Status.COMPILING)
    headings = [Block(Kind.HEADING, heading, level) for level, heading in enumerate(section, 1)]
    paragraph = Block(Kind.PARAGRAPH, " ".join(unicodedata.normalize("NFC", text).split()), marks=(Mark(0, 1),))
    document = Document((*headings, paragraph), "line")
    store_text(revision, document, lay_out(document), title)
    return Revision.objects.select_related("source").get(pk=revision.pk)


def stored_name(tenant_id: int, checksum: str) -> str:
    """A file is stored under its hash, so that no name a user chose ever becomes a path."""
    return f"{tenant_id}/{checksum[:2]}/{checksum}"


def _new_source(name: str, actor: Actor) -> Source:
    source = Source(name=name)
    actor.signs(source).save()
    return source


def _new_revision(source: Source, number: int, content: bytes, actor: Actor, **fields: Any) -> Revision:
    require_room(len(content), is_new_source=number == 1)
    checksum = sha256(content)
    stored = default_storage.save(stored_name(current_tenant_id() or 0, checksum), ContentFile(content))
    return Revision.objects.create(
        source=source, number=number, file=stored, sha256=checksum, size=len(content), uploaded_by=actor.name, **fields
    )
