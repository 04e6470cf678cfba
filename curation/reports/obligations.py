"""The register of obligations: the claims in force that bind someone, each beside those that dispute it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from sources.language.annotations import Annotation
from wiki.clocks import Moment, in_force
from wiki.models import Claim, Relation
from wiki.pages import claims
from wiki.pages.claims import ShownClaim

MOST_WORDS = 10


@dataclass(frozen=True)
class Obligation:
    claim: ShownClaim
    duty: Annotation
    disputed_by: list[ShownClaim]


def binding(moment: Moment, *, q: str = "", source: str = "", disputed: bool = False) -> QuerySet[Claim]:
    """`q` has words of the claim, and `source` is part of a source's name."""
    has_words = Q(*map(_having, q.split()[:MOST_WORDS]))
    rows = in_force(moment).filter(has_words, wording__binds=True, source__name__icontains=source)
    found = Claim.objects.filter(pk__in=rows.values("claim"))
    if disputed:
        disputes = Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES, claim=OuterRef("pk"))
        found = found.filter(Exists(disputes.filter(Exists(in_force(moment).filter(claim=OuterRef("other"))))))
    return found.order_by("id")


def obligations(chosen: Sequence[Claim], moment: Moment) -> list[Obligation]:
    ids = [claim.pk for claim in chosen]
    pairs = claims.disputes(ids, moment)
    wanted = list(dict.fromkeys([*ids, *(other for _, other in pairs)]))
    shown = {claim.best.claim_id: claim for claim in claims.show(wanted, moment)}
    rivals = defaultdict(list)
    for claim, other in pairs:
        rivals[claim].append(shown[other])
    return [Obligation(shown[pk], shown[pk].best.wording.annotation, rivals[pk]) for pk in ids if pk in shown]


def _having(word: str) -> Q:
    """Whom a claim binds may be named only in the sentence before it."""
    return Q(wording__text__icontains=word) | Q(wording__layout__annotation__who__icontains=word)
