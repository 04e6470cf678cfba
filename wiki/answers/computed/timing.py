"""The operations on dated events: when, in which order, how far apart, and how long after."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple

from django.db.models.functions import Coalesce

from sources.language.english.computing import UNCERTAIN
from sources.language.english.logic import BOUNDS, NEGATIONS, ONCE_ONLY
from sources.language.english.numbers import counted
from sources.language.terms import words
from sources.models import Revision
from sources.readers.grid.customs import DATES
from tenants.errors import Refusal
from wiki.answers.computed import days, matching
from wiki.answers.computed.cells import read_date
from wiki.answers.computed.clauses import Dated, dates_of, event_words, row_dates
from wiki.answers.computed.days import DaySpan
from wiki.answers.computed.guesses import Guesses
from wiki.answers.computed.query import Calculation, Query
from wiki.answers.computed.results import Input, Result, listed
from wiki.answers.computed.spellings import Files
from wiki.clocks import Moment
from wiki.models import Evidence
from wiki.pages import claims

MAX_OUTCOMES = 64


class Occurrence(NamedTuple):
    name: str
    span: DaySpan
    evidence: tuple[Evidence, ...] = ()  # none for a date that the query gives itself


def time(query: Query, moment: Moment, guesses: Guesses) -> Result:
    is_ordering = query.operation in (Calculation.FIRST, Calculation.LAST, Calculation.ORDER)
    if is_ordering and len(query.phrases) == 1:
        choices = _each_of_a_kind(query, moment, guesses)
    else:
        choices = [_possible(phrase, query, moment, guesses) for phrase in query.phrases]
    if prod(map(len, choices)) > MAX_OUTCOMES:
        raise Refusal("Too many of the dates are disputed.")
    worked = dict(_work_out(query, chosen) for chosen in product(*choices))
    outcomes = [value for at, value in enumerate(worked.values()) if value not in [*worked.values()][:at]]
    used = {row.claim_id: (row, found) for choice in choices for found in choice for row in found.evidence}
    quotes = [f"{row.wording.text} [{mark}]" for mark, (row, _) in enumerate(used.values(), 1)][:10]
    inputs = [Input(claim, row.wording.text, found.span.iso) for claim, (row, found) in used.items()]
    if len(outcomes) > 1:
        text = "The sources dispute a date, so there is no single result. Either: " + " Or: ".join(worked)
        return Result(None, "\n".join([text, *quotes]), inputs, outcomes)
    remark = ["A date is disputed, but the result is the same either way."] * any(len(c) > 1 for c in choices)
    return Result(outcomes[0], "\n".join([next(iter(worked)), *remark, *quotes]), inputs)


def _readings(
    phrase: str, event: str, moment: Moment, guesses: Guesses, *, any_name: bool = False
) -> list[tuple[Evidence, list[Dated]]]:
    said = set(words(phrase.replace("May", "")))
    if said & (NEGATIONS | UNCERTAIN | BOUNDS.keys() | {"or"}):
        raise Refusal(f"“{phrase}” holds a condition, and does not simply name an event.")
    wanted = event_words(f"{phrase} {event}")
    rows = matching.read(matching.with_words(wanted, moment), moment)
    revisions = Revision.objects.filter(pk__in={row.revision_id for row in rows})
    # A note's "yesterday" counts from the day on which it was written.
    origins = dict(revisions.values_list("pk", Coalesce("effective_on", "stated_on")))
    files = Files(origins)

    def dates(row: Evidence, guesses: Guesses) -> list[Dated]:
        wording = row.wording
        if wording.shape == "row" and wording.layout["columns"]:
            return row_dates(wanted, wording.layout["columns"], files.settle_row(row, guesses), wording.title)
        text = files.settle_prose(row, wording.text, DATES, guesses)
        return dates_of(wanted, text, origins[row.revision_id], title=wording.title, any_name=any_name)

    def if_relevant(row: Evidence) -> list[Dated]:
        """A claim that does not date the event leaves no doubt about it."""
        found = dates(row, trial := Guesses())
        return dates(row, guesses) if found and trial.met else found

    return [(row, if_relevant(row)) for row in rows]


def _possible(phrase: str, query: Query, moment: Moment, guesses: Guesses) -> list[Occurrence]:
    """The date of an event, or each of its disputed dates."""
    relative = [r.span for r in days.find_relative(phrase, moment.valid_on) if r.end - r.start == len(phrase)]
    if given := read_date(phrase) or next(iter(relative), None):
        return [Occurrence(given.iso, given)]
    found = [(row, dated) for row, dates in _readings(phrase, query.event, moment, guesses) for dated in dates]
    if not found and not query.event and len(query.phrases) > 1:
        # A bare name stands for the one thing that is known to have happened to it.
        known = {
            word for row, _ in _readings(phrase, "", moment, guesses) for word in ONCE_ONLY & {*words(row.wording.text)}
        }
        if len(known) == 1:
            found = [(row, dated) for row, dates in _readings(phrase, min(known), moment, guesses) for dated in dates]
    found = [pair for pair in found if pair[1].is_exact] or found
    if len({dated.subject.lower() for _, dated in found if not dated.is_exact}) > 1:
        raise Refusal(f"“{phrase}” could mean several things.")
    return _settle(phrase, found, query.occurrence, moment)


def _settle(name: str, found: list[tuple[Evidence, Dated]], occurrence: str, moment: Moment) -> list[Occurrence]:
    if not found:
        raise Refusal(f"No claim plainly gives a date for “{name}”.")
    by_span: dict[DaySpan, list[Evidence]] = {}
    for row, dated in found:
        if not dated.span:
            raise Refusal(f"The date of “{name}” is unresolved: it counts from a day that its source does not give.")
        by_span.setdefault(dated.span, []).append(row)
    # "March 2024" agrees with "5 March 2024".
    spans = sorted(a for a in by_span if not any(a != b and a.first <= b.first <= b.last <= a.last for b in by_span))
    inputs = {row.claim_id for row, _ in found}
    disputes = claims.disputes(inputs, moment)
    if any(rival not in inputs for _, rival in disputes):
        raise Refusal(f"What is said of “{name}” is disputed.")
    if occurrence and not disputes:
        spans = spans[:1] if occurrence == "first" else [s for s in spans if s.first <= moment.valid_on][-1:]
    disputed = {claim for claim, _ in disputes}
    if len(spans) != 1 and not (spans and all(disputed & {row.claim_id for row in by_span[s]} for s in spans)):
        raise Refusal(f"“{name}” has no one date: {listed([span.iso for span in sorted(by_span)])}.")
    return [Occurrence(name, span, tuple(by_span[span])) for span in spans]


def _each_of_a_kind(query: Query, moment: Moment, guesses: Guesses) -> list[list[Occurrence]]:
    """Date every event of a kind, such as each project's launch. One with no date leaves the order unknown."""
    by_name: dict[str, list[tuple[Evidence, Dated]]] = {}
    for row, dates in _readings(query.phrases[0], query.event, moment, guesses, any_name=True):
        if not dates or any(dated.subject.islower() or not dated.subject for dated in dates):
            raise Refusal(f"A claim speaks of this without a plain name and date: {row.wording.text[:200]}")
        for dated in dates:
            by_name.setdefault(dated.subject, []).append((row, dated))
    if len(by_name) < 2:
        raise Refusal("There are fewer than two things to put in order.")
    return [_settle(name, found, "", moment) for name, found in by_name.items()]


