"""Pick out what a reader looks for first in a claim: its deadline, frequency or amount, who answers for it, its day."""

from datetime import date
from typing import NamedTuple

import regex

from sources.language.duties import DEADLINE, OFTEN
from sources.language.english.duties import BEFORE_A_RATES_PERIOD, BEFORE_ONE_PERIOD, RESPONSIBLE
from sources.language.english.talk import SECOND_PERSON
from sources.language.english.units import DURATIONS
from sources.language.measures import FREQUENCY, with_frequencies
from sources.language.values import find_values
from wiki.pages.entries import PageEntry
from wiki.pages.standing import stands_alone

MOST_WORDS = 45
ANSWERABLE = regex.compile(RESPONSIBLE)
# After a length of time, this makes it an amount of something: "13 days of sick leave".
ALLOWANCE = regex.compile(
    r"(?: \([^)]*\))?(?: (?:per|a|each) \w+)? of (?:your |their )?(?:\w+ ){0,2}(?:leave|time|holiday|vacation)\b"
)
RESPONSIBILITY = "Responsible"
KINDS = ("Amount", "Deadline", "How often", "How long", RESPONSIBILITY, "")  # in the order of a table


class Fact(NamedTuple):
    kind: str
    words: str  # of the claim


NO_FACT = Fact("", "")


def fact_in(entry: PageEntry) -> Fact | None:
    """Only a short rule that stands by itself has one: no step, exception, example or account of what happened."""
    wording, text = entry.wording, entry.wording.own_words
    is_dependent = entry.evidence.ordinal is not None or wording.layout.get("is_exception") or text.endswith(":")
    is_dependent = is_dependent or wording.shape == "row" or not stands_alone(wording)
    if is_dependent or len(wording.text.split()) > MOST_WORDS or not wording.frame.comparable or wording.frame.is_past:
        return None
    if (deadline := DEADLINE.search(text)) and find_values(deadline[0]):
        return Fact("Deadline", deadline[0])
    # One word alone may only name a thing, as in "the hourly rate".
    has_frequency = any(token.kind == FREQUENCY for token in with_frequencies(wording.frame.tokens))
    if often := next((found for found in OFTEN.finditer(text) if has_frequency or " " in found[0]), None):
        return Fact("How often", often[0])
    if amount := _amount_in(text) if wording.frame.sets else None:
        return amount
    who = ANSWERABLE.match(text)
    return Fact(RESPONSIBILITY, who[1]) if who else None


def _amount_in(text: str) -> Fact | None:
    for value in find_values(text):
        said = text[value.start : value.end]
        if value.unit in DURATIONS and _is_the_period_of_a_rate(text[: value.start], said):
            continue
        if value.unit:
            is_a_length = value.unit in DURATIONS and not ALLOWANCE.match(text, value.end)
            return Fact("How long" if is_a_length else "Amount", said)
        # A count, such as "12 characters", and not the number of a clause or a form.
        counted = regex.match(r" \p{Ll}+s\b(?! (?:above|below)\b(?! \W?\d))", text[value.end :])
        if value.kind == "number" and said.replace(",", "").isdecimal() and counted:
            return Fact("Amount", said + counted[0])
    return None


def _is_the_period_of_a_rate(before: str, period: str) -> bool:
    if regex.match(r"an? ", period) and not regex.search(BEFORE_ONE_PERIOD, before):
        return True
    return bool(regex.search(BEFORE_A_RATES_PERIOD, before))


def day_of(entry: PageEntry) -> date | None:
    """The day of the incident, meeting or contract that it tells of. A standing rule has none."""
    wording, frame = entry.wording, entry.wording.frame
    told = _first_day(wording.own_words) if frame.is_past else None
    is_of_a_case = frame.parties or (frame.within and frame.is_past and SECOND_PERSON.isdisjoint(frame.plain_words))
    titled = _first_day(wording.title) if frame.within or not frame.comparable else None
    return told or titled or (entry.evidence.stated_on if is_of_a_case else None)


def _first_day(text: str) -> date | None:
    for value in find_values(text) if regex.search(r"\d{4}", text) else ():
        if value.kind == "date" and regex.fullmatch(r"\d{4}-\d\d-\d\d", value.value):
            return date.fromisoformat(value.value)
    return None
