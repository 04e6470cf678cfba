"""Add and close evidence. Nothing is overwritten: what remains of a closed row's days becomes a new row."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Q, QuerySet

from sources.dating import Period
from tenants import bulk
from wiki.models import Evidence, Relation
from wiki.store.change import Change


class Row(NamedTuple):
    """What a row of evidence says, apart from when and by whom it was recorded."""

    claim: int
    wording: int
    page: int
    source: int
    revision: int
    start: int
    end: int
    block: int
    ordinal: int | None
    stated_on: date | None
    reviewed: bool
    valid_from: date
    valid_to: date

    @property
    def period(self) -> Period:
        return Period(self.valid_from, self.valid_to)

    def for_days(self, period: Period) -> "Row":
        return self._replace(valid_from=period.start, valid_to=period.end)


def load(evidence: QuerySet[Evidence]) -> dict[int, Row]:
    """By id, in the order of the text."""
    return {pk: Row(*row) for pk, *row in evidence.order_by("revision", "start", "id").values_list("pk", *Row._fields)}


def add(rows: Sequence[Row], change: Change) -> None:
    _insert(rows, change)
    touch(rows, change)


def close(rows: Mapping[int, Row], change: Change, *, during: Period = Period()) -> None:
    affected = {pk: row for pk, row in rows.items() if row.period & during}
    _cut(affected, during, change)
    touch(affected.values(), change)


def carry_over(
    earlier: QuerySet[Evidence], claims: Collection[int], rows: Sequence[Row], change: Change, *, during: Period
) -> None:
    """Give unchanged claims a new revision's evidence. Only those that may now read or rank differently are touched."""
    published = load(earlier.filter(valid_from__lt=during.end, valid_to__gt=during.start))
    old = {pk: row for pk, row in published.items() if row.claim in claims}
    _cut(old, during, change)
    _insert(rows, change)

    before, after = (_appearances(found, during) for found in (list(old.values()), rows))
    differing = {wording for wording, *_ in before.keys() ^ after.keys()}
    # A new date can settle a dispute, or start one.
    conflicts = Relation.objects.filter(~Q(kind=Relation.Kind.REVISES), closed_at=None).values_list("claim", "other")
    in_conflict = {claim for pair in conflicts for claim in pair}
    touch((row for row in (*old.values(), *rows) if row.wording in differing or row.claim in in_conflict), change)
    in_order = [key for key in before if key in after] == [key for key in after if key in before]
    # Claims that keep their old evidence are placed by its offsets, among claims that have moved on.
    left = [row for row in published.values() if row.claim not in claims]
    if not in_order:
        change.reshown.update(row.claim for row in published.values())
    elif left and _layout(published.values()) != _layout([*left, *rows]):
        change.reshown.update(row.claim for row in left)


def _layout(rows: Iterable[Row]) -> list[tuple[int, bool]]:
    """The wordings in the order of a page, each with whether it continues a paragraph."""
    ordered = sorted(rows, key=lambda row: (row.block, row.start, row.revision))
    return [(row.wording, bool(last and last.block == row.block)) for last, row in pairwise([None, *ordered]) if row]


def touch(rows: Iterable[Row], change: Change) -> None:
    for row in rows:
        change.pages.add(row.page)
        change.claims.add(row.claim)
        change.wordings.add(row.wording)


def _appearances(rows: Sequence[Row], during: Period) -> dict[tuple[int, int, int | None, Period, int | None], None]:
    """All that decides how each row is shown, down to the wording that it follows in its paragraph."""
    return {
        (
            row.wording,
            row.page,
            row.ordinal,
            row.period & during,
            last.wording if last and last.block == row.block else None,
        ): None
        for last, row in pairwise([None, *rows])
        if row
    }


def _cut(rows: Mapping[int, Row], during: Period, change: Change) -> None:
    Evidence.objects.filter(pk__any=rows).update(closed_at=change.at, closed_by=change.candidate)
    _insert([row.for_days(rest) for row in rows.values() for rest in row.period.without(during)], change)


def _insert(rows: Sequence[Row], change: Change) -> None:
    bulk.insert(Evidence, Row._fields, rows, recorded_at=change.at, opened_by=change.candidate)
