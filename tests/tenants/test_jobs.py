import signal
import time
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now
from django_q.models import OrmQ

from sources.models import Source
from tenants import claiming, jobs
from tenants.models import Job


def store(job):
    with jobs.finishing(job):
        Source.objects.create(name=f"job {job.target}, attempt {job.attempts}")


def crash(job):
    with jobs.finishing(job):
        Source.objects.create(name="half done")
        raise ValueError("words from a document")


def crash_once(job):
    (crash if job.attempts == 1 else store)(job)


def be_interrupted(job):
    with jobs.finishing(job):
        Source.objects.create(name="half done")
        raise KeyboardInterrupt


def disguise_a_signal(job):
    """As an extension module does when the signal falls in its import."""
    with jobs.finishing(job):
        Source.objects.create(name="half done")
        with suppress(KeyboardInterrupt):
            signal.raise_signal(job.target)
        raise ImportError


def swallow_a_signal(job):
    """As a finalizer does."""
    with suppress(KeyboardInterrupt):
        signal.raise_signal(job.target)
    store(job)


def outlast_the_lease(job):
    row = Job.objects.filter(pk=job.pk)
    first = row.get().leased_until
    for _ in range(1000):
        if row.filter(leased_until__gt=first + claiming.lease()).exists():
            return store(job)
        time.sleep(0.02)
    raise TimeoutError


def fail_to_report(target, error):
    raise RuntimeError


def enqueue(team, function, target=1, *, lane="one", **options):
    with team.scope():
        jobs.enqueue(f"{function.__module__}.{function.__name__}", target, lane=lane, **options)


def stored(team):
    with team.scope():
        return list(Source.objects.order_by("id").values_list("name", flat=True))


def states(team):
    return list(team.tenant.jobs.order_by("id").values_list("status", "attempts", "error"))


def claim(tenant_id=None, crew=None):
    return next(iter(claiming.claim_batch(tenant_id, crew=crew)), None)


def abandon(team):
    """Claim a job as a worker would, and let its lease run out."""
    job = claim(team.tenant.pk)
    Job.objects.filter(pk=job.pk).update(leased_until=Now() - timedelta(seconds=1))
    return job


def test_a_job_and_its_wake_up_commit_with_the_caller(team):
    OrmQ.objects.all().delete()
    enqueue(team, store)
    assert (states(team), OrmQ.objects.count()) == ([("queued", 0, "")], 1)
    team.work()
    assert (states(team), stored(team)) == ([("done", 1, "")], ["job 1, attempt 1"])


def test_many_jobs_leave_few_wake_ups_and_all_run(team, monkeypatch):
    monkeypatch.setattr(jobs, "WAITING_TASKS", 2)
    OrmQ.objects.all().delete()
    for target in range(6):
        enqueue(team, store, target)
    assert OrmQ.objects.count() == 3
    team.work()
    assert states(team) == [("done", 1, "")] * 6


def test_a_backlog_wakes_no_more_workers_but_another_tenants_job_does(team, new_team, monkeypatch):
    monkeypatch.setattr(jobs, "BACKLOG", 1)
    other = new_team()
    OrmQ.objects.all().delete()
    for target in range(5):
        enqueue(team, store, target)
    assert OrmQ.objects.count() == 2
    enqueue(other, store)
    assert OrmQ.objects.count() == 3
    team.work()
    other.work()


def test_a_job_and_its_wake_up_roll_back_with_the_caller(team):
    OrmQ.objects.all().delete()
    with pytest.raises(ZeroDivisionError), team.scope():
        enqueue(team, store)
        raise ZeroDivisionError
    assert (states(team), OrmQ.objects.count()) == ([], 0)


def test_a_job_needs_a_tenant(database):
    with pytest.raises(RuntimeError, match="scope"):
        jobs.enqueue(f"{__name__}.store", 1, lane="one")


def test_a_lane_runs_one_job_at_a_time_and_holds_up_no_other(new_team):
    team, other = new_team(), new_team()
    for target, lane in enumerate(["one", "one", "two"], 1):
        enqueue(team, store, target, lane=lane)
    enqueue(other, store, 4, lane="one")
    running = [claim(team.tenant.pk), claim(team.tenant.pk), claim(other.tenant.pk)]
    assert [job.target for job in running] == [1, 3, 4]
    assert claim(team.tenant.pk) is None
    for job in running:
        store(job)
    team.work()
    assert stored(team) == ["job 1, attempt 1", "job 3, attempt 1", "job 2, attempt 1"]


def test_higher_priority_runs_first_and_then_the_oldest(team):
    for target, priority in enumerate([0, -1, 1, 0], 1):
        enqueue(team, store, target, priority=priority)
    team.work()
    assert stored(team) == [f"job {target}, attempt 1" for target in (3, 1, 4, 2)]


def test_a_failed_attempt_leaves_nothing_and_is_tried_again(team):
    enqueue(team, crash_once)
    team.work()
    assert (states(team), stored(team)) == ([("done", 2, "")], ["job 1, attempt 2"])


