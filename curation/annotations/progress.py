"""Queue the model's work on what has been published."""

from collections.abc import Collection, Iterable

from django.db.models import Max

from curation.annotations.models import Progress
from curation.models import Summary
from sources.models import Revision
from tenants import jobs
from tenants.llm.pausing import queue_catch_up
from wiki.models import ArticleSection, Event

ARTICLES_JOB = "curation.articles.tasks.write_articles"
SUMMARIES_JOB = "curation.reports.summaries.write_summaries"


def follow_up(*, with_later_pages: bool = False) -> None:
    """One job for a whole import, run after its topics are found."""
    if with_later_pages and not Progress.objects.exists():  # Pages from before there was a model wait for a recompile.
        Progress.objects.create(written_through=Event.objects.aggregate(last=Max("sequence"))["last"] or 0)
    queue_catch_up()


def queue_articles() -> None:
    if not jobs.queued(ARTICLES_JOB).filter(not_before=None).exists():
        jobs.enqueue(ARTICLES_JOB, 0, lane="articles", priority=-3, calls_out=True)


def plan_articles_again(sources: Collection[int]) -> None:
    """For the pages that have shown these sources' claims, since an article's sections go by who may read them."""
    written = ArticleSection.objects.filter(closed_at=None).values("page")
    pages = Event.objects.filter(page__in=written, sources__overlap=list(sources)).values("page")
    latest = Event.objects.filter(page__in=pages).values("page").annotate(last=Max("sequence"))
    if first := min(latest.values_list("last", flat=True), default=None):
        Progress.objects.filter(written_through__gte=first).update(written_through=first - 1)
        queue_articles()


def queue_summaries() -> None:
    if Summary.objects.filter(is_due=True).exists() and not jobs.queued(SUMMARIES_JOB).exists():
        jobs.enqueue(SUMMARIES_JOB, 0, lane="summaries", priority=-1, calls_out=True)


def summarise(revisions: Iterable[Revision]) -> None:
    """Have the model open the briefings of those that follow another."""
    if later := [Summary(revision=revision) for revision in revisions if revision.number > 1]:
        Summary.objects.bulk_create(later, ignore_conflicts=True)
        queue_summaries()


def summarise_again(revisions: set[int]) -> None:
    if revisions and Summary.objects.filter(revision__in=revisions).update(is_due=True):
        queue_summaries()
