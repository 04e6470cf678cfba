"""A cell that holds one date, however it is spelled."""

import re
from datetime import date, timedelta
from functools import lru_cache

from sources.language.dates import find_dates
from sources.readers.grid.customs import Readings

_TIME = r"(?:(?:T|,? )(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?))?"
_YEAR_FIRST = re.compile(rf"(?P<year>[12]\d{{3}})(?P<mark>[-/.])(?P<one>\d\d?)(?P=mark)(?P<other>\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(?P<one>\d\d?)(?P<mark>[-/]|\. ?)(?P<other>\d\d?)(?P=mark)(?P<year>(?:[12]\d)?\d\d){_TIME}")
_IN_WORDS = re.compile(rf"(?:[A-Z][a-z]+day, )?(?P<date>(?=.*[^\W\d]).*?\d\d日?){_TIME}")
_MIDNIGHT = re.compile(r"0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?[Aa][Mm]")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MAC_EPOCH = date(1904, 1, 1)
_SERIAL_DAYS = range(18_264, 73_051)  # 1950 to 2099


@lru_cache(maxsize=4096)
def read_day(cell: str) -> Readings | None:
    """The cell as an ISO date, with the month first and with the day first."""
    if not 6 <= len(cell) <= 50:
        return None
    if match := _YEAR_FIRST.fullmatch(cell):
        month_first = day_first = _iso(match, "one", "other")
    elif match := _YEAR_LAST.fullmatch(cell):
        dotted = match["mark"][0] == "."
        if dotted and len(match["year"]) == 2 and len(match["one"] + match["other"]) < 4:
            return None  # a version, such as 1.2.10
        month_first, day_first = _iso(match, "one", "other"), _iso(match, "other", "one")
        # No country that writes dates with dots puts the month first.
        month_first = day_first if dotted and day_first else month_first
    elif (match := _IN_WORDS.fullmatch(cell)) and (found := find_dates(match["date"])):
        whole = (found[0].start, found[0].end, len(found[0].value)) == (0, len(match["date"]), len("2025-03-04"))
        month_first = day_first = _with_time(found[0].value, match) if whole else None
    else:
        return None
    return (month_first, day_first) if month_first or day_first else None


def from_serial(cell: str, *, from_1904: bool = False) -> str | None:
    """The date that a spreadsheet stores as this number."""
    if len(cell) == 5 and cell.isdecimal() and int(cell) in _SERIAL_DAYS:
        return ((_MAC_EPOCH if from_1904 else _SPREADSHEET_EPOCH) + timedelta(int(cell))).isoformat()
    return None


def _iso(match: re.Match[str], month: str, day: str) -> str | None:
    year = int(match["year"])
    year += 0 if year > 99 else 2000 if year < 50 else 1900  # as spreadsheets do
    try:
        return _with_time(date(year, int(match[month]), int(match[day])).isoformat(), match)
    except ValueError:
        return None


def _with_time(day: str, match: re.Match[str]) -> str:
    return f"{day} {match['time']}" if match["time"] and not _MIDNIGHT.fullmatch(match["time"]) else day
