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
    label: str = ""  # What it gives a value to, as in "Status: Draft".

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.quote))

    @cached_property
    def context(self) -> frozenset[str]:
        return frozenset(self.frame.attribute)


def pair(old: Sequence[Pairable], new: Sequence[Pairable]) -> dict[int, int]:
    """For each new sentence that is an edit, the position of the old one. The likest pairs are taken first."""
    pairs = _by_label(old, new)
    taken = set(pairs.values())
    holding = defaultdict(list)
    for old_at, sentence in enumerate(old):
        for term in (*sentence.terms, sentence.quote):
            holding[term].append(old_at)
    scored = []
    for new_at, sentence in enumerate(new):
        for old_at in _shortlist(sentence, holding):
            if likeness := _likeness(old[old_at], sentence):
                scored.append((-likeness, abs(old_at - new_at), new_at, old_at))
    for _, _, new_at, old_at in sorted(scored):
        if new_at not in pairs and old_at not in taken:
            pairs[new_at] = old_at
            taken.add(old_at)
    return pairs


def _by_label(old: Sequence[Pairable], new: Sequence[Pairable]) -> dict[int, int]:
    """A label that stands once in its section names one thing, however little its two values share."""

    def sole(sentences: Sequence[Pairable]) -> dict[tuple[str, ...], int]:
        labels = {at: (*each.section, each.label) for at, each in enumerate(sentences) if each.label}
        counts = Counter(labels.values())
        return {label: at for at, label in labels.items() if counts[label] == 1}

    before = sole(old)
    return {at: before[label] for label, at in sole(new).items() if label in before}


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
    likeness = 1.0 if a.quote == b.quote else overlap(a.terms, b.terms)
    if a.context and a.context == b.context:  # only the values differ, however many of the words they are
        likeness = max(likeness, 0.9)
    if likeness < (MIN_LIKENESS_IN_PLACE if in_place and len(a.terms & b.terms) > 2 else MIN_LIKENESS):
        return 0
    return likeness + 0.1 * in_place + 0.1 * overlap(a.context, b.context)


def overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0
