"""Which job a free worker takes. Tenants take turns, and none can hold all the workers of a host."""

import os
import socket
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now

from tenants.models import Job, Tenant
from tenants.scope import lock

# A batch takes a few seconds, so that tenants' turns come often.
BATCH_JOBS = 50
BATCH_BYTES = 60_000


@dataclass(frozen=True)
class Crew:
    """The workers of one host."""

    host: str
    size: int

    @classmethod
    def of_this_worker(cls) -> "Crew":
        return cls(f"{socket.gethostname()[:30]} {os.getppid()}", settings.Q_CLUSTER["workers"])


def lease() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def queued() -> QuerySet[Job]:
    """A deleted tenant's jobs are held for as long as it can be taken back."""
    return Job.objects.filter(status=Job.Status.QUEUED).exclude(tenant__state=Tenant.State.CLOSED)


def due() -> QuerySet[Job]:
    return queued().filter(Q(not_before=None) | Q(not_before__lte=Now()))


@transaction.atomic
def claim_batch(tenant_id: int | None = None, *, crew: Crew | None = None) -> list[Job]:
    """Jobs of the tenant given, or of the one whose turn it is. A command that runs its own jobs is in no crew."""
    lock("claim a job")
    busy = _busy_workers(crew) if crew else []
    for tenant in [tenant_id] if tenant_id else _tenants_in_turn():
        queue = _ready().filter(tenant_id=tenant)
        if crew and not _has_room(crew.size, [holder for holder, _ in busy], tenant):
            continue
        # One worker never waits for an outside service, however many tenants have one that hangs.
        if crew and not _has_room(crew.size - 1, [holder for holder, calls_out in busy if calls_out], tenant):
            queue = queue.filter(calls_out=False)
        if batch := _leading_batch(list(queue[:BATCH_JOBS])):
            _start(batch, crew.host if crew else "")
            return batch
    return []


def _has_room(size: int, holders: list[int], tenant: int) -> bool:
    """The last free worker is kept for a tenant that has none."""
    return size - len(holders) > (1 if tenant in holders else 0)


def _busy_workers(crew: Crew) -> list[tuple[int, bool]]:
    """For each, its tenant and whether it calls out. The jobs of one batch share the instant of their start."""
    running = Job.objects.filter(status=Job.Status.RUNNING, host=crew.host, leased_until__gte=Now())
    batches = running.values_list("tenant", "calls_out", "started_at").distinct()
    return [(tenant, calls_out) for tenant, calls_out, _ in batches]


def _ready() -> QuerySet[Job]:
    """A job that waits to be tried again keeps its lane, so that the lane's order holds."""
    in_lane = Job.objects.filter(tenant=OuterRef("tenant"), lane=OuterRef("lane"))
    running = in_lane.filter(status=Job.Status.RUNNING)
    waiting = in_lane.filter(status=Job.Status.QUEUED, attempts__gt=0, not_before__gt=Now())
    return due().filter(~Exists(running), ~Exists(waiting)).order_by("-priority", "id")


def _start(batch: list[Job], host: str) -> None:
    for job in batch:
        job.attempts += 1  # counted before the work, so that a job that kills its worker still runs out
        job.status = Job.Status.RUNNING
    Job.objects.filter(pk__any=[job.pk for job in batch]).update(
        status=Job.Status.RUNNING,
        attempts=batch[0].attempts,
        host=host,
        started_at=Now(),
        leased_until=Now() + lease(),
    )


def _leading_batch(queue: list[Job]) -> list[Job]:
    """The first job, with those like it that follow."""
    batch = queue[:1]
    for job in queue[1:]:
        fits = sum(each.size for each in batch) + job.size <= BATCH_BYTES
        if not (fits and _are_alike(batch[0], job)) or any(job.lane == each.lane for each in batch):
            break
        batch.append(job)
    return batch


def _are_alike(first: Job, other: Job) -> bool:
    """A job that has failed runs alone, so that a bad one fails no other. An outage is no failure."""
    can_share = all(job.size and job.attempts == job.outages for job in (first, other))
    return can_share and (first.name, first.attempts, first.calls_out) == (other.name, other.attempts, other.calls_out)


def _tenants_in_turn() -> list[int]:
    """Those with jobs that are due: first whoever has the fewest workers, then whoever was served longest ago."""
    own = Job.objects.filter(tenant=OuterRef("pk"))
    batches = Count("started_at", distinct=True)
    running = own.filter(status=Job.Status.RUNNING).values("tenant").annotate(count=batches).values("count")
    served = own.exclude(started_at=None).order_by("-started_at").values("started_at")[:1]
    waiting = Tenant.objects.filter(Exists(due().filter(tenant=OuterRef("pk"))))
    in_turn = waiting.order_by(Subquery(running).asc(nulls_first=True), Subquery(served).asc(nulls_first=True), "id")
    return list(in_turn.values_list("pk", flat=True))
