"""End an apply: render each page that it touched, and log those that came out different."""

from collections.abc import Collection

from django.db.models import Max, Q

from wiki import chain, pages
from wiki.clocks import ADDRESS, Moment
from wiki.models import Alias, Event, Evidence, Filing, Link, Mention, Page
from wiki.writing.change import Change

BATCH = 100  # pages rendered at a time


def record(change: Change) -> None:
    moment = Moment(None, change.at.date())
    touched = change.pages | _pages_showing(Q(claim__in=change.claims | change.reshown)) | _pages_naming(change.keys)
    touched |= set(Page.objects.filter(pk__in=touched).exclude(parent=None).values_list("parent", flat=True))
    shown = _rendered(touched, moment)
    latest = _latest_events(touched)
    # A page that enters or leaves the wiki turns its name into a link, or back into text, on other pages.
    turned = [pk for pk, page in shown.items() if bool(page.markdown) != bool(pk in latest and latest[pk].markdown)]
    keys = Alias.objects.filter(page__in=turned, closed_at=None).values_list("key", flat=True)
    parts = Page.objects.filter(parent__in=turned).values_list("pk", flat=True)
    further = (_pages_naming(set(keys) - change.keys) | set(parts)) - touched
    shown |= _rendered(further, moment)
    latest |= _latest_events(further)

    head = chain.head()
    events = []
    for pk, page in sorted(shown.items()):
        previous = latest.get(pk)
        if page.markdown == (previous.markdown if previous else ""):
            continue
        event = Event(
            page=page.page,
            previous=previous,
            candidate=change.candidate,
            actor=change.actor,
            created_at=change.at,
            title=page.title,
            markdown=page.markdown,
        )
        events.append(head := chain.seal(event, head))
    Event.objects.bulk_create(events, batch_size=100)
    _relink(shown, change)


def _rendered(page_ids: set[int], moment: Moment) -> dict[int, pages.ShownPage]:
    found = list(Page.objects.filter(pk__in=page_ids)) if page_ids else []
    batches = (pages.show_all(found[first : first + BATCH], moment) for first in range(0, len(found), BATCH))
    return {pk: page for batch in batches for pk, page in batch.items()}


def _pages_showing(evidence: Q) -> set[int]:
    """The homes of some evidence, and the pages that gather or cite it."""
    rows = set(Evidence.objects.filter(evidence).values_list("page", "wording", "claim"))
    keys = set(Mention.objects.filter(wording__in={wording for _, wording, _ in rows}).values_list("key", flat=True))
    gathering = Alias.objects.filter(closed_at=None, key__in=[key for key in keys if not key.startswith(ADDRESS)])
    filing = Filing.objects.filter(closed_at=None, claims__overlap=list({claim for *_, claim in rows}))
    return {page for page, *_ in rows}.union(*(found.values_list("page", flat=True) for found in (gathering, filing)))


def _pages_naming(keys: Collection[str]) -> set[int]:
    if not keys:
        return set()
    wordings = list(Mention.objects.filter(key__in=keys).values_list("wording", flat=True))
    return _pages_showing(Q(wording__in=wordings, closed_at=None)) if wordings else set()


def _latest_events(page_ids: Collection[int]) -> dict[int, Event]:
    if not page_ids:
        return {}
    newest = Event.objects.filter(page__in=page_ids).values("page").annotate(newest=Max("id"))
    return {event.page_id: event for event in Event.objects.filter(pk__in=[row["newest"] for row in newest])}


def _relink(shown: dict[int, pages.ShownPage], change: Change) -> None:
    wanted = {(pk, target.id): weight for pk, page in shown.items() for target, weight in page.links.items()}
    gone, reweighed = [], []
    for link in Link.objects.filter(page__in=shown, closed_at=None):
        weight = wanted.pop((link.page_id, link.target_id), None)
        if weight is None:
            gone.append(link.pk)
        elif weight != link.weight:
            link.weight = weight
            reweighed.append(link)
    Link.objects.filter(pk__in=gone).update(closed_at=change.at)
    Link.objects.bulk_update(reweighed, ["weight"], batch_size=200)
    Link.objects.bulk_create(
        Link(page_id=page, target_id=target, weight=weight, recorded_at=change.at)
        for (page, target), weight in wanted.items()
    )
