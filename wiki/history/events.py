"""End an apply: render each page that it touched, and log those that came out different."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Max, QuerySet

from tenants import bulk, days
from tenants.batches import batched
from tenants.sql import rows
from wiki.clocks import ADDRESS, Moment
from wiki.history import backlog, chain
from wiki.history.touching import pages_naming, pages_touched
from wiki.models import Alias, Event, Link, Page, Unlogged
from wiki.pages import showing
from wiki.store.change import Change

BATCH = 100  # pages rendered at a time
REWEIGH = """
UPDATE wiki_link SET weight = new.weight FROM unnest(%s::bigint[], %s::float8[]) AS new (id, weight)
WHERE wiki_link.id = new.id
"""


def record(change: Change) -> None:
    moment, done = Moment(None, days.today(change.at)), set[int]()
    touched = _with_parents(pages_touched(change, moment, put_off=backlog.take))
    while touched:
        write_owed(touched, change)
        found, turned = list(Page.objects.filter(pk__any=touched).order_by("id")), []
        for batch in batched(found, BATCH):
            turned += _log(showing.show_all(batch, moment), change)
        done |= touched
        # A page that enters or leaves the wiki turns its name into a link, or back into text, on other pages.
        touched = _linking(turned, _keys(turned) - change.keys, moment, but=done)


def write_owed(page_ids: Collection[int], change: Change) -> None:
    """Log what was put off as it stood just before an apply, whose own events then hold only what it did."""
    owed = Unlogged.objects.filter(page__any=page_ids, changed_at__lt=change.at)
    just_before = change.at - timedelta(microseconds=1)
    moment = Moment(just_before, days.today(change.at))
    while waiting := first_waiting(owed):
        catch_up(waiting, owed_pages(waiting, moment), moment, just_before)


def first_waiting(owed: QuerySet[Unlogged], *, from_the_back: bool = False) -> list[Unlogged]:
    """The rows of a batch of pages."""
    in_order = owed.order_by("-page" if from_the_back else "page")
    return list(owed.filter(page__in=in_order.values("page").distinct()[:BATCH]))


def owed_pages(waiting: Collection[Unlogged], moment: Moment) -> dict[int, showing.ShownPage]:
    return showing.show_all(list(Page.objects.filter(pk__any={row.page_id for row in waiting}).order_by("id")), moment)


def catch_up(waiting: Collection[Unlogged], shown: dict[int, showing.ShownPage], moment: Moment, at: datetime) -> None:
    """Write the events that these rows stand for, from their pages as they are at that moment."""
    actors, authors = {row.candidate: row.actor for row in waiting}, backlog.authors(shown.values(), waiting)
    change = Change(max(actors), actors[max(actors)], False, at, actors=actors, authors=authors)
    if turned := _log(shown, change):
        # What names a page that a mention has brought into the wiki was put off with it. A link to its address was not.
        addresses = {key for key in _keys(turned) if key.startswith(ADDRESS)}
        others = _with_parents(set(turned)) | _linking(turned, addresses, moment, but=set())
        backlog.add(((page, authors[turned[-1]]) for page in sorted(others - shown.keys())), change)
    Unlogged.objects.filter(pk__any=[row.pk for row in waiting]).delete()


def _with_parents(page_ids: set[int]) -> set[int]:
    return page_ids | set(Page.objects.filter(pk__any=page_ids).exclude(parent=None).values_list("parent", flat=True))


def _keys(page_ids: Collection[int]) -> set[str]:
    return set(Alias.objects.filter(page__any=page_ids, closed_at=None).values_list("key", flat=True))


def _linking(page_ids: Collection[int], keys: set[str], moment: Moment, *, but: set[int]) -> set[int]:
    """The parts of some pages, and the pages on which one of some keys stands."""
    parts = Page.objects.filter(parent__any=page_ids).values_list("pk", flat=True)
    return pages_naming(keys, moment, but=but) | (set(parts) - but)


def _log(shown: dict[int, showing.ShownPage], change: Change) -> list[int]:
    """Returns the pages that have entered or left the wiki."""
    head, latest, events, turned = chain.head(), _latest_events(shown), [], []
    for pk, page in shown.items():
        previous = latest.get(pk)
        before = previous.markdown if previous else ""
        turned += [pk] * (bool(page.markdown) != bool(before))
        if page.markdown != before:
            events.append(head := chain.seal(_event(page, previous, change), head))
    Event.objects.bulk_create(events, batch_size=500)
    _relink(shown, change)
    return turned


def _event(page: showing.ShownPage, previous: Event | None, change: Change) -> Event:
    candidate = _author(page, change)
    return Event(
        page=page.page,
        previous=previous,
        candidate=candidate,
        actor=change.actors.get(candidate, change.actor),
        created_at=change.at,
        valid_on=days.today(change.at),
        title=page.title,
        markdown=page.markdown,
    )


def _author(page: showing.ShownPage, change: Change) -> int:
    """Of candidates applied as one: the last to add to a page, or else the last to make a page that it links to."""
    if own := change.authors.get(page.page.pk):
        return own
    gathered = change.actors.keys() & {entry.evidence.opened_by for entry in page.entries}
    linked = {change.authors[target.id] for target in page.links if target.id in change.authors}
    return max(gathered or linked or {change.candidate})


def _latest_events(page_ids: Collection[int]) -> dict[int, Event]:
    newest = Event.objects.filter(page__any=page_ids).values("page").annotate(newest=Max("id"))
    return {event.page_id: event for event in Event.objects.filter(pk__any=[row["newest"] for row in newest])}


def _relink(shown: dict[int, showing.ShownPage], change: Change) -> None:
    wanted = {(pk, target.id): weight for pk, page in shown.items() for target, weight in page.links.items()}
    gone, reweighed = [], {}
    standing = Link.objects.filter(page__any=shown, closed_at=None)
    for pk, page, target, weight in standing.values_list("pk", "page", "target", "weight"):
        if (new_weight := wanted.pop((page, target), None)) is None:
            gone.append(pk)
        elif new_weight != weight:
            reweighed[pk] = new_weight
    Link.objects.filter(pk__any=gone).update(closed_at=change.at)
    if reweighed:
        rows(REWEIGH, [list(reweighed), list(reweighed.values())])
    bulk.insert(Link, ("page", "target", "weight"), [(*pair, w) for pair, w in wanted.items()], recorded_at=change.at)
