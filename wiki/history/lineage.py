"""What became of a claim: what took its place, what it read like over time, and which answers it has left behind."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from tenants.sql import rows
from wiki.clocks import Moment, claims_in_force, in_force
from wiki.models import Answer, Claim, Evidence, Relation
from wiki.pages import claims
from wiki.pages.claims import ShownClaim

MAX_VERSIONS = 50
MAX_ARRIVALS = 5
FOLLOWING = """
WITH RECURSIVE reached (claim) AS (
    SELECT unnest(%(claims)s::bigint[])
    UNION
    SELECT {to} FROM reached JOIN wiki_relation ON {start} = claim
    WHERE kind != 'disputes' AND recorded_at <= %(at)s AND (closed_at IS NULL OR closed_at > %(at)s)
)
SELECT claim FROM reached
"""
LATER = FOLLOWING.format(start="other_id", to="claim_id")
EARLIER = FOLLOWING.format(start="claim_id", to="other_id")


@dataclass(frozen=True)
class Lineage:
    claim: ShownClaim  # If it is out of force, this is how it last stood.
    in_force: bool
    replacements: list[ShownClaim]  # The claims in force that took its place, however many steps away.
    rivals: list[ShownClaim]  # The claims in force that dispute it.

    @property
    def successors(self) -> list[str]:
        return [claim.anchor for claim in self.replacements]

    @property
    def new_text(self) -> str:
        return self.replacements[0].text if self.replacements else ""

    @property
    def disputes(self) -> list[str]:
        return [claim.anchor for claim in self.rivals]


class ClaimVersion(NamedTuple):
    """One wording of a claim, or of a claim that came before or after it."""

    anchor: str
    text: str
    source: str
    published_at: datetime
    valid_from: date | None  # None stands for no limit.
    valid_to: date | None
    is_withdrawn: bool  # It applies on no day.
    in_force: bool
    candidate: int  # The latest that published it.


def lineage_of(claim: Claim, moment: Moment) -> Lineage | None:
    """Return None if the wiki had not yet heard of the claim."""
    if shown := claims.show([claim.pk], moment):
        rivals = sorted({rival for _, rival in claims.disputes([claim.pk], moment)})
        return Lineage(shown[0], in_force=True, replacements=[], rivals=claims.show(rivals, moment))
    return lineages_out_of_force([claim.pk], moment).get(claim.pk)


def overtaken_answers() -> QuerySet[Answer]:
    """The answers about their own day that rested on a claim which has left force, or that a new claim alters."""
    asked = Answer.objects.filter(as_of=None, valid_on=F("asked_on"))
    cited, arrived = set[int](), set[int]()
    for rested_on, arrivals in asked.values_list("claims", "arrivals"):
        cited.update(rested_on)
        arrived.update(arrivals)
    standing = claims_in_force(cited | arrived, Moment.at())
    return asked.filter(Q(claims__overlap=list(cited - standing)) | Q(arrivals__overlap=list(arrived & standing)))


def arrived_since(answers: Sequence[Answer]) -> dict[int, list[ShownClaim]]:
    """For each answer's id, the first few claims in force that alter what it computed."""
    now = Moment.at()
    standing = claims_in_force({claim for answer in answers for claim in answer.arrivals}, now)
    first = {each.pk: [claim for claim in each.arrivals if claim in standing][:MAX_ARRIVALS] for each in answers}
    wanted = sorted(set[int]().union(*first.values()))
    shown = {claim.best.claim_id: claim for claim in (claims.show(wanted, now) if wanted else ())}
    return {pk: [shown[claim] for claim in own] for pk, own in first.items()}


def changes_since(answers: Sequence[Answer]) -> dict[int, list[Lineage]]:
    """For each answer's id, what became of those of its claims that have left force."""
    now = Moment.at()
    cited = {claim for answer in answers for claim in answer.claims}
    gone = lineages_out_of_force(cited - claims_in_force(cited, now), now)
    return {answer.pk: [gone[claim] for claim in dict.fromkeys(answer.claims) if claim in gone] for answer in answers}


def versions(claim: Claim, moment: Moment) -> list[ClaimVersion]:
    """The newest comes first."""
    family = _reached(LATER, [claim.pk], moment) | _reached(EARLIER, [claim.pk], moment)
    standing = set(in_force(moment).filter(claim__any=family).values_list("pk", flat=True))
    recorded = set(Evidence.objects.filter(moment.recorded, claim__any=family).values_list("pk", flat=True))
    wordings = defaultdict(list)
    for row in _ever_published(family, moment):
        wordings[row.claim.anchor, row.wording.text, row.source.name].append(row)
    found = []
    for (anchor, text, source), evidence in wordings.items():
        current = [row for row in evidence if row.pk in recorded]
        start = min((row.valid_from for row in current), default=date.min)
        end = max((row.valid_to for row in current), default=date.max)
        version = ClaimVersion(
            anchor,
            text,
            source,
            published_at=min(row.recorded_at for row in evidence),
            valid_from=None if start == date.min else start,
            valid_to=None if end == date.max else end,
            is_withdrawn=not current,
            in_force=any(row.pk in standing for row in evidence),
            candidate=max(evidence, key=lambda row: row.pk).opened_by,
        )
        found.append(version)
    return sorted(found, key=lambda version: (version.published_at, version.in_force), reverse=True)[:MAX_VERSIONS]


def lineages_out_of_force(claim_ids: Collection[int], moment: Moment) -> dict[int, Lineage]:
    """It takes the same few queries however many claims there are, and however long their histories."""
    if not claim_ids:
        return {}
    later = _reached(LATER, claim_ids, moment)
    standing = {claim.best.claim_id: claim for claim in claims.show(list(later), moment)}
    replaced_by = defaultdict(set)
    replacing = Relation.objects.filter(moment.holds, other__any=later).exclude(kind=Relation.Kind.DISPUTES)
    for new, old in replacing.values_list("claim", "other"):
        replaced_by[old].add(new)
    last_evidence = {row.claim_id: row for row in _ever_published(claim_ids, moment)}
    return {
        claim: Lineage(
            ShownClaim([row], flags=[], supersedes=[]),
            in_force=False,
            replacements=[standing[pk] for pk in _successors(claim, replaced_by, standing)],
            rivals=[],
        )
        for claim, row in last_evidence.items()
    }


def _successors(claim: int, replaced_by: Mapping[int, set[int]], standing: Collection[int]) -> list[int]:
    """Follow each line of replacements as far as its first claim in force."""
    seen, waiting = {claim}, [claim]
    while waiting:
        for later in replaced_by[waiting.pop()] - seen:
            seen.add(later)
            if later not in standing:
                waiting.append(later)
    return sorted(pk for pk in seen if pk in standing)


def _reached(direction: str, claim_ids: Collection[int], moment: Moment) -> set[int]:
    """These claims, and all that came later or earlier in their lines, on whichever day."""
    return {claim for (claim,) in rows(direction, {"claims": list(claim_ids), "at": moment.as_of or "infinity"})}


def _ever_published(claim_ids: Collection[int], moment: Moment) -> QuerySet[Evidence]:
    evidence = claims.with_citations(Evidence.objects.filter(claim__any=claim_ids)).order_by("id")
    return evidence.filter(recorded_at__lte=moment.as_of) if moment.as_of else evidence
