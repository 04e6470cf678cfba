"""Events with the decisions behind them: who approved what, and why."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from curation.models import Candidate
from wiki.models import Event, Evidence, Page


class Step(NamedTuple):
    event: Event
    candidate: Candidate


def events(page: Page | None = None) -> QuerySet[Event]:
    """Newest first, without their text."""
    found = (page.events.all() if page else Event.objects.all()).select_related("page").defer("markdown")
    return found.annotate(is_removal=Q(markdown="")).order_by("-sequence")


def explained(some: Sequence[Event]) -> list[Step]:
    candidates = Candidate.objects.select_related("changeset").defer("payload").in_bulk({e.candidate for e in some})
    return [Step(event, candidates[event.candidate]) for event in some]


def turning_days(page: Page) -> list[date]:
    """The days from which the page's own claims read differently, latest first."""
    periods = Evidence.objects.filter(page=page, closed_at=None).values_list("valid_from", "valid_to").distinct()
    return sorted({day for period in periods for day in period} - {date.min, date.max}, reverse=True)
