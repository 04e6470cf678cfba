"""When a revision applies: the date that it states, and its place among its source's other revisions."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import regex

from sources.document import Document
from sources.language.dates import parse_date
from sources.language.english.effect import DOCUMENT_TAKES_EFFECT, EFFECTIVE_LABEL, FRONT_MATTER_KEYS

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


def stated_date(document: Document) -> tuple[date, str] | None:
    """The effective date that a document gives itself, and where: "front matter" or "text"."""
    for wanted in FRONT_MATTER_KEYS:
        for key, value in document.front_matter:
            if regex.sub(r"[\W_]", "", key) == wanted and (day := parse_date(value)):
                return day, "front matter"
    for block in document.blocks[:OPENING_BLOCKS]:
        label = regex.match(EFFECTIVE_LABEL, block.text, regex.I)
        if not label or len(block.text) - label.end() > LONGEST_LABEL_VALUE:
            label = regex.search(DOCUMENT_TAKES_EFFECT, block.text, regex.I)
        if label and (day := parse_date(block.text[label.end() :])):
            return day, "text"
    return None


class Edition(NamedTuple):
    id: int  # ascending in upload order
    effective_on: date | None
    uploaded_on: date


def periods(editions: Iterable[Edition]) -> dict[int, Period]:
    """Each edition applies until the next one does. One that a later upload of the same date replaces gets no days."""
    uploads = sorted(editions)
    starts = sorted((e.effective_on or (date.min if e is uploads[0] else e.uploaded_on), e.id) for e in uploads)
    ends = [*(start for start, _ in starts[1:]), date.max]
    return {edition: Period(start, end) for (start, edition), end in zip(starts, ends, strict=False)}


def first_period(effective_on: date | None) -> Period:
    """The days on which a source's only revision applies."""
    return periods([Edition(0, effective_on, date.min)])[0]
