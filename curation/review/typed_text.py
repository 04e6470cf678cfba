"""What editors say in their own words. It becomes a source in their name, and goes through the queue."""

from collections.abc import Sequence

from curation.apply import older_corrections
from curation.compiler.correcting import altered_lead_in, own_words
from curation.compiler.statements import Extract
from curation.models import Candidate, Changeset, Compilation, Kind, Status
from curation.operations import PlaceCorrection, Publish, rivals_of
from curation.planning.desk import Desk
from curation.planning.extracts import compile_chunks, compile_correction
from curation.policy.rulings import current_policy
from curation.review import access, queue
from curation.review.actions import approve, propose
from curation.review.editing import claim_in_force
from sources.actions import record_typed_text
from tenants import days, jobs
from tenants.actors import TRAIL, Actor
from tenants.errors import Refusal
from tenants.models import Job
from tenants.viewers import reading_everything
from wiki.models import Claim, Evidence, Page


def add_claim(page: Page, text: str, *, actor: Actor, section: Sequence[str] = ()) -> Candidate:
    groups = access.groups_of_typed_text(page, corrected=None)
    revision = record_typed_text(text, title=page.title, section=section, actor=actor, groups=groups)
    return _propose(compile_chunks(revision), Changeset.by(actor, title=f"Add to {page.title}", page=page))


def correct_claim(claim: Claim, text: str, *, actor: Actor) -> Candidate:
    return _correct(claim_in_force(claim).best, text, actor)


def approve_corrected(candidate_id: int, position: int, text: str, *, actor: Actor, reason: str = "") -> Candidate:
    """Approve one item in an editor's words. Both steps have one time, so the wiki never says the source's."""
    if current_policy().second_editor:
        raise Refusal("The policy lets nobody approve their own words. Reject the claim, and add yours to its page.")
    desk = Desk.take()
    approved = approve(candidate_id, actor=actor, only=[position], reason=reason, desk=desk)
    (operation,), revision = approved.operations, approved.changeset.revision
    if not revision or not isinstance(operation, Publish) or operation.rivals:
        raise Refusal("Only a new or changed claim that conflicts with no other can be corrected first.")
    start = desk.statements(revision)[operation.statement].start
    row = Evidence.objects.filter(opened_by=approved.pk, revision=revision, start=start).last()
    if not row or row.valid_to <= days.today(desk.at):
        raise Refusal("This claim is of an edition that no longer applies, so there is nothing to correct.")
    correction = _correct(row, text, actor, desk)
    if any(map(rivals_of, correction.operations)):
        raise Refusal("Your wording conflicts with another source. Approve the claim, then propose the correction.")
    if correction.status == Status.PENDING:
        return approve(correction.pk, actor=actor, reason=reason, desk=desk)
    return correction


def place_older_corrections(job: Job) -> None:
    """An upgrade queues this once."""
    with jobs.finishing(job):
        desk = Desk.take()
        if operations := [PlaceCorrection(candidate=each.pk) for each in older_corrections.without_a_place()]:
            summary = "Put earlier corrections in the places of what they correct, so that new editions meet them"
            propose(Kind.EDIT, operations, summary, desk, TRAIL)


def _correct(row: Evidence, text: str, actor: Actor, desk: Desk | None = None) -> Candidate:
    wording = row.wording
    words = own_words(" ".join(text.split()), text=wording.text, quote=wording.quote, columns=wording.layout["columns"])
    if words.split() == (wording.text if wording.is_part else wording.quote).split():
        raise Refusal("The claim says that already. Change its words, or leave it as it is.")
    if lead_in := altered_lead_in(words, wording.context):
        raise Refusal(
            f"“{lead_in}” governs this claim and is no part of it. "
            "Correct it where it is a claim of its own, or else revise the source."
        )
    if row.stands_for_id:  # It takes over from the whole of the earlier correction, which may have more sentences.
        earlier = row.revision.text.encode()
        words = f"{earlier[: row.start].decode()}{words}{earlier[row.end :].decode()}"
    groups = access.groups_of_typed_text(row.page, corrected=row.claim_id)
    revision = record_typed_text(words, title=row.place.wording.title, section=(), actor=actor, groups=groups)
    title = f"Correct a claim on {row.page.title}, to: {words}"
    changeset = Changeset.by(actor, title=title, page=row.page, corrects=row.claim)
    return _propose(compile_correction(revision, row.place), changeset, desk)


@reading_everything()
def _propose(compiled: tuple[Compilation, Extract], changeset: Changeset, desk: Desk | None = None) -> Candidate:
    compilation, extract = compiled
    if not extract.statements:
        raise Refusal("There is no statement in that text.")
    changeset.revision, changeset.source = compilation.revision, compilation.revision.source
    desk = desk or Desk.take()
    changeset.created_at = desk.at
    changeset.save()
    queue.take_in([compiled], desk)
    if not (candidate := changeset.candidates.last()):
        raise Refusal("That text applies on no day.")
    return candidate
