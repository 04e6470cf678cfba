"""Write deliveries in the transaction of the change that they tell of."""

from collections.abc import Mapping, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from tenants import jobs
from tenants.viewers import reading_everything
from tenants.webhooks.models import Delivery, EventType, Webhook

SENDING_JOB = "curation.webhooks.sending.send_due"
PRIORITY = 2  # It does not wait for an import.
RESERVED = Delivery.Status.RESERVED


@reading_everything()
def announce(event: EventType, subjects: Sequence[int]) -> None:
    for webhook in _told_of(event) if subjects else ():
        shares = [list(subjects)] if webhook.is_a_channel else [[subject] for subject in subjects]
        deliveries = (Delivery(webhook=webhook, type=event, subjects=share) for share in shares)
        Delivery.objects.bulk_create(deliveries, batch_size=1000)
        queue_sending(webhook)


@reading_everything()
def reserve(event: EventType, causes: Sequence[int]) -> None:
    """For a change whose subjects a job will make. That job must `complete` or `release` each cause."""
    for webhook in _told_of(event) if causes else ():
        deliveries = (Delivery(webhook=webhook, type=event, subjects=[], cause=pk, status=RESERVED) for pk in causes)
        Delivery.objects.bulk_create(deliveries, batch_size=1000)


@reading_everything()
def complete(subjects: Mapping[int, int]) -> None:
    """`subjects` are by cause."""
    reserved = Delivery.objects.filter(status=RESERVED, cause__any=subjects, webhook__state=Webhook.State.ACTIVE)
    deliveries = sorted(reserved.select_related("webhook"), key=lambda delivery: subjects[delivery.cause or 0])
    for delivery in deliveries:
        delivery.subjects, delivery.status = [subjects[delivery.cause or 0]], Delivery.Status.WAITING
        delivery.created_at = delivery.due_at = timezone.now()
    Delivery.objects.bulk_update(deliveries, ["subjects", "status", "created_at", "due_at"], batch_size=500)
    for webhook in {delivery.webhook for delivery in deliveries}:
        queue_sending(webhook)


@reading_everything()
def release(causes: Sequence[int]) -> None:
    """Those that are still reserved have nothing to tell."""
    Delivery.objects.filter(status=RESERVED, cause__any=causes).delete()


def _told_of(event: EventType) -> QuerySet[Webhook]:
    return Webhook.objects.filter(state=Webhook.State.ACTIVE, events__contains=[event])


def queue_sending(webhook: Webhook) -> None:
    """One that is queued already would not do, since it could run and end before this commits."""
    jobs.enqueue(SENDING_JOB, webhook.pk, lane=f"webhook {webhook.pk}", priority=PRIORITY, calls_out=True)