def _work_out(query: Query, chosen: Sequence[Occurrence]) -> tuple[str, Any]:
    one, unit = chosen[0], query.unit or "days"
    if query.operation == Calculation.WHEN:
        return f"{one.span.iso}.", one.span.iso
    if query.operation == Calculation.ADD:
        day = days.add(_day(one), query.amount, unit).isoformat()
        side = "after" if query.amount > 0 else "before"
        return f"{day}: {counted(abs(query.amount), unit[:-1])} {side} {one.span.iso}.", day
    ordered = sorted(chosen, key=lambda found: found.span, reverse=query.operation == Calculation.LAST)
    if query.operation in (Calculation.INTERVAL, Calculation.ELAPSED):
        if query.operation == Calculation.ELAPSED and ordered[0] is not one:
            raise Refusal(f"“{one.name}” is the later of the two.")
        return _interval(ordered[0], ordered[1], unit)
    for a, b in pairwise(ordered if query.operation == Calculation.ORDER else ordered[:2]):
        if a.span.first <= b.span.last and b.span.first <= a.span.last:
            raise Refusal(f"The dates of “{a.name}” and “{b.name}” do not show which came first.")
    dated = listed([f"{found.name} ({found.span.iso})" for found in ordered])
    if query.operation == Calculation.ORDER:
        return f"In order: {dated}.", [found.name for found in ordered]
    value = ("yes" if ordered[0] is one else "no") if query.operation == Calculation.IS_BEFORE else ordered[0].name
    return (
        f"{value[:1].upper()}{value[1:]}. {'Latest' if query.operation == 'last' else 'Earliest'} first: {dated}.",
        value,
    )


def _interval(first: Occurrence, last: Occurrence, unit: str) -> tuple[str, int]:
    ends = f"from {first.span.iso} to {last.span.iso}"
    if len(first.span.iso) == len(last.span.iso) == {"years": 4, "months": 7}.get(unit) and "Q" not in ends:
        whole, rest = days.between(first.span.first, last.span.first, unit)
    else:
        whole, rest = days.between(_day(first), _day(last), unit)
    more = f" and {counted(rest, 'day')}" if rest else " (Monday to Friday, holidays included)" * ("business" in unit)
    return f"{counted(whole, unit[:-1])}{more}, {ends}.", whole


def _day(found: Occurrence) -> date:
    if not found.span.is_day:
        raise Refusal(f"“{found.name}” is dated only to {found.span.iso}.")
    return found.span.first