def test_the_last_failure_shows_on_the_revision_without_quoting_the_document(team, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("sources.tasks.read_revision", crash)
        source = team.upload("parking.md", "Staff parking costs $4 a day.")
    assert (source["status"], source["error"]) == (
        "failed",
        "Trail could not process this file (ValueError). Upload it again to retry.",
    )
    assert states(team) == [("failed", 3, "ValueError")]
    assert team.get("status/")["failed_jobs"] == 1
    assert team.upload("parking.md", "Staff parking costs $4 a day.")["status"] == "compiled"


def test_a_broken_failure_handler_does_not_block_the_queue(team):
    enqueue(team, crash, on_failure=f"{__name__}.fail_to_report")
    enqueue(team, store, 2)
    team.work()
    assert states(team) == [("failed", 3, "ValueError"), ("done", 1, "")]


def test_a_job_is_not_taken_over_while_its_lease_holds(team):
    enqueue(team, store)
    job = claim(team.tenant.pk)
    assert not jobs.run_next(team.tenant.pk)
    store(job)
    assert states(team) == [("done", 1, "")]


def test_a_job_whose_lease_ran_out_is_taken_over(team):
    enqueue(team, store)
    abandon(team)
    team.work()
    assert (states(team), stored(team)) == ([("done", 2, "")], ["job 1, attempt 2"])


def test_a_late_finisher_writes_nothing(team):
    enqueue(team, store)
    late = abandon(team)
    assert jobs.recover_stranded()
    successor = claim(team.tenant.pk)
    with pytest.raises(jobs.LeaseLost):
        store(late)
    store(successor)
    assert stored(team) == ["job 1, attempt 2"]


def test_a_job_that_keeps_killing_its_worker_fails(team):
    enqueue(team, store)
    for _ in range(jobs.MAX_STARTS):
        abandon(team)
        jobs.recover_stranded()
    assert states(team) == [("failed", 10, "WorkerStopped")]


def test_a_long_job_renews_its_lease(team, settings):
    settings.LEASE_SECONDS = 0.15
    enqueue(team, outlast_the_lease)
    team.work()
    assert states(team) == [("done", 1, "")]


def test_an_interrupted_job_goes_back_at_once_with_no_attempt_counted(team):
    enqueue(team, be_interrupted)
    with pytest.raises(KeyboardInterrupt):
        team.work()
    assert (states(team), stored(team)) == ([("queued", 0, "")], [])
    team.tenant.jobs.all().delete()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize(
    ("function", "state"), [(disguise_a_signal, ("queued", 0, "")), (swallow_a_signal, ("done", 1, ""))]
)
def test_a_worker_stops_even_if_a_library_hides_the_signal(team, request, number, function, state):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    Job.objects.filter(status=Job.Status.QUEUED).delete()  # other tests' leftovers
    enqueue(team, function, number)
    enqueue(team, store)
    with pytest.raises(SystemExit):
        jobs.work()
    assert states(team) == [state, ("queued", 0, "")]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    team.tenant.jobs.all().delete()


def test_tenants_take_turns_however_much_one_has_queued(new_team):
    Job.objects.filter(status=Job.Status.QUEUED).delete()  # other tests' leftovers
    large, small, third = new_team(), new_team(), new_team()
    for target in range(6):
        enqueue(large, store, target, lane=f"lane {target}", priority=5)
    store(claim())
    for target, team in enumerate((small, small, third)):
        enqueue(team, store, target)
    order = []
    while job := claim():
        store(job)
        order.append(job.tenant_id)
    assert order[:5] == [team.tenant.pk for team in (small, third, large, small, large)]


def test_a_free_worker_goes_to_the_tenant_that_has_the_fewest(new_team):
    Job.objects.filter(status=Job.Status.QUEUED).delete()
    slow, quick = new_team(), new_team()
    for team in (slow, quick):
        enqueue(team, store, 1, lane="one")
        enqueue(team, store, 2, lane="two")
    long_running = claim()
    store(claim())
    store(following := claim())
    assert (long_running.tenant_id, following.tenant_id) == (slow.tenant.pk, quick.tenant.pk)
    store(long_running)
    slow.work()


def store_all(*batch):
    with jobs.finishing(*batch):
        Source.objects.create(name=" ".join(str(job.target) for job in batch))


def test_like_jobs_run_together_up_to_a_size_and_never_two_of_a_lane(team):
    sizes_and_lanes = [(10, "a"), (10, "b"), (10, "a"), (claiming.BATCH_BYTES, "c"), (10, "d"), (0, "e"), (10, "f")]
    with team.scope():
        jobs.enqueue_all(
            [
                Job(name=f"{__name__}.store_all", target=target, size=size, lane=lane)
                for target, (size, lane) in enumerate(sizes_and_lanes, 1)
            ]
        )
    team.work()
    assert stored(team) == ["1 2", "3", "4", "5", "6", "7"]


def lose_the_database(job):
    if job.attempts == 1:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
            connection.connection.close()
            cursor.execute("SELECT 1")
    store(job)


def test_a_job_that_loses_the_database_waits_and_resumes(team):
    enqueue(team, lose_the_database)
    jobs.run_next(team.tenant.pk)
    assert states(team) == [("queued", 1, "OperationalError")]
    team.tenant.jobs.update(not_before=Now())
    team.work()
    assert states(team) == [("done", 2, "")]


def test_old_jobs_are_forgotten_unless_they_failed(team):
    for name in ("a.md", "b.md"):
        team.upload(name, "The gym opens at 6.")
    first, second, *recent = team.tenant.jobs.order_by("id").values_list("pk", flat=True)
    Job.objects.filter(pk__in=[first, second]).update(created_at=Now() - timedelta(days=31))
    Job.objects.filter(pk=second).update(status=Job.Status.FAILED)
    jobs.forget_finished()
    assert list(team.tenant.jobs.order_by("id").values_list("pk", flat=True)) == [second, *recent]
