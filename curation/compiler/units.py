"""Cut a paragraph into the smallest spans that read correctly alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from sources.language.english import logic
from sources.language.english import words as english
from sources.language.english.clauses import ACTIONS, FAILING_THAT, SEQUENCE_OPENING, YES_OR_NO
from sources.language.english.topics import VERBS
from sources.language.governing import (
    has_a_condition,
    has_a_main_verb,
    is_an_alternative,
    opens_with_a_condition,
    qualifies,
    restricts,
    sets_a_case,
)
from sources.language.sentences import split_sentences
from sources.language.terms import name_key, singular, words
from sources.language.values import find_values

MAX_JOINED_WORDS = 90
MAX_CHARACTERS = 2000  # text without stops is cut here, and all of its pieces are kept
CONTINUATION = regex.compile(rf"\(?(?:{'|'.join(map(regex.escape, english.CONTINUATIONS))})(?!\w)|no[,.]", regex.I)
EXAMPLE = regex.compile(rf"\(?(?:{'|'.join(map(regex.escape, english.EXAMPLE_OPENINGS))})(?!\w)", regex.I)
EMPTY_IT = regex.compile(english.EMPTY_IT, regex.I)
OPENING_PRONOUN = regex.compile(r"(It|He|She|Its|His|Her)(?= )")
# "It is a ward" adds no rival for the next "it"; "it runs a ward" does.
RIVAL = regex.compile(r"(?<!\b(?:is|was|as)) an? ")
BEFORE_AN_ORDER = regex.compile(rf"(?:(?:{SEQUENCE_OPENING}|please|\w+ly),? )*", regex.I)
POINTS_AHEAD = regex.compile(r":$|\b(?:following|below|as follows)\b", regex.I)


@dataclass(frozen=True)
class Unit:
    start: int
    end: int
    text: str  # with "it" spelled out, where that is safe
    dangling: bool = False  # it points at something before it that could not be joined to it
    example: bool = False


def units_of(paragraph: str, subject: str, *, subject_in_focus: bool) -> list[Unit]:
    """`subject` is what the section is about; it is in focus when an opening "it" can mean nothing else."""
    units: list[Unit] = []
    for start, end in sentences_of(paragraph):
        sentence, before = paragraph[start:end], units[-1] if units else None
        example = bool(EXAMPLE.match(sentence)) or bool(before and before.example)
        pronoun = None if EMPTY_IT.match(sentence) else OPENING_PRONOUN.match(sentence)
        if pronoun and subject and subject_in_focus:
            possessive = pronoun[1].lower() in english.POSSESSIVE_PRONOUNS
            unit = Unit(start, end, subject + ("'s" if possessive else "") + sentence[pronoun.end() :], example=example)
        else:
            unit = Unit(start, end, sentence, points_back(sentence), example)
        opens_example = example and not (before and before.example)
        is_awaited = before and (before.text.endswith("?") or regex.fullmatch(YES_OR_NO, before.text))
        leans_back = not opens_example and (unit.dangling or example or is_awaited)
        first = len(units) - 1
        if is_an_alternative(sentence):
            first = len(units) - count_negated(sentence, [each.text for each in reversed(units)], within=len(units))
        if before and leans_back and len(words(paragraph[units[first].start : end])) <= MAX_JOINED_WORDS:
            before = units[first]
            text = before.text + paragraph[before.end : end]
            units[first:] = [Unit(before.start, end, text, before.dangling, example)]
            subject_in_focus = False
            continue
        units.append(unit)
        subject_in_focus = keeps_focus(unit.text, subject)
    return units


def count_negated(alternative: str, before: Sequence[str], *, within: int) -> int:
    """How many of the statements before an "Otherwise" it negates. They come nearest first.

    It reaches back to a condition that is `within` so many, and then over the other cases in a row with that one.
    """
    count = next((at for at, each in enumerate(before[:within], 1) if has_a_condition(each)), 1)
    is_to_one_case = regex.match(FAILING_THAT, alternative, regex.I)
    for last, further in pairwise(before[count - 1 :]):
        if not (points_back(last) or (sets_a_case(last) and sets_a_case(further) and not is_to_one_case)):
            break
        count += 1
    return count


def closing_remark(text: str) -> str:
    """The sentences that follow a rule only to comment on it, as "They are our evidence." does."""
    rule, *others = sentence_texts(text) or [""]
    return " ".join(others) if others and find_values(rule) and all(map(_only_comments, others)) else ""


def _only_comments(sentence: str) -> bool:
    found = words(sentence)
    is_about_it = not (english.SUBJECT_PRONOUNS | english.DEMONSTRATIVES).isdisjoint(found[:1])
    lays_down = any(word in logic.OBLIGATIONS or word in logic.NEGATIONS for word in found)
    return is_about_it and not (lays_down or restricts(sentence) or find_values(sentence))


def keeps_focus(sentence: str, subject: str) -> bool:
    """Whether a sentence is about the subject, and brings up nothing else that "it" could mean."""
    name, opening = [word for word in words(subject) if word != "the"], words(sentence[:200])
    opening = opening[1:] if opening[:1] == ["the"] else opening
    if not name or not opening:
        return False
    # People are introduced with middle names, and then called by their last.
    named = opening[: len(name)] == name or (
        len(name) > 1 and opening[0] in (name[0], name[-1]) and name[-1] in opening
    )
    return named and not RIVAL.search(sentence)


def points_back(sentence: str) -> bool:
    first, second, *_ = [*words(sentence[:60]), "", ""]
    if CONTINUATION.match(sentence) or is_an_alternative(sentence) or (sentence[:1].isupper() and qualifies(sentence)):
        return True
    if first in english.SUBJECT_PRONOUNS | english.POSSESSIVE_PRONOUNS:
        return not EMPTY_IT.match(sentence) and not sentence.startswith("IT")
    if first in english.DEMONSTRATIVES:
        return not names_its_document(sentence[:60]) and not POINTS_AHEAD.search(sentence)
    return first in VERBS and second in ("it", "them")


def opens_an_order(text: str) -> bool:
    """True of "Lock the door" and "If it is open, then lock it", and not of "Review of the logs is monthly"."""
    opening = (words(text[:30]) or [""])[0]
    if opens_with_a_condition(text) or opening in (*english.PREPOSITIONS, "once"):
        text = text.partition(", ")[2]
    text = BEFORE_AN_ORDER.sub("", text, count=1)
    first, second, *rest = [*words(text[:80]), "", ""]
    if first in english.STOP_WORDS or (first.endswith(("ing", "ed")) and first not in VERBS):
        return False
    if second in english.DETERMINERS or second in ("it", "them", "all"):
        return first in VERBS or not first.endswith("s") or first.endswith("ss")
    is_a_noun = second == "of" or has_a_main_verb(" ".join([first, second, *rest[:3]]))
    return (first in VERBS or first in ACTIONS) and not is_a_noun


def names_its_document(sentence: str) -> bool:
    """True of "this Agreement" and "these terms"."""
    found = words(sentence)
    kinds = english.DOCUMENT_KINDS | english.INSTRUMENT_KINDS
    return any(
        word in ("this", "these") and not kinds.isdisjoint((following, singular(following), name_key(following)))
        for word, following in pairwise(found)
    )


def sentences_of(paragraph: str) -> list[tuple[int, int]]:
    return [piece for start, end in split_sentences(paragraph) for piece in pieces_of(paragraph, start, end)]


def sentence_texts(paragraph: str) -> list[str]:
    return [paragraph[start:end] for start, end in sentences_of(paragraph)]


def pieces_of(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A span, in as many parts as MAX_CHARACTERS calls for."""
    pieces = []
    while end - start > MAX_CHARACTERS:
        limit = start + MAX_CHARACTERS
        breaks = (text.rfind(mark, start + MAX_CHARACTERS // 2, limit) for mark in ("\n", "; ", " "))
        cut = next((at + 1 for at in breaks if at > 0), limit)
        pieces.append((start, cut))
        start = cut
    return [*pieces, (start, end)]
