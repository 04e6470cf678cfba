"""A question may name the day that it asks about: "What does parking cost tomorrow?"

A date may just as well be its subject: "What happened on 3 March?" Words cannot tell the two apart, so the wiki does.
The named day is used only if it has an answer of its own, from claims that stand differently today.
"""

from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from sources.language.english.asking import BEFORE_A_BOUND, BEFORE_A_PERIOD
from sources.language.terms import words
from sources.language.value import word_before
from sources.language.values import find_values
from sources.readers.grid.customs import DATES
from tenants.errors import Refusal
from wiki.answers.choosing import Choice, choose
from wiki.answers.computed.days import DaySpan, find_relative, nearest_to
from wiki.answers.computed.guesses import Guesses
from wiki.answers.computed.spellings import settle_question
from wiki.clocks import Moment, claims_in_force
from wiki.models import Answer
from wiki.pages import claims
from wiki.search.question import Question
from wiki.search.searching import SearchResult, find


class NamedDay(NamedTuple):
    span: DaySpan  # of a month or a year, the first day is taken
    rest: str  # the question without the words that name it


def choose_for_named_day(question: str, choice: Choice, moment: Moment) -> tuple[SearchResult, Choice, Moment] | None:
    """What takes the place of today's `choice`, if the question names another day that has another answer."""
    if choice.computation or not (named := _day_named(question, moment.valid_on)):
        return None
    then = replace(moment, valid_on=named.span.first)
    if choice.claims and not _needs_another_answer(choice.claims, named.span, moment):
        return None
    found = find(Question.of(named.rest), then)
    other = choose(found, None, then)
    return None if _stand_alike(other.claims, then, moment) else (found, other, then)


def remark_on_day(answer: Answer, *, as_of: datetime | None = None) -> str:
    """Say which day an answer is for, if its question names that day, or names another for which it would not do.

    `as_of` is the time at which an earlier answer was given.
    """
    moment = Moment(as_of or answer.as_of, answer.valid_on)
    today = Moment.at(answer.as_of).valid_on if answer.as_of else answer.asked_on
    if answer.mode != Answer.Mode.COMPILED or not (named := _day_named(answer.question, today)):
        return ""
    if answer.valid_on == named.span.first:
        return f"This is what applies on {answer.valid_on}."
    if _needs_another_answer(answer.claims, named.span, moment):
        return f"This is what applies on {answer.valid_on}. It is not known to apply on {named.span.first}."
    return ""


def _needs_another_answer(claim_ids: list[int], span: DaySpan, moment: Moment) -> bool:
    """Whether some of these claims stand differently then. A later report that gives the very date needs none."""
    if _stand_alike(claim_ids, moment, replace(moment, valid_on=span.first)):
        return False
    best = claims.show(claim_ids[:1], moment)
    dates = [value.value for claim in best for value in find_values(claim.text) if value.kind == "date"]
    is_report = span.last < moment.valid_on and any(day.startswith(span.iso) for day in dates)
    return not is_report


def _stand_alike(claim_ids: list[int], moment: Moment, other: Moment) -> bool:
    """Whether claims that are in force at one moment are so at the other too, and in the same disputes."""
    if claims_in_force(claim_ids, other) != set(claim_ids):
        return False
    return set(claims.disputes(claim_ids, moment)) == set(claims.disputes(claim_ids, other))


def _day_named(question: str, today: date) -> NamedDay | None:
    """The one day, month or year that a question names, unless it includes today or can be read in two ways."""
    guesses = Guesses()
    try:
        question = settle_question(question, DATES, guesses)
        # Without "will", "in two weeks" says how long something takes.
        relative = find_relative(question, today, is_past="will" not in words(question))
    except Refusal:
        return None
    dates = [value for value in find_values(question) if value.kind == "date"]
    if guesses.met or len(dates) + len(relative) != 1:
        return None
    if relative:
        start, end, span = relative[0]
    else:
        start, end = dates[0].start, dates[0].end
        span = DaySpan.of(dates[0].value) or nearest_to(today, dates[0].value)
    before = word_before(question, start)
    if not span or span.first <= today <= span.last or before in BEFORE_A_BOUND:
        return None
    if dates and not span.is_day and before not in BEFORE_A_PERIOD:  # "the 2024 handbook"
        return None
    return NamedDay(span, f"{question[:start]} {question[end:]}")
