"""Pages that no other page links to, in a wiki where that is the exception."""

from collections.abc import Iterator

from curation.lint.report import Found
from wiki.clocks import Moment, has_own_claims, live_pages
from wiki.models import Link

MIN_PAGES = 10
EXCEPTIONAL = 0.25  # a pile of unrelated documents has nothing to mend


def check(moment: Moment) -> Iterator[Found]:
    pages = list(live_pages(moment).filter(has_own_claims(moment), parent=None).order_by("slug"))
    links = Link.objects.filter(closed_at=None).values_list("page", "page__parent", "target", "target__parent")
    # The parts of a long source count as their main page.
    linked = {main or target for page, parent, target, main in links if (parent or page) != (main or target)}
    orphans = [page for page in pages if page.pk not in linked]
    if len(pages) >= MIN_PAGES and len(orphans) <= EXCEPTIONAL * len(pages):
        for page in orphans:
            summary = f"No page links to {page.title} or gathers anything from it, so only a search finds it."
            yield Found((page.slug,), summary, page=page.pk)
