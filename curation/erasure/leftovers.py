"""What an erasure does not remove, because it is another source's text. The answer is the same before and after."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from curation.models import Changeset
from sources.models import ERASED_FOLDER, Source
from wiki.models import Evidence


class Leftover(NamedTuple):
    source: Source
    reason: str


def leftovers_of(source: Source) -> list[Leftover]:
    own = Evidence.objects.filter(source=source)
    claims = own.values("claim")
    corrections = Changeset.objects.filter(corrects__in=claims)
    typed = Changeset.objects.filter(page__in=own.values("page"))
    reasons: dict[str, QuerySet[Any]] = {
        "It is an editor's correction of one of the source's claims.": corrections,
        "An editor typed it on one of the source's pages.": typed,
        "It states some of the same claims.": Evidence.objects.filter(claim__in=claims),
    }
    found: dict[int, Leftover] = {}
    for reason, rows in reasons.items():
        for other in _sources_of(rows, besides=source):
            found.setdefault(other.pk, Leftover(other, reason))
    return list(found.values())


def _sources_of(rows: QuerySet[Any], *, besides: Source) -> QuerySet[Source]:
    others = Source.objects.exclude(Q(pk=besides.pk) | Q(name__startswith=f"{ERASED_FOLDER}/"))
    return others.filter(pk__in=rows.values("source")).order_by("id")
