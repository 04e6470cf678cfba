"""The whole wiki's graph, which a script draws, and the small one beside each page, which is drawn here."""

import math
from typing import Any, NamedTuple

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.pages import graph
from wiki.views.parameters import Clocks, paginate, typed

HUBS = 10
ORPHANS = 20
RADIUS_ACROSS, RADIUS_DOWN = 84, 92
LABEL_SHIFT = 16


class Dot(NamedTuple):
    node: graph.GraphNode
    x: int
    y: int
    label_x: int
    label_y: int


@screen_view(Role.READER)
def whole(request: MemberRequest) -> HttpResponse:
    clocks = Clocks.of(request)
    found = graph.whole(clocks.moment)
    context = {
        "clocks": clocks,
        "graph": found,
        "hubs": found.hubs[:HUBS],
        "orphans": paginate(request, found.orphans, ORPHANS),
        "focus": typed(request, "focus"),
    }
    return render(request, "wiki/graph.html", context)


@gzip_page
@screen_view(Role.READER)
def data(request: MemberRequest) -> HttpResponse:
    found = graph.whole(Clocks.of(request).moment)
    return JsonResponse({"nodes": [node._asdict() for node in found.nodes], "links": found.links})


def drawn(local: graph.Graph) -> dict[str, Any]:
    """Put the first page in the middle, and the others around it."""
    dots = [Dot(node, 0, 0, 0, 0) for node in local.nodes[:1]]
    for at, node in enumerate(local.nodes[1:]):
        angle = math.tau * at / (len(local.nodes) - 1)
        x, y = round(RADIUS_ACROSS * math.sin(angle)), round(-RADIUS_DOWN * math.cos(angle))
        # Near the top and the bottom, labels move outwards, or two of them would meet.
        outwards = round(math.copysign(LABEL_SHIFT, x)) if 0 < abs(x) < RADIUS_ACROSS / 2 else 0
        dots.append(Dot(node, x, y, x + outwards, y - 9 if y < 0 else y + 17))
    pairs = sorted({(min(link), max(link)) for link in local.links})
    return {"others": dots[1:], "lines": [(dots[a], dots[b], a == 0) for a, b in pairs]}
