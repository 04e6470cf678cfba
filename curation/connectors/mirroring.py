"""Trail's side of `trail sync`, whether the folder is on this machine or is sent through the API."""

from collections.abc import Mapping

from django.utils import timezone

from curation.connectors import comparing, connections, scheduling, steps
from curation.connectors.places.base import Download, Edition, Item, Listing
from curation.connectors.plans import Contents, Plan
from curation.models import Connection, SyncedFile
from sources.digests import sha256
from sources.models import Revision
from tenants.models import User
from tenants.scope import lock
from tenants.viewers import reading_everything


class Mirror:
    """Use it inside the tenant's scope."""

    def __init__(self, folder: str, *, sender: int | None = None) -> None:
        """A folder that is sent is its `sender`'s own, whatever another account calls theirs."""
        self.folder, self.sender = folder, sender

    def plan(self, listing: Listing, contents: Contents, *, adopt: bool) -> Plan:
        return comparing.plan(comparing.known_of(self._connection(), listing), listing, adopt=adopt, contents=contents)

    def take(self, name: str, content: bytes, *, renamed_from: str = "") -> Revision | None:
        connection, checksum = self._saved(), sha256(content)
        if renamed_from:
            steps.move(connection, renamed_from, name)
            if SyncedFile.objects.filter(source__name=name, sha256=checksum, is_gone=False).exists():
                return None
        return steps.take(connection, name, Item(name, checksum), Download([Edition(content)]))

    def remove(self, name: str) -> None:
        steps.remove(self._saved(), name)

    @reading_everything()
    def report(self, error: str, failures: Mapping[str, str]) -> None:
        """For the screens. With an `error`, nothing was done."""
        connection = self._saved()
        connection.leave_out(failures)
        connection.synced_at = connection.synced_at if error else timezone.now()
        scheduling.note_outcome(connection, error or ("Some files could not be taken." if failures else ""))

    @reading_everything()
    def _connection(self) -> Connection:
        found = Connection.objects.filter(kind=Connection.Kind.FOLDER, url=self.folder, adder=self.sender).first()
        return found or Connection(kind=Connection.Kind.FOLDER, url=self.folder, name=self.folder[-200:])

    @reading_everything()
    def _saved(self) -> Connection:
        lock(f"folder {self.folder}")
        if not (connection := self._connection()).pk:
            if self.sender:
                connections.check_room()
                connection.adder_id, connection.added_by = self.sender, User.objects.get(pk=self.sender).email
            connection.save()
        return connection
