"""What admins do with webhooks."""

from base64 import b64encode
from collections.abc import Collection
from secrets import token_bytes
from urllib.parse import urlsplit

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from tenants import auditing, secrets
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.scope import lock, tenant_in_scope
from tenants.webhooks.models import TEST, Delivery, Webhook
from tenants.webhooks.outbox import queue_sending

MOST_WEBHOOKS = 10
PURPOSE = "tenants.webhooks"  # What is stored is encrypted under this name, so it cannot change.


def standing() -> QuerySet[Webhook]:
    return Webhook.objects.exclude(state=Webhook.State.REMOVED).order_by("id")


def with_counts() -> QuerySet[Webhook]:
    real = ~Q(deliveries__type=TEST)
    return standing().annotate(
        waiting=Count("deliveries", filter=real & Q(deliveries__status=Delivery.Status.WAITING)),
        failed=Count("deliveries", filter=real & Q(deliveries__status=Delivery.Status.FAILED)),
    )


def add_webhook(
    *, actor: Actor, url: str, events: Collection[str], kind: str, name: str, includes_restricted: bool
) -> tuple[Webhook, str]:
    """Returns it with its secret, which is never shown again."""
    from tenants import outbound  # slow to import, and most processes never need it

    outbound.check_url(url)
    if includes_restricted and kind != Webhook.Kind.PROGRAM:
        raise Refusal("A channel is told only of open sources, since Trail cannot know who reads it.")
    lock("webhooks")
    if standing().count() >= MOST_WEBHOOKS:
        raise Refusal(f"An organisation can have {MOST_WEBHOOKS} webhooks. Remove one first.")
    secret = f"whsec_{b64encode(token_bytes(32)).decode()}"
    webhook = Webhook.objects.create(
        kind=kind,
        name=name,
        host=urlsplit(url).netloc.rpartition("@")[2],
        encrypted_url=secrets.encrypt(url, purpose=PURPOSE, owner=tenant_in_scope()),
        encrypted_secret=secrets.encrypt(secret, purpose=PURPOSE, owner=tenant_in_scope()),
        events=sorted(set(events)),
        includes_restricted=includes_restricted,
        added_by=actor.name,
    )
    reach = "restricted sources too" if includes_restricted else "open sources"
    details = f"{kind}; {', '.join(webhook.events)}; {reach}"
    auditing.record(actor, auditing.Kind.TENANT, "added a webhook", webhook.host, details=details)
    return webhook, secret


def remove_webhook(webhook: Webhook, *, actor: Actor) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(state=Webhook.State.REMOVED, encrypted_url="", encrypted_secret="")
    webhook.log.delete()
    auditing.record(actor, auditing.Kind.TENANT, "removed a webhook", webhook.host)


def send_test(webhook: Webhook) -> Delivery:
    """It is tried once, whatever pause the webhook is in."""
    test = webhook.deliveries.filter(type=TEST, status=Delivery.Status.WAITING, attempts=0).first()
    queue_sending(webhook)
    return test or Delivery.objects.create(webhook=webhook, type=TEST, subjects=[])


def send_again(webhook: Webhook) -> int:
    """Try at once all that has failed or waits, under the ids that it had. Returns how many deliveries that is."""
    standing().filter(pk=webhook.pk).update(state=Webhook.State.ACTIVE, silences=0, paused_until=None)
    unsent = webhook.deliveries.filter(status__in=[Delivery.Status.WAITING, Delivery.Status.FAILED]).exclude(type=TEST)
    queue_sending(webhook)
    return unsent.update(status=Delivery.Status.WAITING, due_at=timezone.now())


def url_and_secret(webhook: Webhook) -> tuple[str, str]:
    stored = webhook.encrypted_url, webhook.encrypted_secret
    try:
        url, secret = (secrets.decrypt(each, purpose=PURPOSE, owner=webhook.tenant_id) for each in stored)
    except secrets.UnreadableSecret:
        raise Refusal("Its address was encrypted under another secret key. Remove it, and add it again.") from None
    return url, secret
