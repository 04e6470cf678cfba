"""What a program is told. Call these as the webhook's viewer, for whom a hidden subject is simply absent."""

from collections.abc import Callable
from datetime import UTC
from typing import Any

from curation.models import Candidate
from curation.notices.changes import of_answers
from sources.models import Revision
from tenants.webhooks.models import TEST, Delivery, EventType
from wiki.models import Answer, Event

Data = dict[str, Any]


def payload_of(delivery: Delivery) -> Data | None:
    data = {} if delivery.type == TEST else DATA[delivery.type](delivery.subjects[0])
    if data is None:
        return None
    timestamp = delivery.created_at.astimezone(UTC).isoformat()
    return {"type": delivery.type, "timestamp": timestamp, "tenant": delivery.tenant.slug, "data": data}


def _page_changed(pk: int) -> Data | None:
    if not (event := Event.objects.filter(pk=pk).select_related("page").first()):
        return None
    return {
        "event": event.pk,
        "sequence": event.sequence,
        "page": event.page.slug,
        "title": event.title,
        "candidate": event.candidate,
        "actor": event.actor,
        "by_date": event.by_date,
        "removed": not event.markdown,
    }


def _candidate(pk: int) -> Data | None:
    if not (candidate := Candidate.objects.filter(pk=pk).select_related("changeset").defer("payload").first()):
        return None
    return {
        "candidate": candidate.pk,
        "changeset": candidate.changeset_id,
        "source": candidate.changeset.source_id,
        "kind": candidate.kind,
        "summary": candidate.summary,
        "status": candidate.status,
        "reason": candidate.reason,
        "decided_by": candidate.decided_by,
    }


def _source_failed(pk: int) -> Data | None:
    if not (revision := Revision.objects.filter(pk=pk).select_related("source").first()):
        return None
    return {"source": revision.source_id, "name": revision.source.name, "revision": pk, "error": revision.error}


def _answer_overtaken(pk: int) -> Data | None:
    answer = Answer.objects.filter(pk=pk).first()
    if not answer or not (changes := of_answers([answer])[pk]):
        return None
    return {
        "answer": pk,
        "question": answer.question,
        "asked_by": answer.asked_by,
        "changes": [change.in_words._asdict() for change in changes.gravest],
        "more_changes": changes.untold,
    }


DATA: dict[str, Callable[[int], Data | None]] = {
    EventType.PAGE_CHANGED: _page_changed,
    EventType.CANDIDATE_WAITING: _candidate,
    EventType.CANDIDATE_DECIDED: _candidate,
    EventType.SOURCE_FAILED: _source_failed,
    EventType.ANSWER_OVERTAKEN: _answer_overtaken,
}
