"""The front page."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from curation.notices import acknowledging
from curation.reports import overview
from curation.reports.failing import failing
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.clocks import Moment, live_pages
from wiki.pages import claims
from wiki.views.citing import cited
from wiki.views.parameters import paginate

SHORTEST_SPAN = timedelta(days=14)
WIDTH, HEIGHT = 300, 80
OWED_SHOWN = 3


@screen_view(Role.READER)
def home(request: MemberRequest) -> HttpResponse:
    context = {
        "has_pages": live_pages(Moment.at()).exists(),
        "changes": overview.recent_changes(),
        "waiting": overview.waiting_for(request.actor) if request.is_editor else None,
        "owed": acknowledging.owed_by(request.membership)[:OWED_SHOWN],
        "failing": failing() if request.is_editor else None,
    }
    return render(request, "curation/home.html", context)


@screen_view(Role.READER)
def health(request: MemberRequest) -> HttpResponse:
    """These count over the whole wiki, so the front page does not wait for them."""
    return render(request, "curation/health.html", {"health": overview.health(), "growth": _chart(overview.growth())})


@screen_view(Role.READER)
def flagged(request: MemberRequest) -> HttpResponse:
    flag = "stale" if request.GET.get("flag") == "stale" else "disputed"
    moment = Moment.at()
    ids = paginate(request, sorted(overview.flagged_claims(moment)[flag]))
    context = {"flag": flag, "ids": ids, "claims": cited(claims.show(list(ids), moment))}
    return render(request, "curation/flagged.html", context)


def _chart(growth: list[tuple[date, int]]) -> dict[str, Any] | None:
    """A line of steps, from the day before the first change to the end of today."""
    if not (most := max((count for _, count in growth), default=0)):
        return None
    today = Moment.at().valid_on
    first = min(growth[0][0] - timedelta(days=1), today - SHORTEST_SPAN)
    days = (today - first).days + 1
    steps = []
    for day, count in growth:
        x = WIDTH * (day - first).days / days
        y = HEIGHT * (1 - count / most)
        steps.append(f"H{x:.1f}V{y:.1f}")
    return {"line": f"M0 {HEIGHT}{''.join(steps)}H{WIDTH}", "first": first, "now": growth[-1][1]}
