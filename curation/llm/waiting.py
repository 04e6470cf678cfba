"""A revision waits for the model's judgement before it is published, and for a bounded time only.

The job that takes it in is queued at once, for when that time is up. So no fault of the model's can hold it longer.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from curation.annotations.models import AnnotatedRevision
from sources.actions import COMPILE_JOB, READ_JOB
from tenants import jobs
from tenants.models import Job

TAKING_IN_JOB, JUDGING_JOB = "curation.tasks.take_in_revision", "curation.llm.tasks.judge_revisions"
CALLS_WAITED_FOR = 5  # times the timeout of one


def hold(compile_jobs: Sequence[Job]) -> None:
    until = timezone.now() + _longest_wait()
    same = ("target", "lane", "priority", "on_failure", "size")
    held = [
        Job(name=TAKING_IN_JOB, not_before=until, **{key: getattr(job, key) for key in same}) for job in compile_jobs
    ]
    jobs.enqueue_all(held)
    if held:
        queue_judging()


def release(*, unjudged_too: bool) -> None:
    """Those that were retracted or erased meanwhile need no judgement either."""
    unjudged = AnnotatedRevision.objects.filter(is_judged=False).values("revision")
    held = jobs.queued(TAKING_IN_JOB).filter(attempts=0).exclude(not_before=None)
    if (held if unjudged_too else held.exclude(target__in=unjudged)).update(not_before=None):
        jobs.wake()


def queue_judging(*, after: timedelta | None = None) -> None:
    if not jobs.queued(JUDGING_JOB).exists():
        when = timezone.now() + after if after else None
        jobs.enqueue_all(
            [Job(name=JUDGING_JOB, target=0, lane="judging", priority=-1, calls_out=True, not_before=when)]
        )


def are_others_coming() -> bool:
    """Sources that come together are judged together, unless that would take up half of somebody's wait."""
    is_due = Q(status=Job.Status.RUNNING) | Q(status=Job.Status.QUEUED, not_before=None)
    under_way = jobs.own().filter(is_due)
    if under_way.filter(name=TAKING_IN_JOB).exists():  # Its statements are neither waiting nor published.
        return True
    is_late = jobs.queued(TAKING_IN_JOB).filter(not_before__lt=timezone.now() + _longest_wait() / 2).exists()
    return not is_late and under_way.filter(name__in=[READ_JOB, COMPILE_JOB], priority__gte=0).exists()


def _longest_wait() -> timedelta:
    return timedelta(seconds=CALLS_WAITED_FOR * settings.MODEL_TIMEOUT)
