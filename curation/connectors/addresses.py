"""Follow a web address: a connection to one page or file, which an editor may make."""

from django.db.models import Q

from curation.connectors import connections, scheduling
from curation.models import Connection
from sources import access
from sources.addresses import without_query
from sources.names import clean_name
from tenants import groups
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Membership
from tenants.scope import lock
from tenants.viewers import EVERYTHING, NO_GROUPS, Viewer, current_viewer, reading_everything

DEFAULT_HOURS = 24
MAX_ADDRESSES = 2000


def follow(
    url: str, *, actor: Actor, name: str = "", every_hours: int = DEFAULT_HOURS, compile: bool = True
) -> Connection:
    """Following an address again changes its settings. With the `name` of a source, it revises that source."""
    url = connections.checked_address(url).geturl()
    name = clean_name(name) if name else ""
    lock("web addresses")
    if name and not access.source_named(name, current_viewer()):
        access.groups_of_a_new_source(name, (), current_viewer())  # refuses a folder that is hidden
    with reading_everything():
        address = Connection.addresses().select_for_update().filter(url=url).first()
    if address and not Connection.addresses().filter(pk=address.pk).exists():
        raise Refusal("You cannot follow this address.")
    address = address or Connection(
        kind=Connection.Kind.ADDRESS, url=url, adopt=True, added_by=actor.name, adder_id=actor.user_id
    )
    if not address.pk and Connection.addresses().count() >= MAX_ADDRESSES:
        raise Refusal(f"Trail follows at most {MAX_ADDRESSES:,} addresses for one organisation.")
    if name and address.source and name not in (address.path, address.source.name):
        raise Refusal(f"This address is already followed as {address.source.name}.")
    rivals = Connection.addresses().filter(Q(path=name) | Q(source__name=name)).exclude(url=url)
    if name and (rival := rivals.first()):
        raise Refusal(f"{name} already follows {without_query(rival.url)}. Stop following that first.")
    address.path, address.every_hours, address.compile = name or address.path, every_hours, compile
    action = "changed" if address.pk else "followed"
    address.save()
    connections.record(address, action, actor, f"every {every_hours} hours" + ("" if compile else "; search only"))
    scheduling.sync_soon(address)
    return address


def viewer_of_adder(address: Connection) -> Viewer:
    """Its first fetch must not revise a source, or add to a folder, that is hidden from them."""
    if not address.adder_id:
        return EVERYTHING
    member = Membership.objects.filter(tenant=address.tenant_id, user=address.adder_id).first()
    return groups.viewer_of(member) if member else NO_GROUPS
