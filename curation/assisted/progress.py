"""Queue the model's work on what has been published."""

from django.db.models import Max, Q

from curation.assisted.models import Progress
from curation.models import Candidate
from tenants import jobs
from tenants.llm.pausing import CATCH_UP_JOB, LANE
from tenants.models import Job
from tenants.scope import current_tenant_id
from wiki.models import Event


def follow_up(*, since: Candidate | None = None) -> None:
    """One job for a whole import, run after its topics are found."""
    if since and not Progress.objects.exists():  # pages from before there was a model wait for a recompile
        before = Event.objects.exclude(Q(candidate=since.pk) | Q(created_at=since.decided_at)).aggregate(
            last=Max("sequence")
        )
        Progress.objects.create(led_through=before["last"] or 0)
    if not Job.objects.filter(tenant=current_tenant_id() or 0, lane=LANE, status=Job.Status.QUEUED).exists():
        jobs.enqueue(CATCH_UP_JOB, 0, lane=LANE, priority=-2)
