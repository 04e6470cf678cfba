"""When a revision applies: the date that it states, and its place among its source's other revisions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

import regex

from sources.details import OPENING_BLOCKS, details_of
from sources.document import OWN_DATE, Document
from sources.language.dates import parse_date
from sources.language.english.effect import DOCUMENT_TAKES_EFFECT, FRONT_MATTER_KEYS, MADE_KEYS
from sources.readers.grid import customs

MADE = "date made"


class Period(NamedTuple):
    """From `start` up to, and not including, `end`."""

    start: date = date.min
    end: date = date.max

    def __bool__(self) -> bool:
        return self.start < self.end

    def __and__(self, other: "Period") -> "Period":
        if other.start <= self.start and self.end <= other.end:  # as for nearly every claim of a revision
            return self
        return Period(max(self.start, other.start), min(self.end, other.end))

    def holds(self, day: date) -> bool:
        return self.start <= day < self.end

    def without(self, other: "Period") -> list["Period"]:
        return [part for part in (self & Period(end=other.start), self & Period(start=other.end)) if part]


NO_DAYS = Period(date.min, date.min)


class StatedDate(NamedTuple):
    """A date that a document gives itself."""

    origin: str  # "front matter" or "text" for its effective date, or MADE
    readings: list[date]  # two, in order, if nothing shows whether the day or the month comes first
    needs_locale: bool

    @property
    def earliest(self) -> date:
        return self.readings[0]

    @property
    def latest(self) -> date:
        return self.readings[-1]


def own_date(document: Document, text: str, locale: str) -> StatedDate | None:
    for origin, written in _labelled(document):
        both = [day for day_first in (False, True) if (day := parse_date(written, day_first=day_first))]
        if plain := parse_date(written):
            return StatedDate(origin, [plain], needs_locale=False)
        if both:
            everything = "\n".join([*(value for _, value in document.front_matter), text])
            shown = customs.shown_in(customs.DATES, everything)
            day_first = customs.of_locale(customs.DATES, locale) if shown is None else shown
            readings = sorted(both) if day_first is None else [both[day_first]]
            return StatedDate(origin, readings, needs_locale=shown is None)
    return None


def _labelled(document: Document) -> Iterator[tuple[str, str]]:
    """Text that may begin with the document's date, the surest first."""
    yield from (("front matter", value) for value in values_of(FRONT_MATTER_KEYS, document.front_matter))
    yield from (("text", written) for written in _effective_details(document))
    for block in document.blocks[:OPENING_BLOCKS]:
        if sentence := regex.search(DOCUMENT_TAKES_EFFECT, block.text, regex.I):
            yield "text", block.text[sentence.end() :]
    yield from ((MADE, value) for value in values_of(MADE_KEYS, document.front_matter))
    dates = (block.text for block in document.blocks[: 2 * OPENING_BLOCKS] if block.reason == OWN_DATE)
    yield from ((MADE, regex.sub(r"(?i)^(?:dated?|sent)\W+", "", written)) for written in dates)


def _effective_details(document: Document) -> list[str]:
    return [detail.value for detail in details_of(document) if detail.name == "effective"]


def labelled_days(document: Document) -> list[date]:
    """Each effective date that is labelled as such and can be read in only one way. There should be one at most."""
    return list(dict.fromkeys(filter(None, map(parse_date, _effective_details(document)))))


def values_of(keys: Sequence[str], front_matter: Sequence[Sequence[str]]) -> list[str]:
    return [value for wanted in keys for key, value in front_matter if regex.sub(r"[\W_]", "", key) == wanted]


class DatedUpload(NamedTuple):
    id: int  # ascending in upload order
    starts_on: date | None  # None if it gives no day on which it takes effect
    undated_from: date  # where it then stands among the others
    says_when_made: bool = False
    is_draft: bool = False


def periods(uploads: Iterable[DatedUpload]) -> dict[int, Period]:
    """Each upload applies until the next one does. One that a later upload of the same date replaces gets no days.

    Nor does a draft that would replace an approved upload.
    """
    in_order = sorted(uploads)
    windows = _in_turn(in_order)
    approved = [upload for upload in in_order if not upload.is_draft]
    if len(approved) in (0, len(in_order)):
        return windows
    approved_from = min(windows[upload.id].start for upload in approved)
    earlier = (each for each in in_order if each.id < approved[0].id and windows[each.id].start < approved_from)
    applying = _in_turn(sorted([*earlier, *approved]))
    return {upload.id: NO_DAYS for upload in in_order if upload.id not in applying} | applying


def _in_turn(in_order: Sequence[DatedUpload]) -> dict[int, Period]:
    if not in_order:
        return {}
    first = in_order[0]
    start_of = {upload.id: upload.starts_on or upload.undated_from for upload in in_order}
    if not first.starts_on and not first.says_when_made:
        start_of[first.id] = date.min
    starts = sorted((start, pk) for pk, start in start_of.items())
    if not first.starts_on:  # The source has then always applied, in its earliest edition.
        earliest = starts[0][0]
        starts = [(date.min if start == earliest else start, pk) for start, pk in starts]
    ends = [*(start for start, _ in starts[1:]), date.max]
    return {pk: Period(start, end) for (start, pk), end in zip(starts, ends, strict=True)}
