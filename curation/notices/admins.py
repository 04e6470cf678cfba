"""What admins are told: that a connection has begun to fail."""

from collections.abc import Mapping

from curation.inbox.models import Item
from curation.models import Connection
from tenants.models import Membership, Role


def news(members: Mapping[int, Membership]) -> list[tuple[int, Item]]:
    untold = Connection.places().filter(failing_since__isnull=False, is_failure_told=False)
    # The lock keeps each from being removed until its notices are written.
    if not (failing := list(untold.select_for_update(no_key=True).order_by("id").values_list("pk", flat=True))):
        return []
    Connection.objects.filter(pk__any=failing).update(is_failure_told=True)
    admins = [user for user, member in members.items() if Role(member.role).includes(Role.ADMIN)]
    return [(user, Item(kind=Item.Kind.SYNC_FAILED, connection_id=pk)) for user in admins for pk in failing]
