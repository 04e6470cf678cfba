"""The two clocks, and what they decide: which evidence is in force, and which pages are in the wiki."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, wraps
from typing import Any, TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.lookups import IsNull
from django.utils import timezone

from tenants import days
from tenants.viewers import current_viewer
from wiki.models import Alias, Evidence, Filing, LoggedDay, Mention, Page, Relation

ADDRESS = "/"  # The key of a link to a source opens with this. Such a link is followed, but it gathers no claims.

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Moment:
    """What the wiki said at `as_of`, or says now if that is None, about what applied on the day `valid_on`."""

    as_of: datetime | None
    valid_on: date

    @classmethod
    def at(cls, as_of: datetime | None = None, valid_on: date | None = None) -> "Moment":
        """Call it inside a scope, which knows the tenant's day."""
        return cls(as_of, valid_on or (timezone.localdate(as_of) if as_of else days.today()))

    @property
    def recorded(self) -> Q:
        """Selects the rows that the wiki had at that time."""
        if self.as_of is None:
            return Q(closed_at=None)
        return Q(recorded_at__lte=self.as_of) & (Q(closed_at=None) | Q(closed_at__gt=self.as_of))

    @property
    def holds(self) -> Q:
        """Selects the rows that the wiki had at that time, and that applied on that day."""
        return self.recorded & Q(valid_from__lte=self.valid_on, valid_to__gt=self.valid_on)

    @property
    def holds_of_claims(self) -> Q:
        """The same, for the rows of a claim that a page is made from."""
        return self.holds

    @cached_property
    def queries(self) -> dict[object, QuerySet[Any]]:
        """Those that `_built_once` has built for this moment. None of them is ever run, so they hold no rows."""
        return {}


@dataclass(frozen=True)
class Midway(Moment):
    """A new day, while some claims still stand as on the day before. The log tells approvers apart by it."""

    eve: date
    waiting: frozenset[int]

    @property
    def holds_of_claims(self) -> Q:
        is_waiting = Q(claim__any=self.waiting)
        return (is_waiting & Moment(self.as_of, self.eve).holds) | (~is_waiting & self.holds)


def logged_day(as_of: datetime | None = None) -> date | None:
    """The day for which the log stood at that time. An earlier Trail kept none."""
    begun = LoggedDay.objects.filter(began_at__lte=as_of) if as_of else LoggedDay.objects.all()
    return begun.order_by("began_at", "id").values_list("day", flat=True).last()


def turning(moment: Moment, day: date) -> tuple[QuerySet[Evidence], QuerySet[Relation]]:
    """The evidence and the conflicts that begin or end between a moment's day and another."""
    first, last = sorted((moment.valid_on, day))
    between = Q(valid_from__gt=first, valid_from__lte=last) | Q(valid_to__gt=first, valid_to__lte=last)
    relations = Relation.objects.filter(moment.recorded, between).exclude(kind=Relation.Kind.REVISES)
    return Evidence.objects.filter(moment.recorded, between), relations


def _built_once(build: Callable[[Moment], QuerySet[Row]]) -> Callable[[Moment], QuerySet[Row]]:
    """A page needs some queries many times, and building them anew would take a quarter of its time."""

    @wraps(build)
    def copy_of_query(moment: Moment) -> QuerySet[Row]:
        key = build, current_viewer()
        if key not in moment.queries:
            moment.queries[key] = build(moment)
        return moment.queries[key].all()

    return copy_of_query


@_built_once
def in_force(moment: Moment) -> QuerySet[Evidence]:
    """The evidence that holds, for claims that nothing supersedes."""
    holds = moment.holds_of_claims
    superseded = Relation.objects.filter(holds, kind=Relation.Kind.SUPERSEDES, other=OuterRef("claim"))
    if not current_viewer().reads_all:  # Only a hidden source may be stating the other claim on that day.
        superseded = superseded.filter(Exists(Evidence.objects.filter(holds, claim=OuterRef("claim"))))
    return Evidence.objects.filter(holds, ~Exists(superseded))


def claims_in_force(claim_ids: Collection[int], moment: Moment) -> set[int]:
    """Those of these claims that are in force."""
    return set(in_force(moment).filter(claim__any=claim_ids).values_list("claim", flat=True)) if claim_ids else set()


def still_stated() -> QuerySet[Evidence]:
    """What a source says of today or of a later day, whether or not another has superseded it."""
    return Evidence.objects.filter(closed_at=None, valid_to__gt=Moment.at().valid_on)


def first_moment_of(claim: int) -> Moment:
    """Today, unless the claim is stated only of later days. Then it is the first of those."""
    today = Moment.at().valid_on
    starts = still_stated().filter(claim=claim).values_list("valid_from", flat=True)
    return Moment(None, max(today, min(starts, default=today)))


def page_names(moment: Moment) -> QuerySet[Alias]:
    """The aliases under which pages gather claims."""
    return Alias.objects.filter(moment.recorded).exclude(key__startswith=ADDRESS)


@_built_once
def live_pages(moment: Moment) -> QuerySet[Page]:
    """The pages that have something to show. No other is listed or linked, so none is empty and no link is dead."""
    keeps_an_answer = Exists(Filing.objects.filter(moment.recorded, page=OuterRef("pk")))
    return Page.objects.filter(has_own_claims(moment) | _is_mentioned(moment) | keeps_an_answer)


def has_own_claims(moment: Moment) -> IsNull:
    # The page is given as a range, because PostgreSQL would drop the order of a column that has only one value.
    own = in_force(moment).filter(page__gte=OuterRef("pk"), page__lte=OuterRef("pk"))
    return has_a_first(own.order_by("-page_id"))


def has_a_first(rows: QuerySet[Any]) -> IsNull:
    """An EXISTS that is answered for each outer row from an index, and stops at the first find.

    For a plain EXISTS, PostgreSQL may read the whole table instead, even if few outer rows need an answer.
    """
    return IsNull(Subquery(rows.values(found=Value(1))[:1]), False)


def _is_mentioned(moment: Moment) -> IsNull:
    said = Mention.objects.filter(Exists(in_force(moment).filter(wording=OuterRef("wording"))), key=OuterRef("key"))
    names = page_names(moment).filter(has_a_first(said.order_by("-salience", "wording")), page=OuterRef("pk"))
    return has_a_first(names)
