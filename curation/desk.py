"""The tenant's one lock. Whoever plans, decides or applies does so at the desk, and so in turn."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from curation.compiler.statements import Extract, Statement
from curation.extracts import extract_of
from sources.models import Revision
from tenants.scope import lock
from wiki.models import Event


@dataclass
class Desk:
    # One time for all that the transaction writes, so that no `as_of` falls inside half an edition.
    at: datetime
    extracts: dict[int, Extract] = field(default_factory=dict)  # by revision
    reopened: set[int] = field(default_factory=set)  # sources of which every revision must be planned again
    unsettled: set[int] = field(default_factory=set)  # sources whose pending candidates may have been overtaken

    @classmethod
    def take(cls) -> "Desk":
        """Wait for the lock, and hold it until the transaction ends."""
        lock("wiki")
        now = timezone.now()
        last = Event.objects.order_by("sequence").values_list("created_at", flat=True).last()
        return cls(max(now, last + timedelta(microseconds=1)) if last else now)  # hosts' clocks differ

    def statements(self, revision: Revision) -> tuple[Statement, ...]:
        if not revision.compile:
            return ()
        if revision.pk not in self.extracts:
            self.extracts[revision.pk] = extract_of(revision)
        return self.extracts[revision.pk].statements
