"""Conflicts that compiling does not look for.

Compiling compares a claim with those of other sources that share an index key, and is strict unless the sources have
one title. Here claims meet through their rarest words, within one source too, and wording that is nearly the same
stands in for a shared title.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from sys import intern
from typing import NamedTuple

from django.db.models import QuerySet

from curation.compiler.conflicts import SPECIFIC, conflict
from curation.lint.report import Found, quoted
from curation.models import Decision
from curation.planning.matching import PAIR_VERDICTS
from sources.language.frames import Frame
from tenants.batches import batched
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Hold, Relation

RAREST = 4  # words of a claim, each two of which are a key
MAX_ALIKE = 20  # more claims than this under one key are a form that many things fill in
MIN_WORDS = 2
NEARLY_THE_SAME = 0.7
BATCH = 2000  # pairs whose claims are loaded at a time
WHAT = {"value": "a value", "negation": "whether it is so", "obligation": "whether it is required", "name": "a name"}


class Assertion(NamedTuple):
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
        return _words(self.frame)


def check(moment: Moment) -> Iterator[Found]:
    known = _known_pairs(moment)
    pairs = (pair for pair in _alike(moment) if frozenset(pair) not in known)
    for batch in batched(pairs, BATCH):
        yield from _conflicting(batch, moment)


def _conflicting(pairs: list[tuple[int, int]], moment: Moment) -> Iterator[Found]:
    stated, sources = _stated({claim for pair in pairs for claim in pair}, moment), defaultdict(set)
    for claim, source in in_force(moment).filter(claim__any=stated).values_list("claim", "source"):
        sources[claim].add(source)
    for a, b in ((stated[first], stated[second]) for first, second in pairs):
        # As in compiling, a source that states both beside another that states one holds them compatible.
        is_explained = a.source != b.source and sources[a.claim] & sources[b.claim]
        if not is_explained and (about := _about(a, b)):
            who = f"{a.source_name} may contradict {'itself' if a.source == b.source else b.source_name}"
            summary = f"{who} on {WHAT[about]}: {quoted(a.text)} and {quoted(b.text)}"
            yield Found(tuple(sorted((a.anchor, b.anchor))), summary, claim=a.claim, other=b.claim)


def _comparable(moment: Moment) -> QuerySet[Evidence]:
    """A row for each claim. One that a pending change already questions is left to that change."""
    questioned = Hold.objects.filter(moment.holds, claim__isnull=False).values("claim")
    rows = in_force(moment).filter(wording__stored_frame__comparable=True).exclude(claim__in=questioned)
    return rows.order_by("claim", "id").distinct("claim")


def _stated(claims: set[int], moment: Moment) -> dict[int, Assertion]:
    columns = ("claim", "claim__anchor", "source", "source__name", "wording__section", "wording__layout__lead", "block")
    rows = _comparable(moment).filter(claim__any=claims).values_list(*columns, "wording__text", "wording__stored_frame")
    return {row[0]: Assertion._make((*row[:-1], Frame.from_json(row[-1]))) for row in rows}


def _words(frame: Frame) -> set[str]:
    return {*frame.attribute, *frame.subject}


def _known_pairs(moment: Moment) -> set[frozenset[int | None]]:
    related = Relation.objects.filter(moment.holds).values_list("claim", "other")
    decided = Decision.objects.filter(verdict__in=PAIR_VERDICTS).values_list("claim", "other")
    return {frozenset(pair) for pair in (*related, *decided)}


def _alike(moment: Moment) -> Iterator[tuple[int, int]]:
    """Pairs of claims. Only their words are held for the whole wiki, whose frames would fill a worker's memory."""
    frames = _comparable(moment).values_list("claim", "wording__stored_frame").iterator()
    words = {claim: tuple(map(intern, _words(Frame.from_json(stored)))) for claim, stored in frames}
    counts = Counter(word for found in words.values() for word in found)

    def keys(claim: int) -> Iterator[tuple[str, str]]:
        shared = sorted((counts[word], word) for word in words[claim] if counts[word] > 1)
        return combinations([word for _, word in shared[:RAREST]], 2)

    by_key = defaultdict(list)
    for claim in words:
        for key in keys(claim):
            by_key[key].append(claim)
    for first, found in words.items():
        groups, own = (group for key in keys(first) if len(group := by_key[key]) <= MAX_ALIKE), set(found)
        for second in sorted({claim for group in groups for claim in group if claim > first}):
            if len(own.intersection(words[second])) >= max(MIN_WORDS, NEARLY_THE_SAME * len(own.union(words[second]))):
                yield first, second


def _about(a: Assertion, b: Assertion) -> str:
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


def _are_parallel(a: Assertion, b: Assertion) -> bool:
    """Headings such as "Day shift" and "Night shift", or one heading under two others."""
    return not set(" ".join(a.section[-1:]).casefold().split()).isdisjoint(" ".join(b.section[-1:]).casefold().split())


def _names(claim: Assertion) -> set[str]:
    return {token.text for token in claim.frame.tokens if token.kind == "name"}
