"""Add and close evidence. Nothing is overwritten: what remains of a closed row's days becomes a new row."""

from collections.abc import Iterable, Sequence
from copy import copy

from sources.dating import Period
from wiki.models import Evidence
from wiki.writing.change import Change


def add(rows: Sequence[Evidence], change: Change) -> None:
    for row in rows:
        row.pk, row.recorded_at, row.opened_by = None, change.at, change.candidate
        row.closed_at = row.closed_by = None
    Evidence.objects.bulk_create(rows, batch_size=1000)
    _touch(rows, change)


def close(rows: Iterable[Evidence], change: Change, *, during: Period = Period()) -> None:
    affected = [row for row in rows if row.period & during]
    closing = Evidence.objects.filter(pk__in=[row.pk for row in affected])
    closing.update(closed_at=change.at, closed_by=change.candidate)
    _touch(affected, change)
    add([for_days(row, rest) for row in affected for rest in row.period.without(during)], change)


def for_days(row: Evidence, period: Period) -> Evidence:
    changed = copy(row)
    changed.valid_from, changed.valid_to = period
    return changed


def _touch(rows: Iterable[Evidence], change: Change) -> None:
    for row in rows:
        change.pages.add(row.page_id)
        change.claims.add(row.claim_id)
        change.wordings.add(row.wording_id)
