"""Durable work. django-q2 may deliver a task twice, late or never; the job row decides what runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ
from django_q.tasks import async_task

from tenants import deadlines, interrupts
from tenants.claiming import Crew, claim_batch, due, lease
from tenants.errors import Outage
from tenants.models import Job, Tenant
from tenants.scope import tenant_in_scope, tenant_scope
from tenants.sql import is_outage

KEPT = timedelta(days=30)  # a finished job
WAITS_AFTER_ERRORS = (2, 10)  # seconds. The error after the last is final
LONGEST_WAIT = 120  # seconds. After an outage the waits double up to this, and never run out
MAX_STARTS = 10  # for a job whose workers die, which is seldom its own fault
STOPPED = "WorkerStopped"
SHIFT_SECONDS = 60  # after this a task hands over to a new one, so that its timeout measures one job
WAITING_TASKS = 100
BACKLOG = 10  # jobs of one tenant
UNNOTICED = -4  # Jobs of this priority or a lower one are upkeep, which nobody waits for.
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


def enqueue_once(name: str, *, lane: str, priority: int) -> None:
    """For a job that finds its own work, under a lock that the caller holds. One that waits already will do."""
    if not queued(name).filter(priority__gte=priority).exists():
        enqueue(name, 0, lane=lane, priority=priority)


def run_again(job: Job, *, at: datetime, priority: int, keeps_age: bool = False) -> None:
    """Call it as a job finishes. Its like that are queued cannot start meanwhile, so one of them may do instead."""
    alike = queued(job.name).filter(target=job.target, lane=job.lane)
    not_before = Now() + (at - timezone.now())  # by the database's clock, which may differ from this host's
    if not alike.filter(Q(not_before=None) | Q(not_before__lte=not_before), priority__gte=priority).exists():
        same = {name: getattr(job, name) for name in ("name", "target", "lane", "calls_out")}
        created_at = job.created_at if keeps_age else timezone.now()
        enqueue_all([Job(**same, priority=priority, not_before=not_before, created_at=created_at)])


def in_each_open_tenant(queue_what_is_due: Callable[[], object]) -> None:
    """For a scheduled task."""
    for tenant in Tenant.objects.filter(state=Tenant.State.OPEN).values_list("pk", flat=True):
        with tenant_scope(tenant):
            queue_what_is_due()


def own() -> QuerySet[Job]:
    """The current tenant's jobs."""
    return Job.objects.filter(tenant=tenant_in_scope())


def queued(name: str) -> QuerySet[Job]:
    """The current tenant's jobs of this name that have yet to start."""
    return own().filter(name=name, status=Job.Status.QUEUED)


def enqueue_all(unsaved: Sequence[Job]) -> None:
    """The function of a job that has a `size` must take any number of jobs, and finish them all."""
    tenant_id = tenant_in_scope()
    for job in unsaved:
        job.tenant_id = tenant_id
    # The jobs of a backlog have woken all the workers that their tenant may have, and `tend` sees to the rest.
    is_behind = bool(unsaved) and own().filter(status=Job.Status.QUEUED, not_before=None)[BACKLOG:].exists()
    if Job.objects.bulk_create(unsaved) and not is_behind:
        wake()


def wake() -> None:
    # Each task runs jobs until none is left, so an import needs no task for each of its thousands of files.
    if not OrmQ.objects.filter(lock__lte=Now())[WAITING_TASKS:].exists():
        async_task("tenants.jobs.work")


def work() -> None:
    """The django-q2 task: run jobs until none can start."""
    deadline, crew = time.monotonic() + SHIFT_SECONDS, Crew.of_this_worker()
    with interrupts.unwinding_on_sigterm():
        try:
            while run_next(crew=crew):
                if time.monotonic() > deadline:
                    wake()
                    return
        except Exception:  # django-q2 would log and store its message, which may quote a document
            log.exception("A worker could not reach the queue")


def forget_finished() -> None:
    """The scheduled task. Failed jobs stay, for an operator to see."""
    Job.objects.filter(status=Job.Status.DONE, created_at__lt=Now() - KEPT).delete()


def tend() -> None:
    """Wake a worker for jobs that no task is on its way for: those whose wait is over, and those of dead workers."""
    if (due() | _stranded()).exists():
        wake()


def recover_stranded() -> bool:
    """End the attempts whose leases have run out. True when there were any."""
    stranded = list(_stranded())
    for job in stranded:
        _end_attempt(job, STOPPED, wait=0 if job.attempts - job.outages < MAX_STARTS else None)
    return bool(stranded)


