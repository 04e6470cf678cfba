"""What became of a claim, how a page changed, and which answers have been overtaken."""

from dataclasses import dataclass
from difflib import unified_diff

from django.db.models import QuerySet
from django.db.models.functions import TruncDate

from wiki import claims
from wiki.claims import ShownClaim
from wiki.clocks import Moment, in_force
from wiki.models import Answer, Claim, Event, Evidence, Relation
from wiki.rendering.html import ANCHOR


@dataclass(frozen=True)
class Lineage:
    claim: ShownClaim  # if it is out of force, as it last stood
    in_force: bool
    successors: list[str]  # the anchors of the claims in force that took its place, however many steps away
    disputes: list[str]


def lineage(claim: Claim, moment: Moment) -> Lineage | None:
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
    asked = Answer.objects.filter(as_of=None, valid_on=TruncDate("created_at"))
    cited = {claim for found in asked.values_list("claims", flat=True) for claim in found}
    standing = in_force(Moment.at()).filter(claim__in=cited).values_list("claim", flat=True)
    return asked.filter(claims__overlap=list(cited - set(standing)))


def changes_since(answer: Answer) -> list[Lineage]:
    found = (lineage(claim, Moment.at()) for claim in Claim.objects.filter(pk__in=answer.claims).order_by("id"))
    return [change for change in found if change and not change.in_force]
