"""When connections are synced, and the record of how that went."""

from django.db.models import Q
from django.utils import timezone

from curation.inbox.queueing import note_failing
from curation.models import Connection
from tenants import jobs
from tenants.models import Job

JOB, GIVE_UP = "curation.connectors.syncing.sync", "curation.connectors.syncing.give_up"
# A slow service holds up one worker at most, and no site is asked twice at once. A page does not wait for a library.
PLACES_LANE, ADDRESSES_LANE = "sync", "fetch"


def sync_soon(connection: Connection) -> None:
    if connection.pk not in being_synced(Job.Status.QUEUED):
        _enqueue(connection)


def being_synced(*statuses: str) -> set[int]:
    active = jobs.own().filter(status__in=statuses or jobs.ACTIVE, lane__in=[PLACES_LANE, ADDRESSES_LANE])
    return set(active.values_list("target", flat=True))


def start_due_syncs() -> None:
    """The scheduled task."""
    jobs.in_each_open_tenant(queue_due_syncs)


def queue_due_syncs() -> None:
    paused = Connection.addresses().filter(Q(is_paused=True)).values("pk")
    due = Connection.objects.filter(next_at__lte=timezone.now()).exclude(kind=Connection.Kind.FOLDER)
    for connection in due.exclude(pk__in=paused).exclude(pk__in=being_synced()).only("kind").order_by("next_at", "id"):
        _enqueue(connection)


def note_outcome(connection: Connection, error: str) -> None:
    """Admins are told when a place begins to fail, and not at each retry. A web address is the editors' to mend."""
    begins_to_fail = bool(error) and not connection.failing_since
    connection.checked_at, connection.error = timezone.now(), error
    connection.failing_since = (connection.failing_since or connection.checked_at) if error else None
    if begins_to_fail and not connection.is_address:
        connection.is_failure_told = False
        note_failing(connection)
    connection.save()


def _enqueue(connection: Connection) -> None:
    lane = ADDRESSES_LANE if connection.is_address else PLACES_LANE
    jobs.enqueue(JOB, connection.pk, lane=lane, calls_out=True, on_failure=GIVE_UP)
