"""Recognise a value that one source has changed and another still states, in whatever words."""

from collections.abc import Iterator
from typing import NamedTuple

from sources.language.english.topics import GENERIC
from sources.language.frames import Frame
from sources.language.measures import FREQUENCY, with_frequencies
from sources.language.terms import stem
from sources.language.tokens import Token

COUNTING = ("number", "ordinal")  # "floor 3" is "the third floor"
MIN_SHARED = 2


class StatedValue(NamedTuple):
    value: Token
    label: str  # for a bare number, a word beside it that says what it counts


def lost_values(old: Frame, new: Frame) -> set[StatedValue]:
    remaining = {found.value for found in _stated(new)}
    # An address that is dropped from one sentence still works. One that is replaced may not.
    gained = remaining - {found.value for found in _stated(old)}
    readdressed = any(value.kind == "contact" for value in gained)
    lost = (found for found in _stated(old) if found.value not in remaining)
    return {found for found in lost if readdressed or found.value.kind != "contact"}


def still_states(other: Frame, lost: set[StatedValue], old: Frame) -> bool:
    """Whether a sentence has one of the lost values, and enough else in common to mean the same by it."""
    if old.scope and other.scope and old.scope.isdisjoint(other.scope):  # depot K1's stock is not depot K2's
        return False
    if _is_of_another_case(other, old):
        return False
    old_words = set(old.compared.attribute if any(each.value.kind == FREQUENCY for each in lost) else old.attribute)
    shared = old_words.intersection(other.attribute)
    for found in lost.intersection(_stated(other)):
        thirds = 1 if found.label else 2  # A label already says what the number counts.
        needed = max(MIN_SHARED, thirds * len(old_words) // 3)
        if found.value.kind == "contact" or len(shared - {found.label}) >= needed:
            return True
    return False


def _is_of_another_case(other: Frame, old: Frame) -> bool:
    """A contract keeps its own terms. A guide may repeat one of them, and then it says whose it is."""
    if other.has_a_case:
        return not (old.words.issuperset(other.within) or (old.parties and old.parties == other.parties))
    return bool(old.parties) and other.words.isdisjoint((*old.subject, *old.within))


def _stated(frame: Frame) -> Iterator[StatedValue]:
    tokens = with_frequencies(frame.tokens)
    for at, token in enumerate(tokens):
        if token.kind in COUNTING:
            neighbours = tokens[max(0, at - 1) : at + 2]
            beside = (word for word in neighbours if word.is_content and word.text not in GENERIC)
            yield from (StatedValue(Token(token.text, "number"), stem(word.text)) for word in beside)
        elif token.is_value and token.kind != "reference":
            yield StatedValue(token, "")
