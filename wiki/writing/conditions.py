"""Check that a text carries the marked conditions of the claims that it cites.

Code sees a condition that keeps most of its words. For one that is paraphrased or translated, the verifier must point
to the words that carry it, and code then looks for those in the line.
"""

from collections.abc import Sequence

from sources.language.english.logic import CONDITIONS, NEGATIONS, PROHIBITIONS
from sources.language.terms import terms, words
from wiki.writing import values

SHARE_OF_WORDS = 0.6
_DENIALS = NEGATIONS | PROHIBITIONS | {"unless", "except", "excluding"}


def is_plainly_in(condition: str, text: str) -> bool:
    wanted = set(terms(" ".join(word for word in words(condition) if word not in CONDITIONS)))
    if not wanted or values.unfounded(condition, [text]):
        return False
    if _DENIALS.intersection(words(condition)) and not _DENIALS.intersection(words(text)):
        return False
    return len(wanted.intersection(terms(text))) >= SHARE_OF_WORDS * len(wanted)


def is_carried_by(pointed_to: Sequence[str], text: str) -> list[bool]:
    """Whether each span that the verifier named is really in the text."""
    said = f" {' '.join(words(text))} "
    return [bool(words(span)) and f" {' '.join(words(span))} " in said for span in pointed_to]
