"""Turn a follow-up into a question that stands alone, with the words of the question before it."""

from collections.abc import Callable
from typing import NamedTuple

import regex

from sources.language.english import asking as english
from sources.language.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS, STOP_WORDS
from sources.language.terms import Word, find_words, fold, singular, terms
from sources.language.values import find_values

GOING_ON = regex.compile(english.GOING_ON, regex.I)
WHAT_ABOUT = regex.compile(english.WHAT_ABOUT, regex.I)
POINTING_BACK = regex.compile(english.POINTING_BACK, regex.I)
ONE_OF_A_KIND = regex.compile(english.ONE_OF_A_KIND, regex.I)
OF_THE_ANSWER = regex.compile(english.OF_THE_ANSWER, regex.I)
MOST_WORDS_OF_A_FRAGMENT = 6


class Phrase(NamedTuple):
    """Something that a question names."""

    text: str
    start: int
    end: int
    kind: str  # "name", "value" or "thing"
    preposition: str  # the one that it stands after, if any

    @property
    def head(self) -> str:
        return singular(fold(find_words(self.text)[-1].text))

    @property
    def is_plural(self) -> bool:
        return self.head != fold(find_words(self.text)[-1].text)


def standing_alone(follow_up: str, earlier: str, are_said_together: Callable[[list[str]], bool]) -> str:
    """A question on a new subject comes back as it is.

    Where the words leave that open, `are_said_together` tells whether one claim has some terms of both.
    """
    before = phrases_in(earlier)
    if not before:
        return follow_up
    rest = GOING_ON.sub("", follow_up, count=1)
    if OF_THE_ANSWER.fullmatch(rest):
        return follow_up
    if fragment := _fragment(rest, goes_on=rest != follow_up):
        return _with_fragment(earlier, before, fragment)
    own = phrases_in(rest)
    rest = rest[:1].upper() + rest[1:]
    if pointer := POINTING_BACK.search(rest):
        subject = _subject(before, plural=pointer[0].lower() in english.PLURAL_POINTERS)
        named = subject.text
        if pointer[0].lower() in english.POSSESSIVE_POINTERS:
            named += "'" if subject.is_plural else "'s"
        filled = f"{rest[: pointer.start()]}{named}{rest[pointer.end() :]}"
        return _with_aside(filled, _particulars(before, own))
    subject = _subject(before)
    if any(phrase.head == subject.head for phrase in own):
        return follow_up
    if own and not are_said_together(terms(" ".join(phrase.text for phrase in (subject, *own)))):
        return follow_up
    return _with_aside(rest, [subject, *_particulars(before, own)])


def phrases_in(question: str) -> list[Phrase]:
    """Runs of content words, less the verbs that their place in a question gives away."""
    found, phrases = find_words(question), []
    folded = [fold(word.text) for word in found]
    awaits_a_verb = False
    kinds = _kinds(question, found)
    for first, last in _runs(question, found, kinds):
        before = folded[first - 1] if first else ""
        earlier = [word for word in folded[:first] if word not in DETERMINERS][-1:] or [""]
        kind = kinds[first]
        if kind == "thing" and (before in english.BEFORE_A_VERB or awaits_a_verb):
            first, awaits_a_verb = first + 1, False
        elif earlier[0] in english.BEFORE_A_SUBJECT_AND_VERB:
            if kind == "thing" and last - first > 1:
                last -= 1
            else:
                awaits_a_verb = True
        if first < last:
            start, end = found[first].start, found[last - 1].end
            preposition = earlier[0] if earlier[0] in PREPOSITIONS else ""
            phrases.append(Phrase(question[start:end], start, end, kind, preposition))
    return phrases


