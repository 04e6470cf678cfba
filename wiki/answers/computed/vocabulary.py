"""When a word of a question is a word of the wiki."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from sources.language.english.computing import BASE_FORMS, KINDRED
from sources.language.english.words import STOP_WORDS
from sources.language.terms import WORD, fold, stem


def root(word: str) -> str:
    return stem(BASE_FORMS.get(word, word))


def roots(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(root, words))


_KINDRED = [roots(group) for group in KINDRED]


@lru_cache(maxsize=10_000)
def kin(word: str) -> frozenset[str]:
    """The roots that can stand for a word, its own included."""
    return frozenset({root(word)}).union(*(group for group in _KINDRED if root(word) in group))


@lru_cache(maxsize=10_000)
def indexed_forms(word: str) -> frozenset[str]:
    """The terms under which the word index may hold a word or its kin."""
    return kin(word) | {stem(form) for form in BASE_FORMS if root(form) in kin(word)}


def content_words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text) if is_content(word)]


def is_content(word: str) -> bool:
    return fold(word) not in STOP_WORDS or (word.isupper() and len(word) > 1)


def plain(text: str) -> str:
    """The text without its case or spacing."""
    return "".join(text.casefold().split())


def as_label(cell: str) -> str:
    """Equal for cells that name one thing: "North", "north " and "North."."""
    return plain(unicodedata.normalize("NFKC", cell)).rstrip(".,;:") or cell
