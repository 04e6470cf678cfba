"""Check a tenant's wiki against its sources and against itself. Each check yields what is wrong."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Max

from sources.digests import sha256
from sources.models import Revision
from wiki.chain import ERASURES, chain_digest, payload_digest, redacted_digests
from wiki.clocks import Moment, in_force
from wiki.models import Event, Evidence, Posting, Wording
from wiki.rendering.html import ANCHOR
from wiki.writing.indexing import terms_of

BATCH = 2000


def problems() -> Iterator[str]:
    yield from citations()
    yield from event_chain()
    yield from pages()
    yield from word_index()


def citations() -> Iterator[str]:
    for revision in Revision.objects.defer(None).select_related("source").iterator(chunk_size=20):
        name, text = f"{revision.source.name} (revision {revision.number})", revision.text.encode()
        try:
            with revision.file.open() as file:
                if sha256(file.read()) != revision.sha256:
                    yield f"{name}: the stored file is not the one that was uploaded"
        except OSError:
            yield f"{name}: the stored file is missing"
        if revision.text_sha256 and sha256(text) != revision.text_sha256:
            yield f"{name}: the text is not the one that was read"
        cited = Evidence.objects.filter(revision=revision)
        for anchor, start, end, quote in cited.values_list("claim__anchor", "start", "end", "wording__quote"):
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
    newest = Event.objects.values("page").annotate(newest=Max("id")).values("newest")
    logged = set()
    for event in Event.objects.filter(pk__in=newest).select_related("page").iterator(chunk_size=200):
        logged.add(event.page_id)
        shown = set(ANCHOR.findall(event.markdown))
        # A date may have passed since the event, and brought claims into force without an apply.
        own = in_force(Moment.at()).filter(page=event.page_id)
        own = own.filter(
            claim__in=in_force(Moment(None, event.created_at.date())).filter(page=event.page_id).values("claim")
        )
        for anchor in sorted(set(own.values_list("claim__anchor", flat=True)) - shown):
            yield f"{anchor}: it is in force, but the last event of page '{event.page.slug}' does not show it"
    unlogged = Evidence.objects.filter(closed_at=None).exclude(page__in=logged)
    for row in unlogged.select_related("page").distinct("page"):
        if in_force(Moment.at(row.recorded_at)).filter(pk=row.pk).exists():
            yield f"page '{row.page.slug}' has claims but no event"


def word_index() -> Iterator[str]:
    last = 0
    while wordings := list(Wording.objects.filter(pk__gt=last).select_related("claim").order_by("pk")[:BATCH]):
        indexed = defaultdict(set)
        for pk, term in Posting.objects.filter(wording__in=wordings).values_list("wording", "term"):
            indexed[pk].add(term)
        for wording in wordings:
            if indexed[wording.pk] != terms_of(wording).keys():
                yield f"{wording.claim.anchor}: the word index does not match its text"
        last = wordings[-1].pk
