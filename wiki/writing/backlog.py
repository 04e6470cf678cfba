"""Pages whose events are put off. An import would log each topic again for every batch, under the tenant's lock."""

from collections.abc import Collection
from datetime import datetime

from tenants import bulk
from wiki.models import Evidence, Mention, Unlogged
from wiki.writing.change import Change
from wiki.writing.touching import Showing

MOST_AT_ONCE = 100  # pages that only gain a mention or a link. An apply that has more puts them all off


def take(pages: set[int], gaining: Showing, change: Change) -> bool:
    """Put these off if they are many, or if others wait already."""
    if len(pages) <= MOST_AT_ONCE and not (pages and Unlogged.objects.exists()):
        return False
    authors = _authors(sorted(pages), gaining, change)
    Unlogged.objects.filter(page__any=pages).delete()
    rows = [(page, author, change.actors.get(author, change.actor)) for page, author in authors.items()]
    bulk.insert(Unlogged, ("page", "candidate", "actor"), rows, changed_at=change.at)
    change.put_off = True
    return True


def _authors(pages: Collection[int], gaining: Showing, change: Change) -> dict[int, int]:
    """Of candidates applied as one, the last that gave each page a claim or a link."""
    if not change.actors:
        return dict.fromkeys(pages, change.candidate)
    named_by = {key: alias.opened_by for key in change.keys if (alias := change.aliases.get(key))}
    linked = Mention.objects.filter(key__any=named_by).values_list("wording__claim", "key")
    added = Evidence.objects.filter(opened_by__any=change.actors).values_list("claim", "opened_by")
    last = dict(sorted([*((claim, named_by[key]) for claim, key in linked), *added]))
    return {
        page: max(last.get(claim, 0) for claim in gaining.claims.get(page, [0])) or change.candidate for page in pages
    }


def as_one_change(waiting: Collection[Unlogged], at: datetime) -> Change:
    last = max(waiting, key=lambda row: row.candidate)
    actors, authors = {row.candidate: row.actor for row in waiting}, {row.page_id: row.candidate for row in waiting}
    return Change(last.candidate, last.actor, False, at, actors=actors, authors=authors)
