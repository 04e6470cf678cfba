"""Conflicts that compiling does not look for.

Compiling compares a claim with those of other sources that share an index key, and is strict unless the sources have
one title. Here claims meet through their rarest words, within one source too, and wording that is nearly the same
stands in for a shared title.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from curation.compiler.conflicts import SPECIFIC, conflict
from curation.lint.report import Found, quoted
from curation.matching import PAIR_VERDICTS
from curation.models import Decision
from sources.language.frames import Frame
from wiki.clocks import Moment, in_force
from wiki.models import Hold, Relation

RAREST = 4  # words of a claim, each two of which are a key
MAX_ALIKE = 20  # more claims than this under one key are a form that many things fill in
MIN_WORDS = 2
NEARLY_THE_SAME = 0.7
WHAT = {"value": "a value", "negation": "whether it is so", "obligation": "whether it is required", "name": "a name"}


class Stated(NamedTuple):
    claim: int
    anchor: str
    source: int
    source_name: str
    section: list[str]
    lead: str
    block: int
    text: str
    frame: Frame

    @property
    def words(self) -> set[str]:
        return {*self.frame.attribute, *self.frame.subject}


def check(moment: Moment) -> Iterator[Found]:
    stated, known = _stated(moment), _known_pairs(moment)
    sources = defaultdict(set)
    for claim, source in in_force(moment).values_list("claim", "source"):
        sources[claim].add(source)
    for a, b in _alike(stated):
        # As in compiling, a source that states both beside another that states one holds them compatible.
        is_explained = a.source != b.source and sources[a.claim] & sources[b.claim]
        if frozenset((a.claim, b.claim)) not in known and not is_explained and (about := _about(a, b)):
            who = f"{a.source_name} may contradict {'itself' if a.source == b.source else b.source_name}"
            summary = f"{who} on {WHAT[about]}: {quoted(a.text)} and {quoted(b.text)}"
            yield Found(tuple(sorted((a.anchor, b.anchor))), summary, claim=a.claim, other=b.claim)


def _stated(moment: Moment) -> list[Stated]:
    """A claim that a pending change already questions is left to that change."""
    questioned = Hold.objects.filter(moment.holds, claim__isnull=False).values("claim")
    rows = in_force(moment).filter(wording__stored_frame__comparable=True).exclude(claim__in=questioned)
    columns = ("claim", "claim__anchor", "source", "source__name", "wording__section", "wording__layout__lead", "block")
    rows = rows.order_by("claim", "id").distinct("claim")
    found = rows.values_list(*columns, "wording__text", "wording__stored_frame").iterator()
    return [Stated._make((*row[:-1], Frame.from_json(row[-1]))) for row in found]


def _known_pairs(moment: Moment) -> set[frozenset[int | None]]:
    related = Relation.objects.filter(moment.holds).values_list("claim", "other")
    decided = Decision.objects.filter(verdict__in=PAIR_VERDICTS).values_list("claim", "other")
    return {frozenset(pair) for pair in (*related, *decided)}


def _alike(stated: list[Stated]) -> Iterator[tuple[Stated, Stated]]:
    counts = Counter(word for claim in stated for word in claim.words)
    by_key = defaultdict(list)
    for at, claim in enumerate(stated):
        shared = sorted((counts[word], word) for word in claim.words if counts[word] > 1)
        for key in combinations(shared[:RAREST], 2):
            by_key[key].append(at)
    pairs = {pair for group in by_key.values() if len(group) <= MAX_ALIKE for pair in combinations(group, 2)}
    for first, second in sorted(pairs):
        a, b = stated[first].words, stated[second].words
        if len(a & b) >= max(MIN_WORDS, NEARLY_THE_SAME * len(a | b)):
            yield stated[first], stated[second]


def _about(a: Stated, b: Stated) -> str:
    if a.source == b.source:
        # Neighbours in a paragraph, a list or parallel sections are cases of one rule, which the layout tells apart.
        are_cases = a.block == b.block or a.lead or b.lead or (a.section != b.section and _are_parallel(a, b))
        about = "" if are_cases else conflict(a.frame, b.frame)
        return about if about == "value" or a.section != b.section else ""
    if about := conflict(a.frame, b.frame):
        return about
    # Names are left out: two offices' pages may say the same of two managers.
    is_specific = len(a.words & b.words) >= SPECIFIC and _names(a) == _names(b)
    return conflict(a.frame, b.frame, same_topic=True) if is_specific else ""


def _are_parallel(a: Stated, b: Stated) -> bool:
    """Headings such as "Day shift" and "Night shift", or one heading under two others."""
    return not set(" ".join(a.section[-1:]).casefold().split()).isdisjoint(" ".join(b.section[-1:]).casefold().split())


def _names(claim: Stated) -> set[str]:
    return {token.text for token in claim.frame.tokens if token.kind == "name"}
