"""Find the claims behind the pairs of statements that a model has judged."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from curation.annotations.models import JudgedPair, Verdict
from curation.compiler.precedence import Outcome
from curation.operations import Rival
from curation.planning import matching
from curation.planning.matching import Side
from curation.planning.published import Published
from wiki import clocks
from wiki.clocks import Moment
from wiki.models import Evidence, Relation
from wiki.pages.claims import with_citations

MEANING = "meaning"  # what a rival is about, when only a model has found it


class StatedPair(NamedTuple):
    judged: JudgedPair
    earlier: Evidence
    later: Evidence

    @property
    def claims(self) -> frozenset[int]:
        return frozenset((self.earlier.claim_id, self.later.claim_id))

    @property
    def anchors(self) -> tuple[str, ...]:
        return tuple(sorted((self.earlier.claim.anchor, self.later.claim.anchor)))

    @property
    def as_a_doubt(self) -> str:
        a, b = self.earlier, self.later
        other = "itself" if a.source_id == b.source_id else a.source.name
        return f"The model suspects that {b.source.name} contradicts {other}: “{b.wording.text}” and “{a.wording.text}”"


def rivals_by_meaning(sides: Collection[Side], source: int, published: Published) -> dict[str, list[Rival]]:
    """By fingerprint, for statements that are not yet published. What the rules see is left to the rules."""
    ours = {side.fingerprint: side for side in sides}
    conflicts = JudgedPair.objects.filter(Q(fingerprint__any=ours) | Q(other__any=ours), verdict=Verdict.CONFLICT)
    if not (pairs := {each for a, b in conflicts.values_list("fingerprint", "other") for each in ((a, b), (b, a))}):
        return {}
    rows = _stating({fingerprint for fingerprint, _ in pairs})
    published.read_claims({row.claim_id for found in rows.values() for row in found})
    rivals = defaultdict(list)
    for own, other in sorted(pair for pair in pairs if pair[0] in ours and pair[0] not in rows):
        side = ours[own]
        meeting = (
            row for row in rows.get(other, ()) if row.source_id != source and row.period & side.supports[0].period
        )
        for claim in sorted({row.claim_id for row in meeting}):
            if not any(each.claim == claim and matching.about(side, each) for each in published.alike(side)):
                rivals[own].append(Rival(claim, Outcome.DISPUTED, MEANING))
    return rivals


def stated_pairs(pairs: Iterable[JudgedPair]) -> Iterator[StatedPair]:
    """Those of which both sides are published for some same day, today or later."""
    pairs = list(pairs)
    rows = _stating({fingerprint for pair in pairs for fingerprint in (pair.fingerprint, pair.other)})
    for pair in pairs:
        both = ((a, b) for a in rows.get(pair.other, ()) for b in rows.get(pair.fingerprint, ()))
        if found := next(((a, b) for a, b in both if a.claim_id != b.claim_id and a.period & b.period), None):
            yield StatedPair(pair, *sorted(found, key=lambda row: row.valid_from))


def unsettled(pairs: Collection[StatedPair]) -> list[StatedPair]:
    """Each pair of claims once."""
    settled = settled_pairs({claim for pair in pairs for claim in pair.claims})
    return list({pair.claims: pair for pair in pairs if pair.claims not in settled}.values())


def settled_pairs(claims: Collection[int]) -> set[frozenset[int | None]]:
    """Those between which there is a relation or an editor's decision."""
    if not claims:
        return set()
    relations = Relation.objects.filter(claim__any=claims, other__any=claims, closed_at=None)
    return {*map(frozenset, relations.values_list("claim", "other")), *matching.pair_decisions(claims)}


def _stating(fingerprints: Collection[str]) -> dict[str, list[Evidence]]:
    """A claim that has been superseded or corrected for good is in nobody's way."""
    if not fingerprints:
        return {}
    lasting = Relation.objects.filter(Moment.at().holds, kind=Relation.Kind.SUPERSEDES, valid_to=date.max)
    stated = clocks.still_stated().filter(~Exists(lasting.filter(other=OuterRef("claim"))))
    rows = defaultdict(list)
    for row in with_citations(stated.filter(wording__fingerprint__any=fingerprints)).order_by("id"):
        rows[row.wording.fingerprint].append(row)
    return dict(rows)
