"""The job that syncs a connection."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from django.utils import timezone

from curation.connectors import addresses, comparing, connections, steps
from curation.connectors.places.base import (
    Download,
    Edition,
    Interrupted,
    Item,
    Json,
    Listing,
    OutOfTime,
    Place,
    Unavailable,
)
from curation.connectors.places.session import Session
from curation.connectors.places.web_page import InDoubt
from curation.connectors.plans import Plan, contents_of
from curation.connectors.reaching import expecting_its_api, opened
from curation.connectors.scheduling import note_outcome
from curation.models import Connection, SyncedFile
from sources.dating import MADE, own_date
from sources.digests import sha256
from sources.document import Unreadable
from sources.language.english.numbers import counted
from sources.readers import sandbox
from tenants import days, jobs
from tenants.errors import Outage, OverQuota, Refusal
from tenants.models import Job
from tenants.scope import tenant_scope
from tenants.viewers import EVERYTHING, reading_as

SECONDS = 600  # After this a sync hands over to the next, so that it holds no worker for long.
RETRY = timedelta(hours=1)  # the longest that a failure waits for the next try, unless the service asks for more
MOST_UNAVAILABLE = 10  # files in a row, after which it is the service that is failing
FOREIGN = "A source of this name came from elsewhere, and is left alone."
FED_ALREADY = "Something else feeds the source of this name. Add this address again, with a name of its own."
RESTRICTED = "Fewer people may read it at its origin than may read the place that is connected."
UNLISTED = "The listing leaves it out, but it is still there. Its source is kept."
FAILED_INSIDE = "The sync failed inside Trail ({}). Tell whoever runs this server."
NEVER = datetime.min.replace(tzinfo=UTC)


class Disconnected(Exception):
    """The connection has been removed meanwhile."""


def sync(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        connection = Connection.objects.select_related("tenant", "source").filter(pk=job.target).first()
        turn = Sync(job, connection) if connection else None
    if turn:
        turn.run()
    with jobs.finishing(job):
        if turn:
            turn.record()


def give_up(target: int, error: str) -> None:
    if connection := Connection.objects.filter(pk=target).first():
        connection.next_at = timezone.now() + RETRY
        note_outcome(connection, FAILED_INSIDE.format(error))


class Sync:
    def __init__(self, job: Job, connection: Connection) -> None:
        self.job, self.connection, self.today = job, connection, days.today()
        self.session, self.listing = Session(SECONDS), Listing(connection.into)
        self.cursor: Json = connection.read_cursor()
        self.first_cursor = deepcopy(self.cursor)
        self.is_listed, self.steps_done = False, 0
        self.failures: dict[str, str] = {}  # causes, by name
        self.unfit: dict[str, str] = {}  # the same, of files that have no source and that the place cannot give
        self.unavailable, self.in_doubt = 0, False
        self.lost: set[str] = set()  # sources that must be uploaded again, whatever their files say
        self.held: list[str] = []  # removals that wait for an admin
        self.erased_keys: set[str] = set()
        self.stop: Refusal | None = None

    def run(self) -> None:
        try:
            with suppress(Disconnected), opened(self.connection, self.session) as place:
                with expecting_its_api():
                    has_changed = place.changes(self.cursor, self.listing)
                if has_changed:
                    self._follow(place)
        except Outage:
            raise  # the place is not at fault, so the job waits and resumes
        except Refusal as error:
            self.stop = error

    def record(self) -> None:
        if not (current := connections.locked(self.job.target)):
            return
        now, every = timezone.now(), timedelta(hours=current.every_hours)
        has_advanced = self.steps_done or self.cursor != self.first_cursor
        goes_on = isinstance(self.stop, OutOfTime) and bool(has_advanced)
        error = self._error(goes_on)
        if self.is_listed and not current.is_address:
            restricted = (name for name, key in self.listing.restricted.items() if key not in self.erased_keys)
            current.leave_out(self.failures | self.unfit | dict.fromkeys(restricted, RESTRICTED))
            current.held_removals = len(self.held)
            self.cursor["taken"] = "" if error or goes_on else self.listing.mark
        if not self.stop:
            current.synced_at = now
        asked = timedelta(seconds=self.stop.wait if isinstance(self.stop, Interrupted) else 0)
        current.next_at = now if goes_on else now + (asked or min(every, RETRY) if error else every)
        current.allows_removals = current.allows_removals and not self.connection.allows_removals
        current.in_doubt = self.in_doubt
        current.accept_next = current.accept_next and not self.connection.accept_next
        current.write_cursor(self.cursor)
        note_outcome(current, error)

    def _error(self, goes_on: bool) -> str:
        if self.stop and not goes_on:
            return self.connection.without_secrets(str(self.stop))
        if self.connection.is_address:
            return " ".join((self.failures | self.unfit).values())
        if self.held:
            missing = counted(len(self.held), "file")
            return f"The listing lacks {missing}, and may not be whole. No retraction was proposed."
        return f"{counted(len(self.failures), 'file')} could not be taken." if self.failures else ""

    def _follow(self, place: Place) -> None:
        with self._step():
            known = comparing.known_of(self.connection, self.listing)
        contents = None if place.has_lasting_keys else contents_of(place, self.listing)
        with expecting_its_api():
            plan = comparing.plan(known, self.listing, adopt=self.connection.adopt, place=place, contents=contents)
        self.is_listed, self.erased_keys = True, {row.key for row in known.erased}
        self.failures = dict.fromkeys(plan.foreign, FED_ALREADY if self.connection.is_address else FOREIGN)
        self.lost = {name for name, latest in known.latest.items() if steps.is_lost(self.connection, latest)}
        for name, cause in self.listing.failures.items():
            (self.failures if name in known.rows else self.unfit)[name] = cause
        self._take_out(plan)
        rows = dict(known.rows)
        for old, name in plan.renamed.items():
            with self._failing_alone(name), self._step() as connection:
                steps.move(connection, old, name)
                rows[name] = rows.pop(old)
        moved = [name for name in plan.renamed.values() if name not in self.failures]
        # Those that have waited longest come first, so that a sync which runs out of time starves none.
        due = [*plan.new, *plan.changed, *moved]
        for name in sorted(due, key=lambda name: (name in rows and rows[name].checked_at) or NEVER):
            self.session.check_time()
            with self._failing_alone(name):
                self._take(place, name, rows.get(name))
        self._take_the_past(place, known, rows)
        with self._step():
            for name in plan.unchanged:
                steps.set_link(rows[name].source, self.listing.files[name].link)

    def _take_out(self, plan: Plan) -> None:
        for name in plan.restricted:
            with self._failing_alone(name), self._step() as connection:
                steps.close(connection, name)
        removed = [*plan.removed, *plan.unlisted]
        if not self.connection.allows_removals:
            is_in_doubt = plan.removes_too_much or not self.listing.files
            self.held = removed if is_in_doubt else plan.unlisted
            self.failures |= dict.fromkeys(plan.unlisted, UNLISTED)
            removed = [] if is_in_doubt else plan.removed
        for name in removed:
            self.session.check_time()
            with self._failing_alone(name), self._step() as connection:
                steps.remove(connection, name, deleted_on=self._deleted_on(name))

    def _deleted_on(self, name: str) -> date | None:
        item = self.listing.former.get(name)
        return min(item.deleted_on, self.today) if item and item.deleted_on else None

    def _take_the_past(self, place: Place, known: comparing.Known, rows: dict[str, SyncedFile]) -> None:
        """Files that were deleted before Trail saw them. One that has a source under any name is left out."""
        erased = {row.key for row in known.erased}
        for name, item in sorted(self.listing.former.items()):
            if name in rows or name in known.latest or item.key in erased:
                continue
            self.session.check_time()
            try:
                download = place.fetch(item, {})
            except Interrupted:
                raise
            except Refusal:  # It was empty or too large, and nobody can mend that now.
                continue
            if sha256(download.editions[-1].content) not in known.checksums:
                with self._failing_alone(name):
                    self._store(name, item, download)

    def _take(self, place: Place, name: str, row: SyncedFile | None) -> None:
        item = self.listing.files[name]
        if row and not row.is_gone and item.version and item.version == row.version and self._is_same_file(row, name):
            download = Download([], row.memo)  # It was only renamed.
        elif fetched := self._fetch(place, name, row):
            download = fetched
        else:
            return
        self._store(name, item, download)

    def _store(self, name: str, item: Item, download: Download) -> None:
        download = replace(download, editions=[self._dated(name, edition) for edition in download.editions])
        with self._step() as connection:
            is_first = connection.is_address and not connection.source_id
            with reading_as(addresses.viewer_of_adder(connection) if is_first else EVERYTHING):
                steps.take(connection, name, item, download)
        self.steps_done += 1

    def _fetch(self, place: Place, name: str, row: SyncedFile | None) -> Download | None:
        memo = {} if not row else {"is_lost": True} if row.is_gone else row.memo
        if self.connection.is_address and name in self.lost:
            memo = {"outline": memo.get("outline"), "is_lost": True}
        try:
            with expecting_its_api():
                download = place.fetch(self.listing.files[name], memo)
        except Unavailable as error:
            self.unavailable += 1
            if self.unavailable >= MOST_UNAVAILABLE:
                raise
            self.failures[name] = str(error)
            return None
        except (Interrupted, Outage):
            raise
        except Refusal as error:  # With no source, nothing in the wiki is out of date for it.
            (self.failures if row else self.unfit)[name] = self.connection.without_secrets(str(error))
            self.in_doubt |= isinstance(error, InDoubt)
            return None
        self.unavailable = 0
        return download

    def _is_same_file(self, row: SyncedFile, name: str) -> bool:
        """Two pages of a wiki may both be at their first version. Git's versions are digests of the content."""
        return row.key == self.listing.files[name].key or self.connection.kind == Connection.Kind.GIT

    def _dated(self, name: str, edition: Edition) -> Edition:
        """A rule that is committed ahead of the day that it states applies from that day."""
        if not edition.day:
            return edition
        day, tenant = min(edition.day, self.today), self.connection.tenant
        edition = edition._replace(day=day, until=edition.until and min(edition.until, self.today))
        with suppress(Unreadable):  # Its revision will say so.
            document = sandbox.read(name, edition.content, tenant.locale, tenant=tenant.pk)
            stated = own_date(document, "\n".join(block.text for block in document.blocks), tenant.locale)
            if stated and stated.origin != MADE and stated.earliest > day:
                return edition._replace(day=stated.earliest, origin=stated.origin)
        return edition

    @contextmanager
    def _step(self) -> Iterator[Connection]:
        """A transaction, with the connection as it is now: an admin may just have changed who may read it."""
        with tenant_scope(self.job.tenant_id):
            if not (connection := connections.locked(self.job.target)):
                raise Disconnected
            jobs.require_lease(self.job)
            yield connection

    @contextmanager
    def _failing_alone(self, name: str) -> Iterator[None]:
        try:
            yield
        except (Interrupted, Outage, OverQuota):
            raise
        except Refusal as error:
            self.failures[name] = self.connection.without_secrets(str(error))
