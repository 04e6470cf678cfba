"""Find dates, weekdays and times of day."""

import datetime
import re
from collections.abc import Iterator

from sources.language.english import calendar, numbers
from sources.language.value import WORD_END, WORD_START, Value, any_of, word_after, word_before

_DAY_WORDS = (
    {word: day for word, day in numbers.ORDINALS.items() if day <= 30}
    | {f"twenty-{word}": 20 + day for word, day in numbers.ORDINALS.items() if day < 10}
    | {"thirty-first": 31}
)
_SUFFIX = any_of(numbers.ORDINAL_SUFFIXES)
_DAY = rf"(?:\d\d?{_SUFFIX}?|{any_of(_DAY_WORDS)})"
_MONTH = rf"(?P<month>(?a:{any_of(calendar.MONTHS)}))"
_YEAR = r"(?P<year>[12]\d{3})"
_TO = r"(?:\s?[-–—]\s?|\s(?:to|and|or|through|until)\s)"
# Neither end may be part of a longer number or of an identifier such as INV-2019-03-04.
_START = rf"{WORD_START}(?<!\d[.,:/])(?<![A-Z]-)(?<![$€£])"
_END = rf"{WORD_END}(?![.,:]\d{{1,3}}(?!\d))(?!%)"
_DOT = r"(?:(?<=\b[a-z]{3})\.|(?<=sept)\.)?"


def _written(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_START}(?i:{pattern}){_END}")


# In order of preference, where two start at the same place.
_WITH_MONTH_NAME = [
    _written(rf"(?P<day>\d\d?)[-/]?{_MONTH}[-/]?(?P<year>\d{{4}}|\d\d)"),
    _written(
        rf"(?:(?P<first>\d\d?{_SUFFIX}?){_TO})?(?P<day>{_DAY})\.?(?:\s(?:day\s)?of)?\s{_MONTH}(?:{_DOT},?\s{_YEAR})?"
    ),
    _written(rf"{_MONTH}{_DOT}\s(?:the\s)?(?:(?P<first>{_DAY})\s?[-–]\s?)?(?P<day>{_DAY})(?:(?:,\s?|\s){_YEAR})?"),
    _written(rf"{_MONTH}{_DOT}(?:,?\s|\sof\s|-){_YEAR}"),
    _written(_MONTH),
]
_IN_DIGITS = [
    re.compile(rf"{_START}{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?:(?=T(?![a-z]))|{_END})"),
    re.compile(rf"{_START}(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}{_END}"),
    re.compile(rf"{_START}(?P<one>\d\d?)(?P<mark>/)(?P<other>\d\d?)/(?P<year>\d\d){_END}(?!/)"),
    re.compile(r"(?<!\d)(?:(?P<year>\d{4})\s?年\s?)?(?P<month>\d\d?)\s?月(?:\s?(?P<day>\d\d?)\s?[日号])?"),
    re.compile(rf"{_START}(?P<year>(?:19|20)\d\d)-(?P<month>\d\d){_END}(?!-\d)"),
    re.compile(rf"{_START}(?P<month>\d\d)/(?P<year>(?:19|20)\d\d){_END}"),
]
_DECADE = re.compile(rf"{WORD_START}((?:1\d|20)\d0)['’]?s{WORD_END}")
_MONTH_NAME = re.compile(rf"(?<![a-z]){any_of(calendar.MONTHS)}(?![a-z])", re.IGNORECASE | re.ASCII)
_DIGITS_OF_DATE = re.compile(r"\d(?:[-/.]\d|\s?月)")

_WEEKDAY = re.compile(
    rf"{WORD_START}(?ai:{any_of(calendar.WEEKDAYS | calendar.SHORT_WEEKDAYS)}){WORD_END}",
)
_BESIDE_WEEKDAY = re.compile(rf"\.?(?:{_TO}|,?\s|/)(?:\d|{_WEEKDAY.pattern})")
_LEADING_WEEKDAY = re.compile(rf"\s*(?:{_WEEKDAY.pattern}\.?,?\s+)?(?:[Tt]he\s)?")

