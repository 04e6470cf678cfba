"""What editors do to a source that needs no review."""

from datetime import date

from curation.inbox.queueing import queue_telling
from curation.planning.desk import Desk
from curation.review import queue
from sources.actions import add_reading, lock_name, queue_reading, upload
from sources.models import NO_DRAFT, Revision, Source
from sources.models import Status as SourceStatus
from sources.queries import READY, leaves_out_hidden_text
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Outdated


def promote(source: Source) -> None:
    """Compile a search-only source. Its claims then go through the queue like any others."""
    desk = Desk.take()
    if not source.revisions.filter(status=SourceStatus.SEARCH_ONLY).update(status=SourceStatus.COMPILED, compile=True):
        raise Outdated(f"{source.name} has no search-only revision.")
    desk.reopened.add(source.pk)
    queue.settle(desk)


def retry(source: Source, *, actor: Actor) -> Revision:
    """Read the stored file of a failed upload again."""
    latest = source.latest_revision()
    if latest.status != SourceStatus.FAILED:
        raise Outdated(f"The latest upload of {source.name} has not failed.")
    with latest.file.open() as file:
        return upload(source.name, file, actor=actor, effective_on=latest.given_date, compile=latest.compile)


def read_hidden_parts(source: Source, *, actor: Actor, include: bool) -> Revision:
    """Read the latest upload again, with or without what its author hid. Later uploads are read in the same way."""
    lock_name(source.name)
    latest = source.latest_revision()
    if latest.status != SourceStatus.COMPILED:
        raise Outdated(f"The latest upload of {source.name} is {latest.get_status_display().lower()}, not compiled.")
    if latest.with_hidden == include:
        raise Outdated(f"{source.name} is already read {'with' if include else 'without'} its hidden parts.")
    if include and not leaves_out_hidden_text(latest):
        raise Outdated(f"{source.name} has no hidden parts.")
    again = add_reading(latest, actor=actor, with_hidden=include)
    queue_reading(again)
    what = "included hidden parts" if include else "left out hidden parts"
    auditing.record(actor, auditing.Kind.SOURCE, what, source=source.pk, details=f"revision {again.number}")
    return again


def approve_draft(source: Source, *, actor: Actor) -> Revision:
    """Say that the latest upload is approved, whatever its marks. What that changes goes through the queue."""
    lock_name(source.name)
    latest = source.latest_revision()
    if latest.status not in READY or not latest.is_draft:
        raise Outdated(f"The latest upload of {source.name} is not a draft that has been read.")
    again = add_reading(latest, actor=actor, draft_mark=NO_DRAFT)
    queue_reading(again)
    details = f"revision {again.number}"
    auditing.record(actor, auditing.Kind.SOURCE, "marked a draft as approved", source=source.pk, details=details)
    return again


def assign_source(source: Source, *, actor: Actor, owner: str, review_on: date | None) -> None:
    """Say who answers for a source, and by when. That changes no claim, so it needs no review."""
    Desk.take()
    source.owner, source.review_on = owner, review_on
    actor.signs(source).save(update_fields=["owner", "review_on"])
    queue_telling()
