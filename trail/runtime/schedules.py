"""The django-q2 schedules of this app. Each task only queues jobs for the tenants that are due."""

from django.db import transaction
from django_q.models import Schedule

from tenants.scope import lock

MINUTES = 15
TASKS = {
    "lint": "curation.lint.running.start_nightly_runs",
    "fetch": "curation.connectors.addresses.start_due_fetches",
    "rebuild": "curation.rebuild.tasks.start_due_rebuilds",
    "deletions": "trail.transfer.deleting.finish_due",
}


@transaction.atomic
def install() -> None:
    lock("install the schedules")  # names are not unique, and servers may start together
    for name, task in TASKS.items():
        Schedule.objects.update_or_create(
            name=name, defaults={"func": task, "schedule_type": Schedule.MINUTES, "minutes": MINUTES}
        )
