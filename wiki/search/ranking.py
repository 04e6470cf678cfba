"""Rank claims for a question: activate them where they stand, then let the most active pass it along their links."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wiki.search.hits import Hit
from wiki.search.reading import Reading
from wiki.search.retrieval import Leads, Retrieval
from wiki.search.signals import Numbers, Pool, Signals

READ_AROUND = 20  # how many of the likeliest hits have their neighbours fetched
SEEDS = 8  # the most that one hop adds
FAINT = 0.02  # a hit with less than this share of the highest activation is no seed
HOPS = 2
SHARPNESS = 1.3
EAGERNESS = 3.0  # for linked claims, since an answer that lacks one link of its chain is no answer


@dataclass(frozen=True)
class Weights:
    """The weight of each signal. One setting serves every corpus; benchmarks/fit_ranking.py makes it."""

    direct: Mapping[str, float]
    onward: Mapping[str, float]


WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


class Ranked(NamedTuple):
    hit: Hit
    direct: float  # its share of the activation that the question gives
    linked: float  # the activation that `via` passed on to it
    via: Hit | None  # the claim on another page that gave it more than the question did
    share: float  # the share of the question's terms that its paragraph has, or has the like of
    reading: Reading | None = None  # only the best are read by the reranker
    is_another_case: bool = False


def rank(retrieval: Retrieval) -> list[Ranked]:
    """The claims that could answer a question, best first, with links followed."""
    spread = spread_over(retrieval)
    return spread.ranked() if spread else []


def best_matches(retrieval: Retrieval) -> list[Hit]:
    """The best hit of each claim, best first, with no links followed."""
    best: dict[int, Hit] = {}
    if spread := spread_over(retrieval, hops=0):
        for at in np.argsort(-spread.direct, kind="stable"):
            hit = spread.pool.hits[at]
            best.setdefault(hit.claim, hit)
    return list(best.values())


def spread_over(retrieval: Retrieval, hops: int = HOPS) -> "Spread | None":
    """Fetch the matches, and let activation spread from them. There is no spread when nothing matches at all."""
    retrieval.fetch_matches()
    if not retrieval.hits:
        return None
    spread = Spread(retrieval)
    for _ in range(hops):
        spread.hop()
    return spread


class Spread:
    """The activation of one question's hits. A seed is a hit that passes its activation along its links."""

    def __init__(self, retrieval: Retrieval) -> None:
        self.retrieval = retrieval
        self.seeds: dict[Hit, Leads] = {}
        self.named_pages = retrieval.pages_named()
        retrieval.fetch(near=self._likeliest(), pages=self.named_pages)
        self.activate()

    def _likeliest(self) -> list[Hit]:
        """A rough first ranking, by words and meaning alone."""
        rarity, hits = self.retrieval.matcher.rarity, self.retrieval.hits.values()
        words = {hit: sum(rarity[term] * weight for term, weight in hit.match.words.items()) for hit in hits}
        top_words = max(words.values()) or 1
        top_meaning = max(hit.meaning for hit in hits) or 1
        trust = 1 if self.retrieval.question.is_understood else 0.3
        return sorted(hits, key=lambda hit: -words[hit] / top_words - trust * hit.meaning / top_meaning)[:READ_AROUND]

    def activate(self, weights: Weights = WEIGHTS) -> None:
        """Work out what each hit gets from the question, and then what the seeds pass on to it."""
        retrieval = self.retrieval
        self.pool = Pool(retrieval.hits.values(), retrieval.question, retrieval.matcher.rarity, self.named_pages)
        scores = _weighed(self.pool.direct(), weights.direct)
        self.unsharpened = _softmax(scores)
        self.activation = self.direct = _softmax(SHARPNESS * scores)
        if not self.seeds:
            return
        passing = np.array([self._share_passed(seed, weights) for seed in self.seeds])
        seeds_at = [self.pool.position[seed] for seed in self.seeds]
        for _ in range(HOPS):
            self._passed = np.minimum(1, self.activation[seeds_at])[:, None] * passing  # a row for each seed
            self.activation = self.direct + EAGERNESS * self._passed.sum(axis=0)

    def _share_passed(self, seed: Hit, weights: Weights) -> Numbers:
        """The share of a seed's activation that each hit gets."""
        is_reached, signals = self.pool.onward(seed, self.seeds[seed], self.unsharpened)
        return np.asarray(is_reached / (1 + np.exp(-_weighed(signals, weights.onward))))

    def hop(self) -> None:
        """Make seeds of the most active hits, fetch what they lead to, and activate all the hits again."""
        order = np.argsort(-self.activation, kind="stable")[:SEEDS]
        most_active = [self.pool.hits[at] for at in order if self.activation[at] >= FAINT * self.activation.max()]
        new_seeds = [hit for hit in most_active if hit not in self.seeds]
        if not new_seeds:
            return
        pages, wordings = set[int](), set[int]()
        for seed, leads in self.retrieval.leads(new_seeds).items():
            self.seeds[seed] = leads
            pages.update([seed.page], leads.pages)
            wordings.update(leads.backlinks, *leads.names.values())
        self.retrieval.fetch(near=new_seeds, pages=pages, wordings=wordings)
        self.activate()

    def ranked(self) -> list[Ranked]:
        """The best hit of each claim, in the order of activation for each word that it costs to read."""
        seeds, covered = list(self.seeds), self.pool.covered()
        givers, gifts = self._passed.argmax(axis=0), self._passed.max(axis=0)
        best: dict[int, Ranked] = {}
        for at in np.argsort(self.pool.length - np.log(self.activation), kind="stable"):
            hit, giver = self.pool.hits[at], seeds[givers[at]]
            direct, linked = float(self.direct[at]), float(gifts[at])
            if EAGERNESS * linked > direct and giver.page != hit.page:
                best.setdefault(hit.claim, Ranked(hit, direct, linked, giver, covered[at]))
            else:
                best.setdefault(hit.claim, Ranked(hit, direct, 0, None, covered[at]))
        return list(best.values())


def _weighed(signals: Signals, weights: Mapping[str, float]) -> Numbers:
    return np.asarray(sum(signal * weights[name] for name, signal in signals.items()))


def _softmax(scores: Numbers) -> Numbers:
    raised = np.exp(np.maximum(scores - scores.max(), -60))
    return raised / raised.sum()
