import unicodedata
from collections.abc import Collection, Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from sources import access, derivation, reading
from sources.digests import sha256
from sources.document import Block, Document, Kind, Mark
from sources.limits import MAX_FILE_BYTES, megabytes
from sources.models import ERASED_FOLDER, Revision, Source, Status
from sources.names import clean_name
from sources.texts import RevisionText
from sources.usage import require_room
from tenants import auditing, jobs
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Job, User
from tenants.scope import lock, tenant_in_scope
from tenants.viewers import current_viewer, reading_everything

TYPED_TEXT_FOLDER = "(editors)"
READ_JOB = "sources.tasks.read_revision"
COMPILE_JOB = "curation.tasks.compile_revision"
KEPT_BY_A_READING = (
    *("file", "sha256", "size", "compile", "ingested_from", "locale", "with_hidden", "holds"),
    *("given_date", "stated_on", "effective_on", "effective_origin", "undated_from", "stated_version", "draft_mark"),
    "ends_on",
)


def upload(
    name: str,
    file: IO[bytes],
    *,
    actor: Actor,
    effective_on: date | None = None,
    effective_origin: str = "",
    ends_on: date | None = None,
    compile: bool = True,
    sent_as: str = "",
    groups: Collection[int] = (),
) -> Revision:
    """Store a file as the next revision of the source with this name, unless it repeats the latest one.

    `effective_origin` says where the date is from, if no person gave it. From `ends_on`, it no longer applies.
    `sent_as` is the file's own name, which may give its version or call it a draft.
    `groups` restrict a new source. A later revision is for the same readers as the first.
    """
    name, content = clean_name(name), file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"{name} is larger than {megabytes(MAX_FILE_BYTES)}, the most that one file may hold.")
    check_folder(name)
    lock_name(name)
    source = access.source_named(name, current_viewer())
    if source and groups and set(groups) != set(source.groups):
        raise Refusal(f"{name} exists, and has other groups than those given. Change who may read it first.")
    latest = source.latest_revision() if source else None
    sent = (sha256(content), effective_on, compile)
    if latest and latest.status != Status.RETRACTED and sent == (latest.sha256, latest.given_date, latest.compile):
        return _upload_again(latest, actor)
    source = source or _new_source(name, actor, access.groups_of_a_new_source(name, groups, current_viewer()))
    number = _next_number(source) if latest else 1
    # What is only searched meets no editor before it answers, so it never includes hidden text.
    with_hidden = bool(latest and latest.with_hidden and compile)
    marks = reading.marks_in_name(sent_as if latest and sent_as else name)
    dates = {"given_date": effective_on, "effective_origin": effective_origin, "ends_on": ends_on}
    revision = _new_revision(source, number, content, actor, compile=compile, with_hidden=with_hidden, **dates, **marks)
    queue_reading(revision)
    return revision


def _upload_again(latest: Revision, actor: Actor) -> Revision:
    """Sending a file again is how people retry it, or have it read with another locale."""
    if latest.status == Status.FAILED:
        retry_if_failed(latest)
        details = f"revision {latest.number}"
        auditing.record(actor, auditing.Kind.SOURCE, "retried", source=latest.source_id, details=details)
        return latest
    if not reading.would_read_differently(latest):
        return latest
    again = add_reading(latest, actor=actor)
    queue_reading(again)
    return again


def add_reading(revision: Revision, *, actor: Actor, **fields: Any) -> Revision:
    """Add a revision that reads this one's file again, and will take its place. It has no text yet."""
    kept = {name: getattr(revision, name) for name in KEPT_BY_A_READING}
    return Revision.objects.create(
        source=revision.source,
        number=_next_number(revision.source),
        original_id=revision.upload_id,
        uploaded_by=actor.name,
        uploader_id=actor.user_id,
        **{"version": derivation.VERSION} | kept | fields,
    )


