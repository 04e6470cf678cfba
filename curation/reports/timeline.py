"""Events with the decisions behind them: who approved what, and why."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import JSONField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from curation.models import UNDOS, Candidate, Kind
from curation.reports import rejections
from tenants import days
from wiki.clocks import Moment
from wiki.history import turns
from wiki.history.lineage import ClaimVersion
from wiki.models import Event, Evidence, Page

MOST_REJECTIONS = 100
MOST_COMING = 5  # days
TAKEN_BACK = '$[*].keyvalue() ? (@.key == "candidate" || @.key == "along").value[*]'  # In an undo's payload.


class Step(NamedTuple):
    event: Event
    candidate: Candidate


def events(page: Page | None = None) -> QuerySet[Event]:
    """Newest first, without their text."""
    found = (page.events.all() if page else Event.objects.all()).select_related("page").defer("markdown")
    return found.annotate(is_removal=Q(markdown="", past_day=None)).order_by("-sequence")


def explained(some: Sequence[Event]) -> list[Step]:
    candidates = (
        Candidate.objects.select_related("changeset", *UNDOS).defer("payload").in_bulk({e.candidate for e in some})
    )
    return [Step(event, candidates[event.candidate]) for event in some]


def with_undos(some: QuerySet[Event]) -> QuerySet[Event]:
    """Each with the ids of the candidates by which it is undone, and of those that it `undoes`."""
    own = Candidate.objects.filter(pk=OuterRef("candidate"))
    taken_back = own.filter(kind=Kind.REVERT).annotate(ids=rejections.in_payload(TAKEN_BACK))
    return some.select_related("page").annotate(
        undone_by=Subquery(own.values("undone_by")),
        partly_undone_by=Subquery(own.values("partly_undone_by")),
        undoes=Coalesce(Subquery(taken_back.values("ids")), Value([], JSONField())),
    )


def undone_marks(moment: Moment) -> dict[int, str]:
    """By candidate, who had undone it by then."""
    undone = Candidate.objects.exclude(undone_by=None, partly_undone_by=None).select_related(*UNDOS).defer("payload")
    return {
        each.pk: each.undoing
        for each in undone
        if (undo := each.undone_by or each.partly_undone_by) and undo.decided_at
        if not moment.as_of or undo.decided_at <= moment.as_of
    }


def with_undone(versions: Sequence[ClaimVersion]) -> list[tuple[ClaimVersion, Candidate | None]]:
    """Each with the candidate that published it, if it is withdrawn and that one has been undone."""
    undone = Candidate.objects.exclude(undone_by=None, partly_undone_by=None).select_related(*UNDOS).defer("payload")
    found = {each.pk: each for each in undone.filter(pk__any=[version.candidate for version in versions])}
    return [(version, found.get(version.candidate) if version.is_withdrawn else None) for version in versions]


def rejections_among(page: Page, shown: Sequence[Event], *, is_last: bool) -> list[Candidate]:
    """The page's rejections that fall among some of its events, newest first, or before the next newer event."""
    found = rejections.of_page(page)
    newer = page.events.filter(sequence__gt=shown[0].sequence) if shown else page.events.none()
    if until := newer.order_by("sequence").values_list("created_at", flat=True).first():
        found = found.filter(decided_at__lte=until)
    return list((found if is_last else found.filter(decided_at__gt=shown[-1].created_at))[:MOST_REJECTIONS])


def coming(page: Page) -> list[tuple[date, Candidate]]:
    """What has been approved for the page and waits for its day, the latest day first."""
    rows = Evidence.objects.filter(page=page, closed_at=None).filter(
        Q(valid_from__gt=days.today()) | Q(valid_to__gt=days.today(), valid_to__lt=date.max)
    )
    claims = set(rows.values_list("claim", flat=True))
    later = [day for day in turning_days(page) if day > days.today()][-MOST_COMING:] if claims else []
    approvals = {day: turns.approvals(claims, day - timedelta(days=1), day) for day in later}
    candidates = Candidate.objects.select_related("changeset").defer("payload").exclude(kind=Kind.REAFFIRM)
    found = candidates.in_bulk(set[int]().union(*approvals.values()))
    return [(day, found[pk]) for day in later for pk in sorted(approvals[day]) if pk in found]


def turning_days(page: Page) -> list[date]:
    """The days from which the page's own claims read differently, latest first."""
    periods = Evidence.objects.filter(page=page, closed_at=None).values_list("valid_from", "valid_to").distinct()
    return sorted({day for period in periods for day in period} - {date.min, date.max}, reverse=True)
