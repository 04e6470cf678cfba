"""The log of pages. An apply only notes the pages that it touched, and a job then writes their events.

The two clocks let a page be rendered as any past moment left it, so the job needs no hurry and not the wiki's lock.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Max

from tenants import days, sql
from tenants.batches import batched
from tenants.scope import lock
from tenants.viewers import NO_GROUPS, reading_as
from tenants.webhooks import outbox
from tenants.webhooks.models import EventType
from wiki.clocks import Midway, Moment
from wiki.history import chain, touching
from wiki.models import Alias, Event, Evidence, Link, Page, Relation, Unlogged
from wiki.pages.showing import ShownPage, show, show_all
from wiki.store.change import Change

BATCH = 100  # pages rendered at a time
Weight = Unlogged.Weight
BEHIND = """
SELECT trail_sources_behind(page, markdown, at), trail_pages_named(page, markdown)
FROM unnest(%s::bigint[], %s::text[], %s::timestamptz[]) WITH ORDINALITY AS event (page, markdown, at, place)
ORDER BY place
"""


class Author(NamedTuple):
    """A candidate that is being applied."""

    actor: str
    weight: Weight
    only_adds: bool


def take_the_log() -> None:
    """Wait until nobody else writes events, and keep it so until the transaction ends."""
    lock("log")


def note_touched(change: Change, authors: Mapping[int, Author]) -> bool:
    """End an apply by noting the pages that its candidates may have changed. False if there are none."""
    touched = touching.touched_by(authors.keys(), change.at)
    # What follows from all of the candidates together goes to the weightiest.
    chief = max(authors, key=lambda candidate: (authors[candidate].weight, candidate))
    reshown = Evidence.objects.filter(claim__any=change.reshown).values_list("wording", flat=True)
    touched[chief].own |= change.rewritten | touching.pages_showing({chief: set(reshown)})[chief].pages
    everything = set[int]().union(*(each.pages for each in touched.values()))
    today = days.today(change.at)
    before, after = Moment(change.at - timedelta(microseconds=1), today), Moment(None, today)
    touched[chief].others |= touching.pages_relinked({chief: everything}, before, after)[chief]
    past_days = touching.past_days_changed(authors.keys(), change.at, today)
    rows = []
    for candidate, each in touched.items():
        author = authors[candidate]
        for page in sorted(each.pages):
            weight = Weight.MENTION if author.only_adds and page not in each.own else author.weight
            rows.append(row := unlogged(page, candidate, author.actor, weight, change.at))
            row.past_day = past_days.get((candidate, page))
    owe(rows)
    return bool(rows)


def owe(rows: Sequence[Unlogged]) -> None:
    """Save the rows, with a delivery of each for every webhook."""
    Unlogged.objects.bulk_create(rows, batch_size=2000)
    outbox.reserve(EventType.PAGE_CHANGED, [row.pk for row in rows])


def unlogged(page: int, candidate: int, actor: str, weight: Weight, at: datetime) -> Unlogged:
    return Unlogged(
        page_id=page, candidate=candidate, actor=actor, weight=weight, changed_at=at, valid_on=days.today(at)
    )


def write_due(seconds: float) -> None:
    """Write the events that are owed, oldest first, until the time is up."""
    take_the_log()
    deadline = time.monotonic() + seconds
    for at, due in groupby(_due(), key=lambda pair: pair[0]):
        for pages in batched((page for _, page in due), BATCH):
            _write(list(Unlogged.objects.filter(page__any=pages, changed_at__lte=at)), at)
            if time.monotonic() > deadline:
                return


def append(events: Sequence[Event]) -> None:
    """Chain events onto the log. Each needs a row of `Unlogged`, and no two may be of one page."""
    latest = _latest_ids([event.page_id for event in events])
    head = chain.head()
    for event in events:
        event.previous_id = latest.get(event.page_id)
        head = chain.seal(event, head)
    pages, texts = [event.page_id for event in events], [event.markdown for event in events]
    behind = sql.rows(BEHIND, [pages, texts, [event.created_at for event in events]]) if events else []
    for event, (sources, linked) in zip(events, behind, strict=True):
        event.sources, event.linked = sources, linked
    Event.objects.bulk_create(events)


def _due() -> list[tuple[datetime, int]]:
    """The moments at which to render each page, in order.

    While a page only gains mentions or links by one approver, just the last of those moments counts. An import would
    otherwise log every topic again for each of its batches.
    """
    moments = Unlogged.objects.values_list("page", "changed_at").order_by("page", "changed_at")
    due: list[tuple[datetime, int]] = []
    last = None
    for page, at, weight, actors in moments.annotate(Max("weight"), actors=ArrayAgg("actor", distinct=True)):
        if weight == Weight.MENTION and last == (page, Weight.MENTION, set(actors)):
            due.pop()
        due.append((at, page))
        last = page, weight, set(actors)
    return sorted(due)


def _write(rows: list[Unlogged], at: datetime) -> None:
    """Log those of the rows' pages that read differently at this time than in their last events."""
    moment = Moment(at, max(rows, key=lambda row: row.changed_at).valid_on)
    by_page = defaultdict(list)
    for row in rows:
        by_page[row.page_id].append(row)
    last_rows = [row for owed in by_page.values() for row in _write_all_but_the_last_approver(owed, moment)]
    _relink(_write_if_changed(last_rows, moment, at), at)
    Unlogged.objects.filter(pk__any=[row.pk for row in rows]).delete()
    outbox.release([row.pk for row in rows])


