"""Calendar arithmetic, and dates that count from another: "two weeks ago"."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from sources.language.english.calendar import WEEKDAY_NAMES
from sources.language.english.computing import NEAR_DAYS
from sources.language.english.numbers import SMALL, TENS
from sources.language.value import any_of
from tenants.errors import Refusal

UNIT = r"(?:(?:business|working|calendar) )?(?:day|week|fortnight|month|year)s?"
NUMBER = rf"(?:\d{{1,5}}|{any_of(TENS)}(?:[- ]{any_of(SMALL)})?|{any_of(SMALL)}|an?)"
_LENGTH = rf"{NUMBER} {UNIT}"
_RELATIVE = re.compile(
    rf"\b(?:(?P<near>{any_of(NEAR_DAYS)})|(?<![\d.,])(?P<ago>{_LENGTH}) ago|in (?P<ahead>{_LENGTH})(?:['’]s? time)?"
    rf"|(?P<hence>{_LENGTH}) from (?:now|today)"
    rf"|(?<!the )(?P<side>last|next|this) (?:(?P<weekday>{any_of(WEEKDAY_NAMES)})|(?P<period>month|quarter|year)))\b",
    re.IGNORECASE | re.ASCII,
)
_NEAR_ENOUGH = 120  # days, within which the year of a date that gives none is beyond doubt
_PERIOD = re.compile(r"(\d{4})(?:-(?:Q([1-4])|(\d\d)(?:-(\d\d))?))?")


class DaySpan(NamedTuple):
    """A day, month, quarter or year."""

    first: date
    last: date
    iso: str

    @classmethod
    def of(cls, iso: str) -> "DaySpan | None":
        if not (match := _PERIOD.fullmatch(iso)):
            return None
        year, quarter, month, day = (int(part) if part else None for part in match.groups())
        first, last = (3 * quarter - 2, 3 * quarter) if quarter else (1, 12) if month is None else (month, month)
        try:
            start = date(year or 0, first, 1 if day is None else day)
            return cls(start, start if day else date(start.year, last, monthrange(start.year, last)[1]), iso)
        except ValueError:
            return None

    @classmethod
    def day(cls, day: date) -> "DaySpan":
        return cls(day, day, day.isoformat())

    @property
    def is_day(self) -> bool:
        return self.first == self.last


class Relative(NamedTuple):
    start: int
    end: int
    span: DaySpan | None  # None when there is no day to count from


def find_relative(text: str, origin: date | None, *, is_past: bool = False) -> list[Relative]:
    # Of the past, "in two weeks" says how long something took.
    matches = (match for match in _RELATIVE.finditer(text) if not (is_past and match["ahead"]))
    return [Relative(*match.span(), _resolve(match, origin) if origin else None) for match in matches]


def _resolve(match: re.Match[str], origin: date) -> DaySpan | None:
    if match["near"]:
        return DaySpan.day(add(origin, NEAR_DAYS[match["near"].lower()], "days"))
    if written := match["ago"] or match["ahead"] or match["hence"]:
        amount, unit = read_length(written)
        return DaySpan.day(add(origin, -amount if match["ago"] else amount, unit))
    step = {"last": -1, "this": 0, "next": 1}[match["side"].lower()]
    if period := (match["period"] or "").lower():
        months = {"month": 1, "quarter": 3, "year": 12}[period]
        return DaySpan.of(period_of(add(origin, step * months, "months"), period))
    ahead = WEEKDAY_NAMES.index(match["weekday"].lower()) - origin.weekday()
    return DaySpan.day(add(origin, step * ((step * ahead) % 7 or 7) if step else ahead, "days"))


def nearest_to(origin: date | None, without_year: str) -> DaySpan | None:
    """Give a date such as "--12-31" the year that puts it close to `origin`, if one does."""
    if not origin or not without_year.startswith("--"):
        return None
    spans = (DaySpan.of(f"{origin.year + step:04}{without_year[1:]}") for step in (-1, 0, 1))
    return next((span for span in spans if span and abs((span.first - origin).days) <= _NEAR_ENOUGH), None)


def read_length(written: str) -> tuple[int, str]:
    """The amount and unit of "two weeks"."""
    number, unit = re.split(rf" (?={UNIT}$)", written.lower(), maxsplit=1)
    parts = re.split(r"[- ]", number)
    amount = int(number) if number.isdecimal() else sum((SMALL | TENS).get(part, 1) for part in parts)
    return (2 * amount, "weeks") if "fortnight" in unit else (amount, read_unit(unit))


def read_unit(written: str) -> str:
    return written.lower().replace("calendar ", "").replace("working", "business").removesuffix("s") + "s"


def period_of(day: date, period: str) -> str:
    return f"{day.year:04}" + {"year": "", "quarter": f"-Q{(day.month + 2) // 3}", "month": f"-{day.month:02}"}[period]


def add(day: date, amount: int, unit: str) -> date:
    """A month after 31 January is the last day of February."""
    try:
        if unit in ("months", "years"):
            year, month = divmod(day.year * 12 + day.month - 1 + amount * (12 if unit == "years" else 1), 12)
            return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
        if unit != "business days":
            return day + timedelta(days=amount * (7 if unit == "weeks" else 1))
        step = timedelta(days=1 if amount > 0 else -1)
        for _ in range(abs(amount)):
            day += step
            while day.weekday() > 4:
                day += step
        return day
    except (ValueError, OverflowError):
        raise Refusal("That date is outside the calendar.") from None


def between(first: date, last: date, unit: str) -> tuple[int, int]:
    """The whole units from one day to a later one, and the days left over."""
    days = (last - first).days
    if unit == "business days":
        weeks, rest = divmod(days, 7)
        return 5 * weeks + sum((first.weekday() + step) % 7 < 5 for step in range(1, rest + 1)), 0
    if unit in ("days", "weeks"):
        return divmod(days, 7 if unit == "weeks" else 1)
    months = (last.year - first.year) * 12 + last.month - first.month
    months -= add(first, months, "months") > last
    whole = months // 12 if unit == "years" else months
    return whole, (last - add(first, whole, unit)).days
