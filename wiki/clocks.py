"""The two clocks, and the one query that every read goes through."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from tenants import days
from wiki.models import Alias, Evidence, Filing, Mention, Page, Relation

ADDRESS = "/"  # opens the key of a link to a source. Such a link is followed, but gathers no claims


@dataclass(frozen=True)
class Moment:
    """What the wiki said at `as_of` (None: what it says now) about what applied on `valid_on`."""

    as_of: datetime | None
    valid_on: date

    @classmethod
    def at(cls, as_of: datetime | None = None, valid_on: date | None = None) -> "Moment":
        """Call it inside a scope, which knows the tenant's day."""
        return cls(as_of, valid_on or (timezone.localdate(as_of) if as_of else days.today()))

    @property
    def recorded(self) -> Q:
        if self.as_of is None:
            return Q(closed_at=None)
        return Q(recorded_at__lte=self.as_of) & (Q(closed_at=None) | Q(closed_at__gt=self.as_of))

    @property
    def holds(self) -> Q:
        return self.recorded & Q(valid_from__lte=self.valid_on, valid_to__gt=self.valid_on)


def in_force(moment: Moment) -> QuerySet[Evidence]:
    return _in_force(moment).all()


def still_stated() -> QuerySet[Evidence]:
    """What a source says of today or of a later day, whether or not another has superseded it."""
    return Evidence.objects.filter(closed_at=None, valid_to__gt=Moment.at().valid_on)


def live_pages(moment: Moment) -> QuerySet[Page]:
    """Pages with a claim to show. No other page is listed or linked, so none is empty and no link is dead."""
    return _live_pages(moment).all()


# Building these two costs more than running them. They name no tenant and hold no rows, so they can be shared.
@lru_cache(maxsize=8)
def _in_force(moment: Moment) -> QuerySet[Evidence]:
    superseded = Relation.objects.filter(moment.holds, kind=Relation.Kind.SUPERSEDES, other=OuterRef("claim"))
    return Evidence.objects.filter(moment.holds, ~Exists(superseded))


def page_names(moment: Moment) -> QuerySet[Alias]:
    """The aliases under which pages gather claims."""
    return Alias.objects.filter(moment.recorded).exclude(key__startswith=ADDRESS)


def has_own_claims(moment: Moment) -> Exists:
    return Exists(in_force(moment).filter(page=OuterRef("pk")))


@lru_cache(maxsize=8)
def _live_pages(moment: Moment) -> QuerySet[Page]:
    said = Mention.objects.filter(Exists(in_force(moment).filter(wording=OuterRef("wording"))), key=OuterRef("key"))
    # Asking for the first of a name's mentions keeps PostgreSQL from reading every mention in the wiki.
    names = page_names(moment).alias(first=Subquery(said.order_by("-salience", "wording").values("wording")[:1]))
    is_mentioned = Exists(names.filter(first__isnull=False, page=OuterRef("pk")))
    keeps_an_answer = Exists(Filing.objects.filter(moment.recorded, page=OuterRef("pk")))
    return Page.objects.filter(has_own_claims(moment) | is_mentioned | keeps_an_answer)
