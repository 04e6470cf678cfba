"""Durable work. django-q2 may deliver a task twice, late or never; the job row decides what runs."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django_q.models import OrmQ, Schedule
from django_q.tasks import async_task

from tenants import interrupts, memory
from tenants.models import Job, Tenant
from tenants.scope import current_tenant_id, lock, tenant_scope
from tenants.sql import is_outage

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
KEPT = timedelta(days=30)  # a finished job
MAX_ATTEMPTS = 3
MAX_STARTS = 10  # for a job whose workers die, which is seldom its own fault
STOPPED = "WorkerStopped"
# A batch takes a few seconds, which is the longest that it keeps another tenant waiting.
BATCH_JOBS = 50
BATCH_BYTES = 60_000
SHIFT_SECONDS = 60  # after this a task hands over to a new one, so that its timeout measures one job
WAITING_TASKS = 100
LONG_SECONDS = 2  # a job that took this long leaves garbage that is worth a collection
ACTIVE = (Job.Status.QUEUED, Job.Status.RUNNING)

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another worker has taken the job over, so this attempt must write nothing."""


def enqueue(
    name: str, target: int, *, lane: str, priority: int = 0, on_failure: str = "", calls_out: bool = False
) -> None:
    """Queue a job for the current tenant. It commits or rolls back with the caller's transaction."""
    enqueue_all(
        [Job(name=name, target=target, lane=lane, priority=priority, on_failure=on_failure, calls_out=calls_out)]
    )


def enqueue_all(unsaved: Sequence[Job]) -> None:
    """The function of a job that has a `size` must take any number of jobs, and finish them all."""
    if not (tenant_id := current_tenant_id()):
        raise RuntimeError("A job can be queued only inside a tenant's scope.")
    for job in unsaved:
        job.tenant_id = tenant_id
    if Job.objects.bulk_create(unsaved):
        wake()


def wake() -> None:
    # Each task runs jobs until none is left, so an import needs no task for each of its thousands of files.
    if not OrmQ.objects.filter(lock__lte=Now())[WAITING_TASKS:].exists():
        async_task("tenants.jobs.work")


def work() -> None:
    """The django-q2 task: run jobs until none can start."""
    deadline = time.monotonic() + SHIFT_SECONDS
    with interrupts.unwinding_on_sigterm():
        try:
            while run_next():
                if time.monotonic() > deadline:
                    wake()
                    return
        except Exception:  # django-q2 would log and store its message, which may quote a document
            log.exception("A worker could not reach the queue")


@transaction.atomic
def schedule_sweep() -> None:
    """Look for work now and every minute, so that neither a lost task nor a dead worker strands a job."""
    lock("schedule the sweep")  # names are not unique, and servers may start together
    Schedule.objects.update_or_create(
        name="sweep", defaults={"func": "tenants.jobs.work", "schedule_type": Schedule.MINUTES, "minutes": 1}
    )
    Schedule.objects.update_or_create(
        name="forget", defaults={"func": "tenants.jobs.forget_finished", "schedule_type": Schedule.DAILY}
    )
    wake()


def forget_finished() -> None:
    """The scheduled task. Failed jobs stay, for an operator to see."""
    Job.objects.filter(status=Job.Status.DONE, created_at__lt=Now() - KEPT).delete()


def recover_stranded() -> bool:
    """End the attempts whose leases have run out. True when there were any."""
    stranded = list(Job.objects.filter(status=Job.Status.RUNNING, leased_until__lt=Now()))
    for job in stranded:
        _end_attempt(job, STOPPED)
    return bool(stranded)


def run_next(tenant_id: int | None = None) -> bool:
    """Run one job, or one batch, of any tenant or of the one given. False when none can start."""
    recover_stranded()
    if not (batch := claim_batch(tenant_id)):
        return False
    job = batch[0]
    began, about = time.monotonic(), {"job": job.pk, "tenant": job.tenant_id}
    try:
        with interrupts.insisting(), _renewing_lease(batch):
            import_string(job.name)(*batch)
        log.info("Ran %s", job.name, extra={**about, "ms": round(1000 * (time.monotonic() - began))})
    except LeaseLost:
        log.warning("Job %s was taken over by another worker", job.pk)
    except KeyboardInterrupt:
        connection.close()  # the interrupt may have fallen in the middle of a query
        # Being stopped is not the job's fault, so the attempt is not counted.
        _attempt(*batch).update(status=Job.Status.QUEUED, attempts=job.attempts - 1, leased_until=None)
        raise
    except Exception as error:
        log.exception("Job %s (%s) failed on attempt %s", job.pk, job.name, job.attempts, extra=about)
        if is_outage(error):
            connection.close()  # the lease runs out, which gives the database time to recover
        else:
            for failed in batch:
                _end_attempt(failed, type(error).__name__)
    if time.monotonic() - began > LONG_SECONDS:
        memory.give_back()
    return True


