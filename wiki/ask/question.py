import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import regex

from sources.language.english.asking import ASKING_PHRASE, ASKING_WORDS, WANTED_KINDS
from sources.language.terms import stem, terms
from sources.language.values import find_values
from sources.vectors import question_vector
from tenants.errors import Refusal

MAX_QUESTION_LENGTH = 2000
MAX_TERMS = 60
ASSUMED_CLAIMS = 100  # in a wiki of three claims, a word in one of them is not common


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[str, ...]
    wants: frozenset[str]  # the kinds of value that would answer it: a date for "when"
    vector: str | None  # none without the embedding model

    @classmethod
    def of(cls, text: str) -> "Question":
        if not text.strip() or len(text) > MAX_QUESTION_LENGTH:
            raise Refusal(f"A question must have 1 to {MAX_QUESTION_LENGTH} characters.")
        if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text):
            raise Refusal("A question cannot hold NUL characters or broken Unicode.")
        # A date is also looked for as numbers, which is how titles and tables tend to write it.
        numeric_dates = " ".join(value.value for value in find_values(text) if value.kind == "date")
        found = terms(f"{regex.sub(ASKING_PHRASE, ' ', text, flags=regex.I)} {numeric_dates}") or terms(text)
        content = [term for term in found if term not in _ASKING] or found
        wants = frozenset(
            kind for cue, kinds in WANTED_KINDS.items() if regex.search(cue, text, regex.I) for kind in kinds
        )
        return cls(text, tuple(dict.fromkeys(content))[:MAX_TERMS], wants, question_vector(text))


_ASKING = {stem(word) for word in ASKING_WORDS}


def rarity_of(wanted: Iterable[str], counts: Mapping[str, int], total: int) -> dict[str, float]:
    """BM25's inverse document frequency."""
    total += ASSUMED_CLAIMS
    return {term: math.log(1 + (total - counts.get(term, 0) + 0.5) / (counts.get(term, 0) + 0.5)) for term in wanted}
