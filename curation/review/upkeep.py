"""What editors do to a source that needs no review."""

from datetime import date

from curation.planning.desk import Desk
from curation.review import queue
from sources.actions import upload
from sources.models import Revision, Source
from sources.models import Status as SourceStatus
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


def assign_source(source: Source, *, actor: Actor, owner: str, review_on: date | None) -> None:
    """Say who answers for a source, and by when. That changes no claim, so it needs no review."""
    source.owner, source.review_on = owner, review_on
    actor.signs(source).save(update_fields=["owner", "review_on"])
