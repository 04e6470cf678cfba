"""The screen of followed addresses."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.api.addresses import FollowSerializer
from curation.connectors import addresses, connections
from curation.connectors.scheduling import being_synced
from curation.models import Connection
from sources.addresses import without_query
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.views.parameters import paginate


@screen_view(Role.EDITOR)
def followed(request: MemberRequest) -> HttpResponse:
    fetching = being_synced()  # asked first: a fetch that ends meanwhile must cause one more refresh
    rows = Connection.addresses().select_related("source").order_by(F("failing_since").asc(nulls_last=True), "-id")
    page = paginate(request, rows)
    shown = [(address, address.url if request.is_admin else without_query(address.url)) for address in page]
    return render(request, "mirrors/addresses.html", {"addresses": page, "shown": shown, "fetching": fetching})


@form_view(Role.EDITOR)
def follow(request: MemberRequest) -> HttpResponse:
    fields = {**checked(FollowSerializer, request.POST), "compile": "search_only" not in request.POST}
    addresses.follow(actor=request.actor, **fields)
    return redirect("urls", request.tenant.slug)


@form_view(Role.EDITOR)
def fetch(request: MemberRequest, pk: int) -> HttpResponse:
    address = get_object_or_404(Connection.addresses(), pk=pk)
    connections.sync_now(address, actor=request.actor, accept="accept" in request.POST)
    return back(request)


@form_view(Role.EDITOR)
def unfollow(request: MemberRequest, pk: int) -> HttpResponse:
    connections.disconnect(get_object_or_404(Connection.addresses(), pk=pk), actor=request.actor)
    messages.success(request, "It is no longer fetched. Its source stays as it is.")
    return back(request)
