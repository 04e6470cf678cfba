"""Words, search terms and the keys under which names are filed."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
import Stemmer

from sources.language.english.words import COMPANY_FORMS, STOP_WORDS

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A script without spaces gives one word a character. "C++" and "C#" keep their signs.
WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+(?:(?:\+\+|#)(?!\w))?", regex.V1)
ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:\+\+|#)(?!\w))?")  # the same in plain text, and five times as quick
UNSPACED_RUN = regex.compile(rf"[{UNSPACED}]+")
LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")
MAX_TERM_LENGTH = 60
MAX_KEY_LENGTH = 200


class Word(NamedTuple):
    text: str
    start: int
    end: int


def find_words(text: str) -> list[Word]:
    return [Word(match[0], match.start(), match.end()) for match in _word_pattern(text).finditer(text)]


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation."""
    return ASCII_WORD.findall(text.lower()) if text.isascii() else [fold(word) for word in WORD.findall(text)]


def _word_pattern(text: str) -> re.Pattern[str] | regex.Pattern[str]:
    return ASCII_WORD if text.isascii() else WORD


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and making one costs next to nothing.
    return Stemmer.Stemmer("english", 0).stemWord(word[:MAX_TERM_LENGTH])


def terms(text: str) -> list[str]:
    """What a text is indexed and searched by: stems, and pairs of characters in unspaced scripts."""
    # "IT", "US" and "WHO" are names, not function words.
    found, runs = _word_pattern(text).findall(text), () if text.isascii() else UNSPACED_RUN.findall(text)
    kept = (word for word in found if fold(word) not in STOP_WORDS or (word.isupper() and len(word) > 1))
    pairs = (first + second for run in runs for first, second in pairwise(run))
    return [*(stem(fold(word)) for word in kept), *pairs]


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def key_of_words(folded: list[str]) -> str:
    *first, last = folded[1:] if folded[0] == "the" and len(folded) > 1 else folded
    return " ".join([*first, COMPANY_FORMS.get(last) or singular(last)])[:MAX_KEY_LENGTH]


def name_key(name: str) -> str:
    """One key for the spellings of a name: "the Travel Cards" and "travel card"."""
    folded = words(name)
    return key_of_words(folded) if folded else name.casefold()[:MAX_KEY_LENGTH]
