"""A sentence as its words and its values."""

from typing import NamedTuple

import regex

from sources.language.english import logic
from sources.language.english.words import REFERENCE_WORDS, STOP_WORDS
from sources.language.names import is_capitalised
from sources.language.terms import WORD, fold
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
