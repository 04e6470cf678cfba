"""What became of a claim, how a page changed, and which answers have been overtaken."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from difflib import unified_diff
from typing import NamedTuple

from django.db import connection
from django.db.models import F, QuerySet

from wiki.clocks import Moment, in_force
from wiki.models import Answer, Claim, Event, Evidence, Relation
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.pages.html import ANCHOR

MAX_VERSIONS = 50
# Pairs of a claim and each that took its place, however many steps away. With the columns swapped, that it replaced.
FOLLOWING = """
WITH RECURSIVE found (origin, claim) AS (
    SELECT id, id FROM unnest(%(claims)s::bigint[]) AS id
    UNION
    SELECT origin, {to} FROM found JOIN wiki_relation ON {start} = claim
    WHERE kind != 'disputes' AND recorded_at <= %(at)s AND (closed_at IS NULL OR closed_at > %(at)s)
)
SELECT origin, claim FROM found WHERE origin != claim
"""


@dataclass(frozen=True)
class Lineage:
    claim: ShownClaim  # if it is out of force, as it last stood
    in_force: bool
    successors: list[str]  # the anchors of the claims in force that took its place, however many steps away
    disputes: list[str]


def lineage_of(claim: Claim, moment: Moment) -> Lineage | None:
    """None when the wiki had not yet heard of the claim."""
    if shown := claims.show([claim.pk], moment):
        rivals = [rival for _, rival in claims.disputes([claim.pk], moment)]
        return Lineage(shown[0], True, [], _anchors(rivals))
    rows = claims.with_citations(Evidence.objects.filter(claim=claim))
    last = (rows.filter(recorded_at__lte=moment.as_of) if moment.as_of else rows).order_by("id").last()
    return Lineage(ShownClaim([last], [], []), False, _anchors(_successors(claim.pk, moment)), []) if last else None


def _successors(claim: int, moment: Moment) -> set[int]:
    seen, frontier, found = {claim}, {claim}, set[int]()
    while frontier:
        replacing = Relation.objects.filter(moment.holds, other__in=frontier).exclude(kind=Relation.Kind.DISPUTES)
        later = set(replacing.values_list("claim", flat=True)) - seen
        standing = set(in_force(moment).filter(claim__in=later).values_list("claim", flat=True))
        seen, frontier, found = seen | later, later - standing, found | standing
    return found


def _anchors(claim_ids: set[int] | list[int]) -> list[str]:
    return list(Claim.objects.filter(pk__in=claim_ids).order_by("id").values_list("anchor", flat=True))


class Version(NamedTuple):
    """One wording of a claim, or of one that came before or after it."""

    anchor: str
    text: str
    source: str
    published_at: datetime
    valid_from: date | None  # None: no limit
    valid_to: date | None
    is_withdrawn: bool  # it applies on no day
    in_force: bool


def versions(claim: Claim, moment: Moment) -> list[Version]:
    """Newest first."""
    family = {claim.pk}
    for later in (True, False):
        family |= _related([claim.pk], moment, later=later)[claim.pk]
    rows = Evidence.objects.filter(claim__in=family)
    standing = set(in_force(moment).filter(claim__in=family).values_list("pk", flat=True))
    recorded = set(rows.filter(moment.recorded).values_list("pk", flat=True))
    wordings = defaultdict(list)
    for row in claims.with_citations(rows.filter(recorded_at__lte=moment.as_of) if moment.as_of else rows):
        wordings[row.claim.anchor, row.wording.text, row.source.name].append(row)
    found = []
    for (anchor, text, source), evidence in wordings.items():
        current = [row for row in evidence if row.pk in recorded]
        start = min((row.valid_from for row in current), default=date.min)
        end = max((row.valid_to for row in current), default=date.max)
        days = None if start == date.min else start, None if end == date.max else end
        published_at = min(row.recorded_at for row in evidence)
        stands = any(row.pk in standing for row in evidence)
        found.append(Version(anchor, text, source, published_at, *days, not current, stands))
    return sorted(found, key=lambda version: (version.published_at, version.in_force), reverse=True)[:MAX_VERSIONS]


def _related(claim_ids: Collection[int], moment: Moment, *, later: bool) -> defaultdict[int, set[int]]:
    start, to = ("other_id", "claim_id") if later else ("claim_id", "other_id")
    related = defaultdict(set)
    with connection.cursor() as cursor:
        cursor.execute(
            FOLLOWING.format(start=start, to=to), {"claims": list(claim_ids), "at": moment.as_of or "infinity"}
        )
        for origin, claim in cursor.fetchall():
            related[origin].add(claim)
    return related


@dataclass(frozen=True)
class Diff:
    added: list[str]  # anchors
    removed: list[str]
    unified: str


def diff(before: Event | None, after: Event) -> Diff:
    old, new = before.markdown if before else "", after.markdown
    was, now = ANCHOR.findall(old), ANCHOR.findall(new)
    names = f"event {before.sequence}" if before else "nothing", f"event {after.sequence}"
    unified = "\n".join(unified_diff(_lines(old), _lines(new), *names, lineterm="", n=1))
    return Diff([a for a in now if a not in was], [a for a in was if a not in now], unified)


def _lines(markdown: str) -> list[str]:
    """One claim a line, so that a changed sentence does not mark its whole paragraph."""
    return [line.strip() for line in ANCHOR.sub(r"\g<0>\n", markdown).split("\n") if line.strip()]


def overtaken_answers() -> QuerySet[Answer]:
    """Answers about their own day that rested on a claim which has since left force."""
    asked = Answer.objects.filter(as_of=None, valid_on=F("asked_on"))
    cited = {claim for found in asked.values_list("claims", flat=True) for claim in found}
    return asked.filter(claims__overlap=list(_out_of_force(cited)))


def _out_of_force(claim_ids: Collection[int]) -> set[int]:
    return set(claim_ids) - set(in_force(Moment.at()).filter(claim__any=claim_ids).values_list("claim", flat=True))


def changes_since(answer: Answer) -> list[Lineage]:
    found = (
        lineage_of(claim, Moment.at())
        for claim in Claim.objects.filter(pk__any=_out_of_force(answer.claims)).order_by("id")
    )
    return [change for change in found if change and not change.in_force]


class Replacement(NamedTuple):
    old: Evidence
    new: list[ShownClaim]  # empty when it was withdrawn

    @property
    def new_text(self) -> str:
        return self.new[0].text if self.new else ""


def replacements(answers: Sequence[Answer]) -> dict[int, list[Replacement]]:
    """By answer: each of its claims that has left force, with what stands in its place. In a fixed few queries."""
    now, gone = Moment.at(), _out_of_force({claim for answer in answers for claim in answer.claims})
    last = {row.claim_id: row for row in claims.with_citations(Evidence.objects.filter(claim__in=gone)).order_by("id")}
    later = _related(gone, now, later=True)
    shown = {claim.best.claim_id: claim for claim in claims.show(list(set[int]().union(*later.values())), now)}
    return {
        answer.pk: [
            Replacement(last[claim], [shown[pk] for pk in sorted(later[claim]) if pk in shown])
            for claim in answer.claims
            if claim in last
        ]
        for answer in answers
    }
