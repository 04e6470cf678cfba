"""Say whether a revision has put a claim under another condition, prohibition, lead-in or group."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from curation.compiler.setting import narrows_scope
from sources.language.english.clauses import PLAIN_LEAD_WORDS
from sources.language.english.logic import NEGATIONS, OBLIGATIONS
from sources.language.english.words import AUXILIARIES, DETERMINERS
from sources.language.governing import led_into
from sources.language.terms import stem, words
from sources.language.typography import spelling, without_numbering

_JOINING = regex.compile(r"[,:.](?= |$)")
_IDLE = (PLAIN_LEAD_WORDS | DETERMINERS | AUXILIARIES | {"of", "to"}) - NEGATIONS - OBLIGATIONS.keys()


class Governed(NamedTuple):
    """A claim as one revision has it. Trail 0.1 kept no context apart, so there it is only in `text`."""

    text: str
    own_words: str
    context: Sequence[str]
    headings: Sequence[str]  # The title comes first.


def is_governed_otherwise(old: Governed, new: Governed) -> bool:
    """Other words for "the following" are no change. Any other word that comes or goes is."""
    for one, other in ((old, new), (new, old)):
        said = other.text if other.text == other.own_words else other.text.removesuffix(other.own_words)
        if _telling(one.context) - _telling([said, *other.context]):
            return True
    before, after = (_cases(each) for each in (old, new))
    return bool(before - after and after - before)


def is_only_held_otherwise(old: Governed, new: Governed) -> bool:
    """Whether the same words govern both, and a newer compiler has only moved some into the text or beside it."""
    before, after = (_spelled(led_into([*each.context, each.own_words])) for each in (old, new))
    shorter, longer = sorted((before, after), key=len)
    headed = set(words(" ".join(new.headings)))
    is_subject = not old.context and before == longer and set(words(longer.removesuffix(shorter))) <= headed
    return before == after or (longer.endswith(shorter) and is_subject)


def _telling(pieces: Sequence[str]) -> set[str]:
    return {stem(word) for piece in pieces for word in words(piece) if word not in _IDLE}


def _cases(claim: Governed) -> set[str]:
    """The headings such as "Children" or "Leeds Office" that its text repeats."""
    plain = (without_numbering(heading, is_heading=True) for heading in claim.headings[1:])
    opening = claim.text.removesuffix(claim.own_words)
    return {heading.casefold() for heading in plain if heading in opening and narrows_scope(heading)}


def _spelled(text: str) -> str:
    return _JOINING.sub("", spelling(text))
