"""What a check reports, and the words that summaries share."""

from collections.abc import Collection
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

from curation.models import Kind
from curation.operations import Operation

MAX_LISTED = 3


class Fix(NamedTuple):
    kind: Kind
    operation: Operation
    title: str


@dataclass(frozen=True)
class Found:
    """With its kind and `source`, `key` is its identity from run to run. So a key holds no count, and no row's id."""

    key: tuple[object, ...]
    summary: str
    source: int | None = None
    page: int | None = None
    other_page: int | None = None
    claim: int | None = None
    other: int | None = None
    answer: int | None = None
    fix: Fix | None = None
    sources: Collection[int] = ()  # any others that the summary tells of. It is hidden from those who may not read one


def listed(names: Collection[str], *, most: int = MAX_LISTED) -> str:
    """As in "a, b, c and 4 more"."""
    shown = sorted(names)[:most]
    *first, last = [*shown, f"{len(names) - most:,} more"] if len(names) > most else shown
    return f"{', '.join(first)} and {last}" if first else last


def quoted(text: str) -> str:
    return f"“{shorten(text, 300, placeholder='…') if ' ' in text[:300] else text[:300]}”"