def _write_all_but_the_last_approver(rows: list[Unlogged], moment: Moment) -> list[Unlogged]:
    """When the approvals of several people change a page on one day, each gets an event. Returns the rows left."""
    shares = defaultdict(list)
    for row in sorted((row for row in rows if row.claims), key=lambda row: row.candidate):
        shares[row.actor].append(row)
    waiting = {claim for row in rows for claim in row.claims}
    *earlier, last = shares.values() or [rows]
    for share in earlier:
        waiting.difference_update(*(row.claims for row in share))
        midway = Midway(moment.as_of, moment.valid_on, share[0].eve or moment.valid_on, frozenset(waiting))
        _write_if_changed(share, midway, share[0].changed_at)
    return last


def _write_if_changed(rows: list[Unlogged], moment: Moment, at: datetime) -> dict[int, ShownPage]:
    shown = show_all(list(Page.objects.filter(pk__any={row.page_id for row in rows}).order_by("id")), moment)
    logged = dict(Event.objects.filter(pk__any=_latest_ids(shown).values()).values_list("page", "markdown"))
    changed = {pk: page for pk, page in shown.items() if page.markdown != logged.get(pk, "")}
    # An old edition that comes late leaves today's page as it is, and must be in its history all the same.
    of_the_past = [row for row in rows if row.past_day and row.page_id not in changed]
    authors = _authors(changed, rows) | _authors(shown, of_the_past)
    authors = _authors(_changed_for_the_open(shown.keys() - changed.keys(), rows, moment), rows) | authors
    latest_first = sorted(rows, key=lambda row: row.changed_at, reverse=True)
    deferred_since = {row.page_id: row.changed_at for row in latest_first if row.changed_at < at}
    events = {
        authors[pk].pk: Event(
            page=page.page,
            candidate=authors[pk].candidate,
            actor=authors[pk].actor,
            created_at=at,
            valid_on=moment.valid_on,
            by_date=bool(authors[pk].eve),
            past_day=None if pk in changed else authors[pk].past_day,
            since=deferred_since.get(pk),
            title=page.title,
            markdown=page.markdown,
        )
        for pk, page in shown.items()
        if pk in authors
    }
    append(list(events.values()))
    outbox.complete({cause: event.pk for cause, event in events.items()})
    return shown


def _changed_for_the_open(pages: set[int], rows: Sequence[Unlogged], moment: Moment) -> dict[int, ShownPage]:
    """A claim that a restricted one supersedes still shows to others, so its change needs an event too."""
    restricted = Evidence.objects.exclude(source__groups=[]).values("claim")
    superseded = Relation.objects.filter(kind=Relation.Kind.SUPERSEDES, claim__in=restricted).values("other")
    concerned = Evidence.objects.filter(page__any=pages, claim__in=superseded).values("page")
    found = {}
    for page in list(Page.objects.filter(pk__in=concerned)) if pages else ():
        first = min((row for row in rows if row.page_id == page.pk), key=lambda row: row.changed_at)
        before = Moment(first.changed_at - timedelta(microseconds=1), first.eve or first.valid_on)
        if now := open_change(page, before, moment):
            found[page.pk] = now
    return found


def open_change(page: Page, before: Moment, after: Moment) -> ShownPage | None:
    """The page as a reader of only the open sources has it afterwards, unless it read the same to them before."""
    with reading_as(NO_GROUPS):
        now = show(page, after)
        return now if now.markdown != show(page, before).markdown else None


def _authors(shown: Mapping[int, ShownPage], rows: Sequence[Unlogged]) -> dict[int, Unlogged]:
    """By page, the row that its event is named for: the weightiest, and of those one whose work it shows."""
    if not rows:
        return {}
    linked = {target.id for page in shown.values() for target in page.links}
    named_by = defaultdict(set)
    for pk, candidate in Alias.objects.filter(page__any=linked).values_list("page", "opened_by"):
        named_by[pk].add(candidate)
    seen = {}
    for pk, page in shown.items():
        seen[pk] = {entry.evidence.opened_by for entry in page.entries}
        seen[pk].update(*(named_by[target.id] for target in page.links))

    def precedence(row: Unlogged) -> tuple[int, bool, int]:
        # Changes are numbered in the order of review, the gravest first. Of additions, the last has made the page.
        is_a_change = row.weight in (Weight.CHANGE, Weight.APPROVED_CHANGE)
        return row.weight, row.candidate in seen[row.page_id], -row.candidate if is_a_change else row.candidate

    return {row.page_id: row for row in sorted((row for row in rows if row.page_id in shown), key=precedence)}


def _latest_ids(pages: Collection[int]) -> dict[int, int]:
    return dict(Event.objects.filter(page__any=pages).values_list("page").annotate(Max("id")))


def _relink(shown: Mapping[int, ShownPage], at: datetime) -> None:
    wanted = {(link.page_id, link.target_id): link for page in shown.values() for link in _links_of(page, at)}
    gone, altered = [], []
    for link in Link.objects.filter(page__any=shown, closed_at=None):
        now = wanted.pop((link.page_id, link.target_id), None)
        if now is None:
            gone.append(link.pk)
        elif (now.weight, now.sources) != (link.weight, link.sources):
            link.weight, link.sources = now.weight, now.sources
            altered.append(link)
    Link.objects.filter(pk__any=gone).update(closed_at=at)
    Link.objects.bulk_update(altered, ["weight", "sources"], batch_size=500)
    Link.objects.bulk_create(wanted.values())


def _links_of(page: ShownPage, at: datetime) -> list[Link]:
    sources = defaultdict(set)
    for entry in page.entries:
        for target in (entry.home, *(target for _, target in entry.names)):
            sources[target].add(entry.evidence.source_id)
    return [
        Link(page_id=page.page.pk, target_id=target.id, weight=weight, sources=sorted(sources[target]), recorded_at=at)
        for target, weight in page.links.items()
    ]
