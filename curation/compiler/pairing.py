"""Pair the sentences that a revision dropped with those that it brought, where one is an edit of the other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sources.language.frames import Frame
from sources.language.terms import terms

MIN_LIKENESS = 0.5
MIN_LIKENESS_IN_PLACE = 0.34  # under the same heading
SHORTLIST = 10
COMMON = 40  # a term in more sentences than this finds no pairs, which keeps long tables linear


@dataclass(frozen=True)
class Pairable:
    quote: str
    section: tuple[str, ...]
    frame: Frame

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.quote))

    @cached_property
    def context(self) -> frozenset[str]:
        return frozenset(self.frame.attribute)


def pair(old: Sequence[Pairable], new: Sequence[Pairable]) -> dict[int, int]:
    """For each new sentence that is an edit, the position of the old one. The likest pairs are taken first."""
    holding = defaultdict(list)
    for old_at, sentence in enumerate(old):
        for term in (*sentence.terms, sentence.quote):
            holding[term].append(old_at)
    scored = []
    for new_at, sentence in enumerate(new):
        for old_at in _shortlist(sentence, holding):
            if likeness := _likeness(old[old_at], sentence):
                scored.append((-likeness, abs(old_at - new_at), new_at, old_at))
    pairs: dict[int, int] = {}
    taken = set()
    for _, _, new_at, old_at in sorted(scored):
        if new_at not in pairs and old_at not in taken:
            pairs[new_at] = old_at
            taken.add(old_at)
    return pairs


def _shortlist(sentence: Pairable, holding: dict[str, list[int]]) -> list[int]:
    """The positions of the old sentences that share the most rare terms with a new one."""
    # Sorted, so that ties are broken alike in every process.
    by_term = [holding[term] for term in (*sorted(sentence.terms), sentence.quote) if term in holding]
    rare = [positions for positions in by_term if len(positions) <= COMMON]
    if by_term and not rare:
        rare = [by_term[0][:COMMON]]
    shared = Counter(position for positions in rare for position in positions)
    return [position for position, _ in shared.most_common(SHORTLIST)]


def _likeness(a: Pairable, b: Pairable) -> float:
    in_place = a.section[-1:] == b.section[-1:]
    likeness = 1.0 if a.quote == b.quote else _overlap(a.terms, b.terms)
    if a.context and a.context == b.context:  # only the values differ, however many of the words they are
        likeness = max(likeness, 0.9)
    if likeness < (MIN_LIKENESS_IN_PLACE if in_place and len(a.terms & b.terms) > 2 else MIN_LIKENESS):
        return 0
    return likeness + 0.1 * in_place + 0.1 * _overlap(a.context, b.context)


def _overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0
