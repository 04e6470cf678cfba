"""Conflicts that compiling leaves alone: those within one source, and those that are only suspected."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from curation.annotations.models import JudgedPair, Verdict
from curation.compiler.conflicts import LIKELY, conflict, suspicion
from curation.compiler.statements import Shape
from curation.lint.report import Found, quoted
from curation.planning.judged import settled_pairs, stated_pairs, unsettled
from curation.planning.matching import MOST_RIVALS, Side
from curation.planning.published import Published
from sources.vectors import likeness
from tenants.batches import batched
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Hold

BATCH = 2000  # claims whose like are loaded at a time
WHAT = {"value": "a value", "negation": "whether it is so", "obligation": "whether it is required", "name": "a name"}


class Assertion(NamedTuple):
    claim: int
    anchor: str
    source: int
    source_name: str
    section: list[str]
    context: list[str] | None
    block: int
    text: str
    shape: str


def check(moment: Moment) -> Iterator[Found]:
    doubts = unsettled(list(stated_pairs(JudgedPair.objects.filter(verdict=Verdict.DOUBT).order_by("id"))))
    for doubt in doubts:
        yield Found(doubt.anchors, doubt.as_a_doubt, claim=doubt.earlier.claim_id, other=doubt.later.claim_id)
    doubted = {doubt.anchors for doubt in doubts}
    yield from (found for found in by_wording(moment) if found.key not in doubted)


def by_wording(moment: Moment, *, since: int = 0) -> Iterator[Found]:
    """Each claim against those that are older. `since` leaves out those published before the candidate with that id."""
    earlier = Exists(Evidence.objects.filter(claim=OuterRef("claim"), opened_by__lt=since))
    rows = _comparable(moment).filter(~earlier, opened_by__gte=since) if since else _comparable(moment)
    for claims in batched(list(rows.values_list("claim", flat=True)), BATCH):
        suspected = dict(_suspected(claims))
        settled = settled_pairs({claim for pair in suspected for claim in pair})
        if unsettled_pairs := {pair: about for pair, about in suspected.items() if frozenset(pair) not in settled}:
            yield from _findings(unsettled_pairs, moment)


def _suspected(claims: list[int]) -> Iterator[tuple[tuple[int, int], str]]:
    published = Published(widely=True)
    published.read_claims(claims)
    sides = [side for claim in claims for side in published.of_claim(claim)]
    published.read_near(sides)
    for side in sides:
        older = (other for other in published.alike(side) if other.claim < side.claim)
        found = ((other, about) for other in older if (about := _about(side, other)))
        yield from (((other.claim, side.claim), about) for other, about in islice(found, MOST_RIVALS))


def _about(side: Side, other: Side) -> str:
    first, second = sorted((side, other), key=lambda each: each.fingerprint)
    if side.sole_source and side.sole_source == other.sole_source:  # An author seldom slips, so doubt is not enough.
        return conflict(first.frame, second.frame, likeness=likeness).replace(LIKELY, "value")
    return suspicion(first.frame, second.frame, likeness)


def _findings(suspected: dict[tuple[int, int], str], moment: Moment) -> Iterator[Found]:
    stated, sources = _stated({claim for pair in suspected for claim in pair}, moment), defaultdict(set)
    for claim, source in in_force(moment).filter(claim__any=stated).values_list("claim", "source"):
        sources[claim].add(source)
    for (first, second), about in suspected.items():
        if not (a := stated.get(first)) or not (b := stated.get(second)):
            continue
        # As in compiling, a source that states both beside another that states one holds them compatible.
        is_explained = _are_cases(a, b, about) if a.source == b.source else sources[a.claim] & sources[b.claim]
        if not is_explained:
            who = f"{a.source_name} may contradict {'itself' if a.source == b.source else b.source_name}"
            summary = f"{who} on {WHAT[about]}: {quoted(a.text)} and {quoted(b.text)}"
            yield Found(tuple(sorted((a.anchor, b.anchor))), summary, claim=a.claim, other=b.claim)


def _comparable(moment: Moment) -> QuerySet[Evidence]:
    """A row for each claim. One that a pending change already questions is left to that change."""
    questioned = Hold.objects.filter(moment.holds, claim__isnull=False).values("claim")
    rows = in_force(moment).filter(wording__stored_frame__comparable=True).exclude(claim__in=questioned)
    return rows.order_by("claim", "id").distinct("claim")


def _stated(claims: set[int], moment: Moment) -> dict[int, Assertion]:
    columns = (
        "claim",
        "claim__anchor",
        "source",
        "source__name",
        "wording__section",
        "wording__layout__context",
        "block",
    )
    rows = _comparable(moment).filter(claim__any=claims).values_list(*columns, "wording__text", "wording__shape")
    return {row[0]: Assertion._make(row) for row in rows}


def _are_cases(a: Assertion, b: Assertion, about: str) -> bool:
    """Neighbours in a paragraph, list or table, or in parallel sections, are cases that the layout tells apart."""
    if a.text.endswith(":") or b.text.endswith(":") or (a.context and b.context):
        return True
    if a.section != b.section:
        return _are_parallel(a, b)
    return a.block == b.block or a.shape == b.shape == Shape.ROW or about != "value"


def _are_parallel(a: Assertion, b: Assertion) -> bool:
    """Headings such as "Day shift" and "Night shift", or one heading under two others."""
    return not set(" ".join(a.section[-1:]).casefold().split()).isdisjoint(" ".join(b.section[-1:]).casefold().split())
