"""The signs that a claim answers a question, and that it goes with another that does. Each is a number for a hit."""

import math
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sources.language.terms import terms
from wiki.search.hits import Hit
from wiki.search.question import Question
from wiki.search.retrieval import Leads

Numbers = NDArray[np.float64]
Signals = dict[str, Any]  # by name: a number for each hit, or one for all
FULL_MATCH = 0.8  # the BM25 weight of one use of a term in a longish claim
ADJACENT_BYTES = 4
SHARE_FLOOR = 0.1  # so that the last scrap of a question does not count as all that is left of it


class _Own(NamedTuple):
    """What a hit has whatever else is in the pool: a number for one, or an array for all."""

    meaning: Any
    opens: Any
    opens_paragraph: Any
    length: Any
    new_names: Any
    has_wanted_kind: Any
    asks: Any
    about: Any
    speaks: Any
    in_phrases: Any


class _Groups:
    """Hits that share a key. Each hit gets the result for its group."""

    def __init__(self, keys: NDArray[np.int64]) -> None:
        _, self._group, self._sizes = np.unique(keys, return_inverse=True, return_counts=True)
        self._order, self._firsts = np.argsort(self._group), np.cumsum(self._sizes) - self._sizes

    def best(self, values: Numbers) -> Numbers:
        return np.maximum.reduceat(values[self._order], self._firsts)[self._group]

    def mean(self, table: Numbers) -> Numbers:
        return (np.add.reduceat(table[self._order], self._firsts) / self._sizes[:, None])[self._group]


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
        for hit in hits:
            hit.measures = hit.measures or self._measures(hit)
        table, count = np.array([hit.measures for hit in hits]), len(question.terms)
        self.words, self.likeness, self._said = (table[:, at * count : (at + 1) * count] for at in range(3))
        self._own = own = _Own(*table[:, 3 * count :].T)
        self.has = np.minimum(self.words / FULL_MATCH, 1)
        self.meaning, self.opens, self.has_wanted_kind = own.meaning, own.opens, own.has_wanted_kind
        self.understood = self.meaning * question.is_understood
        places = np.array([(h.page, h.wording, h.revision, h.block, h.start, h.end) for h in hits]).T
        self.page, self.wording, self.source, block, start, end = places
        self.paragraph = self.source * 2**32 + block
        self._pages, self._sources, self._paragraphs = map(_Groups, (self.page, self.source, self.paragraph))
        self.in_paragraph = self._paragraphs.best(self.has)
        self.share_nearby = self._paragraphs.best(np.maximum(self.has, self.likeness)) @ self.shares
        self.named = _among(self.page, named).astype(float)
        self.length, self.names = np.log(own.length + 3), np.log1p(own.new_names)
        self._adjacent = (self.source[1:] == self.source[:-1]) & (start[1:] - end[:-1] <= ADJACENT_BYTES)

    def _measures(self, hit: Hit) -> list[float]:
        """For each term its BM25, its likeness and whether the text has it, and then the fields of `_Own`."""
        asked, (words, likeness) = self.question.terms, hit.match
        said = [term in hit.stems for term in asked]
        in_phrases = hit.phrases.intersection(pairwise(asked)) if sum(said) > 1 else ()
        own = _Own(
            meaning=hit.meaning,
            opens=hit.opens_source,
            opens_paragraph=hit.start == hit.block,
            length=hit.length,
            new_names=len(hit.names.difference(asked)),
            has_wanted_kind=bool(hit.kinds & self.question.wants - {"name"}),
            asks=hit.asks,
            about=bool(hit.stems) and hit.stems[0] in asked,
            speaks=hit.is_first_person,
            in_phrases=sum([self.shares[asked.index(term)] for pair in in_phrases for term in pair]),
        )
        return [*[words.get(term, 0) for term in asked], *[likeness.get(term, 0) for term in asked], *said, *own]

    def covered(self) -> Numbers:
        """The share that each hit's paragraph has."""
        if self.question.is_understood:
            return self.share_nearby
        # BM25 takes every Chinese sentence for a very long one, so here a term counts in full if it is there at all.
        return self._paragraphs.best(np.sign(self.words)) @ self.shares

    def direct(self) -> Signals:
        has, shares, meaning, asked = self.has, self.shares, self.understood, self.question.terms
        share, bm25 = has @ shares, _scaled(self.words @ self.rarity)
        before, after = self._beside(has, -1), self._beside(has, 1)
        window = np.maximum(has, np.maximum(before, after)) @ shares
        said, own, asks, about = self._said, self._own, self._own.asks, self._own.about
        blind = not self.question.is_understood
        return {
            "words": bm25,
            "words, as far as any hit has them": bm25 * share.max(),
            "words alone": bm25 * blind,
            "share": share,
            "share without headings": said @ shares,
            "share that is rare in its source": (has * (1 - self._sources.mean(has))) @ shares,
            "share with its neighbours": window,
            "share with its neighbours, words alone": window * blind,
            "share of its paragraph": self.in_paragraph @ shares,
            "share of its source": self._sources.best(has) @ shares,
            "share that the claim before adds": np.maximum(before - has, 0) @ shares,
            "share in phrases": own.in_phrases,
            "terms matched": has.sum(axis=1) / max(1, len(asked)),
            "like words": np.maximum(self.likeness - has, 0) @ shares,
            "like words in its paragraph": self.share_nearby - self.in_paragraph @ shares,
            "meaning": meaning,
            "meaning against the best": _scaled(meaning),
            "meaning, as far as any hit has the words": meaning * share.max(),
            "meaning in another language": self.meaning * blind,
            "meaning that the claim before adds": np.maximum(self._beside(meaning, -1) - meaning, 0),
            "meaning that the claim after adds": np.maximum(self._beside(meaning, 1) - meaning, 0),
            "best meaning in its source": self._sources.best(meaning),
            "has the kind of value asked for": self.has_wanted_kind,
            "has a new name, and one is asked for": (self.names > 0) * ("name" in self.question.wants),
            "opens with a term of the question": about,
            "is said by the person asked about": about * own.speaks,
            "is a question": asks,
            "answers a like question": self._beside(asks * share, -1),
            "is on a page that the question names": self.named,
            "opens a page that the question names": self.named * self.opens,
            "opens its source": self.opens,
            "opens its paragraph": own.opens_paragraph,
            "new names": self.names,
            "length": self.length,
        }

    def onward(self, seed: Hit, leads: Leads, activation: Numbers) -> tuple[NDArray[np.bool_], Signals]:
        """Which hits a seed leads to, and the signs that an answer which rests on the seed needs them too."""
        at, has, asked = self.position[seed], self.has, set(self.question.terms)
        elsewhere = self.page != seed.page
        here, offset = ~elsewhere, np.arange(len(self.hits)) - at
        linked = _among(self.page, leads.pages)
        shared = np.zeros(len(self.hits))
        for key, wordings in leads.names.items():
            if not asked.issuperset(terms(key)):  # the question's own names have had their say
                shared = np.maximum(shared, _among(self.wording, wordings) * elsewhere / math.log2(1 + len(wordings)))
        back = _among(self.wording, leads.backlinks) & elsewhere
        lacking, lacking_nearby = (self.shares * (1 - found[at]) for found in (has, self.in_paragraph))
        completes = has @ lacking / (lacking.sum() + SHARE_FLOOR)
        completes_nearby = (has + self.in_paragraph) @ lacking_nearby / (lacking_nearby.sum() + SHARE_FLOOR) / 2
        beside = (self.source == seed.revision) & (abs(offset) == 1)
        alone = np.log(np.maximum(activation, 1e-6))
        related_page = self._pages.best(shared + back + linked + self.named * elsewhere) > 0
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
            "own activation against its page's best": np.maximum(alone - self._pages.best(alone), -8) / 4 * elsewhere,
            "meaning": self.understood,
            "has the kind of value asked for": self.has_wanted_kind,
            "new names": self.names,
            "length": self.length,
        }

    def _beside(self, values: Numbers, step: int) -> Numbers:
        """Each hit gets the value of the claim just before or after it, or nothing."""
        moved = np.zeros_like(values)
        first = np.flatnonzero(self._adjacent)
        receiving, giving = (first, first + 1) if step > 0 else (first + 1, first)
        moved[receiving] = values[giving]
        return moved


def _scaled(values: Numbers) -> Numbers:
    return values / (values.max() or 1)


def _among(ids: NDArray[np.int64], wanted: Collection[int]) -> NDArray[np.bool_]:
    """For a few ids, many times quicker than `np.isin`."""
    return (ids[:, None] == np.fromiter(wanted, np.int64)).any(axis=1)
