"""The signs that a claim answers a question, and that it goes with another that does. Each is a number for a hit."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sources.language.terms import terms
from wiki.ask.question import Question
from wiki.ask.retrieval import Hit, Leads

Numbers = NDArray[np.float64]
Signals = dict[str, Any]  # by name: a number for each hit, or one for all
FULL_MATCH = 0.8  # the BM25 weight of one use of a term in a longish claim
ADJACENT_BYTES = 4
SHARE_FLOOR = 0.1  # so that the last scrap of a question does not count as all that is left of it


class Pool:
    """The hits in the order of the text. A "share" is of the question's terms, each weighed by its rarity."""

    def __init__(
        self, hits: Collection[Hit], question: Question, rarity: Mapping[str, float], named: Mapping[int, str]
    ) -> None:
        self.question = question
        self.hits = hits = sorted(hits, key=lambda hit: (hit.revision, hit.start, hit.evidence))
        self.position = {hit: at for at, hit in enumerate(hits)}
        self.rarity = np.array([rarity[term] for term in question.terms])
        self.shares = self.rarity / (self.rarity.sum() or 1)
        self.words = self._by_term([hit.match.words for hit in hits])
        self.has = np.minimum(self.words / FULL_MATCH, 1)
        self.meaning = np.array([hit.meaning for hit in hits])
        self.understood = self.meaning * question.is_understood
        self.page = np.array([hit.page for hit in hits])
        self.wording = np.array([hit.wording for hit in hits])
        self.source = np.array([hit.revision for hit in hits])
        self.paragraph = _numbered([(hit.revision, hit.block) for hit in hits])
        self.in_paragraph = _best_of(self.has, self.paragraph)
        self.likeness = self._by_term([hit.match.likeness for hit in hits])
        self.share_nearby = _best_of(np.maximum(self.has, self.likeness), self.paragraph) @ self.shares
        self.opens = np.array([hit.opens_source for hit in hits], dtype=float)
        self.named = np.isin(self.page, list(named)).astype(float)
        self.length = np.log([hit.length + 3 for hit in hits])
        self.names = np.log1p([len(hit.names.difference(question.terms)) for hit in hits])
        self.has_wanted_kind = np.array([bool(hit.kinds & question.wants - {"name"}) for hit in hits], dtype=float)
        gaps = np.array([hit.start for hit in hits[1:]]) - np.array([hit.end for hit in hits[:-1]])
        self._adjacent = (self.source[1:] == self.source[:-1]) & (gaps <= ADJACENT_BYTES)

    def covered(self) -> Numbers:
        """The share that each hit's paragraph has."""
        if self.question.is_understood:
            return self.share_nearby
        # BM25 takes every Chinese sentence for a very long one, so here a term counts in full if it is there at all.
        return _best_of(np.sign(self.words), self.paragraph) @ self.shares

    def direct(self) -> Signals:
        has, shares, meaning, asked = self.has, self.shares, self.understood, self.question.terms
        share, bm25 = has @ shares, _scaled(self.words @ self.rarity)
        before, after = self._beside(has, -1), self._beside(has, 1)
        window = np.maximum(has, np.maximum(before, after)) @ shares
        said = np.array([[term in hit.frame.attribute for term in asked] for hit in self.hits], dtype=float)
        asks = np.array([hit.text.endswith(("?", "？")) for hit in self.hits], dtype=float)
        about = np.array([bool(hit.frame.attribute) and hit.frame.attribute[0] in asked for hit in self.hits], float)
        speaks = np.array([hit.is_first_person for hit in self.hits])
        phrases = dict(zip(pairwise(asked), shares[1:] + shares[:-1], strict=True))
        blind = not self.question.is_understood
        return {
            "words": bm25,
            "words, as far as any hit has them": bm25 * share.max(),
            "words alone": bm25 * blind,
            "share": share,
            "share without headings": said @ shares,
            "share that is rare in its source": (has * (1 - _mean_of(has, self.source))) @ shares,
            "share with its neighbours": window,
            "share with its neighbours, words alone": window * blind,
            "share of its paragraph": self.in_paragraph @ shares,
            "share of its source": _best_of(has, self.source) @ shares,
            "share that the claim before adds": np.maximum(before - has, 0) @ shares,
            "share in phrases": np.array(
                [sum(phrases[pair] for pair in phrases.keys() & h.phrases) for h in self.hits]
            ),
            "terms matched": has.sum(axis=1) / max(1, len(asked)),
            "like words": np.maximum(self.likeness - has, 0) @ shares,
            "like words in its paragraph": self.share_nearby - self.in_paragraph @ shares,
            "meaning": meaning,
            "meaning against the best": _scaled(meaning),
            "meaning, as far as any hit has the words": meaning * share.max(),
            "meaning in another language": self.meaning * blind,
            "meaning that the claim before adds": np.maximum(self._beside(meaning, -1) - meaning, 0),
            "meaning that the claim after adds": np.maximum(self._beside(meaning, 1) - meaning, 0),
            "best meaning in its source": _best_of(meaning, self.source),
            "has the kind of value asked for": self.has_wanted_kind,
            "has a new name, and one is asked for": (self.names > 0) * ("name" in self.question.wants),
            "opens with a term of the question": about,
            "is said by the person asked about": about * speaks,
            "is a question": asks,
            "answers a like question": self._beside(asks * share, -1),
            "is on a page that the question names": self.named,
            "opens a page that the question names": self.named * self.opens,
            "opens its source": self.opens,
            "opens its paragraph": np.array([hit.start == hit.block for hit in self.hits], dtype=float),
            "new names": self.names,
            "length": self.length,
        }

    def onward(self, seed: Hit, leads: Leads, activation: Numbers) -> tuple[NDArray[np.bool_], Signals]:
        """Which hits a seed leads to, and the signs that an answer which rests on the seed needs them too."""
        at, has, asked = self.position[seed], self.has, set(self.question.terms)
        elsewhere = self.page != seed.page
        here, offset = ~elsewhere, np.arange(len(self.hits)) - at
        linked = np.isin(self.page, list(leads.pages))
        shared = np.zeros(len(self.hits))
        for key, wordings in leads.names.items():
            if not asked.issuperset(terms(key)):  # the question's own names have had their say
                shared = np.maximum(shared, np.isin(self.wording, wordings) * elsewhere / math.log2(1 + len(wordings)))
        back = np.isin(self.wording, list(leads.backlinks)) & elsewhere
        lacking, lacking_nearby = (self.shares * (1 - found[at]) for found in (has, self.in_paragraph))
        completes = has @ lacking / (lacking.sum() + SHARE_FLOOR)
        completes_nearby = (has + self.in_paragraph) @ lacking_nearby / (lacking_nearby.sum() + SHARE_FLOOR) / 2
        beside = (self.source == seed.revision) & (abs(offset) == 1)
        alone = np.log(np.maximum(activation, 1e-6))
        related_page = _best_of(shared + back + linked + self.named * elsewhere, self.page) > 0
        close = beside | (here & (self.opens > 0)) | (self.paragraph == self.paragraph[at])
        return (related_page | close) & (offset != 0), {
            "base": 1,
            "terms in the question": math.log1p(len(asked)),
            "the seed's page is named": self.named[at],
            "the seed links to its page": linked,
            "the seed links to few pages": linked / max(1, len(leads.pages)),
            "shares a rare name with the seed": shared,
            "links to the seed's page": back,
            "is on another page that the question names": self.named * elsewhere,
            "both pages are named": self.named * elsewhere * self.named[at],
            "opens another page": self.opens * elsewhere,
            "has what the seed lacks": completes * elsewhere,
            "has what the seed's paragraph lacks": completes_nearby * elsewhere,
            "repeats what the seed has": np.minimum(has, has[at]) @ self.shares,
            "is on the seed's page": here,
            "opens the seed's page": here * self.opens,
            "has what the seed lacks, on its page": here * completes,
            "follows the seed": beside & (offset > 0),
            "precedes the seed": beside & (offset < 0),
            "own activation": alone / 5,
            "own activation against its page's best": np.maximum(alone - _best_of(alone, self.page), -8)
            / 4
            * elsewhere,
            "meaning": self.understood,
            "has the kind of value asked for": self.has_wanted_kind,
            "new names": self.names,
            "length": self.length,
        }

    def _by_term(self, found: Sequence[Mapping[str, float]]) -> Numbers:
        table = [[scores.get(term, 0) for term in self.question.terms] for scores in found]
        return np.array(table, dtype=float).reshape(len(found), len(self.question.terms))

    def _beside(self, values: Numbers, step: int) -> Numbers:
        """Each hit gets the value of the claim just before or after it, or nothing."""
        moved = np.zeros_like(values)
        first = np.flatnonzero(self._adjacent)
        receiving, giving = (first, first + 1) if step > 0 else (first + 1, first)
        moved[receiving] = values[giving]
        return moved


def _scaled(values: Numbers) -> Numbers:
    return values / (values.max() or 1)


def _numbered(keys: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    numbers: dict[tuple[int, int], int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _best_of(values: Numbers, groups: NDArray[np.int64]) -> Numbers:
    """Each hit gets the highest value in its group."""
    distinct, group = np.unique(groups, return_inverse=True)
    best = np.full((len(distinct), *values.shape[1:]), -np.inf)
    np.maximum.at(best, group, values)
    return best[group]


def _mean_of(table: Numbers, groups: NDArray[np.int64]) -> Numbers:
    distinct, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    sums = np.zeros((len(distinct), table.shape[1]))
    np.add.at(sums, group, table)
    return (sums / sizes[:, None])[group]
