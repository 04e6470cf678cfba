"""Follow web addresses: add one, and queue its fetches."""

from urllib.parse import SplitResult, urlsplit

from django.db.models import Q

from curation.connectors import scheduling
from curation.models import WebAddress
from sources import access
from sources.addresses import without_query
from sources.names import clean_name
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.scope import lock
from tenants.viewers import current_viewer, reading_everything

DEFAULT_HOURS = 24
MAX_HOURS = 24 * 366
MAX_ADDRESSES = 2000


def follow(
    url: str, *, actor: Actor, name: str = "", every_hours: int = DEFAULT_HOURS, compile: bool = True
) -> WebAddress:
    """Following an address again changes its settings. With the `name` of a source, it revises that source."""
    url = checked_address(url).geturl()
    name = clean_name(name) if name else ""
    lock("web addresses")
    if name and not access.source_named(name, current_viewer()):
        access.groups_of_a_new_source(name, (), current_viewer())  # refuses a folder that is hidden
    with reading_everything():
        address = WebAddress.objects.select_for_update().filter(url=url).first()
    if address and not WebAddress.objects.filter(pk=address.pk).exists():
        raise Refusal("You cannot follow this address.")
    address = address or WebAddress(url=url, added_by=actor.name, adder_id=actor.user_id)
    if not address.pk and WebAddress.objects.count() >= MAX_ADDRESSES:
        raise Refusal(f"Trail follows at most {MAX_ADDRESSES:,} addresses for one organisation.")
    if name and address.source and name not in (address.name, address.source.name):
        raise Refusal(f"This address is already followed as {address.source.name}.")
    rivals = WebAddress.objects.filter(Q(name=name) | Q(source__name=name)).exclude(url=url)
    if name and (rival := rivals.first()):
        raise Refusal(f"{name} already follows {without_query(rival.url)}. Stop following that first.")
    address.name, address.every_hours, address.compile = name or address.name, every_hours, compile
    action = "changed" if address.pk else "followed"
    address.save()
    _record(address, action, actor, f"every {every_hours} hours" + ("" if compile else "; search only"))
    fetch_soon(address)
    return address


def checked_address(url: str) -> SplitResult:
    """Without its fragment."""
    from tenants import outbound  # slow to import, and most processes never need it

    if any(character.isspace() or not character.isprintable() for character in url):
        raise Refusal("An address cannot hold spaces or control characters. Write a space as %20.")
    outbound.check_url(url)
    try:
        return urlsplit(url)._replace(fragment="")
    except ValueError as error:
        raise Refusal("The address has a malformed host.") from error


def unfollow(address: WebAddress, *, actor: Actor) -> None:
    """Its source stays as it is."""
    _record(address, "no longer followed", actor)
    address.delete()


def _record(address: WebAddress, action: str, actor: Actor, details: str = "") -> None:
    subject = without_query(address.url)
    auditing.record(actor, auditing.Kind.ADDRESS, action, subject, source=address.source_id, details=details)


def fetch_soon(address: WebAddress, *, accept: bool = False) -> None:
    """With `accept`, what looks like an error page is taken as the document, this once."""
    if accept:
        WebAddress.objects.filter(pk=address.pk).update(accept_next=True)
    scheduling.sync_soon(address)
