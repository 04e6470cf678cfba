"""Signing in, and the decorator that opens a tenant's scope for a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Membership, Role, Tenant, User
from tenants.scope import tenant_scope

View = Callable[..., HttpResponse]


class MemberRequest(HttpRequest):
    tenant: Tenant
    actor: Actor
    is_editor: bool
    is_admin: bool


def member_view(needed: Role) -> Callable[[View], View]:
    """Run a view in the scope of the tenant in its URL. To an outsider, that tenant does not exist."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def scoped(request: MemberRequest, tenant: str, **arguments: Any) -> HttpResponse:
            memberships = Membership.objects.select_related("tenant", "user")
            membership = get_object_or_404(memberships, tenant__slug=tenant, user=request.user)
            role = Role(membership.role)
            if not role.includes(needed):
                raise PermissionDenied(f"This needs the {needed} role.")
            request.tenant, request.actor = membership.tenant, Actor.person(membership.user)
            request.is_editor, request.is_admin = role.includes(Role.EDITOR), role.includes(Role.ADMIN)
            try:
                with tenant_scope(membership.tenant_id):
                    return view(request, **arguments)
            except Refusal as refusal:
                if request.method != "POST":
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


def sign_in(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and default_token_generator.check_token(user, token):
        auth.login(request, user)
    elif not user or request.user != user:
        return render(request, "tenants/signed_out.html", {"link_is_spent": True}, status=403)
    return redirect("home")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("signed-out")


def signed_out(request: HttpRequest) -> HttpResponse:
    return render(request, "tenants/signed_out.html")


@login_required
def home(request: HttpRequest) -> HttpResponse:
    tenants = list(Tenant.objects.filter(memberships__user=request.user.pk).order_by("name"))
    if len(tenants) == 1:
        return redirect("index", tenants[0].slug)
    return render(request, "tenants/choose.html", {"tenants": tenants})
