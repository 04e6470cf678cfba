"""Write the events that applies have put off. Pages are rendered before the lock is taken, by two workers at once."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Max, Sum

from curation.annotations.progress import follow_up
from curation.models import Candidate
from curation.planning.desk import Desk
from tenants import days, jobs
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import current_tenant_id, local_setting
from wiki.clocks import Moment
from wiki.history import events
from wiki.models import Unlogged
from wiki.pages.showing import ShownPage

LOGGING_JOB = "curation.tasks.log_pages"
FRONT, BACK = 0, 1  # a job's target is the end of the backlog that it takes from
LANES = {FRONT: "apply", BACK: "log"}


class Rendered(NamedTuple):
    pages: Mapping[int, ShownPage]
    moment: Moment
    progress: dict[str, Any]


def queue_logging(end: int = FRONT) -> None:
    """After the import and its topics, so that a page gets one event for all of it."""
    queued = Job.objects.filter(tenant=current_tenant_id() or 0, name=LOGGING_JOB, status=Job.Status.QUEUED)
    if not queued.filter(target=end).exists():
        jobs.enqueue(LOGGING_JOB, end, lane=LANES[end], priority=-2)


def render_some(end: int) -> Rendered:
    """Call it in a snapshot."""
    waiting, moment = events.first_waiting(Unlogged.objects.all(), from_the_back=end == BACK), Moment.at()
    return Rendered(events.owed_pages(waiting, moment), moment, _progress())


def log_some(rendered: Rendered, end: int, desk: Desk) -> None:
    """The trigger lets nothing but the log in meanwhile."""
    moment = Moment(None, days.today(desk.at))
    if waiting := list(Unlogged.objects.filter(page__any=rendered.pages)):
        if (rendered.moment, rendered.progress) == (moment, _progress()):
            shown = {pk: rendered.pages[pk] for pk in sorted({row.page_id for row in waiting})}
        else:
            shown = events.owed_pages(waiting, moment)
        with local_setting("trail.candidate", str(waiting[0].candidate)):
            events.catch_up(waiting, shown, moment, desk.at)
    if Unlogged.objects.exists():
        queue_logging()
        # The back goes only as the front does, which stands in line behind whatever is being applied.
        if end == FRONT and Unlogged.objects.values("page").distinct()[2 * events.BATCH :].exists():
            queue_logging(BACK)
    elif compile_model():
        follow_up()


def _progress() -> dict[str, Any]:
    """Differs after any apply, even of one batch."""
    return Candidate.objects.aggregate(Sum("applied"), Max("applied_at"))
