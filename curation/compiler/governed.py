"""Say whether a revision has put a claim under another condition, prohibition, lead-in or heading."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import regex

from curation.compiler.setting import narrows_scope
from sources.language.english.clauses import PLAIN_LEAD_WORDS
from sources.language.english.grammar import ARTICLES
from sources.language.english.logic import NEGATIONS, OBLIGATIONS
from sources.language.english.words import AUXILIARIES
from sources.language.governing import led_into
from sources.language.rewording import is_rewording
from sources.language.terms import stem, words
from sources.language.typography import spelling, without_numbering

_JOINING = regex.compile(r"[,:.](?= |$)")
_IDLE = (PLAIN_LEAD_WORDS | ARTICLES | AUXILIARIES | {"of", "to"}) - NEGATIONS - OBLIGATIONS.keys()


class Governed(NamedTuple):
    """A claim as one revision has it. Trail 0.1 kept no context apart, so there it is only in `text`."""

    text: str
    own_words: str
    context: Sequence[str]
    headings: Sequence[str]  # The title comes first.


def is_governed_otherwise(old: Governed, new: Governed) -> bool:
    """Other words for "the following" are no change. Any other word that comes or goes is."""
    if all(any(map(narrows_scope, headings)) for headings in changed_headings(old, new)):
        return True
    if len(old.context) == len(new.context):
        pairs = zip(old.context, new.context, strict=True)
        return not all(_telling([a]) == _telling([b]) or is_rewording(a, b) for a, b in pairs)
    for one, other in ((old, new), (new, old)):
        said = other.text if other.text == other.own_words else other.text.removesuffix(other.own_words)
        if not set(_telling([said, *other.context])).issuperset(_telling(one.context)):
            return True
    return False


def is_only_held_otherwise(old: Governed, new: Governed) -> bool:
    """Whether the same words govern both, and a newer compiler has only moved some into the text or beside it."""
    before, after = (_spelled(led_into([*each.context, each.own_words])) for each in (old, new))
    shorter, longer = sorted((before, after), key=len)
    headed = set(words(" ".join(new.headings)))
    is_subject = not old.context and before == longer and set(words(longer.removesuffix(shorter))) <= headed
    return before == after or (longer.endswith(shorter) and is_subject)


def changed_headings(old: Governed, new: Governed) -> tuple[list[str], list[str]]:
    """Of the headings that its text needs, such as "Children" or "Leeds Office", those that go and those that come."""
    if old.headings[1:] == new.headings[1:]:
        return [], []
    before, after = ([without_numbering(h, is_heading=True) for h in each.headings] for each in (old, new))
    lasting = {heading for pair in product(before, after) if is_rewording(*pair) for heading in pair}
    gone, come = (
        [each for each in plain[1:] if each not in lasting and each in claim.text.removesuffix(claim.own_words)]
        for claim, plain in ((old, before), (new, after))
    )
    return gone, come


def _telling(pieces: Sequence[str]) -> list[str]:
    return [stem(word) for piece in pieces for word in words(piece) if word not in _IDLE]


def _spelled(text: str) -> str:
    return _JOINING.sub("", spelling(text))
