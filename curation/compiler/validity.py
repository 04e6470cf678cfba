"""Find the "from" and "until" with which a sentence limits its own days."""

from datetime import date, timedelta

import regex

from sources.dating import Period
from sources.language.english import effect
from sources.language.english.logic import PAST_TENSE
from sources.language.english.words import AUXILIARIES, UNTIL_THEN
from sources.language.terms import words
from sources.language.values import find_values

CUE = regex.compile(r"\b(?:from|starting|beginning|effective|until|through)\b.*\d{4}", regex.I)


def own_period(sentence: str) -> tuple[Period, str]:
    """The days on which a rule says that it applies, and the rule without those words.

    A sentence about the past stays true for ever, and "the office is closed from X until Y" is worth knowing before
    X, so only a date that qualifies the whole of a present rule counts: one that opens it, or closes a stated value.
    """
    found = set(words(sentence)) if CUE.search(sentence) else set()
    has_a_past_verb = not found & AUXILIARIES and any(word.endswith("ed") for word in found)
    gives_the_earlier_rule_too = any(opening in sentence.lower() for opening in UNTIL_THEN)
    if not found or found & PAST_TENSE or has_a_past_verb or gives_the_earlier_rule_too:
        return Period(), sentence
    values = find_values(sentence)
    states_a_value = any(value.kind != "date" for value in values)
    period, rule = Period(), sentence
    for value in reversed(values):
        if value.kind != "date" or not regex.fullmatch(r"\d{4}-\d\d-\d\d", value.value):
            continue
        day = date.fromisoformat(value.value)
        before, after = rule[: value.start], rule[value.end :]
        closes = states_a_value and not words(after)
        opening = regex.search(effect.APPLIES_FROM_LAST if closes else effect.APPLIES_FROM, before, regex.I)
        ending = regex.search(effect.APPLIES_UNTIL, before, regex.I)
        if opening and (closes or (opening.start() == 0 and words(after))):
            period, rule = period & Period(start=day), before[: opening.start()] + after
        elif ending and day < date.max and (closes or ending.start() == 0):
            period, rule = period & Period(end=day + timedelta(days=1)), before[: ending.start()] + after
    return (period, rule.lstrip(", ")) if period else (Period(), sentence)
