"""Rank claims for a question: score them, then let the best pass their score along their links."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from wiki.ask.retrieval import Hit, Retrieval
from wiki.clocks import Moment

SEEDS = 8
PARAGRAPH_SHARE = 0.35
NAMED_PAGE_BONUS = 0.1
SPREAD = 0.35


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]  # best first, one for each claim
    rarity: dict[str, float]  # of the question's terms
    has_meaning: bool


def rank(question: str, moment: Moment) -> Ranking:
    retrieval = Retrieval(question, moment)
    retrieval.fetch_matches()
    named = retrieval.pages_named()
    seeds = _scored(retrieval.hits.values(), named)[:SEEDS]
    led_to: dict[int, Hit] = {}
    mentioned = retrieval.pages_mentioned(seeds)
    for seed in seeds:
        for wording, page in mentioned:
            if wording == seed.wording and page != seed.page and page not in named:
                led_to.setdefault(page, seed)
    passed = {page: seed.score for page, seed in led_to.items()}
    retrieval.fetch_pages([*named, *led_to])
    hits = _scored(retrieval.hits.values(), named)
    seen: set[int] = set()
    for hit in hits:
        if hit.page in passed and hit.page not in seen:
            seen.add(hit.page)
            hit.score += SPREAD * max(0.0, passed[hit.page] - hit.score)
            hit.via = led_to[hit.page].page
    best: dict[int, Hit] = {}
    for hit in _ordered(hits):
        best.setdefault(hit.claim, hit)
    return Ranking(list(best.values()), retrieval.rarity, bool(retrieval.vector))


def _scored(hits: Collection[Hit], named: Collection[int]) -> list[Hit]:
    paragraphs: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for hit in hits:
        found = paragraphs[hit.revision, hit.block]
        found.update({term: max(score, found.get(term, 0)) for term, score in hit.matched.items()})
    top_words = max((hit.words for hit in hits), default=0) or 1
    top_paragraph = max((sum(found.values()) for found in paragraphs.values()), default=0) or 1
    top_meaning = max((hit.meaning for hit in hits), default=0) or 1
    for hit in hits:
        paragraph = sum(paragraphs[hit.revision, hit.block].values()) / top_paragraph
        words = (1 - PARAGRAPH_SHARE) * hit.words / top_words + PARAGRAPH_SHARE * paragraph
        hit.score = (words + hit.meaning / top_meaning) / 2 + NAMED_PAGE_BONUS * (hit.page in named)
    return _ordered(hits)


def _ordered(hits: Collection[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.evidence))
