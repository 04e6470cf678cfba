"""What a question asks for: its terms, its meaning, and the kind of value that would answer it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import regex
from django.conf import settings

from sources.language.embeddings import if_loadable
from sources.language.english.asking import ASKING_PHRASE, ASKING_WORDS, WANTED_KINDS
from sources.language.english.words import STOP_WORDS
from sources.language.other_languages import FUNCTION_WORDS, UNSPACED_QUESTION_WORDS
from sources.language.terms import stem, terms, words
from sources.language.thesaurus import Thesaurus, thesaurus
from sources.language.values import find_values
from sources.vectors import question_vector, usable_model
from tenants.errors import Refusal
from wiki.store.vectors import MissingVectors, queue_filling

MAX_QUESTION_LENGTH = 2000
MAX_TERMS = 60
ASSUMED_CLAIMS = 100  # in a wiki of three claims, a word in one of them is not common
ASKING = regex.compile(f"{ASKING_PHRASE}|{UNSPACED_QUESTION_WORDS}", regex.I)

Found = TypeVar("Found")


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[str, ...]
    related: Mapping[str, Mapping[str, float]]  # for some of its terms, others of like meaning
    wants: frozenset[str]  # the kinds of value that would answer it: a date for "when"
    vector: str | None  # none without the embedding model
    is_understood: bool  # there is a model, and the question is in its language

    @classmethod
    def of(cls, text: str) -> "Question":
        if not text.strip() or len(text) > MAX_QUESTION_LENGTH:
            raise Refusal(f"A question must have 1 to {MAX_QUESTION_LENGTH} characters.")
        if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text):
            raise Refusal("A question cannot hold NUL characters or broken Unicode.")
        # A date is also looked for as numbers, which is how titles and tables tend to write it.
        numeric_dates = " ".join(value.value for value in find_values(text) if value.kind == "date")
        found = terms(f"{ASKING.sub(' ', text)} {numeric_dates}") or terms(text)
        foreign_words = _foreign_function_words(text)
        empty = {stem(word) for word in (*ASKING_WORDS, *foreign_words)}
        content = tuple(dict.fromkeys([term for term in found if term not in empty] or found))[:MAX_TERMS]
        wants = frozenset(
            kind for cue, kinds in WANTED_KINDS.items() if regex.search(cue, text, regex.I) for kind in kinds
        )
        is_latin = len(regex.findall(r"\p{Latin}", text)) * 2 >= len(regex.findall(r"\p{L}", text))
        is_english = is_latin and not foreign_words
        table = if_loadable(thesaurus, settings.EMBEDDING_MODEL) if is_english and usable_model() else None
        related = _Related(table, [word for word in words(text) if stem(word) in content]) if table else {}
        return cls(text, content, related, wants, question_vector(text), bool(table))


def put(text: str, search: Callable[[Question], Found]) -> Found:
    """Search for a question. If that meets a text which has no vector yet, search again as if there were no model.

    Such a text would otherwise count as unrelated, and lose to a worse one that has its vector.
    """
    question = Question.of(text)
    try:
        return search(question)
    except MissingVectors:
        queue_filling()
        return search(replace(question, related={}, vector=None, is_understood=False))


class _Related(Mapping[str, Mapping[str, float]]):
    """Worked out on another thread, while the question is embedded and its nearest vectors are found."""

    def __init__(self, table: Thesaurus, asked: list[str]) -> None:
        beside = ThreadPoolExecutor(1)
        self._alike = beside.submit(table.related_to_each, asked)
        beside.shutdown(wait=False)

    @cached_property
    def _by_term(self) -> dict[str, dict[str, float]]:
        return {stem(word): found for word, found in self._alike.result().items()}

    def __getitem__(self, term: str) -> Mapping[str, float]:
        return self._by_term[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_term)

    def __len__(self) -> int:
        return len(self._by_term)


def _foreign_function_words(text: str) -> frozenset[str]:
    """Those of the language that a question is in. None if it is in English."""
    # Capitals inside a sentence mark names, and "Los Angeles" makes no question Spanish.
    small = words(regex.sub(r"(?<=\w\W+)\p{Lu}\w*", " ", text))
    likeliest = max(FUNCTION_WORDS.values(), key=lambda listed: sum(word in listed for word in small))
    foreign, english = (sum(word in listed for word in small) for listed in (likeliest, STOP_WORDS))
    return likeliest if foreign > english else frozenset()


def rarity_of(wanted: Iterable[str], counts: Mapping[str, int], total: int) -> dict[str, float]:
    return {term: rarity(counts.get(term, 0), total) for term in wanted}


def rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (total + ASSUMED_CLAIMS - min(count, total) + 0.5) / (count + 0.5))
