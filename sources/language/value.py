"""A typed value, and what the finders of values share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

# Scripts that put spaces between words. CJK is left out, so that digits beside it stand alone.
LETTERS = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ"
WORD_START = rf"(?<![{LETTERS}\d_])"
WORD_END = rf"(?![{LETTERS}\d_])"

_LONGEST_WORD = 24
_LAST_WORD = re.compile(rf"(?<![{LETTERS}])([{LETTERS}]+|#)\.?[\s-]?$")
_NEXT_WORD = re.compile(rf"[\s-]?(['’]?[{LETTERS}]{{1,{_LONGEST_WORD}}}|[^\W\d])")


@dataclass(frozen=True)
class Value:
    """`text[start:end]` in canonical form: equal meanings have equal `kind`, `value` and `unit`."""

    start: int
    end: int
    kind: str
    value: str
    unit: str = ""


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words`, branching on the first character so that a miss is cheap."""
    rests: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: (-len(word), word)):
        rests.setdefault(word[0], []).append(re.escape(word[1:]))
    return "(?:" + "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in rests.items()) + ")"


def word_before(text: str, position: int) -> str:
    match = _LAST_WORD.search(text, max(0, position - _LONGEST_WORD), position)
    return match[1].lower() if match else ""


def word_after(text: str, position: int) -> str:
    match = _NEXT_WORD.match(text, position)
    return match[1].lower() if match else ""
