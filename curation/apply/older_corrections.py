"""Give a place to corrections that version 0.1 made. It closed the corrected claim, and stored the words apart."""

from curation.apply import corrections
from curation.apply.refitting import refitted
from curation.models import Candidate, Changeset, Decision, Status
from curation.operations import PlaceCorrection
from curation.planning.desk import Desk
from sources.models import Status as RevisionStatus
from wiki.models import Evidence
from wiki.store import evidence
from wiki.store.change import Change
from wiki.store.evidence import Citing


def without_a_place() -> list[Candidate]:
    apart = Evidence.objects.filter(closed_at=None, stands_for=None).values("source")
    made = Candidate.objects.filter(status=Status.APPROVED, changeset__corrects__isnull=False, undone_by=None)
    return [each for each in made.filter(changeset__source__in=apart).order_by("id") if _taken_out_by(each)]


def place(operation: PlaceCorrection, change: Change, desk: Desk) -> None:
    """The corrected claim gets its evidence back, and the editions that have come since are compared with it."""
    correction = Candidate.objects.select_related("changeset").get(pk=operation.candidate)
    typed = evidence.load(
        Evidence.objects.filter(source=correction.changeset.source_id, closed_at=None, stands_for=None)
    )
    if not (typed and (corrected := _taken_out_by(correction))):
        return
    closers = Evidence.objects.filter(pk__any=corrected).values("closed_by")
    refusals = Decision.objects.filter(candidate__in=closers, verdict=Decision.Verdict.REJECTED)
    refusals.update(lapsed_by=change.candidate)
    evidence.close(typed, change)
    evidence.add(list(corrected.values()), change)
    latest = Evidence.objects.filter(pk__any=corrected).latest("valid_to", "id")
    corrections.publish([refitted(row, latest) for row in typed.values()], latest.claim_id, change)
    desk.reopened.update(row.source for row in corrected.values())


def _taken_out_by(correction: Candidate) -> dict[int, Citing]:
    """The rows of the sources' own claim. If it corrected another correction, that one closed them."""
    closed = Evidence.objects.filter(closed_by=correction.pk, claim=correction.changeset.corrects_id or 0)
    earlier = Changeset.objects.filter(source__in=closed.values("source")).exclude(corrects=None)
    if first := Candidate.objects.filter(changeset__in=earlier, status=Status.APPROVED, pk__lt=correction.pk).first():
        return _taken_out_by(first)
    return evidence.load(closed.exclude(revision__status=RevisionStatus.RETRACTED))
