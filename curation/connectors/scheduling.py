"""When connections and web addresses are synced, and the record of how that went."""

from datetime import timedelta

from django.db.models import DurationField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet
from django.utils import timezone

from curation.inbox.queueing import note_failing
from curation.models import Connection, Followed, WebAddress
from sources.models import Revision, Status
from tenants import jobs
from tenants.models import Job

JOB = "curation.connectors.syncing.sync"
GIVE_UP_ON: dict[type[Followed], str] = {
    Connection: "curation.connectors.syncing.give_up",
    WebAddress: "curation.connectors.syncing.give_up_on_address",
}
# A slow service holds up one worker at most, and no site is asked twice at once. A page does not wait for a library.
LANES: dict[type[Followed], str] = {Connection: "sync", WebAddress: "fetch"}
ADDRESS_RETRY = timedelta(hours=6)  # the longest that a failing address waits for the next try


def sync_soon(place: Followed) -> None:
    if place.pk not in being_synced(type(place), Job.Status.QUEUED):
        _enqueue(type(place), place.pk)


def being_synced(table: type[Followed], *statuses: str) -> set[int]:
    active = jobs.own().filter(status__in=statuses or jobs.ACTIVE, lane=LANES[table])
    return set(active.values_list("target", flat=True))


def start_due_syncs() -> None:
    """The scheduled task."""
    jobs.in_each_open_tenant(queue_due_syncs)


def queue_due_syncs() -> None:
    for due in (_due_connections(), _due_addresses()):
        for pk in due.exclude(pk__in=being_synced(due.model)).values_list("pk", flat=True):
            _enqueue(due.model, pk)


def note_outcome(place: Followed, error: str) -> None:
    """A connection that begins to fail is reported then, and not at each retry."""
    begins_to_fail = bool(error) and not place.failing_since
    place.checked_at, place.error = timezone.now(), error
    place.failing_since = (place.failing_since or place.checked_at) if error else None
    if begins_to_fail and isinstance(place, Connection):
        place.is_failure_told = False
        note_failing(place)
    place.save()


def _enqueue(table: type[Followed], pk: int) -> None:
    jobs.enqueue(JOB, pk, lane=LANES[table], calls_out=True, on_failure=GIVE_UP_ON[table])


def _due_connections() -> QuerySet[Connection]:
    services = Connection.objects.exclude(kind=Connection.Kind.FOLDER)
    return services.filter(next_at__lte=timezone.now()).order_by("next_at", "id")


def _due_addresses() -> QuerySet[WebAddress]:
    """A retracted source is left retracted."""
    now = timezone.now()
    interval = ExpressionWrapper(F("every_hours") * timedelta(hours=1), DurationField())
    is_retried = Q(checked_at__lte=now - ADDRESS_RETRY) & ~Q(error="")
    is_due = Q(checked_at=None) | Q(checked_at__lte=now - interval) | is_retried
    stands = Exists(Revision.objects.filter(source=OuterRef("source")).exclude(status=Status.RETRACTED))
    return WebAddress.objects.filter(is_due, Q(source=None) | stands).order_by("id")
