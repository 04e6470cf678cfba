"""End an apply: render each page that it touched, and log those that came out different."""

from collections.abc import Collection

from django.db.models import Max

from tenants import bulk
from tenants.sql import rows
from wiki import chain, pages
from wiki.clocks import Moment
from wiki.models import Alias, Event, Link, Page
from wiki.writing.change import Change
from wiki.writing.touching import pages_naming, pages_touched

BATCH = 200  # pages rendered at a time
REWEIGH = """
UPDATE wiki_link SET weight = new.weight FROM unnest(%s::bigint[], %s::float8[]) AS new (id, weight)
WHERE wiki_link.id = new.id
"""


def record(change: Change) -> None:
    moment = Moment(None, change.at.date())
    touched = pages_touched(change, moment)
    touched |= set(Page.objects.filter(pk__any=touched).exclude(parent=None).values_list("parent", flat=True))
    turned = _log(touched, change, moment)
    # A page that enters or leaves the wiki turns its name into a link, or back into text, on other pages.
    keys = Alias.objects.filter(page__any=turned, closed_at=None).values_list("key", flat=True)
    parts = Page.objects.filter(parent__any=turned).values_list("pk", flat=True)
    _log(pages_naming(set(keys) - change.keys, moment, but=touched) | (set(parts) - touched), change, moment)


def _log(page_ids: set[int], change: Change, moment: Moment) -> list[int]:
    """Returns the pages that have entered or left the wiki."""
    turned = []
    found = list(Page.objects.filter(pk__any=page_ids).order_by("id"))
    head = chain.head() if found else None
    for first in range(0, len(found), BATCH):
        shown = pages.show_all(found[first : first + BATCH], moment)
        latest, events = _latest_events(shown), []
        for pk, page in shown.items():
            previous = latest.get(pk)
            before = previous.markdown if previous else ""
            turned += [pk] * (bool(page.markdown) != bool(before))
            if page.markdown != before:
                events.append(head := chain.seal(_event(page, previous, change), head))
        bulk.create(events)
        _relink(shown, change)
    return turned


def _event(page: pages.ShownPage, previous: Event | None, change: Change) -> Event:
    candidate = _author(page, change)
    return Event(
        page=page.page,
        previous=previous,
        candidate=candidate,
        actor=change.actors.get(candidate, change.actor),
        created_at=change.at,
        title=page.title,
        markdown=page.markdown,
    )


def _author(page: pages.ShownPage, change: Change) -> int:
    """Of candidates applied as one: the last to add to a page, or else the last to make a page that it links to."""
    if own := change.authors.get(page.page.pk):
        return own
    gathered = change.actors.keys() & {entry.evidence.opened_by for entry in page.entries}
    linked = {change.authors[target.id] for target in page.links if target.id in change.authors}
    return max(gathered or linked or {change.candidate})


def _latest_events(page_ids: Collection[int]) -> dict[int, Event]:
    newest = Event.objects.filter(page__any=page_ids).values("page").annotate(newest=Max("id"))
    return {event.page_id: event for event in Event.objects.filter(pk__any=[row["newest"] for row in newest])}


def _relink(shown: dict[int, pages.ShownPage], change: Change) -> None:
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
