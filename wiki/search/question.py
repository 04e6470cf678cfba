"""What a question asks for: its terms, its meaning, and the kind of value that would answer it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import regex
from django.conf import settings

from sources.language.embeddings import EMBEDDER
from sources.language.english.asking import ASKING_PHRASE, ASKING_WORDS, WANTED_KINDS, WANTS_A_QUOTATION
from sources.language.english.words import STOP_WORDS
from sources.language.other_languages import FUNCTION_WORDS, UNSPACED_QUESTION_WORDS
from sources.language.terms import stem, terms, words
from sources.language.thesaurus import thesaurus
from sources.language.values import find_values
from sources.vectors import question_vector, usable_model

MAX_QUESTION_LENGTH = 2000
MAX_TERMS = 60
ASSUMED_CLAIMS = 100  # in a wiki of three claims, a word in one of them is not common
ASKING = regex.compile(f"{ASKING_PHRASE}|{UNSPACED_QUESTION_WORDS}", regex.I)


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[str, ...]
    related: Mapping[str, Mapping[str, float]]  # for some of its terms, others of like meaning, each with its likeness
    wants: frozenset[str]  # the kinds of value that would answer it: a date for "when"
    vector: str | None  # there is none without the embedding model
    is_english: bool
    is_understood: bool  # there is an embedding model, and the question is in its language

    @classmethod
    def of(cls, text: str) -> "Question":
        foreign_words = _foreign_function_words(text)
        content = _content_terms(text, foreign_words)
        is_english = _is_mostly_latin(text) and not foreign_words
        table = EMBEDDER.if_loadable(thesaurus, settings.EMBEDDING_MODEL) if is_english and usable_model() else None
        alike = table.related_to_each([word for word in words(text) if stem(word) in content]) if table else {}
        related = {stem(word): others for word, others in alike.items()}
        return cls(
            text, content, related, _wanted_kinds(text), question_vector(text), is_english, is_understood=bool(table)
        )

    @property
    def gist(self) -> str:
        """The question as a model should read it. Of a request for a quotation, that is only its subject."""
        if not regex.search(WANTS_A_QUOTATION, self.text, regex.I):
            return self.text
        rest = regex.sub(WANTS_A_QUOTATION, " ", self.text, flags=regex.I)
        return " ".join(word for word in words(rest) if stem(word) in self.terms)


def _content_terms(text: str, foreign_words: frozenset[str]) -> tuple[str, ...]:
    """The terms to search for. Words that only ask, such as "how many", are left out unless there are no others."""
    # A date is also looked for as numbers, which is how titles and tables tend to write it.
    numeric_dates = " ".join(value.value for value in find_values(text) if value.kind == "date")
    found = terms(f"{ASKING.sub(' ', text)} {numeric_dates}") or terms(text)
    meaningless = {stem(word) for word in (*ASKING_WORDS, *foreign_words)}
    content = [term for term in found if term not in meaningless] or found
    return tuple(dict.fromkeys(content))[:MAX_TERMS]


def _wanted_kinds(text: str) -> frozenset[str]:
    return frozenset(kind for cue, kinds in WANTED_KINDS.items() if regex.search(cue, text, regex.I) for kind in kinds)


def _is_mostly_latin(text: str) -> bool:
    return 2 * len(regex.findall(r"\p{Latin}", text)) >= len(regex.findall(r"\p{L}", text))


def _foreign_function_words(text: str) -> frozenset[str]:
    """The function words of the question's language, or none if it is in English."""
    # Capitals inside a sentence mark names, and "Los Angeles" makes no question Spanish.
    small = words(regex.sub(r"(?<=\w\W+)\p{Lu}\w*", " ", text))
    likeliest = max(FUNCTION_WORDS.values(), key=lambda listed: sum(word in listed for word in small))
    foreign = sum(word in likeliest for word in small)
    english = sum(word in STOP_WORDS for word in small)
    return likeliest if foreign > english else frozenset()


def rarity_of(wanted: Iterable[str], counts: Mapping[str, int], total: int) -> dict[str, float]:
    return {term: rarity(counts.get(term, 0), total) for term in wanted}


def rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (total + ASSUMED_CLAIMS - min(count, total) + 0.5) / (count + 0.5))
