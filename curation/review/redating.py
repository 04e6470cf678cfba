"""Jobs that propose what follows when Trail comes to read a revision's date differently."""

from django.db.models import Q

from curation.models import Kind
from curation.operations import Configure
from curation.planning import matching
from curation.planning.desk import Desk
from curation.review import editing
from curation.review.actions import propose
from sources.dating import own_date
from sources.document import Document
from sources.models import Revision, Source
from sources.queries import READY
from tenants import days, jobs
from tenants.actors import TRAIL
from tenants.models import Job
from wiki.models import Evidence, Relation

OPENING_CHUNKS = 15


def resolve_dates(job: Job) -> None:
    """The tenant has chosen a locale. Each job takes one revision, which is the first after its target."""
    with jobs.finishing(job):
        unresolved = Revision.objects.filter(effective_origin=Revision.DateOrigin.UNRESOLVED, status__in=READY)
        if not (revision := unresolved.filter(pk__gt=job.target).order_by("pk").first()):
            return
        chunks = revision.chunks.order_by("start")[:OPENING_CHUNKS]
        blocks = tuple(block for chunk in chunks for block in chunk.passage.blocks)
        stated = own_date(Document(blocks, "", front_matter=revision.front_matter), "", days.locale())
        if stated and len(stated.readings) == 1:
            editing.redate_revision(revision, stated.readings[0], actor=TRAIL)
        jobs.enqueue(job.name, revision.pk, lane=job.lane)


def reopen_conflicts(job: Job) -> None:
    """Front matter's `date` once decided conflicts. Each job takes one source, which is the first after its target."""
    with jobs.finishing(job):
        desk = Desk.take()
        if later := [source for source in _decided_by_dates_of_making() if source > job.target]:
            source = Source.objects.get(pk=min(later))
            summary = f"Compare {source.name} with other sources again: its date says only when it was written"
            propose(Kind.EDIT, [Configure()], summary, desk, TRAIL, source=source)
            jobs.enqueue(job.name, source.pk, lane=job.lane)


def _decided_by_dates_of_making() -> set[int]:
    """The sources of notes that supersede or are superseded, where no amendment or editor is the cause."""
    standing = Relation.objects.filter(kind=Relation.Kind.SUPERSEDES, closed_at=None)
    pairs = list(standing.values_list("claim", "other"))
    claims = {claim for pair in pairs for claim in pair}
    evidence = Evidence.objects.filter(claim__any=claims, closed_at=None)
    of_a_note = Q(revision__effective_origin=Revision.DateOrigin.FRONT_MATTER, revision__effective_on=None)
    notes = dict(evidence.filter(of_a_note, stated_on=None).values_list("claim", "source"))
    revision_of = dict(evidence.values_list("claim", "revision"))
    origins, decided = matching.origins(revision_of.values()), matching.pair_decisions(claims)
    return {
        notes[claim]
        for winner, loser in pairs
        if frozenset((winner, loser)) not in decided and {winner, loser} <= revision_of.keys()
        if not origins[revision_of[winner]].amends(origins[revision_of[loser]])
        for claim in (winner, loser)
        if claim in notes
    }
