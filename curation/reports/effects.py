"""What a change would do to the wiki, before anyone decides it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from curation.models import Changeset
from curation.operations import Action
from curation.reports.queries import Item
from sources.language.terms import name_key
from sources.models import Source
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Event, Evidence, Mention, Page, Relation
from wiki.pages.claims import with_citations


@dataclass(frozen=True)
class Retraction:
    leaving: list[int]  # claims in force that no other source supports, in the order of the text
    staying: int
    returning: list[Evidence]  # of other sources, for claims that only leaving ones had superseded
    emptied: list[str]  # titles of the pages left with no claim of their own


def of_retracting(source: Source) -> Retraction:
    moment = Moment.at()
    own, others = in_force(moment).filter(source=source), in_force(moment).exclude(source=source)
    rows = own.annotate(is_shared=Exists(others.filter(claim=OuterRef("claim")))).order_by("start")
    shared = dict(rows.values_list("claim", "is_shared"))
    leaving = [claim for claim, is_shared in shared.items() if not is_shared]
    overruling = Relation.objects.filter(moment.holds, kind=Relation.Kind.SUPERSEDES)
    freed = overruling.filter(claim__in=leaving).exclude(
        other__in=overruling.exclude(claim__in=leaving).values("other")
    )
    waiting = Evidence.objects.filter(moment.holds, claim__in=freed.values("other")).exclude(source=source)
    returning = list({row.claim_id: row for row in with_citations(waiting).order_by("id")}.values())
    homes = Page.objects.filter(pk__in=own.values("page")).exclude(pk__in=[row.page_id for row in returning])
    emptied = homes.filter(~Exists(others.filter(page=OuterRef("pk")))).order_by("title")
    return Retraction(leaving, len(shared) - len(leaving), returning, list(emptied.values_list("title", flat=True)))


def pages_affected(changeset: Changeset, items: Mapping[int, Sequence[Item]]) -> dict[int, list[Page]]:
    """By candidate: the pages that its claims are at home on, then those that gather them."""
    everything = [item for found in items.values() for item in found]
    old_rows = {id(item): [*filter(None, [item.old]), *(r.evidence for r in item.rivals)] for item in everything}
    mentions = Mention.objects.filter(wording__any={row.wording_id for rows in old_rows.values() for row in rows})
    mentioned = defaultdict(set)
    for wording, key in mentions.values_list("wording", "key"):
        mentioned[wording].add(key)
    undone, touched = {item.operation.candidate for item in everything}, defaultdict(set)
    logged = Event.objects.filter(candidate__any=undone).values_list("candidate", "page")
    made = (model.objects.filter(opened_by__any=undone).values_list("opened_by", "page") for model in (Evidence, Alias))
    for candidate, page in set(logged).union(*made):
        touched[candidate].add(page)
    of_source = Evidence.objects.filter(source=changeset.source_id or 0, closed_at=None)
    source_pages = set(of_source.values_list("page", flat=True).distinct())

    homes: dict[int, set[int | str | None]] = {pk: {changeset.page_id} for pk in items}
    gathering: dict[int, set[str]] = {pk: set() for pk in items}
    for pk, item in ((pk, item) for pk, found in items.items() for item in found):
        op = item.operation
        homes[pk] |= {op.page, op.into, *(row.page_id for row in old_rows[id(item)])}
        homes[pk] |= set() if op.page else touched[op.candidate or 0]
        homes[pk] |= source_pages if op.action in (Action.RETRACT, Action.CONFIGURE, Action.REDATE) else set()
        gathering[pk].update(key for row in old_rows[id(item)] for key in mentioned[row.wording_id])
        if item.new:
            homes[pk].add(None if changeset.page_id else name_key(item.new.page))
            gathering[pk].update(name.key for name in item.new.names)

    wanted = set[int | str | None]().union(*homes.values(), *gathering.values())
    names = page_names(Moment.at()).filter(key__in=[key for key in wanted if isinstance(key, str)])
    page_of: dict[int | str | None, int] = dict(names.values_list("key", "page"))
    page_of |= {pk: pk for pk in wanted if isinstance(pk, int)}
    pages = Page.objects.in_bulk(page_of.values())

    def found(leads: set[int | str | None] | set[str]) -> list[Page]:
        return sorted((pages[page_of[lead]] for lead in leads if lead in page_of), key=lambda page: page.title)

    return {pk: list(dict.fromkeys(found(homes[pk]) + found(gathering[pk]))) for pk in items}
