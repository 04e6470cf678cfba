"""When two claims conflict, which one applies on which days."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from itertools import pairwise

from curation.compiler.periods import joined, without
from sources import audiences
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
    is_draft: bool = False
    groups: audiences.Audience = audiences.EVERYONE

    @property
    def is_amendment(self) -> bool:
        return bool(self.amends_source or self.amends_title_key)

    def amends(self, other: "Origin") -> bool:
        by_title = self.amends_title_key == other.title_key != self.title_key
        return self.source != other.source and (self.amends_source == other.source or by_title)

    def shares_subject(self, other: "Origin") -> bool:
        amended = self.amends_source or self.amends_title_key
        amend_one_source = bool(amended) and amended == (other.amends_source or other.amends_title_key)
        return self.amends(other) or other.amends(self) or amend_one_source


@dataclass(frozen=True)
class Support:
    origin: Origin
    period: Period
    stated_on: date | None

    def beats(self, other: "Support") -> bool:
        if self.origin.is_draft != other.origin.is_draft:
            return other.origin.is_draft
        if self.origin.authority < other.origin.authority or other.origin.amends(self.origin):
            return False
        is_later = bool(self.stated_on and other.stated_on and self.stated_on > other.stated_on)
        return self.origin.amends(other.origin) or is_later


def outcomes(
    ours: Sequence[Support], theirs: Sequence[Support], *, since: date = date.min
) -> list[tuple[Period, Outcome]]:
    """How our claim fares against theirs, for each stretch of days on which both are supported."""
    if len(ours) == len(theirs) == 1:  # as for nearly every pair
        a, b = ours[0], theirs[0]
        period = a.period & b.period
        is_contested = period and period.end > since and a.origin.source != b.origin.source
        return [(period & Period(since), _outcome([a], [b]))] if is_contested else []
    ours, theirs = _most_open(ours, theirs), _most_open(theirs, ours)
    # A source that states both holds them compatible, for reasons that its layout shows and its words do not.
    our_days = defaultdict(list)
    for support in ours:
        our_days[support.origin.source].append(support.period)
    overlaps = (days & support.period for support in theirs for days in our_days.get(support.origin.source, ()))
    agreed = joined(filter(None, overlaps))
    sides = _strongest(ours, theirs, since, agreed), _strongest(theirs, ours, since, agreed)
    found: list[tuple[Period, Outcome]] = []
    for period, us, them in _stretches(*sides):
        outcome = _outcome(us, them)
        if found and found[-1][0].end == period.start and found[-1][1] == outcome:
            period = Period(found.pop()[0].start, period.end)
        found.append((period, outcome))
    return found


def audience_of(supports: Sequence[Support]) -> audiences.Audience:
    return audiences.of_any(support.origin.groups for support in supports)


def _most_open(supports: Sequence[Support], rivals: Sequence[Support]) -> Sequence[Support]:
    """A restricted source must not decide a conflict for those who read both claims elsewhere.

    So on the days on which a more open source states its claim too, only that one speaks for it.
    """
    if not any(support.origin.groups for support in supports):
        return supports
    reading_rivals, speaking = audience_of(rivals), []
    for support in supports:
        own, periods = support.origin.groups, [support.period]
        if not audiences.covers(own, reading_rivals):
            wider = (
                each for each in supports if each.origin.groups != own and audiences.covers(each.origin.groups, own)
            )
            periods = without(support.period, joined(each.period for each in wider))
        speaking += [replace(support, period=period) for period in periods]
    return speaking


def telling_apart(others: Sequence[Support]) -> Callable[[Origin], Hashable]:
    """Returns a key for origins. Two have the same key if they amend, and are amended by, the same `others`,
    and if both or neither are drafts.
    """
    sources = {other.origin.amends_source for other in others}
    titles = {other.origin.amends_title_key for other in others}

    def kind_of(origin: Origin) -> Hashable:
        is_named = origin.title_key in titles or origin.title_key == origin.amends_title_key
        amended_source = origin.source if origin.source in sources else None
        amended_title = origin.title_key if is_named else None
        return origin.amends_source, origin.amends_title_key, amended_source, amended_title, origin.is_draft

    return kind_of


def _strongest(
    supports: Sequence[Support], others: Sequence[Support], since: date, left_out: list[Period]
) -> list[tuple[Period, Support]]:
    """The days on which each support counts. Of those that differ only in their dates, the latest speaks for all."""
    kind_of = telling_apart(others)
    kinds = defaultdict(list)
    for support in supports:
        kinds[kind_of(support.origin), support.origin.authority, support.stated_on is None].append(support)
    counting = []
    for alike in kinds.values():
        taken = joined(filter(None, [Period(end=since), *left_out]))
        for support in sorted(alike, key=lambda each: each.stated_on or date.min, reverse=True):
            if free := without(support.period, taken):
                counting += [(period, support) for period in free]
                taken = joined(taken + free)
            if taken == [Period()]:
                break
    return counting


def _stretches(*sides: list[tuple[Period, Support]]) -> Iterator[tuple[Period, list[Support], list[Support]]]:
    """Each run of days on which neither of two sides changes, and both have support."""
    starting = defaultdict(list)
    for at, side in enumerate(sides):
        for period, support in side:
            starting[period.start].append((at, period.end, support))
    active: list[tuple[int, date, Support]] = []
    for start, end in pairwise(sorted({day for side in sides for period, _ in side for day in period})):
        active = [each for each in active if each[1] > start] + starting[start]
        us, them = ([support for at, _, support in active if at == wanted] for wanted in (0, 1))
        if us and them:
            yield Period(start, end), us, them


def _outcome(us: list[Support], them: list[Support]) -> Outcome:
    wins, loses = _prevails(us, them), _prevails(them, us)
    if wins == loses:
        return Outcome.DISPUTED
    return Outcome.WINS if wins else Outcome.LOSES


def _prevails(side: list[Support], others: list[Support]) -> bool:
    return all(any(support.beats(other) for support in side) for other in others)
