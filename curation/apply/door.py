"""The one door into the wiki. The database's trigger refuses any write that does not come through here."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby

from django.db.models import Func, IntegerField

from curation import findings
from curation.annotations.progress import follow_up
from curation.apply import claims, edits, relations, restoring, sources, undo, written
from curation.apply.catching_up import queue_logging
from curation.apply.erasure import concealing, step
from curation.models import Candidate, Kind
from curation.operations import Action, Operation
from curation.planning import watching
from curation.planning.desk import Desk
from curation.planning.published import Published
from tenants import jobs
from tenants.llm.setup import compile_model
from tenants.models import Job
from tenants.scope import local_setting
from wiki.history import events
from wiki.models import Hold
from wiki.store import indexing
from wiki.store.change import Change

BATCH = 2500  # operations in one transaction. A job applies the rest, so the lock is never held for long
TOPICS_BATCH = 100  # each looks through the wiki for its mentions
TOPICS_JOB = "curation.tasks.gather_topics"

Step = Callable[[Candidate, list[Operation], Change, Desk], None]
STEPS: dict[Action, Step] = {
    Action.ADD: claims.publish,
    Action.REAFFIRM: claims.publish,
    Action.REWORD: claims.publish,
    Action.REPLACE: claims.publish,
    Action.WITHDRAW: claims.publish,
    Action.CORRECT: claims.publish,
    Action.REMOVE: edits.remove,
    Action.MOVE: edits.move,
    Action.RESOLVE: edits.resolve,
    Action.TOPIC: edits.name_pages,
    Action.RENAME: edits.rename,
    Action.MERGE: edits.merge,
    Action.FILE: edits.file,
    Action.RETRACT: sources.retract,
    Action.CONFIGURE: sources.configure,
    Action.REDATE: sources.redate,
    Action.ERASE: step.erase,
    Action.CONCEAL: concealing.conceal,
    Action.REVERT: undo.revert,
    Action.LEAD: written.lead,
    Action.REPEAT: written.repeat,
    Action.JUDGE: written.judge,
    Action.RESTORE: restoring.restore,
}


def apply(candidate: Candidate, desk: Desk, *, queue_rest: bool = True) -> None:
    """Apply the next batch of an approved candidate's operations."""
    # Reaffirming costs next to nothing.
    size = {Kind.REAFFIRM: len(candidate.payload), Kind.TOPIC: TOPICS_BATCH}.get(Kind(candidate.kind), BATCH)
    batch = [Operation.from_json(stored) for stored in candidate.payload[candidate.applied : candidate.applied + size]]
    only_adds = all(operation.action == Action.TOPIC for operation in batch)
    change = Change(candidate.pk, candidate.decided_by, candidate.reviewed, desk.at, only_adds=only_adds)
    Hold.objects.filter(candidate=candidate.pk, closed_at=None).update(closed_at=desk.at)
    with local_setting("trail.candidate", str(candidate.pk)):
        for take, operations in groupby(batch, key=lambda operation: STEPS[operation.action]):
            take(candidate, list(operations), change, desk)
        _derive(change)

    candidate.applied += len(batch)
    if candidate.applied == len(candidate.payload):
        candidate.applied_at = desk.at
    elif queue_rest:
        queue_applying(candidate)
    candidate.save(update_fields=["applied", "applied_at"])
    _follow_up([candidate], change, desk)


def apply_as_one(candidates: Sequence[Candidate], desk: Desk) -> None:
    """Apply many small candidates of one changeset. Each page that they change gets one event, in the last's name."""
    last, ids = candidates[-1], [candidate.pk for candidate in candidates]
    change = Change(last.pk, last.decided_by, last.reviewed, desk.at)
    Hold.objects.filter(candidate__any=ids, closed_at=None).update(closed_at=desk.at)
    with local_setting("trail.candidate", str(last.pk)):
        for candidate in candidates:
            change.candidate = candidate.pk
            claims.publish(candidate, candidate.operations, change, desk)
        _derive(change)
    _note_applied(candidates, desk)
    _follow_up(candidates, change, desk)


def queue_applying(candidate: Candidate) -> None:
    jobs.enqueue("curation.tasks.continue_applying", candidate.pk, lane="apply", priority=2)


def apply_together(candidates: Sequence[Candidate], desk: Desk, *, contested: Container[str] = ()) -> None:
    """Apply what the policy approves of several new sources as one, so that a page that they share is rendered once.

    `contested` has the fingerprints of the statements that conflict with a published claim.
    """
    last = candidates[-1]
    change = Change(last.pk, last.decided_by, last.reviewed, desk.at, only_adds=True)
    with local_setting("trail.candidate", str(last.pk)):
        claims.publish_newcomers(candidates, change, desk, contested)
        _derive(change)
    _note_applied(candidates, desk)
    _follow_up(candidates, change, desk)


def _note_applied(candidates: Sequence[Candidate], desk: Desk) -> None:
    size = Func("payload", function="jsonb_array_length", output_field=IntegerField())
    Candidate.objects.filter(pk__any=[candidate.pk for candidate in candidates]).update(
        applied=size, applied_at=desk.at
    )


def _derive(change: Change) -> None:
    indexing.find_earlier_mentions(change.new_keys)
    relations.resolve(change)
    findings.raise_ignored_amendments(change)
    events.record(change)


def _follow_up(candidates: Sequence[Candidate], change: Change, desk: Desk) -> None:
    first = candidates[0]
    desk.published = Published()
    changes_a_source = first.payload[0]["action"] == Action.CONFIGURE
    desk.overtaken |= watching.overtaken_by(change, changes_a_source=changes_a_source)
    if change.put_off:
        queue_logging()
    if change.wordings:
        _look_for_topics(first)
    if (change.wordings or change.claims or change.keys or first.kind == Kind.REAFFIRM) and compile_model():
        follow_up(since=first)


def _look_for_topics(candidate: Candidate) -> None:
    """One job for a whole import, run last, so that topics are judged on all of it."""
    queued = Job.objects.filter(tenant=candidate.tenant_id, lane="topics", status=Job.Status.QUEUED)
    if not queued.filter(target__lte=candidate.pk).exists():
        jobs.enqueue(TOPICS_JOB, candidate.pk, lane="topics", priority=-1)
