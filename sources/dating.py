"""When a revision applies: the date that it states, and its place among its source's other revisions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

import regex

from sources.document import Document
from sources.language.dates import parse_date
from sources.language.english.effect import DOCUMENT_TAKES_EFFECT, EFFECTIVE_LABEL, FRONT_MATTER_KEYS, MADE_KEYS
from sources.readers.grid import customs

MADE = "date made"
OPENING_BLOCKS = 15  # further down, an "effective" date belongs to a clause and not to the document
LONGEST_LABEL_VALUE = 24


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
    for block in document.blocks[:OPENING_BLOCKS]:
        label = regex.match(EFFECTIVE_LABEL, block.text, regex.I)
        if not label or len(block.text) - label.end() > LONGEST_LABEL_VALUE:
            label = regex.search(DOCUMENT_TAKES_EFFECT, block.text, regex.I)
        if label:
            yield "text", block.text[label.end() :]
    yield from ((MADE, value) for value in values_of(MADE_KEYS, document.front_matter))


def values_of(keys: Sequence[str], front_matter: Sequence[Sequence[str]]) -> list[str]:
    return [value for wanted in keys for key, value in front_matter if regex.sub(r"[\W_]", "", key) == wanted]


class DatedUpload(NamedTuple):
    id: int  # ascending in upload order
    starts_on: date | None  # None if it gives no day on which it takes effect
    undated_from: date  # where it then stands among the others
    says_when_made: bool = False


def periods(uploads: Iterable[DatedUpload]) -> dict[int, Period]:
    """Each upload applies until the next one does. One that a later upload of the same date replaces gets no days."""
    if not (in_order := sorted(uploads)):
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


def first_period(starts_on: date | None) -> Period:
    """The days on which a source's only revision applies."""
    return Period(starts_on or date.min)
