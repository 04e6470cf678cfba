"""Queue the model's work on what has been published."""

from django.db.models import Max

from curation.annotations.models import Progress
from tenants import jobs
from tenants.llm.pausing import queue_catch_up
from wiki.models import Event

ARTICLES_JOB = "curation.articles.tasks.write_articles"


def follow_up(*, with_later_pages: bool = False) -> None:
    """One job for a whole import, run after its topics are found."""
    if with_later_pages and not Progress.objects.exists():  # Pages from before there was a model wait for a recompile.
        Progress.objects.create(written_through=Event.objects.aggregate(last=Max("sequence"))["last"] or 0)
    queue_catch_up()


def queue_articles() -> None:
    if not jobs.queued(ARTICLES_JOB).filter(not_before=None).exists():
        jobs.enqueue(ARTICLES_JOB, 0, lane="articles", priority=-3, calls_out=True)
