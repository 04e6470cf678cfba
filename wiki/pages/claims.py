"""Claims as readers see them: in their best wording, with citations, flags and lineage."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from wiki import loading
from wiki.clocks import Moment, in_force
from wiki.loading import CITED
from wiki.models import Evidence, Hold, Relation
from wiki.reusing import IDS, Reused

BEST_FIRST = ("-source__authority", F("stated_on").desc(nulls_last=True), "source__name", "start")


class Citation(NamedTuple):
    source: str
    revision: int
    start: int
    end: int
    quote: str
    section: list[str]
    effective_on: date | None

    @classmethod
    def of(cls, row: Evidence) -> "Citation":
        wording = row.wording
        return cls(row.source.name, row.revision_id, row.start, row.end, wording.quote, wording.section, row.stated_on)


@dataclass(frozen=True)
class ShownClaim:
    evidence: list[Evidence]  # best first
    flags: list[str]
    supersedes: list[str]

    @property
    def best(self) -> Evidence:
        return self.evidence[0]

    @property
    def anchor(self) -> str:
        return self.best.claim.anchor

    @property
    def text(self) -> str:
        return self.best.wording.text

    @property
    def page(self) -> str:
        return self.best.page.slug

    @property
    def citations(self) -> list[Citation]:
        return [Citation.of(row) for row in self.evidence]


def show(claim_ids: Sequence[int], moment: Moment, *, preferring: Collection[int] = ()) -> list[ShownClaim]:
    """The claims that are in force, in the order given. `preferring` names evidence to put first."""
    evidence = grouped(loading.instances(_cited(moment, claim_ids), CITED))
    flags, supersedes = flags_of(evidence, moment), defaultdict(set)
    for claim, anchor in _replaced(moment, evidence):
        supersedes[claim].add(anchor)
    return [
        ShownClaim(
            sorted(evidence[claim], key=lambda row: row.pk not in preferring),
            flags.get(claim, []),
            sorted(supersedes[claim]),
        )
        for claim in claim_ids
        if claim in evidence
    ]


def with_citations(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    return evidence.select_related("claim", "wording", "page", "source").defer("wording__stored_frame")


def grouped(evidence: Iterable[Evidence]) -> dict[int, list[Evidence]]:
    by_claim = defaultdict(list)
    for row in evidence:
        by_claim[row.claim_id].append(row)
    return dict(by_claim)


def disputes(claim_ids: Collection[int], moment: Moment) -> list[tuple[int, int]]:
    """Pairs of one of these claims and a claim in force that it disputes."""
    pairs = _disputes(moment, claim_ids)
    standing = {claim for (claim,) in _standing(moment, {other for _, other in pairs})}
    return [(claim, other) for claim, other in pairs if other in standing]


def flags_of(claim_ids: Collection[int], moment: Moment) -> Mapping[int, list[str]]:
    held = _holds(moment, claim_ids)
    disputed = ((claim, Hold.Flag.DISPUTED.value) for claim, _ in disputes(claim_ids, moment))
    flags = defaultdict(list)
    for claim, flag in sorted({*held, *disputed}):
        flags[claim].append(flag)
    return flags


def additions_wait(moment: Moment) -> bool:
    """Whether statements await review that a count or a list would have to include."""
    return bool(_an_addition(moment))


@Reused
def _cited(moment: Moment) -> QuerySet[Any, Any]:
    return in_force(moment).filter(claim__any=IDS).order_by(*BEST_FIRST).values_list(*loading.columns(CITED))


@Reused
def _replaced(moment: Moment) -> QuerySet[Any, Any]:
    relations = Relation.objects.filter(moment.holds, claim__any=IDS).exclude(kind=Relation.Kind.DISPUTES)
    return relations.values_list("claim", "other__anchor")


@Reused
def _disputes(moment: Moment) -> QuerySet[Any, Any]:
    relations = Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES, claim__any=IDS)
    return relations.order_by("other").values_list("claim", "other")


@Reused
def _standing(moment: Moment) -> QuerySet[Any, Any]:
    return in_force(moment).filter(claim__any=IDS).values_list("claim")


@Reused
def _holds(moment: Moment) -> QuerySet[Any, Any]:
    return Hold.objects.filter(moment.holds, claim__any=IDS).values_list("claim", "flag")


@Reused
def _an_addition(moment: Moment) -> QuerySet[Any, Any]:
    return Hold.objects.filter(moment.holds, flag=Hold.Flag.INCOMPLETE).values_list("pk")[:1]
