"""Check a tenant's wiki against its sources and against itself. Each check yields what is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from sources import derivation
from sources.digests import sha256
from sources.models import Revision
from tenants.days import in_any_zone
from wiki.clocks import Moment, in_force
from wiki.history.chain import ERASURES, chain_digest, payload_digest, redacted_digests
from wiki.models import Event, Evidence, Posting, Unlogged, Wording
from wiki.pages.parsing import parse_page
from wiki.store.indexing import terms_of

BATCH, PAGES, REVISIONS = 2000, 200, 20  # loaded at a time


def problems() -> Iterator[str]:
    yield from citations()
    yield from event_chain()
    yield from pages()
    yield from word_index()


def citations() -> Iterator[str]:
    for revisions in _batches(Revision.objects.defer(None).select_related("source"), REVISIONS):
        cited = defaultdict(list)
        evidence = Evidence.objects.filter(revision__any=[revision.pk for revision in revisions])
        for pk, *citation in evidence.values_list("revision", "claim__anchor", "start", "end", "wording__quote"):
            cited[pk].append(citation)
        for revision in revisions:
            yield from _revision(revision, cited[revision.pk])


def _revision(revision: Revision, cited: list[Any]) -> Iterator[str]:
    name, text = f"{revision.source.name} (revision {revision.number})", revision.text.encode()
    try:
        with revision.file.open() as file:
            if sha256(file.read()) != revision.sha256:
                yield f"{name}: the stored file is not the one that was uploaded"
    except OSError:
        yield f"{name}: the stored file is missing"
    if revision.text_sha256 and sha256(text) != revision.text_sha256:
        yield f"{name}: the text is not the one that was read"
    for anchor, start, end, quote in cited:
        if text[start:end] != quote.encode():
            yield f"{anchor}: its quote is not bytes {start} to {end} of {name}"


def event_chain() -> Iterator[str]:
    before, sequence = None, 0
    redacted = redacted_digests(Event.objects.filter(page__slug=ERASURES).order_by("sequence"))
    latest: dict[int, int] = {}
    for event in Event.objects.select_related("page").order_by("sequence").iterator(chunk_size=200):
        if event.sequence != sequence + 1:
            yield f"event {sequence + 1} is missing"
        if payload_digest(event) != redacted.get(event.sequence, event.payload_digest):
            yield f"event {event.sequence}: its page is not the one that was recorded"
        if chain_digest(event, before) != event.chain_digest or event.previous_id != latest.get(event.page_id):
            yield f"event {event.sequence}: it does not follow from the one before"
        before, sequence, latest[event.page_id] = event, event.sequence, event.pk


def pages() -> Iterator[str]:
    """Each page's last event shows the claims that are at home on it. This also finds a log cut short."""
    today = Moment.at().valid_on
    is_newest = ~Exists(Event.objects.filter(page=OuterRef("page"), pk__gt=OuterRef("pk")))
    is_logged = ~Exists(Unlogged.objects.filter(page=OuterRef("page")))
    for events in _batches(Event.objects.filter(is_newest, is_logged).select_related("page"), PAGES):
        # A date may have passed since an event, and brought claims into force without an apply.
        days = {today, *(event.valid_on for event in events)}
        own = {day: _anchors_at_home([event.page_id for event in events], day) for day in days}
        for event in events:
            due = own[today][event.page_id] & own[event.valid_on][event.page_id]
            for anchor in sorted(due - set(parse_page(event.markdown).anchors)):
                yield f"{anchor}: it is in force, but the last event of page '{event.page.slug}' does not show it"
    unlogged = Evidence.objects.filter(~Exists(Event.objects.filter(page=OuterRef("page"))), is_logged, closed_at=None)
    for row in unlogged.select_related("page").distinct("page"):
        # The tenant may have been in another time zone then.
        if all(in_force(Moment(row.recorded_at, day)).filter(pk=row.pk) for day in in_any_zone(row.recorded_at)):
            yield f"page '{row.page.slug}' has claims but no event"


def _anchors_at_home(page_ids: list[int], day: date) -> defaultdict[int, set[str]]:
    anchors = defaultdict(set)
    for page, anchor in in_force(Moment(None, day)).filter(page__any=page_ids).values_list("page", "claim__anchor"):
        anchors[page].add(anchor)
    return anchors


def word_index() -> Iterator[str]:
    """What an earlier version indexed is not wrong, but is due to be indexed again."""
    current = Wording.objects.filter(version=derivation.VERSION)
    for wordings in _batches(current.select_related("claim").defer("stored_frame", "layout"), BATCH):
        indexed = defaultdict(set)
        for pk, term in Posting.objects.filter(wording__any=[w.pk for w in wordings]).values_list("wording", "term"):
            indexed[pk].add(term)
        for wording in wordings:
            if indexed[wording.pk] != terms_of(wording).keys():
                yield f"{wording.claim.anchor}: the word index does not match its text"


def _batches(rows: QuerySet[Any], size: int) -> Iterator[list[Any]]:
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:size]):
        yield batch
        last = batch[-1].pk
