"""Queue the model's work on what has been published."""

from django.db.models import Max, Q

from curation.annotations.models import Progress
from curation.models import Candidate
from tenants.llm.pausing import queue_catch_up
from wiki.models import Event


def follow_up(*, since: Candidate | None = None) -> None:
    """One job for a whole import, run after its topics are found."""
    if since and not Progress.objects.exists():  # pages from before there was a model wait for a recompile
        before = Event.objects.exclude(Q(candidate=since.pk) | Q(created_at=since.decided_at)).aggregate(
            last=Max("sequence")
        )
        Progress.objects.create(led_through=before["last"] or 0)
    queue_catch_up()