_MERIDIEM = r"(?:[ap]\.\s?m\b\.?|[ap]m)"
_TIME = re.compile(
    rf"(?:{WORD_START}(?<!\d[.,:])|(?<=\dT))(?i:"
    rf"(?:12(?::00)?\s)?(?P<name>(?a:{any_of(calendar.NAMED_TIMES)}))"
    rf"|(?P<hour>\d\d?|(?a:{any_of(word for word, hour in numbers.SMALL.items() if 1 <= hour <= 12)}))"
    r"(?:(?P<mark>[:.])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d{1,9})?)?)?"
    r"(?P<oclock>\so['’]clock)?"
    rf"(?:\s?(?P<meridiem>{_MERIDIEM})"
    rf"|(?={_TO}(?P<until>\d\d?)(?:[:.][0-5]\d)?\s?(?P<shared>{_MERIDIEM}){WORD_END})"
    r"|(?P<zone>(?<=:\d\d:\d\d)[+-]\d\d:\d\d(?!:)|z)|)"
    rf"){WORD_END}(?![:.]\d)"
)
_SIGN_OF_TIME = re.compile(r"\d:\d|[\d\s][ap]\.?\s?m\b|noon|mid[dn]|clock")


def find_dates(text: str, *, day_first: bool | None = None) -> list[Value]:
    """Dates, in order. A bare year is not among them: only its neighbours tell it from a count (`is_year`)."""
    patterns = (_WITH_MONTH_NAME if _MONTH_NAME.search(text) else []) + (
        _IN_DIGITS if _DIGITS_OF_DATE.search(text) else []
    )
    readings = [
        reading for pattern in patterns for match in pattern.finditer(text) if (reading := _read(match, day_first))
    ]
    if "0s" in text or "0's" in text or "0’s" in text:
        readings += [[Value(*match.span(), "date", match[1], "decade")] for match in _DECADE.finditer(text)]
    readings.sort(key=lambda reading: reading[0].start)
    found: list[Value] = []
    for reading in readings:
        if not found or reading[0].start >= found[-1].end:
            found += reading
    return found


def parse_date(text: str, *, day_first: bool | None = None) -> datetime.date | None:
    """The complete date that `text` is or begins with; None if there is none, or it is invalid or ambiguous."""
    lead = _LEADING_WEEKDAY.match(text)
    text = " ".join(text[lead.end() if lead else 0 :][:80].split())
    dates = find_dates(text, day_first=day_first)
    if not dates or dates[0].start or dates[0].unit or len(dates[0].value) != len("2019-03-04"):
        return None
    return datetime.date.fromisoformat(dates[0].value)


def is_year(text: str, start: int, end: int) -> bool:
    """Whether the bare number at `text[start:end]` is used as a year."""
    digits = text[start:end]
    if not digits.isdecimal() or len(digits) not in (3, 4) or int(digits) > 2200:
        return False
    before, after = word_before(text, start), word_after(text, end)
    if after in calendar.AFTER_YEAR or before == "ad":
        return True
    if len(digits) == 3 or int(digits) < 1000 or after in calendar.AFTER_COUNT:
        return False
    if before in calendar.BEFORE_YEAR:
        return True
    if int(digits) % 100 == 0 and int(digits) not in (1900, 2000):
        return False
    return int(digits) < 2100 and before not in calendar.BEFORE_COUNT


def find_weekdays(text: str) -> Iterator[Value]:
    previous_end = None
    for match in _WEEKDAY.finditer(text):
        word = match[0].lower()
        if word in calendar.SHORT_WEEKDAYS and match[0].islower():
            continue
        if word in calendar.DOUBTFUL_WEEKDAYS:
            follows_weekday = previous_end is not None and match.start() - previous_end <= len(" and ")
            if not follows_weekday and not _BESIDE_WEEKDAY.match(text, match.end()):
                continue
        previous_end = match.end()
        yield Value(*match.span(), "weekday", calendar.WEEKDAYS.get(word) or calendar.SHORT_WEEKDAYS[word])


