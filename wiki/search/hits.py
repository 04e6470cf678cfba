from dataclasses import dataclass, field
from itertools import pairwise

from sources.language.english.words import FIRST_PERSON
from sources.language.frames import Frame
from sources.language.terms import stem
from wiki.search.matching import Match


@dataclass(eq=False)
class Hit:
    """One piece of evidence, with how well it matches."""

    evidence: int
    claim: int
    wording: int
    page: int
    revision: int
    block: int
    start: int
    end: int
    text: str
    opens_source: bool
    frame: Frame
    match: Match
    meaning: float  # cosine
    measures: list[float] = field(default_factory=list)  # a `Pool` fills these in once, and the next reuses them

    def __post_init__(self) -> None:
        tokens = self.frame.tokens
        self.length = len(tokens) + len(self.frame.subject)  # in words, nearly
        self.stems = self.frame.attribute
        texts, kinds, _ = zip(*tokens, strict=True) if tokens else ((), (), ())
        self.kinds = frozenset(kinds)
        self.names = frozenset([stem(text) for text, kind, _ in tokens if kind == "name"] if "name" in kinds else ())
        self.is_first_person = not FIRST_PERSON.isdisjoint(texts)

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def phrases(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.stems))
