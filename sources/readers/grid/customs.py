"""Whether the day comes first in 03/04/2025, and whether the comma is the decimal mark in 1,234."""

import re
from collections.abc import Collection, Iterable

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

DATES, NUMBERS = "dates", "numbers"
# A custom is the index of one of a cell's two readings: as the United States would read it, or as Germany would.
AMERICAN, CONTINENTAL = 0, 1
Readings = tuple[str | None, str | None]  # None stands where a custom makes no sense of the cell

_DATE = re.compile(r"(?<![\w/.-])(\d\d?)(?:/(\d\d?)/(?:[12]\d)?\d\d|-(\d\d?)-[12]\d{3})(?![\w/-])")
# Only what cannot be the number of a clause, a version or a list of pages.
_DECIMAL_POINT = re.compile(
    r"\d,\d{3}\.\d|(?<![\d,])[1-9]\d{0,2}(?:,\d{3}){2}|[$£€] ?\d+\.\d\d(?!\d)|[$£]\d{1,3},\d{3}(?!\d)|\d\.\d\d? ?[€%]"
)
_DECIMAL_COMMA = re.compile(
    r"\d\.\d{3},\d|[$£€] ?\d+,\d\d(?![\d,])|\d,\d\d? ?[€%]|(?:^|\| )-?\d+,\d\d(?:$| \|)", re.MULTILINE
)
_SIGN_BEFORE_COMMA = re.compile(r"[$£€¥₹]\d{1,3},\d{3}")
_EURO_AFTER_POINT = re.compile(r"\d\.\d{3} ?€")
_THREE_DIGITS = re.compile(r"\d([.,])(\d{3})")


def of_locale(kind: str, locale: str) -> int | None:
    try:
        customs = Locale.parse(locale.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None
    if kind == NUMBERS:
        return int(get_decimal_symbol(customs) == ",")
    pattern = customs.date_formats["short"].pattern
    return int(pattern.find("d") < pattern.find("M"))


def shown_in(kind: str, text: str) -> int | None:
    """The custom that a file's text keeps throughout, where something in it can be read in one way only."""
    if kind == NUMBERS:
        marks = ((AMERICAN, _DECIMAL_POINT), (CONTINENTAL, _DECIMAL_COMMA))
        return sole(custom for custom, mark in marks if mark.search(text))
    pairs = {(int(match[1]), int(match[2] or match[3])) for match in _DATE.finditer(text)}
    return sole(int(one > other) for one, other in pairs if 0 < min(one, other) <= 12 < max(one, other) <= 31)


def shown_by_currency(figures: Collection[str]) -> int | None:
    """Those who write $1,234 or 1.234 € mean thousands."""
    signs = ((AMERICAN, _SIGN_BEFORE_COMMA), (CONTINENTAL, _EURO_AFTER_POINT))
    return sole(custom for custom, sign in signs if all(map(sign.search, figures)))


def shown_by_zeros(figures: Collection[str], *, beside_whole_numbers: bool) -> int | None:
    """Whoever wrote 1.2 as 1.200 would not write 950 as 950. Nor is 1,000 a usual way to write 1."""
    parts = [match.groups() for figure in figures if (match := _THREE_DIGITS.search(figure))]
    if {mark for mark, _ in parts} == {","} and all(digits == "000" for _, digits in parts):
        return AMERICAN
    if beside_whole_numbers and any(digits.endswith("0") for _, digits in parts):
        return sole(AMERICAN if mark == "," else CONTINENTAL for mark, _ in parts)
    return None


def sole(customs: Iterable[int]) -> int | None:
    found = set(customs)
    return found.pop() if len(found) == 1 else None
