"""A rule of the policy: which candidates it is about, and whether they are published or held."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sources.serialising import Serialisable

MAX_RULES = 50


@dataclass(frozen=True)
class Rule(Serialisable):
    """A condition that is left empty holds for every candidate."""

    publishes: bool
    kinds: tuple[str, ...] = ()
    min_confidence: float | None = None
    max_confidence: float | None = None
    min_authority: int | None = None
    max_authority: int | None = None
    page: str | None = None  # a slug

    def matches(self, kind: str, confidence: float, authority: int, pages: Collection[str]) -> bool:
        # In doubt a candidate waits: holding needs one of its pages to match, publishing all of them.
        on_page = set(pages) == {self.page} if self.publishes else self.page in pages
        return (
            (not self.kinds or kind in self.kinds)
            and _within(confidence, self.min_confidence, self.max_confidence)
            and _within(authority, self.min_authority, self.max_authority)
            and (self.page is None or on_page)
        )

    def in_words(self, titles: Mapping[str, str]) -> str:
        parts = [
            "Publish" if self.publishes else "Hold",
            f"{' or '.join(self.kinds)} candidates" if self.kinds else "every candidate",
            _range("with confidence", self.min_confidence, self.max_confidence),
            _range("from a source of authority", self.min_authority, self.max_authority),
            f"on {titles.get(self.page, self.page)}" if self.page else "",
        ]
        return " ".join(filter(None, parts)) + "."


def _within(value: float, least: float | None, most: float | None) -> bool:
    return (least is None or value >= least) and (most is None or value <= most)


def _range(what: str, least: float | None, most: float | None) -> str:
    if least is not None and most is not None:
        return f"{what} {least:g} to {most:g}"
    return f"{what} at least {least:g}" if least is not None else f"{what} at most {most:g}" if most is not None else ""
