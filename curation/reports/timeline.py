"""Events with the decisions behind them: who approved what, and why."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet

from curation.models import UNDOS, Candidate, Kind
from curation.reports import rejections
from tenants import days
from wiki.history import turns
from wiki.history.lineage import ClaimVersion
from wiki.models import Event, Evidence, Page

MOST_REJECTIONS = 100
MOST_COMING = 5  # days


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
