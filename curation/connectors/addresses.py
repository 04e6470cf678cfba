"""Follow web addresses: add one, and queue its fetches."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.db.models import DurationField, Exists, ExpressionWrapper, F, OuterRef, Q
from django.utils import timezone

from curation.models import WebAddress
from sources import access
from sources.addresses import without_query
from sources.models import Revision, Status
from sources.names import clean_name
from tenants import auditing, jobs
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Job, Tenant
from tenants.scope import lock, tenant_scope
from tenants.viewers import current_viewer, reading_everything

JOB = "curation.connectors.fetching.fetch"
DEFAULT_HOURS = 24
MAX_HOURS = 24 * 366
MAX_ADDRESSES = 2000
RETRY = timedelta(hours=6)  # the longest that a failure waits for the next try


def follow(
    url: str, *, actor: Actor, name: str = "", every_hours: int = DEFAULT_HOURS, compile: bool = True
) -> WebAddress:
    """Following an address again changes its settings. With the `name` of a source, it revises that source."""
    from tenants import outbound  # slow to import, and most processes never need it

    if any(character.isspace() or not character.isprintable() for character in url):
        raise Refusal("An address cannot hold spaces or control characters. Write a space as %20.")
    outbound.check_url(url)
    try:
        url = urlsplit(url)._replace(fragment="").geturl()
    except ValueError as error:
        raise Refusal("The address has a malformed host.") from error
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
    if address.pk not in being_fetched(Job.Status.QUEUED):
        # One lane, so that a slow server holds up one worker at most, and no site is asked twice at once.
        jobs.enqueue(JOB, address.pk, lane="fetch", calls_out=True)


def being_fetched(*statuses: str) -> set[int]:
    active = jobs.own().filter(status__in=statuses or jobs.ACTIVE, lane="fetch")
    return set(active.values_list("target", flat=True))


def start_due_fetches() -> None:
    """The scheduled task. It leaves a retracted source retracted."""
    now = timezone.now()
    interval = ExpressionWrapper(F("every_hours") * timedelta(hours=1), DurationField())
    is_due = Q(checked_at=None) | Q(checked_at__lte=now - interval) | (Q(checked_at__lte=now - RETRY) & ~Q(error=""))
    stands = Exists(Revision.objects.filter(source=OuterRef("source")).exclude(status=Status.RETRACTED))
    for tenant in Tenant.objects.filter(state=Tenant.State.OPEN).values_list("pk", flat=True):
        with tenant_scope(tenant):
            due = WebAddress.objects.filter(is_due, Q(source=None) | stands).exclude(pk__in=being_fetched())
            for pk in due.order_by("id").values_list("pk", flat=True):
                jobs.enqueue(JOB, pk, lane="fetch", calls_out=True)
