"""The index, pages and claims."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.vary import vary_on_headers

from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.history.lineage import lineage_of, versions
from wiki.models import Claim, Page
from wiki.pages import addresses, claims, gathering, graph, listing, neighbours, showing, topic_map
from wiki.pages.links import Links
from wiki.views.citing import cited, page_html
from wiki.views.graph import drawn
from wiki.views.parameters import Clocks, paginate

INDEX_SIZE = 300
RECENT_EVENTS = 4
LISTED_BESIDE = 12


@screen_view(Role.READER)
def index(request: MemberRequest) -> HttpResponse:
    clocks = Clocks.of(request)
    listed = listing.from_a_to_z(clocks.moment)
    topics = [listing.Target(page.id, page.slug, page.title) for page in listed if not page.is_own]
    are_all_mapped = len(topics) <= topic_map.MOST_MAPPED
    pages = paginate(request, [page for page in listed if page.is_own or not are_all_mapped], INDEX_SIZE)
    mapped = topic_map.map_of(topics, clocks.moment) if pages.number == 1 else []
    context = {"clocks": clocks, "pages": pages, "count": len(listed), "mapped": mapped}
    return render(request, "wiki/index.html", context)


@screen_view(Role.READER)
def page(request: MemberRequest, slug: str) -> HttpResponse:
    clocks = Clocks.of(request)
    shown = showing.show(get_object_or_404(Page, slug=slug), clocks.moment)
    if not shown.is_live and (elsewhere := addresses.destination(shown.page, clocks.moment)):
        return redirect(reverse("page", args=[request.tenant.slug, elsewhere.slug]) + clocks.query)
    links = Links(clocks.moment)
    linking, backlink_count = graph.first_backlinks(shown.page, links, LISTED_BESIDE)
    context = {
        "clocks": clocks,
        "page": shown.page,
        "shown": shown,
        "was_a_topic": not shown.is_live and addresses.was_a_topic(shown.page, clocks.moment),
        "rendered": page_html(shown.tree, request.tenant.slug, clocks),
        "sources": showing.sources_of(shown.page, clocks.moment)[:LISTED_BESIDE],
        "backlinks": linking,
        "backlink_count": backlink_count,
        "graph": drawn(graph.around(shown, links)) if shown.is_live else None,
        "events": shown.page.events.defer("markdown").order_by("-sequence")[:RECENT_EVENTS],
    }
    return render(request, "wiki/page.html", context, status=200 if shown.is_live else 404)


@screen_view(Role.READER)
def mentions(request: MemberRequest, slug: str) -> HttpResponse:
    clocks, mentioned = Clocks.of(request), get_object_or_404(Page, slug=slug)
    if elsewhere := addresses.destination(mentioned, clocks.moment):
        return redirect(reverse("mentions", args=[request.tenant.slug, elsewhere.slug]) + clocks.query)
    every = gathering.mentions_of(mentioned, clocks.moment).values_list("claim", flat=True)
    ids = paginate(request, list(dict.fromkeys(every)))
    context = {"clocks": clocks, "page": mentioned, "ids": ids, "claims": cited(claims.show(list(ids), clocks.moment))}
    return render(request, "wiki/mentions.html", context)


@screen_view(Role.READER)
def backlinks(request: MemberRequest, slug: str) -> HttpResponse:
    clocks, linked = Clocks.of(request), get_object_or_404(Page, slug=slug)
    if elsewhere := addresses.destination(linked, clocks.moment):
        return redirect(reverse("backlinks", args=[request.tenant.slug, elsewhere.slug]) + clocks.query)
    linking = paginate(request, graph.backlinks(linked, Links(clocks.moment)), INDEX_SIZE)
    return render(request, "wiki/backlinks.html", {"clocks": clocks, "page": linked, "linking": linking})


@vary_on_headers("HX-Request", "HX-Boosted")
@screen_view(Role.READER)
def claim(request: MemberRequest, anchor: str) -> HttpResponse:
    """A claim's evidence, as a page of its own or as the inside of a citation's pop-up."""
    clocks, found = Clocks.of(request), get_object_or_404(Claim, anchor=anchor)
    if not (lineage := lineage_of(found, clocks.moment)):
        raise Http404
    context = {
        "clocks": clocks,
        "cited": cited([lineage.claim])[0],
        "is_in_force": lineage.in_force,
        "rivals": lineage.rivals,
        "successors": lineage.successors,
    }
    if request.htmx and not request.htmx.boosted:
        return render(request, "wiki/evidence.html", context)
    rows = lineage.claim.evidence
    row = next((row for row in rows if str(row.source_id) == request.GET.get("source")), rows[0])
    context |= {"versions": versions(found, clocks.moment), "row": row, "around": neighbours.around(row, clocks.moment)}
    return render(request, "wiki/claim.html", context)
