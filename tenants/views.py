"""The decorators that open a tenant's scope for a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe
from django_htmx.middleware import HtmxDetails

from tenants import groups, refilling, turns
from tenants.actors import Actor
from tenants.errors import Outage, Outdated, Refusal
from tenants.models import Membership, Role, Tenant
from tenants.scope import tenant_scope
from tenants.viewers import Viewer, viewing_as

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    tenant: Tenant
    membership: Membership
    actor: Actor
    viewer: Viewer
    viewed_as: Membership | None  # An admin is seeing the wiki as this member does.
    is_editor: bool
    is_admin: bool
    htmx: HtmxDetails


def member_view(needed: Role, *, serves_closed_tenants: bool = False) -> Callable[[View], View]:
    """Run a view in the scope of the tenant in its URL. To an outsider, that tenant does not exist."""

    def decorate(view: View) -> View:
        @wraps(view)
        def scoped(request: MemberRequest, tenant: str, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # Signing in ends with a GET, which the address of a form does not answer.
                is_reading = request.method in ("GET", "HEAD")
                return redirect_to_login(request.get_full_path() if is_reading else _sending_screen(request, tenant))
            memberships = Membership.objects.select_related("tenant", "user")
            membership = get_object_or_404(memberships, tenant__slug=tenant, user=request.user)
            if membership.tenant.state != Tenant.State.OPEN and not serves_closed_tenants:
                return _closed(request, membership)
            _admit(request, membership, needed)
            turns.take(membership.tenant_id)
            try:
                with viewing_as(request.viewer), tenant_scope(membership.tenant_id):
                    response = view(request, **arguments)
            except Refusal as refusal:
                return _refused(request, refusal)
            if request.method == "GET":
                if isinstance(response, HttpResponseNotAllowed):
                    return _not_a_screen(request, response)
                refilling.refill(request, response)
            return response

        return scoped

    return decorate


def screen_view(needed: Role) -> Callable[[View], View]:
    """A member's view that only shows something."""
    return lambda view: member_view(needed)(require_safe(view))


def form_view(needed: Role) -> Callable[[View], View]:
    """A member's view that only takes a form."""
    return lambda view: member_view(needed)(require_POST(view))


def _admit(request: MemberRequest, membership: Membership, needed: Role) -> None:
    request.viewed_as = _viewed_as(request, membership)
    request.viewer = groups.viewer_of(request.viewed_as or membership)
    role = Role((request.viewed_as or membership).role)
    if not role.includes(needed):
        raise PermissionDenied(f"This needs the {needed} role.")
    request.tenant, request.membership = membership.tenant, membership
    request.actor = Actor.person(membership.user, is_reader=role == Role.READER)
    request.is_editor, request.is_admin = role.includes(Role.EDITOR), role.includes(Role.ADMIN)


def viewed_as_key(tenant: Tenant) -> str:
    """Under which the session holds the member as whom an admin sees this wiki."""
    return f"viewed as in {tenant.pk}"


def _viewed_as(request: MemberRequest, own: Membership) -> Membership | None:
    if not (pk := request.session.get(viewed_as_key(own.tenant))) or not Role(own.role).includes(Role.ADMIN):
        return None
    return own.tenant.memberships.filter(pk=pk, role__in=[Role.READER, Role.EDITOR]).select_related("user").first()


def _closed(request: MemberRequest, membership: Membership) -> HttpResponse:
    context = {"closed": membership.tenant, "is_owner": membership.role == Role.OWNER}
    with timezone.override(membership.tenant.time_zone):
        return render(request, "tenants/closed.html", context, status=410)


def _refused(request: MemberRequest, refusal: Refusal) -> HttpResponse:
    if request.method != "POST":
        if isinstance(refusal, Outage):
            raise refusal
        return render(request, "refused.html", {"cause": refusal}, status=400)
    # A script that sent the form leaves it as it is. When someone else got there first, the screen is out of date.
    if request.htmx and not isinstance(refusal, Outdated):
        return HttpResponse(str(refusal), status=422, content_type="text/plain; charset=utf-8")
    messages.error(request, str(refusal))
    screen = _sending_screen(request, request.tenant.slug)
    refilling.keep(request, screen)
    return redirect(screen)


def _not_a_screen(request: MemberRequest, refusal: HttpResponseNotAllowed) -> HttpResponse:
    cause = "This address takes a form, and none was sent. Nothing was changed."
    response = render(request, "refused.html", {"cause": cause}, status=refusal.status_code)
    response["Allow"] = refusal["Allow"]
    return response


def back(request: MemberRequest) -> HttpResponse:
    """Return to the page that sent a form."""
    return redirect(_sending_screen(request, request.tenant.slug))


def _sending_screen(request: HttpRequest, slug: str) -> str:
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, request.get_host()):
        return referrer
    return reverse("index", args=[slug])
