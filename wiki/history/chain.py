"""The hashes that chain a tenant's events."""

import json
from collections.abc import Iterable
from datetime import UTC

import regex

from sources.digests import sha256
from wiki.models import Event

# The events of this page are the record of erasures. No title gives this slug, and the page is never in the wiki.
ERASURES = "~erasures"
REDACTION = regex.compile(r"^- Event (\d+): ([0-9a-f]{64})$", regex.M)


def payload_digest(event: Event) -> str:
    return sha256(json.dumps([event.page.slug, event.title, event.markdown]))


def chain_digest(event: Event, before: Event | None) -> str:
    """Covers the payload's digest and not the payload, so that a payload can be erased.

    Of the candidate's id it covers the step from the event before. An import shifts all ids alike, and so keeps it.
    """
    earlier, step = (before.chain_digest, event.candidate - before.candidate) if before else ("", 0)
    moment = event.created_at.astimezone(UTC).isoformat()
    return sha256(json.dumps([earlier, event.sequence, step, event.actor, moment, event.payload_digest]))


def seal(event: Event, before: Event | None) -> Event:
    event.sequence = before.sequence + 1 if before else 1
    event.payload_digest = payload_digest(event)
    event.chain_digest = chain_digest(event, before)
    return event


def head() -> Event | None:
    return Event.objects.order_by("sequence").only("sequence", "candidate", "chain_digest").last()


def redaction_line(event: Event) -> str:
    return f"- Event {event.sequence}: {payload_digest(event)}"


def redacted_digests(records: Iterable[Event]) -> dict[int, str]:
    """By sequence, the digest that each redacted event now has. The chain vouches for them, in the erasure's event."""
    return {int(sequence): digest for record in records for sequence, digest in REDACTION.findall(record.markdown)}
