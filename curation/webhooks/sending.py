"""The job that sends one webhook's deliveries. It calls out, so it never holds the worker that other tenants need."""

import json
import time
from datetime import datetime, timedelta
from http import HTTPStatus
from itertools import groupby

from django.db.models import Min, QuerySet
from django.utils import timezone

from curation.notices.links import link_to
from curation.planning.desk import TURN_SECONDS
from curation.review.imports import IMPORT_GAP, is_importing
from curation.webhooks import channels, posting
from curation.webhooks.payloads import payload_of
from curation.webhooks.posting import Outcome
from curation.webhooks.posts import post_of
from tenants import jobs
from tenants.models import Job
from tenants.scope import tenant_scope
from tenants.viewers import EVERYTHING, NO_GROUPS, reading_as
from tenants.webhooks import outbox
from tenants.webhooks.actions import standing
from tenants.webhooks.models import TEST, Delivery, Webhook

Status = Delivery.Status
WAITS = [timedelta(seconds=seconds) for seconds in (5, 30, 120, 600, 1800, 7200, 18_000, 36_000, 86_400)]
PAUSES = WAITS[:4]  # of the whole webhook, so that a backlog does not wait out the timeout once for each delivery
GIVEN_UP_AFTER = timedelta(days=3)
LONGEST_GATHERING = timedelta(minutes=30)
KEPT = timedelta(days=30)


def send_due(job: Job) -> None:
    deadline = time.monotonic() + TURN_SECONDS
    while _send_next(job) and time.monotonic() < deadline:
        pass
    with jobs.finishing(job):
        if webhook := standing().filter(pk=job.target).first():
            _clear_out(webhook)
            if at := _next_time(webhook):
                # Only a first retry goes ahead of an import. A backlog must not hold up the tenant's own work.
                is_prompt = at - timezone.now() <= WAITS[0] and _waiting(webhook).filter(attempts=1).exists()
                jobs.run_again(job, at=at, priority=outbox.PRIORITY if is_prompt else jobs.UNNOTICED)


def _send_next(job: Job) -> bool:
    with tenant_scope(job.tenant_id):
        webhook = standing().filter(pk=job.target).first()
        if not webhook or not (delivery := _take_next(webhook)):
            return False
    with tenant_scope(job.tenant_id):
        if not (body := _body(webhook, delivery)):
            Delivery.objects.filter(pk=delivery.pk).update(status=Status.WITHHELD)
            return True
    outcome = posting.post(webhook, delivery, body)
    with tenant_scope(job.tenant_id):
        _record(webhook, delivery, outcome)
    return True


def _waiting(webhook: Webhook) -> QuerySet[Delivery]:
    return webhook.deliveries.filter(status=Status.WAITING)


def _take_next(webhook: Webhook) -> Delivery | None:
    """The attempt is counted before it is made, so one that is cut off is tried again like one that failed."""
    now = timezone.now()
    if webhook.is_a_channel:
        _gather(webhook, now)
    due = _waiting(webhook).filter(due_at__lte=now).order_by("due_at", "id")
    delivery = due.filter(type=TEST).first()
    if not delivery and webhook.state == Webhook.State.ACTIVE and (webhook.paused_until or now) <= now:
        delivery = due.exclude(attempts=0).first() or due.first()
    if delivery:
        delivery.due_at, delivery.attempted_at = now + WAITS[min(delivery.attempts, len(WAITS) - 1)], now
        delivery.attempts += 1
        taken = {name: getattr(delivery, name) for name in ("due_at", "attempted_at", "attempts")}
        Delivery.objects.filter(pk=delivery.pk).update(**taken)
    return delivery


def _gather(webhook: Webhook, now: datetime) -> None:
    """Make one delivery of those of each type that have not been tried. It waits until its import has ended."""
    fresh = list(_waiting(webhook).filter(attempts=0).exclude(type=TEST).order_by("type", "id"))
    is_under_way = bool(fresh) and is_importing()
    for _, alike in groupby(fresh, key=lambda delivery: delivery.type):
        first, *others = alike
        due_at = max(first.due_at, *(each.created_at + IMPORT_GAP for each in (first, *others)))
        if is_under_way:
            due_at = max(due_at, now + IMPORT_GAP)
        subjects = first.subjects + [subject for other in others for subject in other.subjects]
        due_at = min(due_at, first.created_at + LONGEST_GATHERING)
        Delivery.objects.filter(pk=first.pk).update(subjects=subjects, due_at=due_at)
        Delivery.objects.filter(pk__any=[other.pk for other in others]).delete()


def _body(webhook: Webhook, delivery: Delivery) -> bytes | None:
    with reading_as(EVERYTHING if webhook.includes_restricted else NO_GROUPS):
        if not webhook.is_a_channel:
            message = payload_of(delivery)
        elif post := post_of(delivery):
            dressed = channels.for_slack if webhook.kind == Webhook.Kind.SLACK else channels.for_teams
            message = dressed(post, link_to(webhook.tenant, post.route))
        else:
            message = None
    return json.dumps(message, ensure_ascii=False).encode() if message else None


def _record(webhook: Webhook, delivery: Delivery, outcome: Outcome) -> None:
    now, row = timezone.now(), standing().filter(pk=webhook.pk)
    if outcome.is_delivered:
        row.update(state=Webhook.State.ACTIVE, silences=0, paused_until=None)
    elif outcome.status == HTTPStatus.GONE:
        row.update(state=Webhook.State.GONE)
        _waiting(webhook).update(status=Status.FAILED, outcome="The endpoint said that it is gone.")
    elif outcome.status is None:
        row.update(silences=webhook.silences + 1, paused_until=now + PAUSES[min(webhook.silences, len(PAUSES) - 1)])
    else:
        row.update(silences=0, paused_until=now + outcome.pause if outcome.pause else None)
    is_last = delivery.type == TEST or delivery.attempts > len(WAITS) or outcome.status == HTTPStatus.GONE
    status = Status.DELIVERED if outcome.is_delivered else Status.FAILED if is_last else Status.WAITING
    Delivery.objects.filter(pk=delivery.pk).update(status=status, outcome=outcome.told)


def _clear_out(webhook: Webhook) -> None:
    now = timezone.now()
    if webhook.silences:
        overdue = _waiting(webhook).filter(due_at__lt=now - GIVEN_UP_AFTER)
        overdue.update(status=Status.FAILED, outcome="The endpoint did not answer for days.")
    webhook.log.exclude(status=Status.WAITING).filter(created_at__lt=now - KEPT).delete()


def _next_time(webhook: Webhook) -> datetime | None:
    if webhook.state != Webhook.State.ACTIVE:
        return None
    due_at = _waiting(webhook).aggregate(first=Min("due_at"))["first"]
    return max(due_at, webhook.paused_until or due_at) if due_at else None
