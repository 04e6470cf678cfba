"""Do to a source what has happened to its file. Each step commits alone, so a sync that is cut short goes on there."""

from datetime import date
from io import BytesIO

from django.db.models import Q
from django.utils import timezone

from curation.connectors.places.base import Download, Item
from curation.connectors.renaming import rename_source
from curation.models import MAX_URL_LENGTH, Candidate, Connection, Kind, Status, SyncedFile
from curation.operations import End
from curation.planning.desk import Desk
from curation.review.access import set_for_sources
from curation.review.actions import propose, propose_retraction
from curation.review.verdicts import conclude, obsolete
from sources import access, audiences
from sources.actions import lock_name, upload
from sources.archives import members_of
from sources.digests import sha256
from sources.models import ERASED_FOLDER, Revision, Source
from sources.models import Status as RevisionStatus
from sources.queries import READY
from tenants import days, groups
from tenants.errors import Refusal
from tenants.viewers import current_viewer


def take(connection: Connection, name: str, item: Item, download: Download) -> Revision | None:
    """Upload a new or changed file, with the options of its source's latest upload."""
    lock_name(name)
    source = access.source_named(name, current_viewer())
    row = SyncedFile.objects.filter(source=source).first() if source else None
    is_ours = bool(row and row.connection_id == connection.pk)
    if source and not is_ours:
        _check_adoption(connection, source, row)
    checksums = [sha256(edition.content) for edition in download.editions]
    erased = SyncedFile.objects.filter(connection=connection, source__name__startswith=f"{ERASED_FOLDER}/")
    if not source and (copy := erased.filter(Q(sha256__any=checksums) | Q(key=item.key, key__gt="")).first()):
        erased.filter(pk=copy.pk).update(key=item.key)  # so that it is not fetched again under its new name
        return None
    latest, revision = source.latest_revision() if source else None, None
    is_in_step = row and is_ours and not row.is_gone and checksums in ([], [row.sha256])
    if not is_in_step or (latest and is_lost(connection, latest)):
        for edition, checksum in zip(download.editions, checksums, strict=True):
            latest = revision = upload(
                name,
                BytesIO(edition.content),
                actor=connection.actor,
                effective_on=_day_for(edition.day, checksum, latest),
                effective_origin=edition.origin,
                ends_on=edition.until,
                compile=_compiles(connection, latest),
                groups=() if latest else connection.groups,
            )
    if not latest:
        raise Refusal("Its source has just been renamed or erased. Sync again.")
    if row and row.is_gone:
        _bring_back(row, connection)
    seen = {"connection": connection, "key": item.key, "version": item.version, "memo": download.memo}
    seen |= {"is_gone": bool(item.deleted_on), "is_restricted": False, "groups": [], "checked_at": timezone.now()}
    SyncedFile.objects.update_or_create(
        source=latest.source, defaults=seen | ({"sha256": checksums[-1]} if checksums else {})
    )
    set_link(latest.source, item.link)
    if connection.is_address:
        Connection.objects.filter(pk=connection.pk).update(source=latest.source)
    return revision


def is_lost(connection: Connection, latest: Revision) -> bool:
    """Whether the same file must be uploaded again. A retracted source's address is fetched only if someone asks."""
    return latest.status == RevisionStatus.FAILED or (
        connection.is_address and latest.status == RevisionStatus.RETRACTED
    )


def move(connection: Connection, old: str, name: str) -> None:
    access.groups_of_a_new_source(name, (), current_viewer())  # refuses a folder that is hidden
    rename_source(_synced(connection, old).source, name, actor=connection.actor)


def remove(connection: Connection, name: str, *, deleted_on: date | None = None) -> None:
    """Where the place knows the day of the deletion, the source goes on applying to the days before."""
    row = _synced(connection, name)
    if row.is_gone:
        return
    SyncedFile.objects.filter(pk=row.pk).update(is_gone=True)
    source, desk = row.source, Desk.take()
    statuses, latest = set(source.revisions.values_list("status", flat=True)), source.latest_revision()
    if statuses <= {RevisionStatus.FAILED, RevisionStatus.RETRACTED}:  # It says nothing, so there is nothing to review.
        source.revisions.filter(status=RevisionStatus.FAILED).update(status=RevisionStatus.RETRACTED)
    elif deleted_on and latest.status in READY and not members_of(source).exists():
        summary = f"{source.name} was deleted, and no longer applies from {deleted_on}"
        propose(Kind.RETRACT, [End(revision=latest.pk, day=deleted_on)], summary, desk, connection.actor, source=source)
    else:
        propose_retraction(source, actor=connection.actor)


def close(connection: Connection, name: str) -> None:
    """A retraction may wait for review, and leaves the past readable. So the source is hidden first."""
    row = _synced(connection, name)
    if not row.is_restricted:
        SyncedFile.objects.filter(pk=row.pk).update(is_restricted=True, groups=row.source.groups)
        set_for_sources({row.source: groups.only_admins()}, actor=connection.actor)
    remove(connection, name)


def set_link(source: Source, link: str) -> None:
    is_fit = link.startswith(("https://", "http://")) and link.isprintable() and len(link) <= MAX_URL_LENGTH
    if source.link != (link := link if is_fit else ""):
        Source.objects.filter(pk=source.pk).exclude(name__startswith=f"{ERASED_FOLDER}/").update(link=link)


def _check_adoption(connection: Connection, source: Source, row: SyncedFile | None) -> None:
    if row and row.key:
        raise Refusal("A connection feeds the source of this name, which is left alone.")
    if not connection.is_folder and not audiences.covers(connection.groups, source.groups):
        raise Refusal("The source of this name is open to more people than this connection is. Restrict it first.")


def _compiles(connection: Connection, latest: Revision | None) -> bool:
    """A search-only source that has been promoted stays compiled."""
    if connection.is_address:
        return connection.compile or bool(latest and latest.compile)
    return not latest or latest.compile


def _day_for(day: date | None, checksum: str, latest: Revision | None) -> date | None:
    if latest and latest.sha256 == checksum and not latest.ends_on:
        return latest.given_date
    if day and latest:  # A commit that is dated too early must still replace what it follows.
        return max(day, min(latest.given_date or latest.starts_on or latest.undated_from, days.today()))
    return day


def _synced(connection: Connection, name: str) -> SyncedFile:
    rows = SyncedFile.objects.filter(connection=connection, source__name=name).select_related("source")
    if not (row := rows.first()):
        raise Refusal("Its source has just been renamed or erased. Sync again.")
    return row


def _bring_back(row: SyncedFile, connection: Connection) -> None:
    actor, desk = connection.actor, Desk.take()
    waiting = Candidate.objects.filter(status=Status.PENDING, kind=Kind.RETRACT, changeset__revision=None)
    own = waiting.filter(changeset__source=row.source, changeset__proposed_by=actor.name)
    conclude(((candidate, obsolete("The file is back in its folder.", by=actor)) for candidate in own), desk)
    if row.is_restricted and row.source.groups == groups.only_admins():  # unless an admin has chosen others
        set_for_sources({row.source: row.groups}, actor=actor)
