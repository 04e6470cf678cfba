"""A revision as planning and applying see it: with its changeset, and the days on which it applies."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import Q

from curation.compiler.precedence import Origin
from curation.compiler.statements import Statement
from curation.models import Changeset
from curation.planning.matching import origins
from sources.dating import NO_DAYS, Period
from sources.models import Revision
from sources.queries import timeline
from wiki.models import Evidence


@dataclass(frozen=True, eq=False)
class Edition:
    changeset: Changeset
    revision: Revision
    origin: Origin
    window: Period  # It is empty if the revision is retracted, or later ones cover all its days.
    effective_on: date | None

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
        return stated_on(statement, self.effective_on)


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
            window = windows.get(revision.pk, NO_DAYS)
            editions[changeset] = Edition(changeset, revision, origin_of[revision.pk], window, revision.effective_on)
    return [_in_its_place(editions[changeset]) for changeset in changesets]


def _in_its_place(edition: Edition) -> Edition:
    """A correction is planned with the origin and the days of the claim that it corrects."""
    if not (edition.changeset.corrects_id and edition.window):
        return edition
    rows = Evidence.objects.filter(claim=edition.changeset.corrects_id, closed_at=None).select_related("stands_for")
    if not (places := [row.place for row in rows.order_by("valid_to", "id")]):
        return edition
    last, days = places[-1], Period(min(place.valid_from for place in places), places[-1].valid_to)
    origin = origins([last.revision_id])[last.revision_id]
    return replace(edition, origin=origin, window=days, effective_on=last.stated_on)


def stated_on(statement: Statement, effective_on: date | None) -> date | None:
    """A sentence's own "from" dates it more exactly than its document's effective date does."""
    return statement.period.start if statement.period.start > date.min else effective_on
