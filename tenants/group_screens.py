"""The screens on which admins manage groups, and see the wiki as a member does."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tenants import auditing, groups
from tenants.api.base import checked
from tenants.api.serializers import GroupSerializer
from tenants.models import Group, Role
from tenants.views import MemberRequest, form_view, screen_view, viewed_as_key


@screen_view(Role.ADMIN)
def listed(request: MemberRequest) -> HttpResponse:
    context = {
        "groups": groups.standing(),
        "members": request.tenant.memberships.select_related("user").order_by("user__email"),
        "has_provider": bool(settings.GROUPS_CLAIM),
    }
    return render(request, "tenants/groups.html", context)


@form_view(Role.ADMIN)
def save(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    group = Group() if pk is None else get_object_or_404(groups.standing(), pk=pk)
    groups.save(group, actor=request.actor, **checked(GroupSerializer, request.POST))
    messages.success(request, f"Saved {group.name}.")
    return redirect("groups", request.tenant.slug)


@form_view(Role.ADMIN)
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    groups.delete(group := get_object_or_404(groups.standing(), pk=pk), actor=request.actor)
    messages.success(request, f"Deleted {group.name}. Its sources stay restricted.")
    return redirect("groups", request.tenant.slug)


@form_view(Role.ADMIN)
def view_as(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(request.tenant.memberships.filter(role__in=[Role.READER, Role.EDITOR]), pk=pk)
    request.session[viewed_as_key(request.tenant)] = member.pk
    auditing.record(request.actor, auditing.Kind.ACCESS, "viewed the wiki as", member.user.email)
    return redirect("index", request.tenant.slug)


@form_view(Role.READER)
def view_as_oneself(request: MemberRequest) -> HttpResponse:
    request.session.pop(viewed_as_key(request.tenant), None)
    return redirect("index", request.tenant.slug)
