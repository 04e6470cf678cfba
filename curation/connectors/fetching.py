"""The job that fetches a followed address."""

import io

from django.db import transaction
from django.utils import timezone

from curation.connectors.places.base import Download, Item, Listing
from curation.connectors.places.web_page import InDoubt, WebPage
from curation.connectors.steps import set_link
from curation.models import WebAddress
from sources import addresses
from sources.actions import upload
from sources.models import Source, Status
from tenants import groups
from tenants.actors import Actor
from tenants.errors import Outage, Refusal
from tenants.jobs import finishing
from tenants.models import Job, Membership
from tenants.scope import tenant_scope
from tenants.viewers import EVERYTHING, NO_GROUPS, Viewer, reading_as


def fetch(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        address = WebAddress.objects.select_related("source", "tenant").filter(pk=job.target).first()
        latest = address.source.latest_revision() if address and address.source else None
    # Whatever it says, it must then be uploaded again.
    is_lost = not latest or latest.status in (Status.FAILED, Status.RETRACTED)
    edition, failure = None, None
    try:
        edition = _download(address, is_lost) if address else None
    except Refusal as error:
        failure = error
    with finishing(job):
        if not address or not (current := WebAddress.objects.select_for_update().filter(pk=address.pk).first()):
            return  # no longer followed
        try:
            if edition:
                with transaction.atomic():
                    _take(current, *edition)
        except Outage:
            raise  # the address is not at fault, so the job waits and resumes
        except Refusal as error:
            failure = error
        current.checked_at, current.error = timezone.now(), addresses.without_secrets(str(failure or ""), address.url)
        current.failing_since = (current.failing_since or current.checked_at) if failure else None
        current.in_doubt = isinstance(failure, InDoubt)
        current.accept_next = current.accept_next and not address.accept_next
        current.save()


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
