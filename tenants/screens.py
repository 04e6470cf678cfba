"""The screens on which a tenant's members, invitations and keys are managed."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from rest_framework import serializers

from tenants import actions, days, groups, invitations
from tenants.api.base import checked
from tenants.api.serializers import InvitationSerializer, KeySerializer, MemberSerializer, TenantSerializer
from tenants.models import ApiKey, Invitation, Membership, Role
from tenants.scope import lock
from tenants.sql import MAX_ID
from tenants.views import MemberRequest, member_view, screen_view

asks_first = require_http_methods(["GET", "HEAD", "POST"])


class KeyFormSerializer(KeySerializer):
    days = serializers.IntegerField(min_value=0, max_value=3650)  # 0: it never expires
    is_narrowed = serializers.BooleanField(default=False)
    newest = serializers.IntegerField(default=0, min_value=0, max_value=MAX_ID)  # of their keys, when it was shown


def _role(request: MemberRequest) -> Role:
    return Role(request.membership.role)


def _grantable(request: MemberRequest) -> list[Role]:
    return [role for role in Role if _role(request).includes(role)]


def _confirmation(request: MemberRequest, question: str, consequence: str, **form: Any) -> HttpResponse:
    """The screen before something that cannot be taken back. Its form goes to the same address."""
    return render(request, "tenants/confirm.html", {"question": question, "consequence": consequence, **form})


@member_view(Role.ADMIN)
@require_POST
def configure(request: MemberRequest) -> HttpResponse:
    actions.configure_tenant(request.tenant, actor=request.actor, **checked(TenantSerializer, request.POST))
    messages.success(request, "Saved.")
    return redirect("settings", request.tenant.slug)


@screen_view(Role.ADMIN)
def members(request: MemberRequest) -> HttpResponse:
    context = {
        "members": request.tenant.memberships.select_related("user").order_by("user__email"),
        "invitations": Invitation.objects.order_by("email"),
        "roles": _grantable(request),
        "has_groups": groups.standing().exists(),
    }
    return render(request, "tenants/members.html", context)


@member_view(Role.ADMIN)
@asks_first
def set_role(request: MemberRequest, pk: int) -> HttpResponse:
    member, tenant = get_object_or_404(request.tenant.memberships, pk=pk), request.tenant
    role = Role(checked(MemberSerializer, request.POST or request.GET)["role"])
    if request.method != "POST":
        question, consequence = f"Give {member.user.email} the {role} role?", "You cannot take a higher role back."
        return _confirmation(request, question, consequence, button="Step down", back="members", fields={"role": role})
    is_stepping_down = member == request.membership and not role.includes(_role(request))
    if is_stepping_down and "confirmed" not in request.POST:
        return redirect(reverse("set-role", args=[tenant.slug, pk], query={"role": role}))
    actions.set_role(member, role, actor=request.actor, within=_role(request))
    messages.success(request, f"{member.user.email} now has the {role} role.")
    return redirect("settings" if member == request.membership else "members", tenant.slug)


@member_view(Role.ADMIN)
@asks_first
def remove_member(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(request.tenant.memberships, pk=pk)
    if request.method != "POST":
        consequence = f"They lose their access at once, and need an invitation to come back. {_keys_ending(member)}"
        return _confirmation(request, f"Remove {member.user.email}?", consequence, button="Remove", back="members")
    actions.remove_member(member, actor=request.actor, within=_role(request))
    messages.success(request, f"Removed {member.user.email}. Their keys have ended.")
    return redirect("home") if pk == request.membership.pk else redirect("members", request.tenant.slug)


@member_view(Role.READER)
@asks_first
def leave(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        consequence = f"You will need an invitation to come back. {_keys_ending(request.membership)}"
        return _confirmation(request, f"Leave {request.tenant.name}?", consequence, button="Leave", back="settings")
    actions.remove_member(request.membership, actor=request.actor, within=_role(request))
    messages.success(request, f"You have left {request.tenant.name}.")
    return redirect("account")


def _keys_ending(member: Membership) -> str:
    names = [_name_of(key) for key in member.keys.order_by("id") if key.status == "active"]
    return f"These keys stop working: {', '.join(names)}." if names else ""


def _name_of(key: ApiKey) -> str:
    return f"{key.name} ({key.prefix}…)" if key.name else f"{key.prefix}…"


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
@asks_first
def withdraw_invitation(request: MemberRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk)
    if request.method != "POST":
        question = f"Withdraw the invitation of {invitation.email}?"
        return _confirmation(request, question, "Its link stops working.", button="Withdraw", back="members")
    invitations.withdraw(invitation, actor=request.actor)
    messages.success(request, "Withdrew the invitation.")
    return redirect("members", request.tenant.slug)


def _keys(request: MemberRequest) -> QuerySet[ApiKey]:
    """An admin sees everyone's, and any other member their own."""
    return (request.tenant.keys if request.is_admin else request.membership.keys).select_related("membership__user")


def _keys_screen(request: MemberRequest, secret: str = "") -> HttpResponse:
    listed = list(_keys(request).order_by("-id"))
    newest = max((key.pk for key in listed if key.membership == request.membership), default=0)
    context = {"keys": listed, "newest": newest, "roles": _grantable(request), "secret": secret}
    return render(request, "tenants/keys.html", context)


@screen_view(Role.READER)
def keys(request: MemberRequest) -> HttpResponse:
    return _keys_screen(request)


@member_view(Role.READER)
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def create_key(request: MemberRequest) -> HttpResponse:
    """It answers with the screen and not a redirect, so that the key is kept in no cookie or session."""
    if request.method != "POST":
        return _keys_screen(request)
    fields = checked(KeyFormSerializer, request.POST)
    name = fields.get("name", "")
    lock("keys")  # a double click sends the form twice at once
    if made := request.membership.keys.filter(name=name, pk__gt=fields["newest"]).first():
        messages.info(request, f"That form has already made the key {_name_of(made)}, which cannot be shown again.")
        return redirect("keys", request.tenant.slug)
    expires_at = timezone.now() + timedelta(days=fields["days"]) if fields["days"] else None
    ticked = fields.get("groups") or []
    narrowed = groups.checked_ids(ticked, request.viewer) if fields["is_narrowed"] or ticked else None
    secret = actions.create_key(
        request.membership, fields["role"], name=name, expires_at=expires_at, groups=narrowed, actor=request.actor
    )
    return _keys_screen(request, secret)


@member_view(Role.READER)
@asks_first
def revoke_key(request: MemberRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(_keys(request), pk=pk)
    if request.method != "POST":
        use = f"It was last used on {days.shown(key.last_used_at)}." if key.last_used_at else "It has never been used."
        consequence = f"Whatever uses it stops working at once, and it cannot be brought back. {use}"
        return _confirmation(request, f"Revoke the key {_name_of(key)}?", consequence, button="Revoke", back="keys")
    actions.revoke_key(key, actor=request.actor)
    messages.success(request, f"Revoked {key.prefix}…")
    return redirect("keys", request.tenant.slug)
