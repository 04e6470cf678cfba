"""Apply what is done to a source as a whole: retraction, authority, amendment and dates."""

from curation.compiler.periods import joined
from curation.models import Candidate
from curation.operations import Configure, Redate
from curation.planning.desk import Desk
from curation.planning.editions import stated_on
from sources.archives import retract_members
from sources.models import Revision, Source, Status
from sources.queries import timeline
from wiki.models import Evidence
from wiki.store import evidence
from wiki.store.change import Change


def source_of(candidate: Candidate) -> Source:
    return Source.objects.get(changesets=candidate.changeset_id)


def retract(source: Source, change: Change, desk: Desk) -> None:
    evidence.close(_published(source), change)
    source.revisions.update(status=Status.RETRACTED)
    desk.unsettled.add(source.pk)
    retract_members(source)


def configure(operation: Configure, candidate: Candidate, change: Change, desk: Desk) -> None:
    source = source_of(candidate)
    if operation.authority is not None:
        source.authority = operation.authority
    if operation.amends or operation.amends_none:
        source.amends_id = operation.amends
    candidate.changeset.author.signs(source).save()
    evidence.touch(_published(source).values(), change)
    desk.unsettled.add(source.pk)


def redate(operation: Redate, source: Source, change: Change, desk: Desk) -> None:
    """Whatever was published for a revision's days, kept claims included, is published for its new days."""
    before = timeline(source.revisions.all())
    readings = source.revisions.get(pk=operation.revision).readings()
    readings.update(effective_on=operation.day, effective_origin=Revision.DateOrigin.EDITOR)
    revisions = source.revisions.in_bulk()
    after, published = timeline(revisions.values()), _published(source)
    statements = {
        (pk, statement.start): statement
        for pk in {row.revision for row in published.values()}
        for statement in desk.statements(revisions[pk])
    }
    moved = []
    for row in published.values():
        statement = statements[row.revision, row.start]
        days = (after[pk] & statement.period for pk, window in before.items() if window & row.period)
        dated_row = row._replace(stated_on=stated_on(statement, revisions[row.revision].effective_on))
        moved += [dated_row.for_days(period) for period in joined(filter(None, days))]
    evidence.close(published, change)
    evidence.add(list(dict.fromkeys(moved)), change)
    desk.reopened.add(source.pk)


def _published(source: Source) -> dict[int, evidence.Citing]:
    return evidence.load(Evidence.objects.filter(source=source, closed_at=None))
