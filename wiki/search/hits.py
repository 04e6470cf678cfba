"""A piece of evidence that a search has fetched, with what ranking needs to know of its text."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from sources.language.english.words import FIRST_PERSON
from sources.language.frames import Frame
from sources.language.measures import with_frequencies
from sources.language.terms import stem
from wiki.search.matching import Match


@dataclass(eq=False)
class Hit:
    evidence: int
    claim: int
    wording: int
    page: int
    revision: int
    block: int  # the byte at which its paragraph starts
    start: int
    end: int
    text: str
    title: str
    section: list[str]
    context: list[str]  # the lead-ins and conditions that govern it, outermost first
    is_row: bool
    opens_source: bool
    frame: Frame
    match: Match
    meaning: float  # the cosine between its vector and the question's
    measures: list[float] = field(default_factory=list)  # the first `Pool` fills these in, and later ones reuse them

    @cached_property
    def length(self) -> int:
        """Roughly the number of its words."""
        return len(self.frame.tokens) + len(self.frame.subject)

    @property
    def paragraph_or_list(self) -> Hashable:
        return self.revision, tuple(self.section), self.context[0] if self.context else self.block

    @property
    def stems(self) -> tuple[str, ...]:
        return self.frame.attribute

    @property
    def phrases(self) -> set[tuple[str, str]]:
        return set(pairwise(self.stems))

    @property
    def kinds(self) -> set[str]:
        """The kinds of value that it holds, such as dates and amounts of money."""
        return {token.kind for token in (*self.frame.tokens, *with_frequencies(self.frame.tokens))}

    @property
    def names(self) -> set[str]:
        return {stem(token.text) for token in self.frame.tokens if token.kind == "name"}

    @property
    def is_first_person(self) -> bool:
        return any(token.text in FIRST_PERSON for token in self.frame.tokens)

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？"))
