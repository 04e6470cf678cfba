"""Which retractions took which sources out."""

from collections.abc import Collection

from django.db.models import Q

from curation.models import Candidate, Kind
from curation.operations import Retract


def retracted_by(candidate: Candidate) -> list[int]:
    """Its changeset's source, and an archive's files. None if it is no retraction of a source."""
    operation, source = candidate.operations[0], candidate.changeset.source_id
    return [source, *operation.members] if source and isinstance(operation, Retract) else []


def retractions_by_people(sources: Collection[int]) -> dict[int, Candidate]:
    """What only followed its file out of a folder or an archive is left out, since it may follow it back in."""
    return {
        source: each for source, each in retractions_of(sources).items() if each.reviewed or each.changeset.proposer_id
    }


def retractions_of(sources: Collection[int]) -> dict[int, Candidate]:
    """For each source that has one, the latest retraction that has not been undone."""
    applied = Candidate.objects.filter(kind=Kind.RETRACT, changeset__revision=None, undone_by=None)
    naming = Q(changeset__source__any=sources) | Q(payload__0__has_key="members")
    found = applied.filter(naming, applied_at__isnull=False).select_related("changeset").order_by("applied_at", "id")
    wanted = set(sources)
    return {source: each for each in found for source in retracted_by(each) if source in wanted}
