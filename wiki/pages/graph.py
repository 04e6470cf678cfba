"""The wiki as pages and the links between them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from wiki.clocks import Moment
from wiki.models import Link, Page
from wiki.pages.listing import listed_among
from wiki.pages.showing import listed
from wiki.reusing import IDS, Reused

NEIGHBOURS = 10


class Node(NamedTuple):
    slug: str
    title: str
    is_topic: bool
    backlinks: int


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    links: list[tuple[int, int]]  # from and to, as positions in `nodes`

    @property
    def hubs(self) -> list[Node]:
        return sorted((node for node in self.nodes if node.backlinks), key=lambda node: (-node.backlinks, node.slug))

    @property
    def orphans(self) -> list[Node]:
        return sorted((node for node in self.nodes if not node.backlinks), key=lambda node: node.title.casefold())


def whole(moment: Moment) -> Graph:
    rows = list(listed(moment).order_by("id").values_list("pk", "slug", "shown_title", "is_own"))  # type: ignore[misc]
    return _graph(rows, list(Link.objects.filter(moment.recorded).values_list("page", "target")))


def around(page: Page, moment: Moment) -> Graph:
    """A page, first, with the pages that are most strongly linked to or from it."""
    weights: Counter[int] = Counter()
    for source, target, weight in _heaviest(moment, [page.pk]):
        weights[source if target == page.pk else target] += round(weight * 1000)
    chosen = [page.pk, *sorted(weights.keys() - {page.pk}, key=lambda pk: (-weights[pk], pk))[:NEIGHBOURS]]
    rows = listed_among(chosen, moment)
    return _graph(sorted(rows, key=lambda row: chosen.index(row[0])), _between(moment, chosen))


@Reused
def _heaviest(moment: Moment) -> QuerySet[Any, Any]:
    links = Link.objects.filter(moment.recorded, Q(page__any=IDS) | Q(target__any=IDS)).order_by("-weight", "id")
    return links.values_list("page", "target", "weight")[: 10 * NEIGHBOURS]


@Reused
def _between(moment: Moment) -> QuerySet[Any, Any]:
    return Link.objects.filter(moment.recorded, page__any=IDS, target__any=IDS).values_list("page", "target")


def _graph(rows: list[tuple[int, str, str, bool]], pairs: list[tuple[int, int]]) -> Graph:
    position = {row[0]: at for at, row in enumerate(rows)}
    links = sorted((position[a], position[b]) for a, b in pairs if a != b and a in position and b in position)
    backlinks = Counter(target for _, target in links)
    return Graph([Node(slug, title, not own, backlinks[at]) for at, (_, slug, title, own) in enumerate(rows)], links)