def _stranded() -> QuerySet[Job]:
    return Job.objects.filter(status=Job.Status.RUNNING, leased_until__lt=Now())


def run_next(tenant_id: int | None = None, *, crew: Crew | None = None) -> bool:
    """Run one job, or one batch, of any tenant or of the one given. False when none can start."""
    recover_stranded()
    if not (batch := claim_batch(tenant_id, crew=crew)):
        return False
    job = batch[0]
    began, about = time.monotonic(), {"job": job.pk, "tenant": job.tenant_id}
    try:
        with interrupts.insisting(), _renewing_lease(batch), deadlines.within(settings.JOB_SECONDS):
            import_string(job.name)(*batch)
        log.info("Ran %s", job.name, extra={**about, "ms": round(1000 * (time.monotonic() - began))})
    except LeaseLost:
        log.warning("Job %s was taken over by another worker", job.pk)
    except KeyboardInterrupt:
        connection.close()  # the interrupt may have fallen in the middle of a query
        # Being stopped is not the job's fault, so the attempt is not counted.
        _attempt(*batch).update(status=Job.Status.QUEUED, attempts=job.attempts - 1, leased_until=None)
        raise
    except (Exception, deadlines.TimeIsUp) as error:
        log.exception("Job %s (%s) failed on attempt %s", job.pk, job.name, job.attempts, extra=about)
        _after_failure(batch, error)
    return True


def _after_failure(batch: Sequence[Job], error: BaseException) -> None:
    if isinstance(error, Outage) or is_outage(error):
        _wait_out(batch, type(error).__name__)
        return
    errors = batch[0].attempts - batch[0].outages
    # A job that ran out of time alone would only hold its worker as long again.
    is_last = errors > len(WAITS_AFTER_ERRORS) or (isinstance(error, deadlines.TimeIsUp) and len(batch) == 1)
    for job in batch:
        _end_attempt(job, type(error).__name__, wait=None if is_last else WAITS_AFTER_ERRORS[errors - 1])


def _wait_out(batch: Sequence[Job], outage: str) -> None:
    wait = timedelta(seconds=min(2 ** batch[0].outages, LONGEST_WAIT))
    connection.close()
    with suppress(DatabaseError):  # if the database is what is down, the lease runs out instead
        _attempt(*batch).update(
            status=Job.Status.QUEUED, error=outage, outages=F("outages") + 1, not_before=Now() + wait, leased_until=None
        )


@contextmanager
def finishing(job: Job, *others: Job) -> Iterator[None]:
    """The scope in which jobs store their results and queue their successors. All of it commits, or none."""
    with tenant_scope(job.tenant_id):
        # The rows stay locked until the commit, so the jobs cannot be taken over from here on.
        if _attempt(job, *others).update(status=Job.Status.DONE, leased_until=None, error="") <= len(others):
            raise LeaseLost
        yield


def require_lease(job: Job) -> None:
    """For a job that commits as it goes."""
    if not _attempt(job).exists():
        raise LeaseLost


def _attempt(*batch: Job) -> QuerySet[Job]:
    """The jobs' rows, for as long as this attempt owns them."""
    return Job.objects.filter(pk__any=[job.pk for job in batch], status=Job.Status.RUNNING, attempts=batch[0].attempts)


def _end_attempt(job: Job, error: str, *, wait: float | None) -> None:
    """Queue the job to run again in `wait` seconds. With None, it has failed for good."""
    with tenant_scope(job.tenant_id):
        # A locked row belongs to a live worker that is storing its results.
        if not _attempt(job).select_for_update(skip_locked=True).first():
            return
        if wait is not None:
            again = Now() + timedelta(seconds=wait)
            _attempt(job).update(status=Job.Status.QUEUED, error=error, not_before=again, leased_until=None)
            return
        _attempt(job).update(status=Job.Status.FAILED, error=error, leased_until=None)
        if job.on_failure:
            try:
                with transaction.atomic():
                    import_string(job.on_failure)(job.target, error)
            except Exception:  # or the job would stay stranded, and fail every worker that found it
                log.exception("Job %s could not report its failure", job.pk)


@contextmanager
def _renewing_lease(batch: Sequence[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(lease().total_seconds() / 3):
            with suppress(DatabaseError):  # the next beat tries again
                _attempt(*batch).update(leased_until=Now() + lease())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
