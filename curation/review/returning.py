"""Put back in the queue what an undo has reopened. A revision's candidates come back by being planned again."""

from collections.abc import Sequence

from curation.apply.checks import objection_to
from curation.apply.erasure.traces import ERASED
from curation.apply.standing import standing
from curation.inbox.queueing import note_waiting
from curation.models import Candidate, Finding, Kind, Status
from curation.operations import DropTopic, Naming, Operation, Topic, title_of
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.policy.returns import WAS_UNDONE
from curation.review.verdicts import conclude, obsolete
from wiki.models import Alias, Hold


def follow_undos(desk: Desk) -> None:
    marked = {candidate.pk: candidate for candidate in desk.undone}
    desk.undone = []
    for candidate in marked.values():
        if not candidate.changeset.revision_id:
            _withdraw_returned(candidate, desk)
            if (candidate.undone_by_id or candidate.partly_undone_by_id) and candidate.has_waited:
                _propose_again(candidate, _undone_operations(candidate), WAS_UNDONE, desk)
        if candidate.undone_by_id:
            _revive_what_it_overtook(candidate, desk)


def _withdraw_returned(candidate: Candidate, desk: Desk) -> None:
    """An earlier undo of it may have left a copy waiting."""
    operations = set(candidate.operations)
    waiting = candidate.changeset.candidates.filter(status=Status.PENDING)
    copies = [each for each in waiting if operations.issuperset(each.operations)]
    Finding.objects.filter(candidate__in=copies).update(candidate=candidate)
    conclude(((each, obsolete("The undo that returned it to the queue has changed.")) for each in copies), desk)


def _undone_operations(candidate: Candidate) -> list[Operation]:
    """Topics can be undone one page at a time, and those that return may be decided one by one."""
    if candidate.kind != Kind.TOPIC:
        return candidate.operations
    topics = [each for each in candidate.operations if isinstance(each, Naming)]
    keys = Alias.objects.filter(key__any={key for topic in topics for key in topic.keys}, closed_at=None)
    named = dict(keys.values_list("key", "page"))
    later = standing().filter(changeset=candidate.changeset_id, pk__gt=candidate.pk)
    decided = {operation for each in later for operation in each.operations}
    undecided = [topic for topic in topics if topic not in decided]
    dropping = [each for each in undecided if isinstance(each, DropTopic) and each.page in map(named.get, each.keys)]
    staying = named.keys() - {key for topic in dropping for key in topic.keys}
    return [*dropping, *(each for each in undecided if isinstance(each, Topic) and not staying >= set(each.keys))]


def _revive_what_it_overtook(undone: Candidate, desk: Desk) -> None:
    """Its verdict made these obsolete, and they may hold again."""
    overtaken = Candidate.objects.filter(status=Status.OBSOLETE, decided_at=undone.decided_at)
    for candidate in overtaken.exclude(changeset=undone.changeset_id).select_related("changeset").order_by("id"):
        changeset = candidate.changeset
        if changeset.revision_id and changeset.source_id:
            desk.reopened.add(changeset.source_id)
        elif not changeset.candidates.filter(pk__gt=candidate.pk).exclude(status=Status.OBSOLETE).exists():
            _propose_again(candidate, candidate.operations, "What had overtaken it was undone.", desk)


def _propose_again(original: Candidate, operations: Sequence[Operation], reason: str, desk: Desk) -> None:
    operations = [operation for operation in operations if title_of(operation) != ERASED]
    if not operations or original.summary == ERASED:
        return
    copy = draft(original.changeset, Kind(original.kind), operations)
    copy.summary, copy.confidence, copy.reason = original.summary, original.confidence, reason
    if objection_to(copy):
        return
    copy.save()
    note_waiting([copy])
    flags = Hold.objects.filter(candidate=original.pk).values("claim_id", "flag", "keys", "valid_from", "valid_to")
    Hold.objects.bulk_create(Hold(candidate=copy.pk, recorded_at=desk.at, **flag) for flag in flags)
    Finding.objects.filter(candidate=original).update(candidate=copy, dismissed_by="")
