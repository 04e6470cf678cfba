"""The tenant's calendar. Inside a scope, Django's current time zone is the tenant's, and `today` is its day."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.utils import timezone

# A scope selects this in the statement that opens it, with the tenant's id for the parameter, and passes it to `of`.
SETTINGS = "(SELECT ARRAY[time_zone, locale, to_char(earliest_day, 'YYYY-MM-DD')] FROM tenants_tenant WHERE id = %s)"

_locale: ContextVar[str] = ContextVar("locale", default="")
_earliest_day: ContextVar[date] = ContextVar("earliest day", default=date.min)


@contextmanager
def of(settings: Any) -> Iterator[None]:
    """Keep a tenant's calendar for this block. A tenant that has been deleted has no settings."""
    zone, locale, earliest = settings or ("UTC", "", None)
    tokens = _locale.set(locale), _earliest_day.set(date.fromisoformat(earliest) if earliest else date.min)
    try:
        with timezone.override(zone):
            yield
    finally:
        _locale.reset(tokens[0])
        _earliest_day.reset(tokens[1])


def today(now: datetime | None = None) -> date:
    """The tenant's day. Store it with whatever must remember it, since the tenant's zone can change.

    A change of zone never takes it back past the day on which an undated revision began to apply.
    """
    return max(timezone.localdate(now), _earliest_day.get())


def locale() -> str:
    """How the tenant writes dates and numbers. It is empty until the tenant has chosen."""
    return _locale.get()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone()).astimezone(UTC)


def end_of(day: date) -> datetime:
    """Its last moment. Where the clocks go back at midnight, 23:59 comes twice, so this counts from the next day."""
    return start_of(day + timedelta(days=1)) - timedelta(microseconds=1)


def in_any_zone(at: datetime) -> set[date]:
    """The days that it was at that time, somewhere on earth."""
    return {(at.astimezone(UTC) + timedelta(hours=hours)).date() for hours in (-12, 0, 14)}


def shown(at: datetime) -> str:
    """A time for people, with its zone: "3 Mar 2025, 14:30 HST"."""
    day = timezone.localdate(at)
    return f"{day.day} {day:%b %Y}, {time_shown(at)}"


def time_shown(at: datetime) -> str:
    at = timezone.localtime(at)
    zone = at.tzname() or ""
    return f"{at:%H:%M} {zone if zone.isalpha() else f'UTC{zone}'}"
