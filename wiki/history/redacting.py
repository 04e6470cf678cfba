"""Take erased text out of the log. Each event that showed it is rendered again, from what is left, as of its time."""

import re
from collections import defaultdict
from collections.abc import Collection

from tenants import days
from tenants.batches import batched
from wiki.clocks import Moment
from wiki.history import chain
from wiki.history.events import BATCH, Weight, append, unlogged
from wiki.models import Event, Link, Page
from wiki.pages import showing
from wiki.pages.parsing import parse_page
from wiki.store.change import Change


def events_showing(anchors: set[str], renamed: Collection[Page]) -> list[int]:
    """The ids of the events that show one of these claims, or are of one of these pages, or link to one."""
    ids, slugs = {page.pk for page in renamed}, {page.slug for page in renamed}
    rows = Event.objects.values_list("pk", "page", "markdown")
    return [
        pk
        for pk, page, markdown in rows.iterator(chunk_size=200)
        if page in ids or _shows_any(markdown, anchors, slugs)
    ]


def _shows_any(markdown: str, anchors: set[str], slugs: set[str]) -> bool:
    # Parsing is slow, and most events do not even have one of these among their words.
    if anchors.isdisjoint(re.findall(r"[\w-]+", markdown)) and not any(slug in markdown for slug in slugs):
        return False
    tree = parse_page(markdown)
    return bool(anchors.intersection(tree.anchors) or slugs & tree.linked_slugs)


def redact(event_ids: list[int], change: Change, *, actor: str, cause: str) -> None:
    """The events keep their digests. A new event records what each now holds, so that none can change unnoticed."""
    by_moment: dict[Moment, list[Event]] = defaultdict(list)
    for event in Event.objects.filter(pk__in=event_ids).select_related("page").defer("markdown").order_by("sequence"):
        by_moment[Moment(event.created_at, event.valid_on)].append(event)
    lines = []
    for moment, events in by_moment.items():
        for batch in batched(events, BATCH):
            shown = showing.show_all(list({event.page for event in batch}), moment)
            for event in batch:
                event.markdown = shown[event.page_id].markdown
                Event.objects.filter(pk=event.pk).update(markdown=event.markdown)
                _drop_links(event, keeping=[target.id for target in shown[event.page_id].links])
                lines.append(chain.redaction_line(event))
                change.rewritten.add(event.page_id)
                del event.markdown  # a large source stands in more pages than should be held at once
    _record(lines, change, actor, cause)


def _drop_links(event: Event, *, keeping: list[int]) -> None:
    """A link that only erased text made would still tell what that text mentioned. It goes until the next event."""
    stored = Link.objects.filter(Moment(event.created_at, event.valid_on).recorded, page=event.page_id)
    if not (dropped := list(stored.exclude(target__in=keeping))):
        return
    later = Event.objects.filter(page=event.page_id, created_at__gt=event.created_at).order_by("sequence")
    until = later.values_list("created_at", flat=True).first()
    Link.objects.filter(pk__in=[link.pk for link in dropped]).delete()
    for link in dropped:
        spans = [(link.recorded_at, event.created_at), (until, link.closed_at)]
        kept = {name: getattr(link, name) for name in ("page_id", "target_id", "weight", "sources")}
        Link.objects.bulk_create(
            Link(**kept, recorded_at=start, closed_at=end) for start, end in spans if start and (not end or start < end)
        )


def _record(lines: list[str], change: Change, actor: str, cause: str) -> None:
    """It is written at once, or the log would not verify until a job had run."""
    page, _ = Page.objects.get_or_create(slug=chain.ERASURES, defaults={"title": "Erasures", "created_at": change.at})
    told = "These events were redacted, and now have these digests:" if lines else "No event showed its text."
    event = Event(
        page=page,
        candidate=change.candidate,
        actor=actor,
        created_at=change.at,
        valid_on=days.today(change.at),
        title=page.title,
        markdown="\n".join(["# Erasures", "", f"{cause} {told}", "", *lines, ""]),
    )
    owed = unlogged(page.pk, change.candidate, actor, Weight.APPROVED_CHANGE, change.at)
    owed.save()
    append([event])
    owed.delete()
