"""What a change of day does to pages with no apply, and whose approval is behind each part of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Max

from tenants import days
from wiki.clocks import Moment, in_force, logged_day, turning
from wiki.history import touching
from wiki.history.events import Weight, owe
from wiki.models import Event, Evidence, LoggedDay, Relation, Unlogged

INSTANT = timedelta(microseconds=1)
CONFLICTS = (Relation.Kind.SUPERSEDES, Relation.Kind.DISPUTES)


class Turn(NamedTuple):
    """The wiki went from one day to another. A change of time zone can take it back by a day."""

    eve: date
    day: date
    at: datetime


class Approver(NamedTuple):
    name: str
    is_a_person: bool


@dataclass
class Effect:
    """What one candidate, applied earlier, does at a turn."""

    claims: set[int] = field(default_factory=set)  # They come or go. One that only passes to a new edition does not.
    pages: set[int] = field(default_factory=set)


class _Span(NamedTuple):
    claim: int
    source: int
    revision: int
    fingerprint: str
    valid_from: date
    valid_to: date
    opened_by: int
    closed_by: int | None


def is_due() -> bool:
    """Whether something has begun or ceased to apply since the day for which the log is written."""
    if logged := logged_day():
        return any(rows.exists() for rows in turning(Moment(None, logged), days.today()))
    return Event.objects.exists()


def unlogged_turns(eve: date, now: datetime, *, last_change: datetime | None) -> Iterator[Turn]:
    """One for each day since `eve` on which something began or ceased, and one for today. None precedes a change."""
    today = days.today(now)
    if today < eve:
        yield Turn(eve, today, now - INSTANT)
        return
    periods = (rows.values_list("valid_from", "valid_to").distinct() for rows in turning(Moment(None, eve), today))
    for day in sorted({today, *(day for found in periods for period in found for day in period if eve < day < today)}):
        earliest = [days.start_of(day), *([last_change + INSTANT] if last_change else [])]
        last_change = min(max(earliest), now - INSTANT)
        yield Turn(eve, day, last_change)
        eve = day


def days_last_shown() -> dict[int, date]:
    """By page, the day of its last event. An earlier Trail logged no turns, so its pages stand at different days."""
    shown = dict(Event.objects.values_list("page").annotate(Max("valid_on")))
    return shown | dict(Unlogged.objects.values_list("page").annotate(Max("valid_on")))


def effects_of(turn: Turn) -> dict[int, Effect]:
    """By candidate. Call it before anything is applied on the new day."""
    before, after = Moment(None, turn.eve), Moment(None, turn.day)
    evidence, relations = turning(before, turn.day)
    claims = approvals(set(evidence.values_list("claim", flat=True)), turn.eve, turn.day)
    _add_conflicts(claims, set(relations.values_list("claim", "other")))
    if not claims:
        return {}
    reached = {candidate: own | _rivals(own) for candidate, own in claims.items()}
    standing = Evidence.objects.filter(claim__any=set[int]().union(*reached.values()), closed_at=None)
    wordings = touching.grouped(standing.values_list("claim", "wording"))
    showing = touching.pages_showing({pk: {w for claim in own for w in wordings[claim]} for pk, own in reached.items()})
    relinked = touching.pages_relinked({pk: showing[pk].pages for pk in claims}, before, after)
    moving = _coming_or_going(set[int]().union(*claims.values()), before, after)
    return {pk: Effect(own & moving, showing[pk].pages | relinked[pk]) for pk, own in claims.items()}


def note(turn: Turn, effects: Mapping[int, Effect], approvers: Mapping[int, Approver]) -> None:
    """Note the pages that are owed an event for a turn, and that the log now stands at its day."""
    names = touching.grouped(
        (page, approvers[pk].name) for pk, each in effects.items() if each.claims for page in each.pages
    )
    rows = []
    for candidate, effect in effects.items():
        approver = approvers[candidate]
        weight = Weight.APPROVED_CHANGE if approver.is_a_person else Weight.CHANGE
        rows += [
            Unlogged(
                page_id=page,
                candidate=candidate,
                actor=approver.name,
                weight=weight if effect.claims else Weight.ADDITION,
                changed_at=turn.at,
                valid_on=turn.day,
                eve=turn.eve,
                claims=sorted(effect.claims) if len(names[page]) > 1 else [],
            )
            for page in sorted(effect.pages)
        ]
    owe(rows)
    LoggedDay.objects.create(day=turn.day, began_at=turn.at)


def approvals(claims: Collection[int], eve: date, day: date) -> defaultdict[int, set[int]]:
    """By candidate, the claims whose evidence it made begin or end between two days."""
    first, last = sorted((eve, day))
    columns = [name.replace("fingerprint", "wording__fingerprint") for name in _Span._fields]
    starts, ends = defaultdict(list), defaultdict(list)
    for row in map(_Span._make, Evidence.objects.filter(claim__any=claims).order_by("id").values_list(*columns)):
        if first < row.valid_from <= last:
            starts[row.claim, row.source, row.fingerprint, row.valid_from].append(row)
        if first < row.valid_to <= last:
            ends[row.claim, row.source, row.valid_to].append(row)
    found = defaultdict(set)
    arriving = defaultdict(list)
    for row in filter(None, map(_origin, starts.values())):
        found[row.opened_by].add(row.claim)
        if (row.claim, row.source, row.valid_from) not in ends:
            arriving[row.source, row.valid_from].append(row)
    cut_by = set(Evidence.objects.filter(claim__any=claims).exclude(closed_by=None).values_list("claim", "closed_by"))
    for row in filter(None, map(_origin, ends.values())):
        # What was published to last only until an edition that was approved before it, that edition ends.
        later = (each.opened_by for each in arriving[row.source, row.valid_to] if each.revision != row.revision)
        was_cut_short = (row.claim, row.opened_by) in cut_by
        found[row.opened_by if was_cut_short else min(later, default=row.opened_by)].add(row.claim)
    return found


def _origin(rows: list[_Span]) -> _Span | None:
    """Of the rows that have shared a first or last day, the one that set it. None if that day no longer holds.

    A move, a merge or a further edition closes a row and adds it again, and so only hands the day on.
    """
    closers = {row.closed_by for row in rows}
    if None not in closers:
        return None
    return next((row for row in reversed(rows) if row.opened_by not in closers), rows[0])


def _add_conflicts(claims: defaultdict[int, set[int]], pairs: Collection[tuple[int, int]]) -> None:
    """A conflict begins or ends with one of its claims. Failing that, it does on the date that the winner states."""
    known = set[int]().union(*claims.values())
    alone = {claim for claim, other in pairs if claim not in known and other not in known}
    rows = Evidence.objects.filter(claim__any=alone, closed_at=None).order_by("id")
    for claim, candidate in dict(rows.values_list("claim", "opened_by")).items():
        claims[candidate].add(claim)


def _rivals(claims: set[int]) -> set[int]:
    """Those that these supersede or dispute, and their rivals, since a claim that leaves ends its disputes."""
    conflicts = Relation.objects.filter(kind__in=CONFLICTS, closed_at=None).values_list("other", flat=True)
    nearest = set(conflicts.filter(claim__any=claims))
    return nearest | set(conflicts.filter(claim__any=nearest))


def _coming_or_going(claims: set[int], before: Moment, after: Moment) -> set[int]:
    """Those that are not in force in the same words, on the same pages and with the same rivals, on both days."""

    def state(moment: Moment) -> set[tuple[int, object, object]]:
        stated = in_force(moment).filter(claim__any=claims).values_list("claim", "wording__fingerprint", "page")
        related = Relation.objects.filter(moment.holds, kind__in=CONFLICTS, claim__any=claims)
        return {*stated, *related.values_list("claim", "kind", "other")}

    return {claim for claim, _, _ in state(before) ^ state(after)}