def claim(tenant_id: int | None = None) -> Job | None:
    return next(iter(claim_batch(tenant_id, most=1)), None)


@transaction.atomic
def claim_batch(tenant_id: int | None = None, *, most: int = BATCH_JOBS) -> list[Job]:
    """Tenants take turns, so that one's import holds another up for one batch at most. Priority counts within each."""
    lock("claim a job")
    lane_is_busy = Job.objects.filter(status=Job.Status.RUNNING, tenant=OuterRef("tenant"), lane=OuterRef("lane"))
    ready = Job.objects.filter(~Exists(lane_is_busy), status=Job.Status.QUEUED).order_by("-priority", "id")
    queues = (list(ready.filter(tenant_id=pk)[:most]) for pk in ([tenant_id] if tenant_id else _tenants_in_turn()))
    batch = _leading_batch(next(filter(None, queues), []))
    for job in batch:
        job.attempts += 1  # counted before the work, so that a job that kills its worker still runs out
        job.status = Job.Status.RUNNING
    if batch:
        Job.objects.filter(pk__any=[job.pk for job in batch]).update(
            status=Job.Status.RUNNING, attempts=batch[0].attempts, started_at=Now(), leased_until=Now() + LEASE
        )
    return batch


def _leading_batch(queue: list[Job]) -> list[Job]:
    """The first job, with those like it that follow. A retry runs alone, so that a bad job fails no other."""
    batch: list[Job] = []
    for job in queue:
        together = [*batch, job]
        are_alike = all(each.size and not each.attempts and each.name == job.name for each in (together[0], job))
        fit = sum(each.size for each in together) <= BATCH_BYTES and all(job.lane != each.lane for each in batch)
        if batch and not (are_alike and fit):
            break
        batch = together
    return batch


def _tenants_in_turn() -> list[int]:
    """Those with queued jobs: first whoever has the fewest workers, then whoever was served longest ago."""
    own = Job.objects.filter(tenant=OuterRef("pk"))
    running = own.filter(status=Job.Status.RUNNING).values("tenant").annotate(count=Count("*")).values("count")
    served = own.exclude(started_at=None).order_by("-started_at").values("started_at")[:1]
    waiting = Tenant.objects.filter(Exists(own.filter(status=Job.Status.QUEUED)))
    in_turn = waiting.order_by(Subquery(running).asc(nulls_first=True), Subquery(served).asc(nulls_first=True), "id")
    return list(in_turn.values_list("pk", flat=True))


@contextmanager
def finishing(job: Job, *others: Job) -> Iterator[None]:
    """The scope in which jobs store their results and queue their successors. All of it commits, or none."""
    with tenant_scope(job.tenant_id):
        # The rows stay locked until the commit, so the jobs cannot be taken over from here on.
        if _attempt(job, *others).update(status=Job.Status.DONE, leased_until=None, error="") <= len(others):
            raise LeaseLost
        yield


def _attempt(*batch: Job) -> QuerySet[Job]:
    """The jobs' rows, for as long as this attempt owns them."""
    return Job.objects.filter(pk__any=[job.pk for job in batch], status=Job.Status.RUNNING, attempts=batch[0].attempts)


def _end_attempt(job: Job, error: str) -> None:
    is_last = job.attempts >= (MAX_STARTS if error == STOPPED else MAX_ATTEMPTS)
    status = Job.Status.FAILED if is_last else Job.Status.QUEUED
    with tenant_scope(job.tenant_id):
        # A locked row belongs to a live worker that is storing its results.
        if not _attempt(job).select_for_update(skip_locked=True).first():
            return
        _attempt(job).update(status=status, error=error, leased_until=None)
        if status == Job.Status.FAILED and job.on_failure:
            try:
                with transaction.atomic():
                    import_string(job.on_failure)(job.target, error)
            except Exception:  # or the job would stay stranded, and fail every worker that found it
                log.exception("Job %s could not report its failure", job.pk)


@contextmanager
def _renewing_lease(batch: Sequence[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError):  # the next beat tries again
                _attempt(*batch).update(leased_until=Now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