def _runs(question: str, found: list[Word], kinds: list[str]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at, word in enumerate(found):
        is_grammar = fold(word.text) in STOP_WORDS and not (word.text.isupper() and len(word.text) > 1)
        measures = at > 0 and fold(found[at - 1].text) == "how"
        if is_grammar or measures:
            continue
        joins = runs and runs[-1][1] == at and question[found[at - 1].end : word.start] in ("", " ", "-", ".", "/")
        if joins and kinds[at - 1] == kinds[at]:
            runs[-1] = (runs[-1][0], at + 1)
        else:
            runs.append((at, at + 1))
    return runs


def _kinds(question: str, found: list[Word]) -> list[str]:
    """A unit is part of its value, so that "5 years" takes the place of "3 years"."""
    quantities = [value for value in find_values(question) if value.kind == "quantity"]

    def kind_of(word: Word) -> str:
        if any(map(str.isdigit, word.text)) or any(each.start <= word.start < each.end for each in quantities):
            return "value"
        return "name" if word.start and word.text[0].isupper() else "thing"

    return [kind_of(word) for word in found]


def _fragment(rest: str, *, goes_on: bool) -> str:
    """What a follow-up with no verb puts in the place of something: "in Chicago", of "And in Chicago?"."""
    fragment = WHAT_ABOUT.sub("", rest, count=1).strip(" ?？.!")
    folded = [fold(word.text) for word in find_words(fragment)]
    if not folded or POINTING_BACK.search(fragment):
        return ""
    if WHAT_ABOUT.match(rest):
        return fragment
    is_a_clause = any(word in AUXILIARIES or word in english.QUESTION_WORDS for word in folded)
    is_marked = goes_on or folded[0] in PREPOSITIONS
    return fragment if is_marked and not is_a_clause and len(folded) <= MOST_WORDS_OF_A_FRAGMENT else ""


def _with_fragment(earlier: str, before: list[Phrase], fragment: str) -> str:
    question, added = earlier, phrases_in(f" {fragment}")
    replaced = {old: new for new in added if (old := _counterpart(new, before))}
    if len(replaced) < len(added) or not added:
        if not added or added[0].preposition or replaced or fold(fragment.split()[0]) in STOP_WORDS - DETERMINERS:
            return f"{earlier.rstrip(' ?？')} {fragment}?"
        old = _indefinite(earlier, before) if ONE_OF_A_KIND.match(fragment) else None
        replaced = {old or _subject(before, plural=added[0].is_plural): added[0]._replace(text=_bare(fragment))}
    for old in sorted(replaced, key=lambda phrase: -phrase.start):
        question = f"{question[: old.start]}{replaced[old].text}{question[old.end :]}"
    return question


def _indefinite(question: str, phrases: list[Phrase]) -> Phrase | None:
    """The last that is one of a kind, as "a senior carer" is. "A nurse" takes its place, and not that of "the rate"."""
    openings = {found.end() for found in ONE_OF_A_KIND.finditer(question)}
    return next((phrase for phrase in reversed(phrases) if phrase.start in openings), None)


def _bare(fragment: str) -> str:
    first, _, others = fragment.partition(" ")
    return others if fold(first) in DETERMINERS and others else fragment


def _counterpart(new: Phrase, before: list[Phrase]) -> Phrase | None:
    alike = [old for old in before if old.kind == new.kind]
    same_head = [old for old in alike if old.head == new.head]
    same_place = [old for old in alike if new.preposition and old.preposition == new.preposition]
    return next(iter([*same_head, *same_place, *(alike if new.kind != "thing" else ())]), None)


def _subject(before: list[Phrase], *, plural: bool | None = None) -> Phrase:
    """What a question is chiefly about: the first of its longest phrases that agrees with the word that points."""

    def fitness(phrase: Phrase) -> tuple[bool, bool, int]:
        return phrase.kind != "value", plural in (None, phrase.is_plural), len(find_words(phrase.text))

    return max(before, key=fitness)


def _particulars(before: list[Phrase], own: list[Phrase]) -> list[Phrase]:
    """The names and values that say which case is meant. Without them, another contract's fee would answer."""
    given = {phrase.kind for phrase in own}
    return [phrase for phrase in before if phrase.kind != "thing" and phrase.kind not in given]


def _with_aside(question: str, phrases: list[Phrase]) -> str:
    lacking = [text for text in dict.fromkeys(phrase.text for phrase in phrases) if text not in question]
    return f"{question.rstrip(' ?？')} ({', '.join(lacking)})?" if lacking else question
