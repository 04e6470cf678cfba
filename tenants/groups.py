"""Groups of members, and what each member and key may read."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from tenants.actions import clean_email
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import ApiKey, Group, Membership, Role, User
from tenants.scope import lock, tenant_in_scope, tenant_scope
from tenants.viewers import EVERYTHING, Viewer

PROVIDER = Actor("single sign-on")
NOBODY_BUT_ADMINS = "admins"


def viewer_of(member: Membership) -> Viewer:
    return EVERYTHING if Role(member.role).includes(Role.ADMIN) else Viewer(frozenset(member.groups))


def viewer_with(key: ApiKey) -> Viewer:
    """A key reads what its holder may, or less if it was narrowed."""
    holder = viewer_of(key.membership)
    if key.groups is None:
        return holder
    return Viewer(frozenset(group for group in key.groups if holder.may_read([group])))


def standing() -> QuerySet[Group]:
    return Group.objects.filter(deleted_at=None).order_by("name")


def within_reach(viewer: Viewer) -> QuerySet[Group]:
    """Those that a viewer may restrict something to."""
    return standing() if viewer.groups is None else standing().filter(pk__any=viewer.groups)


def checked_ids(ids: Collection[int], viewer: Viewer) -> list[int]:
    known = set(within_reach(viewer).filter(pk__any=ids).values_list("pk", flat=True)) if ids else set()
    if unknown := sorted(set(ids) - known):
        whose = "" if viewer.reads_all else " among your own"
        raise Refusal(f"There is no group with the id {unknown[0]}{whose}.")
    return sorted(known)


def names_of(ids: Collection[int]) -> str:
    """Who may read something that has these groups."""
    if not ids:
        return "everyone"
    return ", ".join(standing().filter(pk__any=ids).values_list("name", flat=True)) or NOBODY_BUT_ADMINS


def only_admins() -> list[int]:
    """The groups of a source that no member may read: one with no name, which was deleted from the start."""
    lock("groups")
    found = Group.objects.filter(name="").exclude(deleted_at=None).first()
    return [(found or Group.objects.bulk_create([Group(name="", deleted_at=timezone.now())])[0]).pk]


def members_of(group: Group) -> QuerySet[Membership]:
    return _members().filter(groups__contains=[group.pk])


def save(group: Group, *, actor: Actor, name: str, members: Sequence[str] = (), provider_name: str = "") -> Group:
    """Make or change a group. `members` are the addresses of all who are to be in it."""
    lock("groups")
    group.name, group.provider_name = " ".join(name.split()), provider_name
    if standing().filter(name__iexact=group.name).exclude(pk=group.pk).exists():
        raise Refusal(f"There is already a group called {group.name}.")
    addresses = set(map(clean_email, members))
    wanted = list(_members().filter(user__email__in=addresses))
    if strangers := sorted(addresses - {member.user.email for member in wanted}):
        raise Refusal(f"{strangers[0]} is not a member of this organisation. Invite them first.")
    actor.signs(group).save()
    _set_members(group, wanted, actor)
    return group


def delete(group: Group, *, actor: Actor) -> None:
    """Its sources keep its id, so that they stay closed. Admins still read them."""
    lock("groups")
    _set_members(group, [], actor)
    group.deleted_at = timezone.now()
    actor.signs(group).save(update_fields=["deleted_at"])


def follow_provider(user: User, told: Collection[str]) -> None:
    """Put someone in just those of the provider's groups that it has named for them."""
    for tenant in user.memberships.values_list("tenant", flat=True):
        with tenant_scope(tenant):
            lock("groups")
            mirrored = dict(standing().exclude(provider_name="").values_list("pk", "provider_name"))
            for member in _members().filter(user=user):
                chosen = set(member.groups) - mirrored.keys()
                _set_groups(member, chosen | {pk for pk, name in mirrored.items() if name in told}, PROVIDER)


def _members() -> QuerySet[Membership]:
    return Membership.objects.filter(tenant=tenant_in_scope()).select_related("user").order_by("user__email")


def _set_members(group: Group, wanted: Sequence[Membership], actor: Actor) -> None:
    for member in members_of(group).exclude(pk__any=[member.pk for member in wanted]):
        _set_groups(member, set(member.groups) - {group.pk}, actor)
    for member in wanted:
        _set_groups(member, {*member.groups, group.pk}, actor)


def _set_groups(member: Membership, groups: Iterable[int], actor: Actor) -> None:
    if (ordered := sorted(groups)) != member.groups:
        member.groups = ordered
        actor.signs(member).save(update_fields=["groups"])
