"""How many wordings have a term. Counting a common one is slow and its count hardly moves, so it is remembered."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache

from tenants.counting import LARGE
from tenants.scope import current_tenant_id
from tenants.sql import rows
from tenants.viewers import Viewer, current_viewer

COMMON = 50  # a term in this many wordings has its count remembered
DRIFT = 0.05  # by which the index may grow before terms are counted again
AUDIENCES = 64  # whose counts a process keeps: a tenant's members, or those of them in the same groups

COUNTS = "SELECT term, count(*) FROM wiki_posting WHERE term = ANY(%s::text[]) GROUP BY 1"
STARTING_ALIKE = """
SELECT term, found FROM unnest(%s::text[]) AS start, LATERAL (
    SELECT term, count(*) AS found FROM wiki_posting
    WHERE term >= start COLLATE "C" AND term < (start || chr(1114111)) COLLATE "C" GROUP BY 1
) AS alike
"""


@dataclass
class _Remembered:
    total: int = 0
    counts: dict[str, int] = field(default_factory=dict)


def counts_of(terms: Collection[str], total: int) -> dict[str, int]:
    """How many of the tenant's `total` wordings have each term. A term that none has is left out."""
    remembered = _remembered(current_tenant_id(), current_viewer())
    if total < LARGE or abs(total - remembered.total) > DRIFT * total:
        remembered.total, remembered.counts = total, {}
    known = remembered.counts
    counted = dict(rows(COUNTS, [sorted(term for term in terms if term not in known)]))
    known.update((term, count) for term, count in counted.items() if count >= COMMON)
    return {term: known[term] for term in terms if term in known} | counted


def counts_starting(starts: Collection[str]) -> dict[str, int]:
    """The count of every term that starts in one of these ways."""
    return dict(rows(STARTING_ALIKE, [sorted(starts)])) if starts else {}


@lru_cache(maxsize=AUDIENCES)
def _remembered(tenant: int | None, viewer: Viewer) -> _Remembered:
    return _Remembered()
