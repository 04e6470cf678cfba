"""What a change would do to the wiki, before anyone decides it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from curation.compiler.statements import Statement
from curation.models import Candidate
from curation.planning.reach import pages_touched
from sources.archives import members_of
from sources.models import Source
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Page, Relation
from wiki.pages.claims import with_citations


@dataclass(frozen=True)
class Retraction:
    leaving: list[int]  # claims in force that no other source supports, in the order of the text
    staying: int
    returning: list[Evidence]  # of other sources, for claims that only leaving ones had superseded
    emptied: list[str]  # titles of the pages left with no claim of their own
    files: int  # of an archive, which leave with it


def of_retracting(source: Source) -> Retraction:
    moment, members = Moment.at(), list(members_of(source).values_list("pk", flat=True))
    sources = [source.pk, *members]
    is_own = Q(source__in=sources) | Q(stands_for__source__in=sources)  # A correction leaves with what it corrects.
    own, others = in_force(moment).filter(is_own), in_force(moment).exclude(is_own)
    rows = own.annotate(is_shared=Exists(others.filter(claim=OuterRef("claim")))).order_by("source", "start")
    shared = dict(rows.values_list("claim", "is_shared"))
    leaving = [claim for claim, is_shared in shared.items() if not is_shared]
    overruling = Relation.objects.filter(moment.holds, kind=Relation.Kind.SUPERSEDES)
    freed = overruling.filter(claim__in=leaving).exclude(
        other__in=overruling.exclude(claim__in=leaving).values("other")
    )
    waiting = Evidence.objects.filter(moment.holds, claim__in=freed.values("other")).exclude(source__in=sources)
    returning = list({row.claim_id: row for row in with_citations(waiting).order_by("id")}.values())
    homes = Page.objects.filter(pk__in=own.values("page")).exclude(pk__in=[row.page_id for row in returning])
    emptied = homes.filter(~Exists(others.filter(page=OuterRef("pk")))).order_by("title")
    titles = list(emptied.values_list("title", flat=True))
    return Retraction(leaving, len(shared) - len(leaving), returning, titles, len(members))


def pages_affected(candidates: Sequence[Candidate], statements: Mapping[int, Statement]) -> dict[int, list[Page]]:
    """By candidate of one changeset: the pages that its claims are at home on, then those that gather them."""
    if not candidates:
        return {}
    touched = pages_touched(candidates, statements)
    pages = Page.objects.in_bulk(set[int]().union(*(each.pages for each in touched)))
    return {
        candidate.pk: sorted(map(pages.__getitem__, each.pages), key=lambda page: (page.pk not in each.own, page.title))
        for candidate, each in zip(candidates, touched, strict=True)
    }
