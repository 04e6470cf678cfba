"""Rank claims for a question: activate them where they stand, then let the most active pass it along their links."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wiki.search.hits import Hit
from wiki.search.retrieval import Leads, Retrieval
from wiki.search.signals import Numbers, Pool, Signals

READ_AROUND = 20  # the likeliest hits, whose neighbours are fetched
SEEDS = 8  # at each hop
FAINT = 0.02  # of the highest activation. A fainter claim is no seed
HOPS = 2
SHARPNESS = 1.3
EAGERNESS = 3.0  # for linked claims, since an answer that lacks one link of its chain is no answer


@dataclass(frozen=True)
class Weights:
    """Of each signal. One setting serves every corpus; benchmarks/fit_ranking.py makes it."""

    direct: Mapping[str, float]
    onward: Mapping[str, float]


WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


class Ranked(NamedTuple):
    hit: Hit
    direct: float  # its share of the activation that the question gives
    linked: float  # what `via` passed on to it
    via: Hit | None  # the claim on another page that gave it more than the question did
    share: float  # of the question's terms that its paragraph has, or has the like of


class Spread:
    """One question's search. After each `hop`, the pool holds what the most active claims lead to."""

    def __init__(self, retrieval: Retrieval) -> None:
        self.retrieval = retrieval
        self.seeds: dict[Hit, Leads] = {}
        self.named = retrieval.pages_named()
        retrieval.fetch_more(near=self._likeliest(), pages=self.named)
        self.activate()

    def hop(self) -> None:
        order = np.argsort(-self.activation, kind="stable")[:SEEDS]
        most_active = (self.pool.hits[at] for at in order if self.activation[at] >= FAINT * self.activation.max())
        if fresh := [hit for hit in most_active if hit not in self.seeds]:
            found = self.retrieval.leads(fresh)
            self.seeds |= found
            self.retrieval.fetch_more(
                near=fresh,
                pages={page for hit, leads in found.items() for page in (hit.page, *leads.pages)},
                wordings={
                    pk for leads in found.values() for ids in (leads.backlinks, *leads.names.values()) for pk in ids
                },
            )
            self.activate()

    def ranked(self) -> list[Ranked]:
        """One for each claim, by activation for the words that it costs to read."""
        pool, seeds, covered = self.pool, list(self.seeds), self.pool.covered()
        best: dict[int, Ranked] = {}
        directs, givers, most = self.direct.tolist(), self._passed.argmax(0).tolist(), self._passed.max(0).tolist()
        for at in np.argsort(pool.length - np.log(self.activation), kind="stable").tolist():
            hit, direct, giver, passed = pool.hits[at], directs[at], givers[at], most[at]
            via = seeds[giver] if EAGERNESS * passed > direct and seeds[giver].page != hit.page else None
            best.setdefault(hit.claim, Ranked(hit, direct, passed if via else 0, via, covered[at]))
        return list(best.values())

    def _likeliest(self) -> list[Hit]:
        rarity, hits = self.retrieval.matcher.rarity, self.retrieval.hits.values()
        words = {hit: sum(rarity[term] * weight for term, weight in hit.match.words.items()) for hit in hits}
        top_words, top_meaning = max(words.values()) or 1, max(hit.meaning for hit in hits) or 1
        trust = 1 if self.retrieval.question.is_understood else 0.3
        return sorted(hits, key=lambda hit: -words[hit] / top_words - trust * hit.meaning / top_meaning)[:READ_AROUND]

    def activate(self, weights: Weights = WEIGHTS) -> None:
        retrieval = self.retrieval
        self.pool = pool = Pool(retrieval.hits.values(), retrieval.question, retrieval.matcher.rarity, self.named)
        scores = _weighed(pool.direct(), weights.direct)
        self.alone, self.direct = _softmax(scores), _softmax(SHARPNESS * scores)
        self.activation = self.direct
        if not self.seeds:
            return
        onward = (pool.onward(seed, leads, self.alone) for seed, leads in self.seeds.items())
        passing = np.array([reached / (1 + np.exp(-_weighed(signals, weights.onward))) for reached, signals in onward])
        seeds_at = [pool.position[seed] for seed in self.seeds]
        for _ in range(HOPS):
            self._passed = np.minimum(1, self.activation[seeds_at])[:, None] * passing
            self.activation = self.direct + EAGERNESS * self._passed.sum(axis=0)


def rank(retrieval: Retrieval) -> list[Ranked]:
    """Best first, one for each claim."""
    spread = spread_over(retrieval)
    return spread.ranked() if spread else []


def matches(retrieval: Retrieval) -> list[Hit]:
    """What a search finds: the best first, one for each claim, and no links followed."""
    best: dict[int, Hit] = {}
    if spread := spread_over(retrieval, hops=0):
        for at in np.argsort(-spread.direct, kind="stable"):
            best.setdefault(spread.pool.hits[at].claim, spread.pool.hits[at])
    return list(best.values())


def spread_over(retrieval: Retrieval, hops: int = HOPS) -> Spread | None:
    """None when nothing matches at all."""
    retrieval.fetch_matches()
    if not retrieval.hits:
        return None
    spread = Spread(retrieval)
    for _ in range(hops):
        spread.hop()
    return spread


def _weighed(signals: Signals, weights: Mapping[str, float]) -> Numbers:
    return np.asarray(sum(signal * weights[name] for name, signal in signals.items()))


def _softmax(scores: Numbers) -> Numbers:
    raised = np.exp(np.maximum(scores - scores.max(), -60))
    return raised / raised.sum()
