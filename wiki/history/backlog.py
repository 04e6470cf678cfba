"""Pages whose events are put off. An import would log each topic again for every batch, under the tenant's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from wiki.history.touching import Showing
from wiki.models import Alias, Evidence, Mention, Unlogged
from wiki.pages.showing import ShownPage
from wiki.store.change import Change

MOST_AT_ONCE = 100  # pages that only gain a mention or a link. An apply that has more puts them all off


def take(pages: set[int], gaining: Showing, change: Change) -> bool:
    """Put these off if they are many, or if others wait already."""
    if len(pages) <= MOST_AT_ONCE and not (pages and Unlogged.objects.exists()):
        return False
    behind = _candidates_behind(change)
    causes = ((page, {pk for claim in gaining.claims.get(page, ()) for pk in behind[claim]}) for page in sorted(pages))
    add(((page, pk) for page, found in causes for pk in sorted(found) or [change.candidate]), change)
    return True


def add(causes: Iterable[tuple[int, int]], change: Change) -> None:
    """Each is a page, and a candidate that may have changed it."""
    rows = (
        Unlogged(page_id=page, candidate=pk, actor=change.actors.get(pk, change.actor), changed_at=change.at)
        for page, pk in causes
    )
    Unlogged.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
    change.put_off = True


def _candidates_behind(change: Change) -> defaultdict[int, set[int]]:
    """By claim, those of some candidates applied as one that state it, or that make a page of one of its names."""
    behind = defaultdict(set)
    if change.actors:
        named_by = {key: alias.opened_by for key in change.keys if (alias := change.aliases.get(key))}
        for claim, key in Mention.objects.filter(key__any=named_by).values_list("wording__claim", "key"):
            behind[claim].add(named_by[key])
        for claim, pk in Evidence.objects.filter(opened_by__any=change.actors).values_list("claim", "opened_by"):
            behind[claim].add(pk)
    return behind


def authors(shown: Collection[ShownPage], waiting: Iterable[Unlogged]) -> dict[int, int]:
    """By page: the candidate that named it, or else the last whose claim or link it shows."""
    causes, namers = defaultdict(set), defaultdict(set)
    for row in waiting:
        causes[row.page_id].add(row.candidate)
    linked = {*causes, *(target.id for page in shown for target in page.links)}
    for pk, candidate in Alias.objects.filter(page__any=linked, closed_at=None).values_list("page", "opened_by"):
        namers[pk].add(candidate)

    def author(page: ShownPage) -> int:
        own = causes[page.page.pk]
        seen = {entry.evidence.opened_by for entry in page.entries}.union(*(namers[link.id] for link in page.links))
        return max(own & namers[page.page.pk] or own & seen or own)

    return {page.page.pk: author(page) for page in shown}
