"""Stop calling a model that cannot serve, say why, and take up what was put off once it may.

A pause holds back the model's work only. Sources go on being compiled by the built-in compiler, since a wiki that
waited for a budget would go on serving what its sources no longer say.
"""

from datetime import timedelta

from django.utils import timezone
from django_q.models import Schedule

from tenants import jobs
from tenants.llm.faults import PASSING, Fault
from tenants.llm.models import Endpoint
from tenants.models import Job
from tenants.scope import current_tenant_id, lock, tenant_scope

CATCH_UP_JOB = "curation.llm.tasks.catch_up"
LANE = "model"
SHORT, LONG = timedelta(minutes=5), timedelta(hours=1)


def pause(failed: Endpoint, fault: Fault, *, seconds: float | None = None) -> None:
    """`failed` has the settings with which the call was made."""
    lock("endpoint")
    endpoint = Endpoint.objects.first() or Endpoint()
    if not endpoint.calls_as(failed) or endpoint.monthly_budget != failed.monthly_budget:
        queue_catch_up()  # An admin has changed them meanwhile, and the new ones have not failed.
        return
    wait, usual = seconds or fault.wait, SHORT if fault.cause in PASSING else LONG
    until = timezone.now() + (timedelta(seconds=max(wait, 30)) if wait else usual)
    if not endpoint.pk:
        Endpoint.objects.bulk_create([endpoint])  # This writes no history, as nobody has changed a setting.
    Endpoint.objects.filter(pk=endpoint.pk).update(pause=str(fault)[:500], paused_until=until)
    timer = {"func": f"{__name__}.resume_on_time", "args": str(endpoint.tenant_id), "schedule_type": Schedule.ONCE}
    Schedule.objects.update_or_create(name=_timer_name(), defaults={**timer, "next_run": until})


def resume() -> None:
    lock("endpoint")
    Schedule.objects.filter(name=_timer_name()).delete()
    if Endpoint.objects.exclude(pause="").update(pause="", paused_until=None):
        queue_catch_up()


def queue_catch_up() -> None:
    if not jobs.own().filter(lane=LANE, status=Job.Status.QUEUED).exists():
        jobs.enqueue(CATCH_UP_JOB, 0, lane=LANE, priority=-2, calls_out=True)


def resume_on_time(tenant_id: int) -> None:
    """The django-q2 task."""
    with tenant_scope(tenant_id):
        resume()


def reason() -> str:
    """Why the model is paused now, if it is. A pause whose timer was lost ends here."""
    found = Endpoint.objects.exclude(pause="").values_list("pause", "paused_until").first()
    if found and found[1] and found[1] <= timezone.now():
        resume()
        return ""
    return found[0] if found else ""


def _timer_name() -> str:
    return f"resume the model of tenant {current_tenant_id()}"
