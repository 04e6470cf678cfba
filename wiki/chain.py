"""The hashes that chain a tenant's events."""

import json
from datetime import UTC

from sources.digests import sha256
from wiki.models import Event


def payload_digest(event: Event) -> str:
    return sha256(json.dumps([event.title, event.markdown]))


def chain_digest(event: Event, before: str) -> str:
    """Covers the payload's digest and not the payload, so that a payload can be erased."""
    moment = event.created_at.astimezone(UTC).isoformat()
    return sha256(
        json.dumps(
            [before, event.sequence, event.page.slug, event.candidate, event.actor, moment, event.payload_digest]
        )
    )
