"""The decorator that opens a tenant's scope for a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from tenants import turns
from tenants.actors import Actor
from tenants.errors import Outage, Refusal
from tenants.models import Membership, Role, Tenant
from tenants.scope import tenant_scope

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    tenant: Tenant
    membership: Membership
    actor: Actor
    is_editor: bool
    is_admin: bool
    htmx: HtmxDetails


def member_view(needed: Role) -> Callable[[View], View]:
    """Run a view in the scope of the tenant in its URL. To an outsider, that tenant does not exist."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def scoped(request: MemberRequest, tenant: str, **arguments: Any) -> HttpResponseBase:
            memberships = Membership.objects.select_related("tenant", "user")
            membership = get_object_or_404(memberships, tenant__slug=tenant, user=request.user)
            role = Role(membership.role)
            if not role.includes(needed):
                raise PermissionDenied(f"This needs the {needed} role.")
            request.tenant, request.actor = (
                membership.tenant,
                Actor(membership.user.email, membership.user, role == Role.READER),
            )
            request.membership = membership
            request.is_editor, request.is_admin = role.includes(Role.EDITOR), role.includes(Role.ADMIN)
            turns.take(membership.tenant_id)
            try:
                with tenant_scope(membership.tenant_id):
                    return view(request, **arguments)
            except Refusal as refusal:
                if request.method != "POST":
                    if isinstance(refusal, Outage):
                        raise
                    return render(request, "refused.html", {"cause": refusal}, status=400)
                messages.error(request, str(refusal))
                return back(request)

        return scoped

    return decorate


def back(request: MemberRequest) -> HttpResponse:
    """Return to the page that sent a form."""
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, request.get_host()):
        return redirect(referrer)
    return redirect("index", request.tenant.slug)
