"""When two claims conflict, which one applies on which days."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import pairwise

from sources.dating import Period


class Outcome(StrEnum):
    WINS = "wins"
    LOSES = "loses"
    DISPUTED = "disputed"


@dataclass(frozen=True)
class Origin:
    """What is known of the revision that makes a statement."""

    source: int
    title_key: str
    authority: int
    amends_source: int | None
    amends_title_key: str

    def amends(self, other: "Origin") -> bool:
        by_title = self.amends_title_key == other.title_key != self.title_key
        return self.source != other.source and (self.amends_source == other.source or by_title)

    def shares_subject(self, other: "Origin") -> bool:
        amend_one_source = (self.amends_source or self.amends_title_key or None) == (
            other.amends_source or other.amends_title_key
        )
        return self.amends(other) or other.amends(self) or amend_one_source


@dataclass(frozen=True)
class Support:
    origin: Origin
    period: Period
    stated_on: date | None

    def beats(self, other: "Support") -> bool:
        if self.origin.authority < other.origin.authority or other.origin.amends(self.origin):
            return False
        is_later = bool(self.stated_on and other.stated_on and self.stated_on > other.stated_on)
        return self.origin.amends(other.origin) or is_later


def outcomes(ours: Sequence[Support], theirs: Sequence[Support]) -> Iterator[tuple[Period, Outcome]]:
    """How our claim fares against theirs, for each stretch of days on which both are supported."""
    borders = sorted({day for support in (*ours, *theirs) for day in support.period})
    for period in (Period(*days) for days in pairwise(borders)):
        us, them = ([s for s in side if s.period.holds(period.start)] for side in (ours, theirs))
        # A source that states both holds them compatible, for reasons that its layout shows and its words do not.
        if not us or not them or {s.origin.source for s in us} & {s.origin.source for s in them}:
            continue
        wins, loses = _prevails(us, them), _prevails(them, us)
        yield period, Outcome.DISPUTED if wins == loses else Outcome.WINS if wins else Outcome.LOSES


def _prevails(side: list[Support], others: list[Support]) -> bool:
    return all(any(support.beats(other) for support in side) for other in others)
