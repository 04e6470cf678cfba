"""Which published claims are like a sentence, by the words that they share."""

from collections.abc import Collection

from django.db.models import Count, QuerySet

from wiki.models import Evidence, Posting
from wiki.pages.claims import with_citations

FEWEST_SHARED = 2


def claims_like(terms: Collection[str], among: QuerySet[Evidence], *, besides: int | None, most: int) -> list[Evidence]:
    """The evidence of the `most` wordings that have the most of these terms, leaving out one source's."""
    own = Evidence.objects.filter(source=besides).values("wording")
    postings = Posting.objects.filter(term__any=terms).exclude(wording__in=own)
    counted = postings.values("wording").annotate(shared=Count("*")).filter(shared__gte=FEWEST_SHARED)
    wordings = list(counted.order_by("-shared", "-wording").values_list("wording", flat=True)[:most])
    return list(with_citations(among.filter(wording__any=wordings)).defer(None).order_by("id"))
