"""Which claim a statement is, by its fingerprint."""

from collections.abc import Collection

from django.db.models import OuterRef, Subquery

from wiki.models import Wording

MOVED = "moved"  # In the layout of a wording that has left another claim.


def claims_of(fingerprints: Collection[str]) -> dict[str, int]:
    """For those that have ever been published: their first claim, unless they have left it."""
    first = Wording.objects.filter(fingerprint__any=fingerprints).order_by("fingerprint", "id").distinct("fingerprint")
    rows = first.values_list("fingerprint", "claim", moved_to("fingerprint"))
    return {fingerprint: now or claim for fingerprint, claim, now in rows}


def moved_to(fingerprint: str) -> Subquery:
    """The claim that some words last left another for, if they ever did. It is given their fingerprint's column."""
    copies = Wording.objects.filter(fingerprint=OuterRef(fingerprint), layout__has_key=MOVED)
    return Subquery(copies.order_by("-claim_id").values("claim")[:1])
