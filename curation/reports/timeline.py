"""Events with the decisions behind them: who approved what, and why."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from curation.models import UNDOS, Candidate
from wiki.history.lineage import ClaimVersion
from wiki.models import Event, Evidence, Page


class Step(NamedTuple):
    event: Event
    candidate: Candidate


def events(page: Page | None = None) -> QuerySet[Event]:
    """Newest first, without their text."""
    found = (page.events.all() if page else Event.objects.all()).select_related("page").defer("markdown")
    return found.annotate(is_removal=Q(markdown="")).order_by("-sequence")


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


def turning_days(page: Page) -> list[date]:
    """The days from which the page's own claims read differently, latest first."""
    periods = Evidence.objects.filter(page=page, closed_at=None).values_list("valid_from", "valid_to").distinct()
    return sorted({day for period in periods for day in period} - {date.min, date.max}, reverse=True)
