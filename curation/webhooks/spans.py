"""The time that an event covers. One that is hidden may cover a change to open text, which a webhook is owed."""

from collections.abc import Sequence
from datetime import timedelta

from tenants.viewers import reading_everything
from wiki.clocks import Moment
from wiki.models import Event

INSTANT = timedelta(microseconds=1)


@reading_everything()
def spans_of(events: Sequence[int]) -> dict[int, tuple[Moment, Moment]]:
    """By page, the moments before its first event and after its last. Pages that are not new come first."""
    columns = ("page", "created_at", "valid_on", "previous__created_at", "previous__valid_on")
    rows = Event.objects.filter(pk__any=events).order_by("sequence").values_list(*columns, "since")
    spans: dict[int, tuple[Moment, Moment]] = {}
    new = set()
    for page, at, day, earlier_at, earlier_day, since in rows:
        if page not in spans and not earlier_at:
            new.add(page)
        before = Moment(earlier_at or (since or at) - INSTANT, earlier_day or day - timedelta(days=1))
        spans[page] = spans[page][0] if page in spans else before, Moment(at, day)
    return dict(sorted(spans.items(), key=lambda pair: pair[0] in new))
