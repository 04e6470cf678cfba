"""The sync of a followed address, which has one file and is never taken to have gone."""

import io

from django.db import transaction

from curation.connectors.places.base import Download, Item, Listing
from curation.connectors.places.web_page import InDoubt, WebPage
from curation.connectors.scheduling import note_outcome
from curation.connectors.steps import set_link
from curation.models import WebAddress
from sources import addresses
from sources.actions import upload
from sources.models import Source, Status
from tenants import groups
from tenants.actors import Actor
from tenants.errors import Outage, Refusal
from tenants.models import Membership
from tenants.viewers import EVERYTHING, NO_GROUPS, Viewer, reading_as


class Fetch:
    """Make it inside the tenant's scope, `run` it outside, and `record` it as the job finishes."""

    def __init__(self, address: WebAddress) -> None:
        self.address = address
        latest = address.source.latest_revision() if address.source else None
        # Whatever it says, it must then be uploaded again.
        self.is_lost = not latest or latest.status in (Status.FAILED, Status.RETRACTED)
        self.edition: tuple[Item, Download] | None = None
        self.failure: Refusal | None = None

    def run(self) -> None:
        try:
            self.edition = _download(self.address, self.is_lost)
        except Refusal as error:
            self.failure = error

    def record(self) -> None:
        if not (current := WebAddress.objects.select_for_update().filter(pk=self.address.pk).first()):
            return  # no longer followed
        try:
            if self.edition:
                with transaction.atomic():
                    _take(current, *self.edition)
        except Outage:
            raise  # the address is not at fault, so the job waits and resumes
        except Refusal as error:
            self.failure = error
        current.in_doubt = isinstance(self.failure, InDoubt)
        current.accept_next = current.accept_next and not self.address.accept_next
        note_outcome(current, addresses.without_secrets(str(self.failure or ""), current.url))


def _download(address: WebAddress, is_lost: bool) -> tuple[Item, Download] | None:
    """None when the server says that nothing has changed."""
    source, listing = address.source.name if address.source else "", Listing()
    page = WebPage(address.url, address.tenant, source=source, name=address.name, accept=address.accept_next)
    if not page.changes({} if is_lost else address.validators, listing):
        return None
    (item,) = listing.files.values()
    return item, page.fetch(item, {"outline": address.last_good, "is_lost": is_lost})


def _take(address: WebAddress, item: Item, download: Download) -> None:
    for edition in download.editions:
        existing = None if address.source else Source.objects.filter(name=item.path).first()
        if existing and WebAddress.objects.filter(source=existing).exists():
            raise Refusal(f"{existing.name} follows another address. Add this one again, with a name of its own.")
        actor = Actor(f"{address.adder.email if address.adder else address.added_by} (by URL)", address.adder_id)
        name = address.source.name if address.source else item.path
        with reading_as(EVERYTHING if address.source else _viewer_of_adder(address)):
            address.source = upload(name, io.BytesIO(edition.content), actor=actor, compile=_compiles(address)).source
    if address.source:
        set_link(address.source, item.link)
    address.last_good, address.validators = download.memo["outline"], download.memo["validators"]


def _viewer_of_adder(address: WebAddress) -> Viewer:
    """Its first fetch must not revise a source, or add to a folder, that is hidden from them."""
    if not address.adder_id:
        return EVERYTHING
    member = Membership.objects.filter(tenant=address.tenant_id, user=address.adder_id).first()
    return groups.viewer_of(member) if member else NO_GROUPS


def _compiles(address: WebAddress) -> bool:
    """A search-only source that has been promoted stays compiled."""
    latest = address.source.latest_revision() if address.source else None
    return address.compile or bool(latest and latest.compile)
