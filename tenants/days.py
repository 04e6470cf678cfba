"""The tenant's calendar. Inside a scope, Django's current time zone is the tenant's, and `today` is its day."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.utils import timezone

# A scope selects this in the statement that opens it, with the tenant's id for the parameter, and passes it to `of`.
SETTINGS = "(SELECT ARRAY[time_zone, locale] FROM tenants_tenant WHERE id = %s)"

_locale: ContextVar[str] = ContextVar("locale", default="")


@contextmanager
def of(settings: Any) -> Iterator[None]:
    """Keep a tenant's calendar for this block. A tenant that has been deleted has no settings."""
    zone, locale = settings or ("UTC", "")
    token = _locale.set(locale)
    try:
        with timezone.override(zone):
            yield
    finally:
        _locale.reset(token)


def today(now: datetime | None = None) -> date:
    """The tenant's day. Store it with whatever must remember it, since the tenant's zone can change."""
    return timezone.localdate(now)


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
    at = timezone.localtime(at)
    zone = at.tzname() or ""
    return f"{at.day} {at:%b %Y, %H:%M} {zone if zone.isalpha() else f'UTC{zone}'}"
