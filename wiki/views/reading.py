"""The index, pages and claims."""

from django.db.models import F, Q
from django.db.models.functions import Lower
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki import claims, pages
from wiki.claims import ShownClaim
from wiki.clocks import Moment
from wiki.models import Claim, Page, Relation
from wiki.views.citing import cited, page_html
from wiki.views.parameters import Clocks, paginate

INDEX_SIZE = 600
RECENT_EVENTS = 5


@member_view(Role.READER)
@require_safe
def index(request: MemberRequest) -> HttpResponse:
    clocks = Clocks.of(request)
    listed = pages.listed(clocks.moment).filter(parent=None).order_by(F("is_own"), Lower("shown_title"), "slug")
    return render(request, "wiki/index.html", {"clocks": clocks, "pages": paginate(request, listed, INDEX_SIZE)})


@member_view(Role.READER)
@require_safe
def page(request: MemberRequest, slug: str) -> HttpResponse:
    clocks = Clocks.of(request)
    shown = pages.show(get_object_or_404(Page, slug=slug), clocks.moment)
    context = {
        "clocks": clocks,
        "shown": shown,
        "html": page_html(shown.markdown, request.tenant.slug, clocks),
        "backlinks": pages.backlinks(shown.page, clocks.moment),
        "events": shown.page.events.defer("markdown").order_by("-sequence")[:RECENT_EVENTS],
    }
    return render(request, "wiki/page.html", context, status=200 if shown.markdown else 404)


@member_view(Role.READER)
@require_safe
def mentions(request: MemberRequest, slug: str) -> HttpResponse:
    clocks, mentioned = Clocks.of(request), get_object_or_404(Page, slug=slug)
    every = pages.mentions_of(mentioned, clocks.moment).values_list("claim", flat=True)
    ids = paginate(request, list(dict.fromkeys(every)))
    context = {"clocks": clocks, "page": mentioned, "ids": ids, "claims": cited(claims.show(list(ids), clocks.moment))}
    return render(request, "wiki/mentions.html", context)


@vary_on_headers("HX-Request")
@member_view(Role.READER)
@require_safe
def claim(request: MemberRequest, anchor: str) -> HttpResponse:
    """A claim's evidence, as a page of its own or as the inside of a citation's pop-up."""
    clocks, found = Clocks.of(request), get_object_or_404(Claim, anchor=anchor)
    moment = clocks.moment
    standing = claims.show([found.pk], moment)
    successors = Relation.objects.filter(moment.holds, other=found).exclude(kind=Relation.Kind.DISPUTES)
    context = {
        "clocks": clocks,
        "cited": cited(standing or [_last_shown(found, moment)])[0],
        "is_in_force": bool(standing),
        "rivals": claims.show([rival for _, rival in claims.disputes([found.pk], moment)], moment),
        "successors": sorted(set(successors.values_list("claim__anchor", flat=True))),
    }
    return render(request, "wiki/evidence.html" if "HX-Request" in request.headers else "wiki/claim.html", context)


def _last_shown(claim: Claim, moment: Moment) -> ShownClaim:
    """An old anchor still resolves, to the last evidence that it had."""
    known = claim.evidence.filter(Q(recorded_at__lte=moment.as_of) if moment.as_of else Q())
    if last := claims.with_citations(known).order_by("id").last():
        return ShownClaim([last], [], [])
    raise Http404
