"""The audit log: the records of all that people did, as one list with the newest first."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Q
from django.utils import timezone

from curation.reports import spreadsheets
from curation.reports.audit.entry import Entry, Position, Stream
from curation.reports.audit.histories import history_streams
from curation.reports.audit.streams import record_streams

BATCH = 500


def _streams() -> list[Stream]:
    return [*record_streams(), *history_streams()]


def kinds() -> list[str]:
    return sorted({stream.kind for stream in _streams()})


def entries(
    limit: int,
    *,
    cursor: Position | None = None,
    kind: str = "",
    actor: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
) -> list[Entry]:
    """The next entries, older than `cursor`."""
    found: list[tuple[Position, Stream, Any]] = []
    for stream in _streams():
        if kind and stream.kind != kind:
            continue
        rows, time = stream.rows, stream.time_field
        if actor:
            rows = rows.filter(**{f"{stream.actor_field}__icontains": actor})
        if since:
            rows = rows.filter(**{f"{time}__gte": since})
        if until:
            rows = rows.filter(**{f"{time}__lt": until})
        if cursor:
            rows = rows.filter(_after(cursor, stream))
        for row in rows.order_by(f"-{time}", "-pk")[:limit]:
            found.append((Position(getattr(row, time), stream.name, row.pk), stream, row))
    newest = sorted(found, key=lambda each: each[0], reverse=True)[:limit]
    return [
        Entry(position, getattr(row, stream.actor_field), stream.kind, *stream.describe(row))
        for position, stream, row in newest
    ]


def _after(cursor: Position, stream: Stream) -> Q:
    """The stream's rows that come later in the list."""
    earlier, tied = Q(**{f"{stream.time_field}__lt": cursor.at}), Q(**{stream.time_field: cursor.at})
    if stream.name == cursor.stream:
        return earlier | (tied & Q(pk__lt=cursor.id))
    return earlier | tied if stream.name < cursor.stream else earlier


def as_csv(**filters: Any) -> str:
    cells = (
        (timezone.localtime(entry.at).isoformat(), entry.actor, entry.kind, entry.action, entry.subject, entry.details)
        for entry in _everything(filters)
    )
    return spreadsheets.table(chain([("time", "actor", "kind", "action", "subject", "details")], cells))


def _everything(filters: dict[str, Any]) -> Iterator[Entry]:
    while batch := entries(BATCH, **filters):
        yield from batch
        filters = {**filters, "cursor": batch[-1].position}
