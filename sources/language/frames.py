"""A sentence reduced to what it is about and what it asserts, so that two can be compared."""

import hashlib
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import regex

from sources.language.english import logic
from sources.language.english.words import REFERENCE_WORDS, STOP_WORDS
from sources.language.names import is_capitalised
from sources.language.terms import WORD, fold, stem, terms
from sources.language.values import find_values

TOKEN = regex.compile(rf"\p{{Lu}}+-\d+\w*|{WORD.pattern}|[{logic.SIGNS}]", regex.V1)


class Token(NamedTuple):
    """A word, or a value in its canonical form."""

    text: str
    kind: str = ""  # of a value: date, money, quantity...; "name" for a capitalised word
    unit: str = ""

    @property
    def is_value(self) -> bool:
        return self.kind not in ("", "name")

    @property
    def is_content(self) -> bool:
        return self.kind == "name" if self.kind else self.text not in _NOT_CONTENT


_NOT_CONTENT = (
    STOP_WORDS | logic.NEGATIONS | logic.PROHIBITIONS | logic.OBLIGATIONS.keys() | logic.BOUNDS.keys() | {"least"}
)


@dataclass(frozen=True)
class Frame:
    subject: tuple[str, ...]  # terms that the title and headings supply, where the sentence leaves them implicit
    tokens: tuple[Token, ...]
    comparable: bool  # false of rows, steps, examples and dialogue, which contradict nothing

    @cached_property
    def attribute(self) -> tuple[str, ...]:
        return tuple(filter(None, map(_content_stem, self.tokens)))

    @cached_property
    def scope(self) -> frozenset[str]:
        """Identifiers, such as MW-2. Two sentences that differ in them speak of different things."""
        return frozenset(word for word in self.attribute if not word.isalpha() and any(map(str.isdigit, word)))

    @cached_property
    def values(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.is_value)

    @property
    def negations(self) -> int:
        return sum(word in logic.NEGATIONS or word in logic.PROHIBITIONS for word in self.plain_words)

    @property
    def obligations(self) -> frozenset[str]:
        return frozenset(logic.OBLIGATIONS[word] for word in self.plain_words if word in logic.OBLIGATIONS)

    @cached_property
    def plain_words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens if not token.kind)

    @cached_property
    def keys(self) -> frozenset[int]:
        """Frames that differ in a few words share a key, so conflicts are found by index and not by a scan.

        Each key is a few of the words that come first in a fixed, arbitrary order. Editing a sentence rarely
        displaces many of those.
        """
        if not self.comparable:
            return frozenset()
        picks: set[tuple[str, ...]] = set()
        for found in ({*self.attribute}, {*self.attribute, *self.subject}):
            first = sorted(found, key=lambda word: (zlib.crc32(word.encode()), word))[:5]
            picks.update(combinations(first, min(3, len(first))))
            if 3 <= len(found) <= 8:  # a short sentence has fewer words to spare
                picks.update(combinations(first[:4], 2))
        scope = sorted(self.scope)
        hashes = (hashlib.blake2b(repr((pick, scope)).encode(), digest_size=8) for pick in picks if pick)
        return frozenset(int.from_bytes(found.digest(), signed=True) for found in hashes)

    @classmethod
    def of(cls, text: str, *, subject: str = "", comparable: bool = True) -> "Frame":
        return cls(tuple(terms(subject)), tokenise(text), comparable)

    def to_json(self) -> dict[str, Any]:
        tokens = [list(token) if token.kind else token.text for token in self.tokens]
        return {"subject": self.subject, "tokens": tokens, "comparable": self.comparable}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Frame":
        tokens = [_token(token) if type(token) is str else _token(*token) for token in stored["tokens"]]
        return cls(tuple(stored["subject"]), tuple(tokens), stored["comparable"])


_token = lru_cache(maxsize=20_000)(Token)  # a long source has the same few words tens of thousands of times


@lru_cache(maxsize=50_000)
def _content_stem(token: Token) -> str:
    return stem(token.text) if token.is_content else ""


def tokenise(text: str) -> tuple[Token, ...]:
    tokens: list[Token] = []
    position = 0
    for value in find_values(text):
        tokens += _word_tokens(text[position : value.start], opening=not tokens)
        labels_a_part = tokens and tokens[-1].text.removesuffix("s") in REFERENCE_WORDS and value.kind == "number"
        tokens.append(Token(value.value, "reference" if labels_a_part else value.kind, value.unit))
        position = value.end
    return (*tokens, *_word_tokens(text[position:], opening=not tokens))


def _word_tokens(text: str, *, opening: bool) -> list[Token]:
    tokens = []
    for at, word in enumerate(TOKEN.findall(text)):
        folded = fold(word)
        is_name = is_capitalised(word) and not (opening and at == 0) and folded not in _NOT_CONTENT
        tokens.append(Token(folded, "name" if is_name else ""))
    return tokens
