"""The links between pages: those to one page, those around it, and all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tenants.sql import rows
from wiki.clocks import Moment, live_pages
from wiki.models import Page
from wiki.pages.links import Links
from wiki.pages.listing import Target, every_page, listed, live_targets
from wiki.pages.showing import ShownPage

NEIGHBOURS = 10
NODE_COLUMNS = ("pk", "slug", "shown_title", "is_own")
# OFFSET makes it stop at a page's first link. Otherwise every link would be tested against the viewer's access.
COUNT_ORPHANS = """
SELECT count(*) FROM unnest(%s::bigint[]) AS live WHERE NOT EXISTS (
    SELECT FROM wiki_link
    WHERE target_id = live AND closed_at IS NULL AND page_id <> live AND page_id = ANY(%s::bigint[]) OFFSET 0
)
"""


class GraphNode(NamedTuple):
    slug: str
    title: str
    is_topic: bool
    backlinks: int


@dataclass(frozen=True)
class Graph:
    nodes: list[GraphNode]
    links: list[tuple[int, int]]  # From and to, as positions in `nodes`.

    @property
    def hubs(self) -> list[GraphNode]:
        return sorted((node for node in self.nodes if node.backlinks), key=lambda node: (-node.backlinks, node.slug))

    @property
    def orphans(self) -> list[GraphNode]:
        return sorted((node for node in self.nodes if not node.backlinks), key=lambda node: node.title.casefold())


def backlinks(page: Page, links: Links) -> list[Target]:
    return _by_slug(list(links.to(page)), links.moment)


def first_backlinks(page: Page, links: Links, limit: int) -> tuple[list[Target], int]:
    """The first few backlinks, and how many there are."""
    linking = links.to(page)
    first = Page.objects.filter(pk__any=linking).order_by("slug").values_list("pk", flat=True)[:limit]
    return _by_slug(list(first), links.moment), len(linking)


def count_pages_and_orphans() -> tuple[int, int]:
    """Count today's nodes and orphans, without loading the links."""
    live = list(live_pages(Moment.at()).values_list("pk", flat=True))
    return len(live), rows(COUNT_ORPHANS, [live, live])[0][0]


def whole(moment: Moment) -> Graph:
    pages = [(page.id, page.slug, page.title, page.is_own) for page in every_page(moment)]
    return _graph(pages, Links(moment).among([page[0] for page in pages]))


def around(shown: ShownPage, links: Links) -> Graph:
    """The page comes first, and after it the pages that are most strongly linked to or from it."""
    page, outgoing, incoming = shown.page, {to.id: weight for to, weight in shown.links.items()}, links.to(shown.page)
    weights = {pk: outgoing.get(pk, 0) + incoming.get(pk, 0) for pk in (outgoing.keys() | incoming.keys()) - {page.pk}}
    neighbours = sorted(weights, key=lambda pk: (-weights[pk], pk))[:NEIGHBOURS]
    chosen = [page.pk, *neighbours]
    pages = listed(links.moment).filter(pk__any=chosen).values_list(*NODE_COLUMNS)
    spokes = [*((page.pk, pk) for pk in outgoing), *((pk, page.pk) for pk in incoming)]
    return _graph(sorted(pages, key=lambda row: chosen.index(row[0])), [*spokes, *links.among(neighbours)])


def _by_slug(page_ids: list[int], moment: Moment) -> list[Target]:
    return sorted(live_targets(page_ids, moment).values(), key=lambda target: target.slug)


def _graph(pages: Sequence[tuple[int, str, str, bool]], pairs: Iterable[tuple[int, int]]) -> Graph:
    position = {page[0]: at for at, page in enumerate(pages)}
    links = sorted((position[a], position[b]) for a, b in pairs if a != b and a in position and b in position)
    linked = Counter(target for _, target in links)
    nodes = [GraphNode(slug, title, not is_own, linked[at]) for at, (_, slug, title, is_own) in enumerate(pages)]
    return Graph(nodes, links)
