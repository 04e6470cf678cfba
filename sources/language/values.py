"""Find the typed values in a sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sources.language.dates import find_dates, find_times, find_weekdays, is_year
from sources.language.quantities import find_quantities
from sources.language.value import WORD_END, WORD_START, Value

_ADDRESS = re.compile(
    r"(?<![a-z0-9])(?P<url>(?:https?://|www\.)(?:[^\s<>\"`()\[\]|\u3000-\u303f\uff00-\uffef]|\([^\s()]{0,80}\))++)"
    r"|(?<![a-z0-9_.+%-])[a-z0-9_.+%-]++@[a-z0-9-]++(?:\.[a-z0-9-]++)++",
    re.IGNORECASE,
)
_URL_PARTS = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)(.*)", re.IGNORECASE)
_PHONE = re.compile(
    rf"(?=[\d+(]){WORD_START}(?<![\w.,][-.,])(?:"
    r"\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|(?:\(0[1-9]\d{1,3}\)|0[1-9]\d{1,3}) ?\d{3,4}[ -]?\d{3,4}"
    # A local number looks like a range ("500-1000") unless its second part could not end one.
    r"|[2-9]\d\d-0\d{3}"
    rf"){WORD_END}(?![-.]\d)"
)
_RANGE_MARKS = ("-", "–", "/")


def find_values(text: str) -> list[Value]:
    """The values in `text`, in order and without overlaps. 03/04/2025 stays as written, as "ambiguous"."""
    found: list[Value] = []
    # From the most distinctive forms to the least: each finder sees only what the earlier ones left.
    rest = _take(text, _find_addresses(text), found)
    rest = _take(rest, _find_phones(rest), found)
    times, weekdays = list(find_times(rest)), list(find_weekdays(rest))
    rest = _take(_take(rest, times, found), weekdays, found)
    rest = _take(rest, find_dates(rest), found)
    found += _with_years(text, find_quantities(rest))
    return sorted(found, key=lambda value: value.start)


def _take(text: str, values: Iterable[Value], found: list[Value]) -> str:
    """Adds `values` to `found`, and returns `text` with them blanked out."""
    pieces = []
    position = 0
    for value in values:
        found.append(value)
        pieces += [text[position : value.start], "\0" * (value.end - value.start)]
        position = value.end
    return "".join(pieces) + text[position:]


def _find_addresses(text: str) -> Iterator[Value]:
    for match in _ADDRESS.finditer(text):
        written = match[0].rstrip(".,;:!?'’”*_")
        parts = _URL_PARTS.fullmatch(written) if match["url"] else None
        # Only a URL's host is case-blind.
        address = parts[1].lower() + parts[2].rstrip("/") if parts else written.lower()
        if address:
            yield Value(match.start(), match.start() + len(written), "contact", address)


def _find_phones(text: str) -> Iterator[Value]:
    for match in _PHONE.finditer(text):
        number = re.sub(r"\(0\)|[^\d+]", "", match[0])
        # North American numbers are written with and without their country code.
        yield Value(*match.span(), "contact", re.sub(r"^\+?1(?=\d{10}$)", "", number))


def _with_years(text: str, values: list[Value]) -> list[Value]:
    """Turns the numbers that are years into dates, the short end of "2019-21" included."""
    result: list[Value] = []
    for value in values:
        if value.kind == "number":
            if is_year(text, value.start, value.end):
                value = replace(value, kind="date", value=value.value.zfill(4))
            elif result and (year := _end_of_years(text, result[-1], value)):
                value = replace(value, kind="date", value=year)
        result.append(value)
    return result


def _end_of_years(text: str, first: Value, last: Value) -> str | None:
    if first.kind != "date" or last.end - first.end != 3 or text[first.end] not in _RANGE_MARKS:
        return None
    digits = text[last.start : last.end]
    if len(digits) != 2 or not digits.isdecimal():
        return None
    years = (int(digits) - int(first.value)) % 100
    return f"{int(first.value) + years:04}" if 0 < years <= 50 else None
