"""Where the address of a page leads when its claims have gone elsewhere. A slug is never given to another page."""

from collections import Counter

from django.db.models import Exists, OuterRef

from sources.language.terms import name_key
from wiki.clocks import Moment, in_force, live_pages
from wiki.models import Alias, Evidence, Page


def successor(page: Page, moment: Moment) -> Page | None:
    """The page that has taken over this one's title, as it does in a merge."""
    named = Alias.objects.filter(moment.recorded, key=name_key(page.title)).exclude(page=page)
    alias = named.select_related("page").first()
    return alias.page if alias else None


def current(page: Page) -> Page:
    """The page, or the one that it has been merged into."""
    return successor(page, Moment.at()) or page


def was_a_topic(page: Page, moment: Moment) -> bool:
    """Whether it only ever gathered claims, and has lost the names by which it did."""
    is_named = page.aliases.filter(moment.recorded).exists()
    return moment.as_of is None and not (is_named or page.evidence.exists() or page.filings.exists())


def destination(page: Page, moment: Moment) -> Page | None:
    """The page that a reader is led to. None if this one has something to show, or if no other has its claims."""
    live = live_pages(moment)
    if live.contains(page):
        return None
    if (merged_into := successor(page, moment)) and live.contains(merged_into):
        return merged_into
    once_here = Evidence.objects.filter(page=page)
    if moment.as_of:
        once_here = once_here.filter(recorded_at__lte=moment.as_of)
    of_its_sources = in_force(moment).filter(source__in=once_here.values("source"))
    its_claims = of_its_sources.filter(Exists(once_here.filter(source=OuterRef("source"), claim=OuterRef("claim"))))
    # If all its claims have changed, the page of their source is the nearest thing.
    for rows in (its_claims, of_its_sources):
        if homes := Counter(rows.order_by("source", "start").values_list("page", flat=True)):
            return Page.objects.get(pk=homes.most_common(1)[0][0])
    return None
