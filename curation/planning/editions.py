"""A revision as planning and applying see it: with its changeset, and the days on which it applies."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from curation.compiler.precedence import Origin
from curation.compiler.statements import Statement
from curation.models import Changeset
from curation.planning.matching import origins
from sources.dating import Period
from sources.models import Revision
from sources.queries import timeline

NO_DAYS = Period(date.min, date.min)


@dataclass(frozen=True, eq=False)
class Edition:
    changeset: Changeset
    revision: Revision
    origin: Origin
    window: Period  # It is empty if the revision is retracted, or later ones cover all its days.

    @property
    def source(self) -> int:
        return self.revision.source_id

    @property
    def overlapping(self) -> Q:
        """Selects the rows that apply on some day of its window."""
        return Q(valid_from__lt=self.window.end, valid_to__gt=self.window.start)

    def days_of(self, statement: Statement) -> Period:
        return self.window & statement.period

    def stated_on(self, statement: Statement) -> date | None:
        return stated_on(statement, self.revision)


def editions_of(changesets: Collection[Changeset]) -> list[Edition]:
    """For changesets of revisions, in the order given."""
    by_source = defaultdict(list)
    revisions = Revision.objects.filter(source__any={each.source_id for each in changesets}).select_related("source")
    for revision in revisions:
        by_source[revision.source_id].append(revision)
    windows = {pk: window for found in by_source.values() for pk, window in timeline(found).items()}
    wanted = {each.revision_id: each for each in changesets}
    origin_of = origins(revision.pk for revision in revisions if revision.pk in wanted)
    editions = {}
    for revision in revisions:
        if changeset := wanted.get(revision.pk):
            changeset.revision, changeset.source = revision, revision.source
            editions[changeset] = Edition(
                changeset, revision, origin_of[revision.pk], windows.get(revision.pk, NO_DAYS)
            )
    return [editions[changeset] for changeset in changesets]


def stated_on(statement: Statement, revision: Revision) -> date | None:
    """A sentence's own "from" dates it more exactly than its document's effective date does."""
    return statement.period.start if statement.period.start > date.min else revision.effective_on
