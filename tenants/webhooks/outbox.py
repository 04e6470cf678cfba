"""Write deliveries in the transaction of the change that they tell of."""

from collections.abc import Sequence

from tenants import jobs
from tenants.viewers import reading_everything
from tenants.webhooks.models import Delivery, EventType, Webhook

SENDING_JOB = "curation.webhooks.sending.send_due"
PRIORITY = 2  # It does not wait for an import.


def announce(event: EventType, subjects: Sequence[int]) -> None:
    if not subjects:
        return
    with reading_everything():
        for webhook in Webhook.objects.filter(state=Webhook.State.ACTIVE, events__contains=[event]):
            shares = [list(subjects)] if webhook.is_a_channel else [[subject] for subject in subjects]
            deliveries = (Delivery(webhook=webhook, type=event, subjects=share) for share in shares)
            Delivery.objects.bulk_create(deliveries, batch_size=1000)
            queue_sending(webhook)


def queue_sending(webhook: Webhook) -> None:
    """One that is queued already would not do, since it could run and end before this commits."""
    jobs.enqueue(SENDING_JOB, webhook.pk, lane=f"webhook {webhook.pk}", priority=PRIORITY, calls_out=True)
