"""Whom a notice can go to."""

from collections import defaultdict
from collections.abc import Iterable

from tenants import groups
from tenants.models import Membership
from tenants.scope import tenant_in_scope
from tenants.viewers import Viewer


def active_members(*only: int) -> dict[int, Membership]:
    """By user. With no user given, all of them."""
    members = Membership.objects.filter(tenant=tenant_in_scope(), user__is_active=True).select_related("user", "tenant")
    if only:
        members = members.filter(user__any=only)
    return {member.user_id: member for member in members.order_by("user__email")}


def by_viewer(members: Iterable[Membership]) -> dict[Viewer, list[int]]:
    """The users who read the same, so that what they are told is worked out once."""
    alike = defaultdict(list)
    for member in members:
        alike[groups.viewer_of(member)].append(member.user_id)
    return alike
