"""The wiki as pages and the links between them."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from wiki.clocks import Moment
from wiki.listing import listed_among
from wiki.models import Link, Page
from wiki.pages import listed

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
    links = Link.objects.filter(moment.recorded)
    heaviest = links.filter(Q(page=page) | Q(target=page)).order_by("-weight", "id")[: 10 * NEIGHBOURS]
    for source, target, weight in heaviest.values_list("page", "target", "weight"):
        weights[source if target == page.pk else target] += round(weight * 1000)
    chosen = [page.pk, *sorted(weights.keys() - {page.pk}, key=lambda pk: (-weights[pk], pk))[:NEIGHBOURS]]
    rows = listed_among(chosen, moment)
    between = links.filter(page__any=chosen, target__any=chosen).values_list("page", "target")
    return _graph(sorted(rows, key=lambda row: chosen.index(row[0])), list(between))


def _graph(rows: list[tuple[int, str, str, bool]], pairs: list[tuple[int, int]]) -> Graph:
    position = {row[0]: at for at, row in enumerate(rows)}
    links = sorted((position[a], position[b]) for a, b in pairs if a != b and a in position and b in position)
    backlinks = Counter(target for _, target in links)
    return Graph([Node(slug, title, not own, backlinks[at]) for at, (_, slug, title, own) in enumerate(rows)], links)
