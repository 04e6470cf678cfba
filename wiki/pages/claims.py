"""Claims as readers see them: in their best wording, with citations, flags and lineage."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from sources.models import Source
from sources.queries import drafts
from wiki.clocks import Moment, claims_in_force, in_force
from wiki.models import Evidence, Hold, Relation
from wiki.pages.governed import put_under_corrections

DRAFT, CHANGED = "draft", "changed"
LATELY = timedelta(days=30)


class Citation(NamedTuple):
    source: str
    revision: int
    start: int
    end: int
    quote: str
    section: list[str]
    effective_on: date | None
    clause: str = ""
    link: str = ""

    @classmethod
    def of(cls, row: Evidence) -> "Citation":
        wording = row.wording
        place = row.source.name, row.revision_id, row.start, row.end
        return cls(*place, wording.quote, wording.section, row.stated_on, row.clause, row.source.link)


@dataclass(frozen=True)
class ShownClaim:
    evidence: list[Evidence]  # The best comes first.
    flags: list[str]
    supersedes: list[str]
    has_a_published_rival: bool = False  # It is also disputed while a rival waits for review.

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
    def context(self) -> tuple[str, ...]:
        return self.best.wording.context

    @property
    def page(self) -> str:
        return self.best.page.slug

    @property
    def citations(self) -> list[Citation]:
        # A correction has a row for each place in which it stands, and all of those cite the same bytes.
        cited: dict[tuple[int, int], Citation] = {}
        for row in self.evidence:
            cited.setdefault((row.revision_id, row.start), Citation.of(row))
        return list(cited.values())


def show(claim_ids: Sequence[int], moment: Moment, *, preferring: Collection[int] = ()) -> list[ShownClaim]:
    """The claims that are in force, in the order given. `preferring` names evidence to put first."""
    if not claim_ids:
        return []
    evidence = by_claim(with_citations(best_first(claim_ids, moment)))
    put_under_corrections([row for rows in evidence.values() for row in rows], moment)
    rivalled = _rivalled(evidence, moment)
    flags = _flags(evidence, rivalled, moment)
    supersedes = defaultdict(set)
    replacing = Relation.objects.filter(moment.holds, claim__any=evidence).exclude(kind=Relation.Kind.DISPUTES)
    for claim, anchor in replacing.values_list("claim", "other__anchor"):
        supersedes[claim].add(anchor)
    return [
        ShownClaim(
            sorted(evidence[claim], key=lambda row: row.pk not in preferring),
            flags.get(claim, []),
            sorted(supersedes[claim]),
            claim in rivalled,
        )
        for claim in claim_ids
        if claim in evidence
    ]


def best_first(claim_ids: Collection[int], moment: Moment) -> QuerySet[Evidence]:
    """The evidence in force for some claims, ranked by the authority that each source had at that time."""
    order = (_authority(moment).desc(), F("stated_on").desc(nulls_last=True), "source__name", "start", "pk")
    return in_force(moment).filter(claim__any=claim_ids).order_by(*order)


def authority_of(claim_ids: Collection[int], moment: Moment) -> dict[int, int]:
    """For each claim in force, the most that any of its sources has."""
    evidence = in_force(moment).filter(claim__any=claim_ids).order_by(_authority(moment))
    return dict(evidence.values_list("claim", _authority(moment)))


def _authority(moment: Moment) -> F | Coalesce:
    if not moment.as_of:
        return F("source__authority")
    earlier = Source.history.filter(id=OuterRef("source"), history_date__lte=moment.as_of)
    return Coalesce(Subquery(earlier.order_by("-history_date").values("authority")[:1]), F("source__authority"))


def with_citations(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    return evidence.select_related("claim", "wording", "page", "source").defer("wording__stored_frame")


def by_claim(evidence: Iterable[Evidence]) -> dict[int, list[Evidence]]:
    groups = defaultdict(list)
    for row in evidence:
        groups[row.claim_id].append(row)
    return dict(groups)


def disputes(claim_ids: Collection[int], moment: Moment) -> list[tuple[int, int]]:
    """Pairs of one of these claims and a claim in force that it disputes."""
    relations = Relation.objects.filter(moment.holds_of_claims, kind=Relation.Kind.DISPUTES, claim__any=claim_ids)
    pairs = list(relations.order_by("other").values_list("claim", "other"))
    standing = claims_in_force({other for _, other in pairs}, moment)
    return [(claim, other) for claim, other in pairs if other in standing]


def flags_of(claim_ids: Collection[int], moment: Moment) -> Mapping[int, list[str]]:
    """A claim is flagged by a published rival that disputes it, and by any waiting candidate that questions it.

    It is also flagged if only drafts state it.
    """
    return _flags(claim_ids, _rivalled(claim_ids, moment), moment)


def _rivalled(claim_ids: Collection[int], moment: Moment) -> set[int]:
    return {claim for claim, _ in disputes(claim_ids, moment)}


def _flags(claim_ids: Collection[int], rivalled: set[int], moment: Moment) -> Mapping[int, list[str]]:
    found = set(Hold.objects.filter(moment.holds, claim__any=claim_ids).values_list("claim", "flag"))
    found.update((claim, Hold.Flag.DISPUTED.value) for claim in rivalled)
    found.update((claim, DRAFT) for claim in only_drafted(claim_ids, moment))
    flags = defaultdict(list)
    for claim, flag in sorted(found):
        flags[claim].append(flag)
    return flags


def changed_lately(claim_ids: Collection[int], moment: Moment) -> set[int]:
    """Those that took another's place in the last month. It is asked on reading, as time alone must change no page."""
    since = moment.valid_on - LATELY
    is_recent = Q(valid_from__gte=since) | Q(valid_from=date.min, recorded_at__date__range=(since, moment.valid_on))
    replacing = Relation.objects.filter(moment.holds, is_recent, claim__any=claim_ids)
    return set(replacing.exclude(kind=Relation.Kind.DISPUTES).values_list("claim", flat=True))


def only_drafted(claim_ids: Collection[int], moment: Moment) -> set[int]:
    """Those of these claims that a draft states, and no approved text."""
    in_drafts = in_force(moment).filter(claim__any=claim_ids, revision__in=drafts())
    if drafted := set(in_drafts.values_list("claim", flat=True)):
        approved = in_force(moment).filter(claim__any=drafted).exclude(revision__in=drafts())
        drafted -= set(approved.values_list("claim", flat=True))
    return drafted
