"""Add and close evidence. Nothing is overwritten: what remains of a closed row's days becomes a new row."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from sources.dating import Period
from tenants import bulk
from wiki.models import Evidence, Relation
from wiki.store.change import Change


class Citing(NamedTuple):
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
    stands_for: int | None = None
    label: str = ""
    clause: str = ""

    @property
    def period(self) -> Period:
        return Period(self.valid_from, self.valid_to)

    def for_days(self, period: Period) -> "Citing":
        return self._replace(valid_from=period.start, valid_to=period.end)


def load(evidence: QuerySet[Evidence]) -> dict[int, Citing]:
    """By id, in the order of the text."""
    return {
        pk: Citing(*row) for pk, *row in evidence.order_by("revision", "start", "id").values_list("pk", *Citing._fields)
    }


def add(rows: Sequence[Citing], change: Change) -> None:
    _insert(rows, change)
    touch(rows, change)


def close(rows: Mapping[int, Citing], change: Change, *, during: Period = Period()) -> None:
    affected = {pk: row for pk, row in rows.items() if row.period & during}
    _cut(affected, during, change)
    touch(affected.values(), change)


def carry_over(old: Mapping[int, Citing], new: Sequence[Citing], change: Change, *, during: Period) -> None:
    """Give unchanged claims a new revision's evidence. Most of them stand to other claims just as they did."""
    _cut(old, during, change)
    _insert(new, change)
    before = {(row.wording, row.period & during) for row in old.values()}
    after = {(row.wording, row.period & during) for row in new}
    differing = {wording for wording, _ in before ^ after}
    # The revision's new date can settle a dispute, or start one.
    conflicts = Relation.objects.filter(closed_at=None).exclude(kind=Relation.Kind.REVISES)
    in_conflict = {claim for pair in conflicts.values_list("claim", "other") for claim in pair}
    touch((row for row in (*old.values(), *new) if row.wording in differing or row.claim in in_conflict), change)


def touch(rows: Iterable[Citing], change: Change) -> None:
    for row in rows:
        change.claims.add(row.claim)
        change.wordings.add(row.wording)


def _cut(rows: Mapping[int, Citing], during: Period, change: Change) -> None:
    Evidence.objects.filter(pk__any=rows).update(**change.closing)
    _insert([row.for_days(rest) for row in rows.values() for rest in row.period.without(during)], change)


def _insert(rows: Sequence[Citing], change: Change) -> None:
    bulk.insert(Evidence, Citing._fields, rows, **change.opening)
