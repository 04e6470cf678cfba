"""The django-q2 schedules."""

from django.db import transaction
from django_q.models import Schedule

from tenants import jobs
from tenants.scope import lock

# Each has a task, and the minutes between its runs.
TASKS = {
    "sweep": ("tenants.jobs.work", 1),  # so that neither a lost task nor a dead worker strands a job
    "forget": ("tenants.jobs.forget_finished", 24 * 60),
    # These only queue jobs for the tenants that are due.
    "days": ("curation.tasks.start_due_days", 5),
    "lint": ("curation.lint.running.start_nightly_runs", 15),
    "notices": ("curation.notices.telling.start_due_runs", 15),
    "sync": ("curation.connectors.scheduling.start_due_syncs", 5),
    "rebuild": ("curation.rebuild.tasks.start_due_rebuilds", 15),
    "deletions": ("trail.transfer.deleting.finish_due", 15),
}


@transaction.atomic
def install() -> None:
    lock("install the schedules")  # names are not unique, and servers may start together
    for name, (task, minutes) in TASKS.items():
        Schedule.objects.update_or_create(
            name=name, defaults={"func": task, "schedule_type": Schedule.MINUTES, "minutes": minutes}
        )
    jobs.wake()
