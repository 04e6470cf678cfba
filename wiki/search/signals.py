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


class _Measures(NamedTuple):
    """What can be said of a hit without looking at the others. A field is one hit's number, or an array for all."""

    meaning: Any
    opens_source: Any
    opens_paragraph: Any
    length: Any
    new_names: Any
    has_wanted_kind: Any
    is_question: Any
    opens_with_a_term: Any
    is_first_person: Any
    share_in_phrases: Any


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
    """The hits of one search, in the order of the text, as arrays with a row for each hit.

    A table has a column for each term of the question. A "share" is of those terms, each weighed by its rarity.
    """

    def __init__(
        self, hits: Collection[Hit], question: Question, rarity: Mapping[str, float], named_pages: Collection[int]
    ) -> None:
        self.question = question
        self.hits = hits = sorted(hits, key=lambda hit: (hit.revision, hit.start, hit.evidence))
        self.position = {hit: at for at, hit in enumerate(hits)}
        self.rarity = np.array([rarity[term] for term in question.terms])
        self.shares = self.rarity / (self.rarity.sum() or 1)

        for hit in hits:
            hit.measures = hit.measures or self._measure(hit)
        count = len(question.terms)
        columns = np.hsplit(np.array([hit.measures for hit in hits]), [count, 2 * count, 3 * count])
        self.words, self.likeness, self.in_text, others = columns
        self.own = _Measures(*others.T)
        self.has = np.minimum(self.words / FULL_MATCH, 1)  # how fully each hit has each term
        self.understood = self.own.meaning * question.is_understood
        self.length = np.log(self.own.length + 3)
        self.names = np.log1p(self.own.new_names)

        places = np.array([(hit.page, hit.wording, hit.revision, hit.block, hit.start, hit.end) for hit in hits])
        self.page, self.wording, self.source, block, start, end = places.T
        self.paragraph = self.source * 2**32 + block
        self.named = _among(self.page, named_pages).astype(float)
        self._pages, self._sources, self._paragraphs = map(_Groups, (self.page, self.source, self.paragraph))
        self._adjacent = (self.source[1:] == self.source[:-1]) & (start[1:] - end[:-1] <= ADJACENT_BYTES)
        self.in_paragraph = self._paragraphs.best(self.has)
        self.share_nearby = self._paragraphs.best(np.maximum(self.has, self.likeness)) @ self.shares

    def _measure(self, hit: Hit) -> list[float]:
        """A hit's row of the tables `words`, `likeness` and `in_text`, followed by its `_Measures`."""
        asked = self.question.terms
        words = [hit.match.words.get(term, 0) for term in asked]
        likeness = [hit.match.likeness.get(term, 0) for term in asked]
        in_text = [term in hit.stems for term in asked]  # and not only in its headings
        wanted = self.question.wants - {"name"}
        phrases = hit.phrases.intersection(pairwise(asked))
        own = _Measures(
            meaning=hit.meaning,
            opens_source=hit.opens_source,
            opens_paragraph=hit.start == hit.block,
            length=hit.length,
            new_names=len(hit.names.difference(asked)),
            has_wanted_kind=bool(wanted and wanted & hit.kinds),
            is_question=hit.is_question,
            opens_with_a_term=bool(hit.stems) and hit.stems[0] in asked,
            is_first_person=hit.is_first_person,
            share_in_phrases=sum(self.shares[asked.index(term)] for pair in phrases for term in pair),
        )
        return [*words, *likeness, *in_text, *own]

    def covered(self) -> Numbers:
        """The share of the question that each hit's paragraph has."""
        if self.question.is_understood:
            return self.share_nearby
        # BM25 takes every Chinese sentence for a very long one, so here a term counts in full if it is there at all.
        return self._paragraphs.best(np.sign(self.words)) @ self.shares

    def direct(self) -> Signals:
        """The signs that each hit answers the question by itself."""
        has, shares, meaning, own = self.has, self.shares, self.understood, self.own
        share = has @ shares
        bm25 = _scaled(self.words @ self.rarity)
        before, after = self._beside(has, -1), self._beside(has, 1)
        window = np.maximum(has, np.maximum(before, after)) @ shares
        by_words_alone = not self.question.is_understood
        return {
            "words": bm25,
            "words, as far as any hit has them": bm25 * share.max(),
            "words alone": bm25 * by_words_alone,
            "share": share,
            "share without headings": self.in_text @ shares,
            "share that is rare in its source": (has * (1 - self._sources.mean(has))) @ shares,
            "share with its neighbours": window,
            "share with its neighbours, words alone": window * by_words_alone,
            "share of its paragraph": self.in_paragraph @ shares,
            "share of its source": self._sources.best(has) @ shares,
            "share that the claim before adds": np.maximum(before - has, 0) @ shares,
            "share in phrases": own.share_in_phrases,
            "terms matched": has.sum(axis=1) / max(1, len(self.question.terms)),
            "like words": np.maximum(self.likeness - has, 0) @ shares,
            "like words in its paragraph": self.share_nearby - self.in_paragraph @ shares,
            "meaning": meaning,
            "meaning against the best": _scaled(meaning),
            "meaning, as far as any hit has the words": meaning * share.max(),
            "meaning in another language": own.meaning * by_words_alone,
            "meaning that the claim before adds": np.maximum(self._beside(meaning, -1) - meaning, 0),
            "meaning that the claim after adds": np.maximum(self._beside(meaning, 1) - meaning, 0),
            "best meaning in its source": self._sources.best(meaning),
            "has the kind of value asked for": self.own.has_wanted_kind,
            "has a new name, and one is asked for": (self.names > 0) * ("name" in self.question.wants),
            "opens with a term of the question": own.opens_with_a_term,
            "is said by the person asked about": own.opens_with_a_term * own.is_first_person,
            "is a question": own.is_question,
            "answers a like question": self._beside(own.is_question * share, -1),
            "is on a page that the question names": self.named,
            "opens a page that the question names": self.named * self.own.opens_source,
            "opens its source": self.own.opens_source,
            "opens its paragraph": own.opens_paragraph,
            "new names": self.names,
            "length": self.length,
        }

    def onward(self, seed: Hit, leads: Leads, activation: Numbers) -> tuple[NDArray[np.bool_], Signals]:
        """Which hits a seed leads to, and the signs that an answer which rests on the seed needs them too."""
        at, has, asked = self.position[seed], self.has, set(self.question.terms)
        here, elsewhere = self.page == seed.page, self.page != seed.page
        offset = np.arange(len(self.hits)) - at
        linked = _among(self.page, leads.pages)
        shared = np.zeros(len(self.hits))
        for key, wordings in leads.names.items():
            if not asked.issuperset(terms(key)):  # the question's own names have had their say
                shared = np.maximum(shared, _among(self.wording, wordings) * elsewhere / math.log2(1 + len(wordings)))
        back = _among(self.wording, leads.backlinks) & elsewhere
        lacking = self.shares * (1 - has[at])
        lacking_nearby = self.shares * (1 - self.in_paragraph[at])
        completes = has @ lacking / (lacking.sum() + SHARE_FLOOR)
        completes_nearby = (has + self.in_paragraph) @ lacking_nearby / (lacking_nearby.sum() + SHARE_FLOOR) / 2
        beside = (self.source == seed.revision) & (abs(offset) == 1)
        alone = np.log(np.maximum(activation, 1e-6))
        related_page = self._pages.best(shared + back + linked + self.named * elsewhere) > 0
        close = beside | (here & (self.own.opens_source > 0)) | (self.paragraph == self.paragraph[at])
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
            "opens another page": self.own.opens_source * elsewhere,
            "has what the seed lacks": completes * elsewhere,
            "has what the seed's paragraph lacks": completes_nearby * elsewhere,
            "repeats what the seed has": np.minimum(has, has[at]) @ self.shares,
            "is on the seed's page": here,
            "opens the seed's page": here * self.own.opens_source,
            "has what the seed lacks, on its page": here * completes,
            "follows the seed": beside & (offset > 0),
            "precedes the seed": beside & (offset < 0),
            "own activation": alone / 5,
            "own activation against its page's best": np.maximum(alone - self._pages.best(alone), -8) / 4 * elsewhere,
            "meaning": self.understood,
            "has the kind of value asked for": self.own.has_wanted_kind,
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
    return np.isin(ids, list(wanted))
