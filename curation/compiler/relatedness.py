"""Rank statements by how likely each is to speak of the same thing as another."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

BY_TERMS = 0.7  # and the rest by embedding


@dataclass(frozen=True)
class Features:
    terms: Mapping[str, float]  # as they are indexed: its words, and those of its questions and topics
    vector: Sequence[float] | None


def relatedness(wanted: Sequence[Features], pool: Sequence[Features]) -> Iterator[Any]:
    """For each that is wanted, an array with a score up to 1 for each of the pool. Rare terms count most."""
    import numpy as np

    counts = Counter(term for each in pool for term in each.terms)

    def weighted(features: Features) -> dict[str, float]:
        weights = {
            term: weight * math.log(1 + (len(pool) + 1) / (counts[term] + 1)) for term, weight in features.terms.items()
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    places, weights = defaultdict(list), defaultdict(list)
    for at, each in enumerate(pool):
        for term, weight in weighted(each).items():
            places[term].append(at)
            weights[term].append(weight)
    index = {term: (np.array(places[term]), np.array(weights[term])) for term in places}
    embedded = [at for at, each in enumerate(pool) if each.vector is not None]
    vectors = np.array([pool[at].vector for at in embedded], dtype=np.float32)
    for each in wanted:
        scores = np.zeros(len(pool))
        for term, weight in weighted(each).items():
            if term in index:
                scores[index[term][0]] += weight * index[term][1]
        if embedded and each.vector is not None:
            cosines = vectors @ np.array(each.vector, dtype=np.float32)
            scores[embedded] = BY_TERMS * scores[embedded] + (1 - BY_TERMS) * cosines
        yield scores.round(4)  # so that the order of a sum decides no tie
