"""Check what a model wrote against what it cites.

A bag of words cannot tell "adults take 500 mg and children 250 mg" from its reverse. So a text passes only if it is
made of whole clauses of what it cites, each with its words in order. Grammatical words are free, and so are names
from the title and headings. That refuses many a fair paraphrase, which costs little: the source's words stand instead.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache

from sources.language.english import logic
from sources.language.english.grounding import POINTING
from sources.language.names import find_names
from sources.language.terms import singular, words
from sources.language.tokens import tokenise
from wiki.answers.written.clauses import CONDITION, Clauses, Meaning, Meanings, clauses_of, is_negation, items_of

PUNCTUATION = frozenset(" .,;:'’()-")
MAX_CHARACTERS = 2500
MAX_ITEMS = 300

Used = frozenset[tuple[int, int]]  # positions of a cited text, and of a clause in it


class Flaw(StrEnum):
    VALUE = "number or date"
    NAME = "name"
    NEGATION = "negation"
    CONDITION = "condition"
    WORDING = "wording"
    OMISSION = "omission"


class Basis:
    """Texts that may be restated. `context` holds their titles and headings, and `before` the text that they follow."""

    def __init__(self, texts: Sequence[str], context: Iterable[str] = (), before: str = "") -> None:
        headings = list(dict.fromkeys(context))
        self.texts = texts
        self._characters = PUNCTUATION.union(*texts, *headings, before)
        self._said = {item for text in texts for item in items_of(text)}
        names = [*headings, *(name.text for heading in headings for name in find_names(heading))]
        phrases = {*map(items_of, names), *self._antecedents(before)}
        self._phrases = {phrase for phrase in phrases if phrase and not any(map(_changes_sense, phrase))}
        supplied = {item for heading in headings for item in items_of(heading) if not _changes_sense(item)}
        self._clauses: list[Clauses] = [clauses_of(text, supplied) for text in texts]

    def support(self, text: str) -> list[int] | Flaw:
        """The positions of the texts that bear a sentence out, or what is wrong with it."""
        used = self._used(text)
        return used if isinstance(used, Flaw) else sorted({at for at, _ in used})

    def flaw_in(self, restatements: Sequence[str]) -> Flaw | None:
        """What keeps some sentences from saying all that the texts say, each thing once, and no more."""
        covered: list[tuple[int, int]] = []
        for text in restatements:
            if isinstance(used := self._used(text), Flaw):
                return used
            covered += used
        if len(set(covered)) < sum(clauses.count for clauses in self._clauses):
            return Flaw.OMISSION
        return Flaw.WORDING if len(covered) > len(set(covered)) else None

    def first_clause(self, text: str) -> tuple[int, int]:
        """Where a supported sentence starts in the texts."""
        used = self._used(text)
        return (0, 0) if isinstance(used, Flaw) else min(used)

    def _antecedents(self, before: str) -> Iterable[Meanings]:
        """The names in the text before that "it" or "the clinic" could stand for."""
        points_back = any(POINTING.intersection(words(text)) for text in self.texts)
        for name in (items_of(name.text) for name in find_names(before)):
            if name and (points_back or name[-1] in self._said):
                yield name

    def _used(self, text: str) -> Used | Flaw:
        if len(text) > MAX_CHARACTERS or len(items := items_of(text)) > MAX_ITEMS:
            return Flaw.WORDING
        is_plain = all(character.isalnum() or character in self._characters for character in text)
        if not is_plain or not (used := self._tiling(items)):
            return self._diagnosis(text, items)
        return used if all(self._clauses[at].label <= set(items) for at, _ in used) else Flaw.NAME

    def _tiling(self, items: Meanings) -> Used | None:
        free = {
            at + offset
            for phrase in self._phrases
            for at in range(len(items))
            if items[at : at + len(phrase)] == phrase
            for offset in range(len(phrase))
        }

        def end_of(form: Meanings, at: int) -> int | None:
            for wanted in form:
                while at in free and items[at] != wanted:
                    at += 1
                if items[at : at + 1] != (wanted,):
                    return None
                at += 1
            return at

        @cache
        def rest_from(at: int) -> Used | None:
            if at == len(items):
                return frozenset()
            for cited, clauses in enumerate(self._clauses):
                for form in clauses.forms:
                    end = end_of(form.items, at)
                    if end and end > at and (rest := rest_from(end)) is not None:
                        return rest | {(cited, clause) for clause in form.clauses}
            return rest_from(at + 1) if at in free else None

        return rest_from(0)

    def _diagnosis(self, text: str, items: Meanings) -> Flaw:
        """The gravest difference, for the report."""
        new = set(items) - self._said.union(*self._phrases)
        lost = self._said - set(items)
        if any(item.kind for item in new):
            return Flaw.VALUE
        if any(map(is_negation, new | lost)):
            return Flaw.NEGATION
        if any(token.kind == "name" and Meaning(singular(token.text)) in new for token in tokenise(text)):
            return Flaw.NAME
        if any(map(CONDITION.search, self.texts)) and lost:
            return Flaw.CONDITION
        return Flaw.VALUE if any(item.kind for item in lost) and not new else Flaw.WORDING


def _changes_sense(item: Meaning) -> bool:
    return is_negation(item) or any(item.text in found for found in (logic.CONDITIONS, logic.OBLIGATIONS, logic.BOUNDS))
