"""What decisions did to claims in conflict. A claim can leave force, or return, while its evidence stays as it is.

Each claim's fate is read from the two clocks: whether it was in force just before the decision, and just after.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from curation.models import Candidate, Decision
from curation.reports.quotes import COLUMNS, Fate, Quote, QuoteChange
from sources.dating import Period
from wiki.history.touching import grouped
from wiki.models import Evidence, Relation

INSTANT = timedelta(microseconds=1)
CHOICES = (Decision.Verdict.PREVAILS, Decision.Verdict.COMPATIBLE, Decision.Verdict.DISPUTED)


class Meeting(NamedTuple):
    """Two claims, whose conflict a candidate began, ended or decided."""

    candidate: int
    at: datetime
    claims: tuple[int, int]
    days: Period | None  # Those of the conflict, if one was stored.


class _Span(NamedTuple):
    recorded_at: datetime
    closed_at: datetime | None
    valid_from: date
    valid_to: date

    def is_recorded(self, at: datetime) -> bool:
        return self.recorded_at <= at and not (self.closed_at and self.closed_at <= at)

    def holds(self, at: datetime, day: date) -> bool:
        return self.is_recorded(at) and self.valid_from <= day < self.valid_to


def candidates_about(claims: QuerySet) -> set[int]:
    """Those that began, ended or decided a conflict of one of some claims."""
    names_one = Q(claim__in=claims) | Q(other__in=claims)
    choosing = Decision.ever.filter(names_one, verdict__in=CHOICES).values_list("candidate", flat=True)
    return {*choosing, *(meeting.candidate for meeting in _meetings(Relation.objects.filter(names_one)))}


def candidates_overruling() -> set[int]:
    """Those that put a claim out of force, or brought one back, through another claim."""
    return {meeting.candidate for meeting in _meetings(Relation.objects.filter(kind=Relation.Kind.SUPERSEDES))}


def changes_by(candidates: Sequence[Candidate]) -> defaultdict[int, list[QuoteChange]]:
    applied = {each.pk: (each.decided_at, each.applied_at) for each in candidates if each.applied_at}
    during = Q(pk__in=[])
    for span in set(applied.values()):
        during |= Q(recorded_at__range=span) | Q(closed_at__range=span)
    meetings = [each for each in _meetings(Relation.objects.filter(during)) if each.candidate in applied]
    choices = Decision.ever.filter(candidate__any=applied, verdict__in=CHOICES).order_by("id")
    for pk, claim, other in choices.values_list("candidate", "claim", "other"):
        meetings.append(Meeting(pk, applied[pk][1], (claim, other), None))
    changes = defaultdict[int, list[QuoteChange]](list)
    past = _Past({claim for meeting in meetings for claim in meeting.claims})
    for meeting in meetings:
        changes[meeting.candidate] += past.changes_at(meeting)
    return changes


def _meetings(relations: QuerySet[Relation]) -> Iterator[Meeting]:
    """Each time that one of these conflicts began or ended. One that is only carried on to other days does neither."""
    rows = relations.exclude(kind=Relation.Kind.REVISES).order_by("id")
    began, ended = defaultdict(list), defaultdict(list)
    for kind, claim, other, *columns in rows.values_list("kind", "claim", "other", *_Span._fields):
        span = _Span(*columns)
        began[span.recorded_at, kind, claim, other].append(Period(span.valid_from, span.valid_to))
        if span.closed_at:
            ended[span.closed_at, kind, claim, other].append(Period(span.valid_from, span.valid_to))
    turns = [
        (at, (claim, other), days)
        for ours, theirs in ((began, ended), (ended, began))
        for (at, kind, claim, other), periods in ours.items()
        for days in _not_carried_on(periods, theirs.get((at, kind, claim, other), []), at)
    ]
    if not turns:
        return
    evidence = Evidence.objects.filter(claim__any={claim for _, pair, _ in turns for claim in pair})
    written = evidence.values_list("recorded_at", "claim", "opened_by").union(
        evidence.exclude(closed_at=None).values_list("closed_at", "claim", "closed_by")
    )
    writers = grouped(((at, claim), candidate) for at, claim, candidate in written)
    # A settlement, its undoing and a change of authority write no evidence.
    edits = Candidate.objects.filter(applied_at__in={at for at, _, _ in turns}, changeset__revision=None)
    editors = grouped(edits.values_list("applied_at", "pk"))
    for at, (claim, other), days in turns:
        for candidate in sorted(writers[at, claim] | writers[at, other] or editors[at]):
            yield Meeting(candidate, at, (claim, other), days)


def _not_carried_on(periods: list[Period], others: list[Period], at: datetime) -> list[Period]:
    day = timezone.localdate(at)
    if not others:
        return periods
    is_carried_on = any(each.start <= day < each.end for each in others)
    return [each for each in periods if each.start <= day < each.end and not is_carried_on]


class _Past:
    """All that the wiki has ever recorded of some claims."""

    def __init__(self, claims: Collection[int]) -> None:
        self.evidence = defaultdict[int, list[tuple[_Span, int, Quote]]](list)
        self.overruled = defaultdict[int, list[_Span]](list)
        if not claims:
            return
        rows = Evidence.objects.filter(claim__any=claims).order_by("id")
        for claim, opened_by, *columns in rows.values_list("claim", "opened_by", *_Span._fields, *COLUMNS):
            self.evidence[claim].append((_Span(*columns[:4]), opened_by, Quote.stored(columns[4:])))
        relations = Relation.objects.filter(other__any=claims, kind=Relation.Kind.SUPERSEDES)
        for claim, *columns in relations.values_list("other", *_Span._fields):
            self.overruled[claim].append(_Span(*columns))

    def changes_at(self, meeting: Meeting) -> list[QuoteChange]:
        days = meeting.days or self._days_of(meeting.claims[0], meeting.at) & self._days_of(
            meeting.claims[1], meeting.at
        )
        day = timezone.localdate(meeting.at)
        day = min(max(day, days.start), days.end - timedelta(days=1)) if days else day
        fates = [found for claim in meeting.claims if (found := self._fate(claim, meeting, day))]
        if len(dict(fates)) < len(fates):
            return [QuoteChange.of({fate: quote}) for fate, quote in fates]
        return [QuoteChange.of(dict(fates))] if fates else []

    def _fate(self, claim: int, meeting: Meeting, day: date) -> tuple[Fate, Quote] | None:
        before, after = (self._in_force(claim, at, day) for at in (meeting.at - INSTANT, meeting.at))
        if after:
            return "kept" if before else "new", after
        if before:
            return "old", before
        rows = self.evidence[claim]
        own = (
            quote for span, opened_by, quote in rows if opened_by == meeting.candidate and span.holds(meeting.at, day)
        )
        was_stated = any(span.holds(meeting.at - INSTANT, day) for span, _, _ in rows)
        if was_stated or not (quote := next(own, None)):
            return None
        # A claim that loses only on other days has still come into force.
        return "new" if self._in_force(claim, meeting.at, timezone.localdate(meeting.at)) else "refused", quote

    def _in_force(self, claim: int, at: datetime, day: date) -> Quote | None:
        if any(span.holds(at, day) for span in self.overruled[claim]):
            return None
        return next((quote for span, _, quote in self.evidence[claim] if span.holds(at, day)), None)

    def _days_of(self, claim: int, at: datetime) -> Period:
        spans = [span for span, _, _ in self.evidence[claim] if span.is_recorded(at)]
        return (
            Period(min(each.valid_from for each in spans), max(each.valid_to for each in spans)) if spans else Period()
        )
