"""Rank claims for a question: score them where they stand, then let the best pass their score along their links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sources.language.terms import terms
from wiki.ask.retrieval import NEARBY_BYTES, Hit, Retrieval


@dataclass(frozen=True)
class Weights:
    """One setting for every corpus, chosen on the public sets of docs/benchmarks.md."""

    words: float = 0.3
    meaning: float = 0.4
    paragraph: float = 0.15
    neighbours: float = 0.1
    before: float = 0.05
    phrase: float = 0.05
    kind: float = 0.05
    subject: float = 0.02
    named: float = 0.1
    opening: float = 0.05
    length: float = 0.03
    passed: float = 0.5
    completes: float = 0.4
    hop_meaning: float = 0.2
    hop_opening: float = 0.1
    shared_name: float = 0.1
    introduces: float = 0.8
    crowding: float = 0.03
    repeats: float = 0.03
    seeds: int = 6
    hops: int = 2


WEIGHTS = Weights()
CLOSELY_READ = 60  # the best hits by words and meaning, whose text is then read for phrases and values
NEAR = 12


class Ranked(NamedTuple):
    hit: Hit
    score: float
    via: Hit | None = None  # the claim whose link led here


def rank(retrieval: Retrieval, weights: Weights = WEIGHTS) -> list[Ranked]:
    """Best first, one for each claim."""
    retrieval.fetch_matches()
    named = retrieval.pages_named()
    scorer = _Scorer(retrieval, named, weights)
    retrieval.fetch_more(near=scorer.likely[:NEAR], pages=named)
    ranked = scorer.direct()
    expanded: set[Hit] = set()
    for _ in range(weights.hops):
        seeds = [found for found in _best_first(ranked.values())[: weights.seeds] if found.hit not in expanded]
        expanded.update(seed.hit for seed in seeds)
        for found in scorer.spread(seeds) if seeds else ():
            if found.hit not in ranked or found.score > ranked[found.hit].score:
                ranked[found.hit] = found
    return _varied(_best_first(ranked.values()), weights)


class _Scorer:
    def __init__(self, retrieval: Retrieval, named: Mapping[int, str], weights: Weights) -> None:
        self.retrieval, self.named, self.weights = retrieval, named, weights
        hits = retrieval.hits.values()
        # Each measure is scaled by its best, so that they can be added whatever the question's length or language.
        self.top_words = max((_total(hit.matched) for hit in hits), default=0) or 1
        self.top_meaning = max((hit.meaning for hit in hits), default=0) or 1
        self.likely = sorted(
            hits, key=lambda hit: -_total(hit.matched) / self.top_words - hit.meaning / self.top_meaning
        )
        self.pairs = set(pairwise(retrieval.question.terms))
        self.paragraphs: dict[tuple[int, int], dict[str, float]] = {}
        self.openings: set[Hit] = set()

    def direct(self) -> dict[Hit, Ranked]:
        w, question = self.weights, self.retrieval.question
        hits = self._survey()
        around = {hit: [hit] for hit in hits}
        before: dict[Hit, Hit] = {}
        for first, second in pairwise(hits):
            if first.revision == second.revision and second.start - first.start <= NEARBY_BYTES:
                around[first].append(second)
                around[second].append(first)
                before[second] = first
        near = {hit: _total(_merged(other.matched for other in around[hit])) for hit in hits}
        top_near = max(near.values(), default=0) or 1
        top_paragraph = max(map(_total, self.paragraphs.values()), default=0) or 1
        close = set(self.likely[:CLOSELY_READ])
        ranked = {}
        for hit in hits:
            score = (
                w.words * _total(hit.matched) / self.top_words
                + w.meaning * hit.meaning / self.top_meaning
                + w.paragraph * _total(self.paragraphs[hit.revision, hit.block]) / top_paragraph
                + w.neighbours * near[hit] / top_near
                + w.before * (before[hit].meaning if hit in before else hit.meaning) / self.top_meaning
                + (hit.page in self.named) * (w.named + w.opening * (hit in self.openings))
                - w.length * _length(hit)
            )
            if hit in close:
                score += w.phrase * min(2, len(self.pairs.intersection(pairwise(hit.terms)))) / 2
                score += w.kind * bool(question.wants and question.wants & hit.kinds)
                score += w.subject * bool(hit.terms and hit.terms[0] in question.terms)
            ranked[hit] = Ranked(hit, score)
        return ranked

    def spread(self, seeds: list[Ranked]) -> list[Ranked]:
        """A linked claim gains most when it has the words of the question that its seed lacks."""
        w, retrieval = self.weights, self.retrieval
        asked = set(retrieval.question.terms)
        leads = [lead for lead in retrieval.leads([seed.hit for seed in seeds]) if lead.page not in self.named]
        retrieval.fetch_more(
            pages={*(lead.page for lead in leads if lead.page), *(seed.hit.page for seed in seeds)},
            wordings={pk for lead in leads for pk in lead.wordings},
        )
        on_page, of_wording = defaultdict(list), defaultdict(list)
        for hit in self._survey():
            on_page[hit.page].append(hit)
            of_wording[hit.wording].append(hit)
        reached = []
        for seed in seeds:
            covered = _merged(
                [self.paragraphs[seed.hit.revision, seed.hit.block], seed.via.matched if seed.via else {}]
            )
            missing = {term: rarity for term, rarity in retrieval.rarity.items() if term not in covered}
            open_rarity = _total(missing) + 0.2 * _total(retrieval.rarity) or 1
            # The opening of a seed's own page says what the seed is about.
            openings = (hit for hit in on_page[seed.hit.page] if hit in self.openings)
            reached += [Ranked(hit, w.introduces * seed.score - w.length * _length(hit)) for hit in openings]
            for lead in (lead for lead in leads if lead.wording == seed.hit.wording):
                if asked.issuperset(terms(lead.key)) and not lead.page:
                    continue
                sharing = [hit for pk in lead.wordings for hit in of_wording[pk]]
                for hit, is_home in (
                    *((h, True) for h in on_page.get(lead.page or 0, ())),
                    *((h, False) for h in sharing),
                ):
                    if hit.page == seed.hit.page:
                        continue
                    in_paragraph = self.paragraphs[hit.revision, hit.block]
                    gained = sum(
                        rarity * ((t in hit.matched) + (t in in_paragraph)) / 2 for t, rarity in missing.items()
                    )
                    score = (
                        w.passed * seed.score
                        + w.completes * gained / open_rarity
                        + w.hop_meaning * hit.meaning / self.top_meaning
                        + (w.hop_opening * (hit in self.openings) if is_home else -w.shared_name)
                        - w.length * _length(hit)
                    )
                    reached.append(Ranked(hit, min(score, 0.99 * seed.score), seed.hit))
        return reached

    def _survey(self) -> list[Hit]:
        """All that is loaded, in the order of the text. Notes each paragraph's terms and each page's opening."""
        hits = sorted(self.retrieval.hits.values(), key=lambda hit: (hit.revision, hit.start))
        blocks = defaultdict(list)
        for hit in hits:
            blocks[hit.revision, hit.block].append(hit.matched)
        self.paragraphs = {block: _merged(found) for block, found in blocks.items()}
        first = {hit.revision: hit for hit in reversed(hits)}
        self.openings = {hit for hit in first.values() if hit.start == hit.block and hit.start < 200}
        return hits


def _varied(ranked: list[Ranked], weights: Weights) -> list[Ranked]:
    """One for each claim, and a little less for each further claim from a paragraph or a link already heard from."""
    heard: dict[object, int] = defaultdict(int)
    claims, varied = set(), []
    for found in ranked:
        if found.hit.claim not in claims:
            claims.add(found.hit.claim)
            paragraph = found.hit.revision, found.hit.block
            penalty = weights.crowding * heard[paragraph] + weights.repeats * heard[found.via] * bool(found.via)
            varied.append(found._replace(score=found.score - penalty))
            heard[paragraph] += 1
            heard[found.via] += 1
    return _best_first(varied)


def _best_first(ranked: Iterable[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda found: (-found.score, found.hit.evidence))


def _merged(matches: Iterable[Mapping[str, float]]) -> dict[str, float]:
    merged: dict[str, float] = {}
    for matched in matches:
        for term, score in matched.items():
            if score > merged.get(term, 0):
                merged[term] = score
    return merged


def _total(scores: Mapping[str, float]) -> float:
    return sum(scores.values())


def _length(hit: Hit) -> float:
    """In typical sentences."""
    return min(len(hit.text.encode()), 900) / 150