def retry_if_failed(revision: Revision, *, priority: int = 0) -> None:
    if Revision.objects.filter(pk=revision.pk, status=Status.FAILED).update(status=Status.QUEUED, error=""):
        revision.status, revision.error = Status.QUEUED, ""
        queue_reading(revision, priority=priority)


def lock_name(name: str) -> None:
    """Whoever adds to, renames or erases the source with this name does so in turn."""
    lock(f"upload {name}")


def check_folder(name: str) -> None:
    if name.startswith(f"{TYPED_TEXT_FOLDER}/"):
        raise Refusal(f"The folder '{TYPED_TEXT_FOLDER}' is kept for what editors type. Choose another name.")
    if name.startswith(f"{ERASED_FOLDER}/"):
        raise Refusal(f"The folder '{ERASED_FOLDER}' is kept for erased sources. Choose another name.")


def compiling_step(revision: Revision, text: RevisionText, *, priority: int, has_model: bool) -> Job:
    """The job that compiles a revision, unsaved."""
    return _step(COMPILE_JOB, revision, priority=priority, size=len(text.whole), calls_out=has_model)


def lane_of(source: int) -> str:
    return f"source {source}"


def queue_reading(revision: Revision, *, priority: int = 0) -> None:
    jobs.enqueue_all([_step(READ_JOB, revision, priority=priority, size=revision.size)])


def _step(name: str, revision: Revision, **fields: Any) -> Job:
    """One source's jobs run in turn, and a failure shows on the revision."""
    lane = lane_of(revision.source_id)
    return Job(name=name, target=revision.pk, lane=lane, on_failure="sources.tasks.give_up", **fields)


@reading_everything()
def record_typed_text(text: str, *, title: str, section: Sequence[str], actor: Actor, groups: list[int]) -> Revision:
    """Make what an editor typed a source of its own, in their name. It is plain text, so no reader is needed."""
    lock("typed text")
    typist = User.objects.get(pk=actor.user_id).email if actor.user_id else actor.name
    folder = clean_name(f"{TYPED_TEXT_FOLDER}/{typist}")
    # Not a count, since erasure takes sources out of the folder.
    earlier = Source.objects.filter(name__startswith=f"{folder}/").values_list("name", flat=True)
    numbers = (int(stem) for name in earlier if (stem := PurePosixPath(name).stem).isdecimal())
    source = _new_source(f"{folder}/{max(numbers, default=0) + 1}.txt", actor, groups)
    revision = _new_revision(source, 1, text.encode(), actor, status=Status.COMPILING)
    headings = [Block(Kind.HEADING, heading, level) for level, heading in enumerate(section, 1)]
    paragraph = Block(Kind.PARAGRAPH, " ".join(unicodedata.normalize("NFC", text).split()), marks=(Mark(0, 1),))
    document = Document((*headings, paragraph), "line")
    typed = RevisionText.of_document(document, title)
    typed.store(revision, **reading.settle(revision, document, typed.whole))
    return Revision.objects.select_related("source").get(pk=revision.pk)


def stored_name(tenant_id: int, checksum: str) -> str:
    """A file is stored under its hash, so that no name a user chose ever becomes a path."""
    return f"{tenant_id}/{checksum[:2]}/{checksum}"


def _next_number(source: Source) -> int:
    return source.revisions.latest("number").number + 1


def _new_source(name: str, actor: Actor, groups: list[int]) -> Source:
    source = Source(name=name, groups=groups)
    actor.signs(source).save()
    return source


def _new_revision(source: Source, number: int, content: bytes, actor: Actor, **fields: Any) -> Revision:
    require_room(len(content), is_new_source=number == 1)
    checksum = sha256(content)
    stored = default_storage.save(stored_name(tenant_in_scope(), checksum), ContentFile(content))
    return Revision.objects.create(
        source=source,
        number=number,
        file=stored,
        sha256=checksum,
        size=len(content),
        version=derivation.VERSION,
        uploaded_by=actor.name,
        uploader_id=actor.user_id,
        **fields,
    )
