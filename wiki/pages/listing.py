"""The pages that are in the wiki at a moment, under the titles that they had then."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from wiki.clocks import Moment, has_own_claims, live_pages
from wiki.models import DatedTitle, FormerTitle, Page


class Target(NamedTuple):
    """A page as a link needs it."""

    id: int
    slug: str
    title: str


class ListedPage(NamedTuple):
    """A page as a list of them all needs it."""

    id: int
    slug: str
    title: str
    is_own: bool  # It is false of a page that only gathers.
    is_a_part: bool


def every_page(moment: Moment) -> list[ListedPage]:
    """Every live page, the oldest first. Most have claims of their own, and are spared the slower tests."""
    columns = "pk", "slug", title_at(moment), has_own_claims(moment), IsNull(F("parent"), False)
    pages = [ListedPage(*row) for row in Page.objects.order_by("id").values_list(*columns)]
    others = live_pages(moment).filter(pk__any=[page.id for page in pages if not page.is_own])
    gathering = set(others.values_list("pk", flat=True))
    return [page for page in pages if page.is_own or page.id in gathering]


def from_a_to_z(moment: Moment) -> list[ListedPage]:
    """The topics and then the documents, without the parts of long ones."""
    whole = (page for page in every_page(moment) if not page.is_a_part)
    return sorted(whole, key=lambda page: (page.is_own, page.title.casefold(), page.slug))


def listed(moment: Moment) -> QuerySet[Page]:
    """The live pages, each with its `shown_title` and with `is_own`, which is false of a page that only gathers."""
    return live_pages(moment).annotate(shown_title=title_at(moment), is_own=has_own_claims(moment))


def live_targets(page_ids: Collection[int], moment: Moment) -> dict[int, Target]:
    """Those of these pages that are live, by id."""
    if not page_ids:
        return {}
    rows = live_pages(moment).filter(pk__any=page_ids).values_list("pk", "slug", title_at(moment))
    return {row[0]: Target(*row) for row in rows}


def title_at(moment: Moment) -> Coalesce:
    dated = Subquery(DatedTitle.objects.filter(moment.holds, page=OuterRef("pk")).values("title")[:1])
    if not moment.as_of:
        return Coalesce(dated, "title")
    ended_since = FormerTitle.objects.filter(page=OuterRef("pk"), closed_at__gt=moment.as_of).order_by("id")
    return Coalesce(dated, Subquery(ended_since.values("title")[:1]), "title")


def title_today(page: Page) -> str:
    """It differs from `page.title` once a future edition with another title has come into force."""
    return Page.objects.values_list(title_at(Moment.at()), flat=True).get(pk=page.pk)
