"""A claim as one page shows it."""

from dataclasses import dataclass
from typing import NamedTuple

from sources.language.names import Aboutness
from sources.language.prominence import Prominence
from wiki.models import Evidence, Wording
from wiki.pages.listing import Target
from wiki.pages.places import Place, Position


class OtherTopic(NamedTuple):
    page: Target
    aboutness: Aboutness
    prominence: Prominence


@dataclass(frozen=True, eq=False)
class PageEntry:
    """A claim that a page shows, whether it is the page's own or gathered from its home."""

    evidence: Evidence
    home: Target
    names: list[tuple[str, Target | None]]  # Words of the claim, and the pages that they name.
    rivals: frozenset[int]  # The claims that dispute it.
    place: Place
    aboutness: Aboutness  # How far it is about this page's topic.
    prominence: Prominence
    other_topics: list[OtherTopic]

    @property
    def disputed(self) -> bool:
        return bool(self.rivals)

    @property
    def wording(self) -> Wording:
        return self.evidence.wording

    @property
    def form(self) -> Wording:
        """The wording whose shape and layout it has. A correction has those of what it corrects."""
        return self.evidence.place.wording

    @property
    def position(self) -> tuple[Position, int, int, int]:
        row = self.evidence
        return self.place.position, row.revision_id, row.start, row.wording.layout.get("part", 0)

    def follows(self, other: "PageEntry") -> bool:
        """Whether it is the next sentence of the other's paragraph."""
        shares_a_paragraph = self.place.position.paragraph == other.place.position.paragraph
        return shares_a_paragraph and 0 <= self.evidence.start - other.evidence.end <= len("  ")

    def words_for(self, page: Target) -> list[str]:
        """The words by which it names a page."""
        return [name for name, target in self.names if name and target == page]
