"""The one door into the wiki. The database's trigger refuses any write that does not come through here."""

from collections.abc import Sequence
from dataclasses import replace

from curation import findings, operations
from curation.apply import (
    articles,
    claims,
    corrections,
    edits,
    filed_answers,
    older_corrections,
    protection,
    regrouping,
    relations,
    restoring,
    sources,
    undo,
    written,
)
from curation.apply.erasure import concealing, erasing
from curation.apply.new_days import note_days_passed
from curation.models import Candidate
from curation.operations import Add, Naming, Operation, Reaffirm, Topic
from curation.planning.corrections import places_of
from curation.planning.desk import Desk
from tenants.sql import local_setting
from wiki.history import events
from wiki.history.events import Author, Weight
from wiki.models import Hold
from wiki.store import indexing
from wiki.store.change import Change

# One apply does this much work at most, so that the lock is never held for long. A new claim is one unit of it.
MOST_WORK = 2500
WORK_OF_A_CANDIDATE = 10
WORK_OF = {Reaffirm.action: 0, Topic.action: 25}  # A topic looks through the wiki for its mentions.

Portion = tuple[Candidate, list[Operation]]  # The operations of a candidate that one apply carries out.


def apply(candidates: Sequence[Candidate], desk: Desk) -> Change:
    """Carry out approved candidates in order, as far as one apply goes. Those that it finishes get `applied_at`."""
    note_days_passed(desk)
    portions = _portions(candidates)
    ids = [candidate.pk for candidate, _ in portions]
    change = Change(desk.at, ids[0])
    Hold.objects.filter(candidate__any=ids, closed_at=None).update(closed_at=desk.at)
    with local_setting("trail.candidate", str(ids[0])):
        # A revision's operations are carried out together, since an import has thousands.
        claims.publish([portion for portion in portions if portion[0].changeset.revision_id], change, desk)
        for candidate, portion in portions:
            if not candidate.changeset.revision_id:
                change.candidate = candidate.pk
                for operation in portion:
                    _carry_out(operation, candidate, change, desk)
        regrouping.follow(change)
        corrections.follow(change)
        protection.follow([each.pk for each, portion in portions if _may_move_claims(portion)], change)
        indexing.find_earlier_mentions(change.new_keys)
        relations.derive(change)
        filed_answers.follow(change)
        findings.raise_ignored_amendments(change)
        events.note_touched(change, {candidate.pk: _author(candidate, portion) for candidate, portion in portions})
    for candidate, portion in portions:
        candidate.applied += len(portion)
        if candidate.applied == len(candidate.payload):
            candidate.applied_at = desk.at
    Candidate.objects.bulk_update([candidate for candidate, _ in portions], ["applied", "applied_at"])
    return change


def _portions(candidates: Sequence[Candidate]) -> list[Portion]:
    portions: list[Portion] = []
    work = 0
    for candidate in candidates:
        portion = []
        for stored in candidate.payload[candidate.applied :]:
            portion.append(Operation.from_json(stored))
            work += WORK_OF.get(stored["action"], 1)
            if work >= MOST_WORK:
                break
        portions.append((candidate, portion))
        work += WORK_OF_A_CANDIDATE
        if work >= MOST_WORK:
            break
    return portions


def _carry_out(operation: Operation, candidate: Candidate, change: Change, desk: Desk) -> None:
    match operation:
        case operations.Remove():
            claims.remove([operation.claim], change, desk)
        case operations.Move():
            for claim in sorted({operation.claim, *places_of(operation.claim)}):
                edits.move(replace(operation, claim=claim), change)
        case operations.Resolve():
            edits.resolve(operation, candidate, change)
        case operations.Topic():
            edits.name_page(operation, change)
        case operations.DropTopic():
            edits.drop_names(operation, change)
        case operations.Rename():
            edits.rename(operation, change)
        case operations.Merge():
            edits.merge(operation, change)
        case operations.File():
            edits.file(operation, change)
        case operations.Revert():
            undo.revert(operation, change, desk)
        case operations.Restore():
            restoring.restore(operation, change, desk)
        case operations.PlaceCorrection():
            older_corrections.place(operation, change, desk)
        case operations.Retract():
            sources.retract(sources.source_of(candidate), change, desk, members=operation.members)
        case operations.Configure():
            sources.configure(operation, candidate, change, desk)
        case operations.Redate():
            sources.redate(operation, candidate, change, desk)
        case operations.Erase():
            erasing.erase(candidate, change, desk)
        case operations.Conceal():
            concealing.conceal(operation, candidate, change, desk)
        case operations.SetSection():
            articles.set_section(operation, change)
        case operations.MarkRepeat():
            written.mark_repeat(operation.wording, operation.original, change)
        case operations.Judge():
            written.judge(operation, candidate, change)
        case _:
            raise ValueError(f"Only a revision can {operation.action}.")


def _may_move_claims(portion: list[Operation]) -> bool:
    """An undo is left out, since it takes claims back to where the policy had them."""
    return not all(isinstance(each, Add | Naming | operations.Revert) for each in portion)


def _author(candidate: Candidate, portion: list[Operation]) -> Author:
    only_adds = all(isinstance(each, Add | Reaffirm | Naming) and not operations.rivals_of(each) for each in portion)
    if candidate.reviewed:
        return Author(
            candidate.decided_by, Weight.APPROVED_ADDITION if only_adds else Weight.APPROVED_CHANGE, only_adds
        )
    return Author(candidate.decided_by, Weight.ADDITION if only_adds else Weight.CHANGE, only_adds)
