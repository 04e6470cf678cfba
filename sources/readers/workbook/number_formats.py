"""A stored number as its format shows it, in the one spelling that all tables get.

Libraries that render these formats round the figure and keep its punctuation. Here it keeps its sign, unit and zeros
but is never rounded, since sums must agree with the sheet's own.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import regex
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from sources.language.english.calendar import MONTH_NAMES
from sources.language.english.units import CURRENCY_SIGNS
from sources.readers.spans import clean

GENERAL = "General"
ANY_DATE = "yyyy-mm-dd"
Stored = bool | int | float | Decimal | datetime | date | time | timedelta

_TOKEN = re.compile(r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|[_*].|\[[^\]]*\]|General|E[-+]0+|AM/PM|A/P|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.I)
_FRACTION_OF_A_SECOND = re.compile(r"s\]?\.0", re.I)
_SCALE = regex.compile(r"^(?:thousands?|millions?|billions?|mio\.?|tsd\.?|mn|bn|mm|[kmbt])(?!\p{L})", regex.I)
_CURRENCY = regex.compile(r"[A-Z]{0,3}\p{Sc}")
# Without its country, each of these would be added to US dollars or to yen.
_SHARED_SIGNS = {
    (sign, country): own
    for sign, own, countries in (
        ("$", "A$", "AU C09"),
        ("$", "C$", "CA 1009 C0C"),
        ("$", "NZ$", "NZ 1409"),
        ("$", "S$", "SG 1004 4809"),
        ("$", "MXN", "MX 80A"),
        ("¥", "CNY", "CN 804"),
    )
    for country in countries.split()
}
_DIGITS = "0#?"
_LONGEST_FORMAT = 255


class _Section(NamedTuple):
    """One of the parts that semicolons divide a format into."""

    condition: tuple[str, Decimal] | None
    before: str
    figure: tuple[str, ...]  # Its placeholders. Text between them begins with a quotation mark.
    after: str
    is_percent: bool
    calendar: str  # The letters that stand for parts of a date or a time.


def shows_nothing(value: Stored | str, number_format: str) -> bool:
    """Whether a format such as ";;;" hides the value. One that only leaves zeros blank hides nothing."""
    if ";" not in number_format:
        return False
    sections = _sections(number_format)
    if isinstance(value, str):
        return len(sections) == 4 and number_format.endswith(";")
    if not isinstance(value, int | float | Decimal) or not value:
        return False
    section = _section_for(_decimal(value), sections)
    return not (section.before or section.figure or section.calendar)


def shown(value: Stored, number_format: str = GENERAL, *, from_1904: bool = False) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    sections = _sections(number_format)
    if not isinstance(value, int | float | Decimal):
        return _moment(value, sections[0].calendar)
    number = _decimal(value)
    if not number.is_finite():
        return "#NUM!"
    section = _section_for(number, sections)
    if section.calendar:
        try:
            epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
            return _moment(from_excel(float(value), epoch, timedelta="[" in section.calendar), section.calendar)
        except (OverflowError, ValueError):
            return "#VALUE!"
    if not section.figure:
        if any(map(str.isalpha, section.before)) and not _is_currency(section.before.strip(" -")):
            return clean(section.before)
        section = sections[0] if sections[0].figure else _sections(GENERAL)[0]  # A dash stands for zero.
    return _number(number, section)


def _decimal(value: int | float | Decimal) -> Decimal:
    """Spreadsheets keep fifteen digits, and store 4.3 as 4.2999999999999998."""
    return Decimal(value if isinstance(value, int) else f"{value:.15g}")


def _section_for(number: Decimal, sections: tuple[_Section, ...]) -> _Section:
    numeric = sections[:3]
    if any(section.condition for section in numeric):
        passes = (s for s in numeric if not s.condition or _TESTS[s.condition[0]](number, s.condition[1]))
        return next(passes, numeric[-1])
    at = 0 if number > 0 else 1 if number < 0 else 2
    return numeric[at] if at < len(numeric) else numeric[0]


def _number(number: Decimal, section: _Section) -> str:
    whole, _, fraction = f"{abs(number * 100 if section.is_percent else number).normalize():f}".partition(".")
    codes = "".join(piece for piece in section.figure if not piece.startswith('"'))
    leading, _, decimals = codes.partition(".")
    before, after = section.before, section.after
    if codes.endswith(","):  # It shows thousands or millions, and the figure here is whole.
        after = _SCALE.sub("", after.strip())
    if "E" not in codes and "/" not in codes:
        fraction = fraction.ljust(decimals.count("0"), "0")
        if not fraction and not decimals and "," not in leading:
            whole = _in_mask(whole, section.figure)
        elif "." in decimals and not fraction.strip("0"):  # Points part the digits of a code, as in 000.000.000-00.
            whole, fraction = _in_mask(whole, section.figure), ""
    figure = f"{whole}.{fraction}" if fraction else whole
    if not whole.isdecimal() and number >= 0:
        return clean(before + figure + after)
    before, after = (clean(re.sub(r"[()]", "", text)) for text in (before, after))
    before, after = before.lstrip("+- "), after.rstrip("- ")
    if number < 0 and _is_currency(before.rstrip("- ")):
        before = before.rstrip("- ")
    if _is_currency(after) and not before:
        before, after = after, ""
    is_spaced = before.isalpha() if _is_currency(before) else section.before[-1:].isspace()
    unit = "%" * section.is_percent + (after if after in ("", "%") or after[0] in "°/" else f" {after}")
    return f"{'-' * (number < 0)}{before}{' ' * bool(before and is_spaced)}{figure}{unit}"


def _is_currency(text: str) -> bool:
    return text in CURRENCY_SIGNS or bool(_CURRENCY.fullmatch(text))


def _in_mask(digits: str, figure: tuple[str, ...]) -> str:
    """Fill a pattern such as 00000-0000 from the right. Spaces that only group thousands are left out."""
    if {piece for piece in figure if piece.startswith('"')} <= {'" ', "\"'", '"\xa0'} and figure[:1] == ("#",):
        return digits
    left, written = list(digits), []
    for piece in reversed(figure):
        if piece in _DIGITS:
            written.append(left.pop() if left else "0" * (piece == "0"))
        elif piece.startswith('"') or (piece == "." and figure.count(".") > 1):
            written.append(piece.removeprefix('"'))
    return ("".join(left) + "".join(reversed(written))).lstrip("- ") or "0"


def _moment(value: datetime | date | time | timedelta, calendar: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(value, time):
        return _clock(value)
    if calendar and set(calendar) <= {"m", "y"}:
        month = MONTH_NAMES[value.month - 1].capitalize()
        return " ".join([month] * ("m" in calendar) + [str(value.year)] * ("y" in calendar))
    if isinstance(value, datetime):
        return f"{value.date()} {_clock(value.time())}".removesuffix(" 00:00")
    return value.isoformat()


def _clock(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")


@lru_cache(maxsize=512)
def _sections(number_format: str) -> tuple[_Section, ...]:
    parts: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(number_format[:_LONGEST_FORMAT] or GENERAL):
        if token[0] == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return tuple(map(_section, parts))


def _currency(code: str) -> str:
    """A currency is written as its sign and a country, as in "$-C09" or "$-en-AU"."""
    sign, _, country = code.partition("-")
    return _SHARED_SIGNS.get((sign, country.upper().rpartition("-")[2].lstrip("0")), sign)


def _section(tokens: list[re.Match[str]]) -> _Section:
    condition, is_percent, calendar = None, False, ""
    pieces: list[str] = []
    for token in tokens:
        text = token[0]
        if token.lastgroup:
            pieces.append('"' + token[token.lastgroup])
        elif found := _CONDITION.fullmatch(text):
            condition = found[1], Decimal(found[2])
        elif text.startswith("[$"):
            pieces.append('"' + _currency(text[2:-1]))
        elif _ELAPSED.fullmatch(text) or text.lower() in ("d", "m", "y", "h", "s"):
            calendar += text.lower()
            pieces.append('"' + text)
        elif text == "%":
            is_percent = True
        elif text.lower() in ("general", "@"):
            pieces.append("#")
        elif text in _DIGITS or text in ".,/" or text[:2].upper() in ("E+", "E-"):
            pieces.append(text.upper())
        elif len(text) == 1:
            pieces.append('"' + text)
    digits = [at for at, piece in enumerate(pieces) if piece in _DIGITS]
    if digits and not _FRACTION_OF_A_SECOND.search("".join(token[0] for token in tokens)):
        calendar = ""  # Beside a figure, the letters are a unit that lacks its quotation marks.
    start, end = (digits[0], digits[-1] + 1) if digits else (len(pieces), len(pieces))
    start -= start > 0 and bool(digits) and pieces[start - 1] == "."
    while pieces[end : end + 1] and pieces[end][0] in ",.E":
        end += 1
    before, after = ("".join(piece.removeprefix('"') for piece in side) for side in (pieces[:start], pieces[end:]))
    return _Section(condition, before, tuple(pieces[start:end]), after, is_percent, calendar)
