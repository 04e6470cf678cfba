"""What a program is told. Call these as the webhook's viewer, for whom a hidden subject is simply absent."""

from collections.abc import Callable
from datetime import UTC
from typing import Any

from curation.models import Candidate
from curation.notices.changes import in_words, of_answers
from curation.reports.failing import connections_concerning
from curation.webhooks.spans import spans_of
from sources.models import Revision
from tenants.viewers import current_viewer, reading_everything
from tenants.webhooks.models import TEST, Delivery, EventType
from wiki.history.events import open_change
from wiki.models import Answer, Event, Page

Data = dict[str, Any]


def payload_of(delivery: Delivery) -> Data | None:
    data = {} if delivery.type == TEST else DATA[delivery.type](delivery.subjects[0])
    if data is None:
        return None
    timestamp = delivery.created_at.astimezone(UTC).isoformat()
    return {"type": delivery.type, "timestamp": timestamp, "tenant": delivery.tenant.slug, "data": data}


def _page_changed(pk: int) -> Data | None:
    if not (event := Event.objects.filter(pk=pk).select_related("page").first()):
        return _open_text_changed(pk)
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


def _open_text_changed(pk: int) -> Data | None:
    """For an event that is hidden, since restricted text is on its page. Nothing is told unless the rest changed."""
    ((page_id, span),) = spans_of([pk]).items()
    page = Page.objects.filter(pk=page_id).first()
    if not page or not (after := open_change(page, *span)):
        return None
    with reading_everything():
        event = Event.objects.defer("markdown").get(pk=pk)
    is_by_an_open_candidate = Candidate.objects.filter(pk=event.candidate).exists()
    return {
        "event": None,
        "sequence": None,
        "page": page.slug,
        "title": after.title,
        "candidate": event.candidate if is_by_an_open_candidate else None,
        "actor": event.actor if is_by_an_open_candidate else None,
        "by_date": event.by_date,
        "removed": not after.markdown,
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


def _connection_failed(pk: int) -> Data | None:
    """Its name and its error are for admins, and so for a webhook that is told everything."""
    viewer = current_viewer()
    with reading_everything():
        connection = connections_concerning(viewer).filter(pk=pk).first()
    if not connection:
        return None
    details = {"name": connection.name, "error": connection.error} if viewer.reads_all else {}
    return {"connection": pk, "kind": connection.kind, "is_failing": bool(connection.error), **details}


def _answer_overtaken(pk: int) -> Data | None:
    answer = Answer.objects.filter(pk=pk).first()
    if not answer or not (changes := of_answers([answer])[pk]):
        return None
    return {
        "answer": pk,
        "question": answer.question,
        "asked_by": answer.asked_by,
        "changes": [words._asdict() for words in in_words(changes.gravest)],
        "more_changes": changes.untold,
    }


DATA: dict[str, Callable[[int], Data | None]] = {
    EventType.PAGE_CHANGED: _page_changed,
    EventType.CANDIDATE_WAITING: _candidate,
    EventType.CANDIDATE_DECIDED: _candidate,
    EventType.SOURCE_FAILED: _source_failed,
    EventType.CONNECTION_FAILED: _connection_failed,
    EventType.ANSWER_OVERTAKEN: _answer_overtaken,
}
