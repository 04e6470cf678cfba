"""The screens on which a tenant's members, invitations and keys are managed."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from tenants import actions, invitations
from tenants.api.base import checked
from tenants.api.serializers import InvitationSerializer, KeySerializer, MemberSerializer, TenantSerializer
from tenants.models import ApiKey, Invitation, Role
from tenants.views import MemberRequest, member_view


class KeyFormSerializer(KeySerializer):
    days = serializers.IntegerField(min_value=0, max_value=3650)  # 0: it never expires


def _role(request: MemberRequest) -> Role:
    return Role(request.membership.role)


def _grantable(request: MemberRequest) -> list[Role]:
    return [role for role in Role if _role(request).includes(role)]


@member_view(Role.ADMIN)
@require_POST
def configure(request: MemberRequest) -> HttpResponse:
    actions.configure_tenant(request.tenant, actor=request.actor, **checked(TenantSerializer, request.POST))
    messages.success(request, "Saved.")
    return redirect("settings", request.tenant.slug)


@member_view(Role.ADMIN)
@require_safe
def members(request: MemberRequest) -> HttpResponse:
    context = {
        "members": request.tenant.memberships.select_related("user").order_by("user__email"),
        "invitations": Invitation.objects.order_by("email"),
        "roles": _grantable(request),
    }
    return render(request, "tenants/members.html", context)


@member_view(Role.ADMIN)
@require_POST
def set_role(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(request.tenant.memberships, pk=pk)
    role = Role(checked(MemberSerializer, request.POST)["role"])
    actions.set_role(member, role, actor=request.actor, within=_role(request))
    messages.success(request, f"{member.user.email} now has the {role} role.")
    return redirect("settings" if member == request.membership else "members", request.tenant.slug)


@member_view(Role.ADMIN)
@require_POST
def remove_member(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(request.tenant.memberships, pk=pk)
    actions.remove_member(member, actor=request.actor, within=_role(request))
    messages.success(request, f"Removed {member.user.email}. Their keys have ended.")
    return redirect("home") if pk == request.membership.pk else redirect("members", request.tenant.slug)


@member_view(Role.READER)
@require_POST
def leave(request: MemberRequest) -> HttpResponse:
    actions.remove_member(request.membership, actor=request.actor, within=_role(request))
    messages.success(request, f"You have left {request.tenant.name}.")
    return redirect("account")


@member_view(Role.ADMIN)
@require_POST
def invite(request: MemberRequest) -> HttpResponse:
    fields = checked(InvitationSerializer, request.POST)
    made = invitations.invite(
        request.membership, fields["email"], fields["role"], actor=request.actor, within=_role(request), request=request
    )
    unsent = " This server sends no mail, so whoever runs it will find the link in its console."
    messages.success(request, f"Invited {made.email}.{'' if settings.SENDS_MAIL else unsent}")
    return redirect("members", request.tenant.slug)


@member_view(Role.ADMIN)
@require_POST
def withdraw_invitation(request: MemberRequest, pk: int) -> HttpResponse:
    invitations.withdraw(get_object_or_404(Invitation, pk=pk), actor=request.actor)
    messages.success(request, "Withdrew the invitation.")
    return redirect("members", request.tenant.slug)


def _keys(request: MemberRequest) -> QuerySet[ApiKey]:
    """An admin sees everyone's, and any other member their own."""
    return (request.tenant.keys if request.is_admin else request.membership.keys).select_related("membership__user")


def _keys_screen(request: MemberRequest, secret: str = "") -> HttpResponse:
    context = {"keys": _keys(request).order_by("-id"), "roles": _grantable(request), "secret": secret}
    return render(request, "tenants/keys.html", context)


@member_view(Role.READER)
@require_safe
def keys(request: MemberRequest) -> HttpResponse:
    return _keys_screen(request)


@member_view(Role.READER)
@require_POST
@never_cache
def create_key(request: MemberRequest) -> HttpResponse:
    """It answers with the screen and not a redirect, so that the key is kept in no cookie or session."""
    fields = checked(KeyFormSerializer, request.POST)
    expires_at = timezone.now() + timedelta(days=fields["days"]) if fields["days"] else None
    secret = actions.create_key(
        request.membership, fields["role"], name=fields.get("name", ""), expires_at=expires_at, actor=request.actor
    )
    return _keys_screen(request, secret)


@member_view(Role.READER)
@require_POST
def revoke_key(request: MemberRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(_keys(request), pk=pk)
    actions.revoke_key(key, actor=request.actor)
    messages.success(request, f"Revoked {key.prefix}…")
    return redirect("keys", request.tenant.slug)