def find_times(text: str) -> Iterator[Value]:
    if _SIGN_OF_TIME.search(text.lower()):
        for match in _TIME.finditer(text):
            if time := _read_time(match):
                yield Value(*match.span(), "time", time)


def _read_time(match: re.Match[str]) -> str | None:
    if match["name"]:
        return calendar.NAMED_TIMES[match["name"].lower()]
    hour = int(match["hour"]) if match["hour"].isdecimal() else numbers.SMALL[match["hour"].lower()]
    minute, second = int(match["minute"] or 0), int(match["second"] or 0)
    meridiem = match["meridiem"] or match["shared"]
    if meridiem and 1 <= hour <= 12:
        afternoon = meridiem[0] in "pP"
        # "9-5pm" starts in the morning.
        if match["shared"] and hour % 12 > int(match["until"]) % 12:
            afternoon = not afternoon
        hour = hour % 12 + 12 * afternoon
    elif not (match["mark"] == ":" or match["oclock"]) or (hour, minute) > (24, 0) or _is_ratio(match):
        return None
    return f"{hour % 24:02}:{minute:02}" + (f":{second:02}" if second else "")


def _is_ratio(match: re.Match[str]) -> bool:
    neighbours = word_before(match.string, match.start()), word_after(match.string, match.end())
    return not calendar.RATIO_WORDS.isdisjoint(neighbours)


def _read(match: re.Match[str], day_first: bool | None) -> list[Value]:
    """The date in a match, both ends if it is a range of days, or nothing if it is no date after all."""
    parts = match.groupdict()
    year = _full_year(parts["year"]) if parts.get("year") else None
    if "one" in parts:
        return _read_either_order(match, year, day_first)
    if not _is_month(match):
        return []
    month = int(parts["month"]) if parts["month"].isdecimal() else calendar.MONTHS[parts["month"].lower()]
    day = _day(parts["day"]) if parts.get("day") else None
    date = _iso(year, month, day)
    if date is None:
        return []
    if not parts.get("first"):
        return [Value(*match.span(), "date", date)]
    last = Value(match.start("day"), match.end(), "date", date)
    first = _iso(year, month, _day(parts["first"]))
    return [Value(match.start(), match.end("first"), "date", first), last] if first and first < date else [last]


def _is_month(match: re.Match[str]) -> bool:
    parts = match.groupdict()
    month, day, year = parts["month"], parts.get("day"), parts.get("year", "")
    if month.isdecimal():
        # "2011-12" is far more often a season or a financial year than December.
        return bool(day or match[0] != f"{year}-{month}" or (int(year) + 1) % 100 != int(month))
    if day and year:
        return True
    if month.islower() and month in calendar.DOUBTFUL_MONTHS:
        return bool(year and word_before(match.string, match.start()) in calendar.BEFORE_MONTH)
    if day or year:
        return month != "MAY" or bool(year)
    return month.lower() in calendar.MONTH_NAMES and word_before(match.string, match.start()) in calendar.BEFORE_MONTH


def _read_either_order(match: re.Match[str], year: int | None, day_first: bool | None) -> list[Value]:
    one, other = int(match["one"]), int(match["other"])
    day_month, month_day = _iso(year, other, one), _iso(year, one, other)
    if day_month and month_day and day_month != month_day:
        # No country that writes dates with dots puts the month first.
        if day_first is None and match["mark"] != ".":
            return [Value(*match.span(), "date", match[0], "ambiguous")]
        return [Value(*match.span(), "date", month_day if day_first is False else day_month)]
    date = day_month or month_day
    return [Value(*match.span(), "date", date)] if date else []


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


def _day(written: str) -> int:
    digits = "".join(filter(str.isdecimal, written))
    return int(digits) if digits else _DAY_WORDS.get(written.lower(), 0)


def _iso(year: int | None, month: int, day: int | None) -> str | None:
    try:
        # A leap year stands in for a missing one, so that 29 February is valid.
        date = datetime.date(2000 if year is None else year, month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    if day is None:
        date = date[:7]
    return "-" + date[4:] if year is None else date
