"""The tenant's one lock. Whoever plans, decides or applies does so at the desk, and so in turn."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from curation.compiler.statements import Extract, Statement
from curation.models import Candidate
from curation.planning.extracts import extract_of
from curation.planning.published import Published
from sources.models import Revision
from tenants.scope import lock
from tenants.viewers import reading_everything
from wiki.models import Event, Unlogged

# Work that can be cut hands the lock and its worker over after this long.
TURN_SECONDS = 2


@reading_everything()
def last_logged_at() -> datetime | None:
    # In this order, since a job turns the one into the other meanwhile.
    unlogged = Unlogged.objects.order_by("id").values_list("changed_at", flat=True).last()
    return unlogged or Event.objects.order_by("sequence").values_list("created_at", flat=True).last()


@dataclass
class Desk:
    # One time for all that the transaction writes, so that no `as_of` falls inside half an edition.
    at: datetime
    extracts: dict[int, Extract] = field(default_factory=dict)  # by revision
    reopened: set[int] = field(default_factory=set)  # sources of which every revision must be planned again
    unsettled: set[int] = field(default_factory=set)  # sources that have changed under their own pending candidates
    overtaken: set[int] = field(default_factory=set)  # sources whose pending candidates may have other rivals now
    undone: list[Candidate] = field(default_factory=list)  # whose verdicts an undo has taken back, or brought back
    published: Published = field(default_factory=Published)  # what has been read since the last apply
    taken: float = field(default_factory=time.monotonic)

    @classmethod
    def take(cls) -> "Desk":
        """Wait for the lock, and hold it until the transaction ends."""
        lock("wiki")
        now, last = timezone.now(), last_logged_at()
        return cls(max(now, last + timedelta(microseconds=1)) if last else now)  # Hosts' clocks differ.

    def mark_settled(self, sources: Collection[int]) -> None:
        for due in (self.reopened, self.unsettled, self.overtaken):
            due.difference_update(sources)

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() - self.taken >= TURN_SECONDS

    def statements(self, revision: Revision) -> tuple[Statement, ...]:
        if not revision.compile:
            return ()
        if revision.pk not in self.extracts:
            self.extracts[revision.pk] = extract_of(revision)
        return self.extracts[revision.pk].statements
