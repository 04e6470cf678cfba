"""The screens of connections."""

from collections.abc import Generator
from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from curation.api.connections import ConnectionChangeSerializer, NewConnectionSerializer, SyncSerializer
from curation.connectors import connections
from curation.connectors.scheduling import being_synced
from curation.models import Connection
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.views.parameters import paginate
from wiki.views.streaming import bounded

TRY_AGAIN = "Trail is too busy to test the connection now. Try again."
INTERVALS = {1: "every hour", 6: "every 6 hours", 24: "every day", 168: "every week"}


@screen_view(Role.ADMIN)
def listed(request: MemberRequest) -> HttpResponse:
    syncing = being_synced()  # asked first: a sync that ends meanwhile must cause one more refresh
    rows = connections.with_counts().order_by(F("failing_since").asc(nulls_last=True), "name", "id")
    return render(request, "connections/list.html", {"connections": rows, "syncing": syncing})


@screen_view(Role.ADMIN)
def new(request: MemberRequest) -> HttpResponse:
    if (kind := request.GET.get("kind", Connection.Kind.GIT)) not in connections.SETTINGS:
        raise Http404
    return render(request, "connections/new.html", {"connection": Connection(kind=kind), "intervals": INTERVALS})


@screen_view(Role.ADMIN)
def shown(request: MemberRequest, pk: int) -> HttpResponse:
    is_syncing = pk in being_synced()
    connection = get_object_or_404(connections.with_counts(), pk=pk)
    intervals = {connection.every_hours: f"every {connection.every_hours} hours"} | INTERVALS
    context = {"connection": connection, "is_syncing": is_syncing, "intervals": dict(sorted(intervals.items()))}
    context["files"] = paginate(request, connection.files.select_related("source").order_by("is_gone", "source__name"))
    return render(request, "connections/connection.html", context)


@form_view(Role.ADMIN)
def connect(request: MemberRequest) -> HttpResponse:
    connection = connections.connect(actor=request.actor, **checked(NewConnectionSerializer, _typed(request)))
    return redirect("connection", request.tenant.slug, connection.pk)


@form_view(Role.ADMIN)
def test(request: MemberRequest) -> Any:
    """The body is made once the view's transaction has ended."""
    connection = connections.drafted(**checked(NewConnectionSerializer, request.POST.dict() | {"groups": []}))

    def trial() -> Generator[str, None, None]:
        yield render_to_string("connections/trial.html", {"trial": connections.try_out(connection)})

    return StreamingHttpResponse(bounded(request, trial(), otherwise=TRY_AGAIN))


@form_view(Role.ADMIN)
def change(request: MemberRequest, pk: int) -> HttpResponse:
    connection = get_object_or_404(Connection.places(), pk=pk)
    connections.change(connection, actor=request.actor, **checked(ConnectionChangeSerializer, _typed(request)))
    messages.success(request, "Saved.")
    return back(request)


@form_view(Role.ADMIN)
def sync(request: MemberRequest, pk: int) -> HttpResponse:
    connection = get_object_or_404(Connection.places(), pk=pk)
    connections.sync_now(connection, actor=request.actor, **checked(SyncSerializer, request.POST))
    return back(request)


@form_view(Role.ADMIN)
def disconnect(request: MemberRequest, pk: int) -> HttpResponse:
    connections.disconnect(get_object_or_404(Connection.places(), pk=pk), actor=request.actor)
    messages.success(request, "It is no longer synced. Its sources stay as they are.")
    return redirect("connections", request.tenant.slug)


def _typed(request: MemberRequest) -> dict[str, Any]:
    """An empty secret leaves the stored one. No choice of readers is never taken to mean everyone."""
    chosen, is_for_everyone = request.POST.getlist("groups"), "everyone" in request.POST
    if bool(chosen) == is_for_everyone:
        raise Refusal("Say who may read what it brings: either everyone, or some groups.")
    typed: dict[str, Any] = request.POST.dict() | {"groups": chosen, "adopt": "adopt" in request.POST}
    return {name: value for name, value in typed.items() if name != "secret" or value}
