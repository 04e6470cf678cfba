"""The one way out of the queue, whether a person, the policy or events decided."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curation.annotations.progress import follow_up, summarise_again
from curation.apply import decisions, door
from curation.apply.checks import objection_to
from curation.inbox.queueing import queue_telling
from curation.models import Candidate, Kind, Resolution, Status
from curation.planning import watching
from curation.planning.desk import Desk
from curation.planning.published import Published
from sources import derivation
from sources.models import Revision
from tenants import jobs
from tenants.actors import TRAIL, Actor
from tenants.llm.setup import compile_model
from tenants.viewers import reading_everything
from tenants.webhooks.models import EventType
from tenants.webhooks.outbox import announce
from wiki.answers import overtaking
from wiki.models import Hold, Unlogged

APPLYING_JOB = "curation.tasks.continue_applying"
LOGGING_JOB = "curation.tasks.log_pages"
TOPICS_JOB = "curation.tasks.gather_topics"
SUSPECTING_JOB = "curation.lint.running.suspect_new_claims"
RESUMING_JOB = "curation.rebuild.tasks.resume"


class Verdict(NamedTuple):
    status: Status
    by: Actor
    reason: str = ""
    reviewed: bool = False  # A person gave it.
    resolution: Resolution | None = None  # Of a contradiction. With none, the one proposed, or else a dispute.


def obsolete(reason: str, *, by: Actor = TRAIL) -> Verdict:
    return Verdict(Status.OBSOLETE, by, reason)


@reading_everything()
def conclude(verdicts: Iterable[tuple[Candidate, Verdict]], desk: Desk) -> None:
    """Give saved candidates their verdicts, and publish those that are approved.

    The approval of a proposal that no longer holds makes it obsolete instead.
    """
    checked = [(candidate, _checked(candidate, verdict)) for candidate, verdict in verdicts]
    _record(checked, desk)
    announce(EventType.CANDIDATE_DECIDED, [candidate.pk for candidate, _ in checked])
    if reviewed := [each for each, verdict in checked if verdict.reviewed and each.changeset.revision_id]:
        decisions.note_decided_again(reviewed, desk)
    dropped = [candidate for candidate, _ in checked if candidate.status != Status.APPROVED]
    Hold.objects.filter(candidate__any=[each.pk for each in dropped], closed_at=None).update(closed_at=desk.at)
    for candidate in dropped:
        if candidate.status == Status.REJECTED:
            decisions.remember_rejection(candidate, desk)
    rejected = (each.changeset.revision_id for each in dropped if each.status == Status.REJECTED)
    summarise_again(set(filter(None, rejected)))
    if approved := [candidate for candidate, _ in checked if candidate.status == Status.APPROVED]:
        publish(approved, desk)
    _resume_rebuild({each.changeset.source_id for each, verdict in checked if verdict.reviewed})


@reading_everything()
def publish(approved: Sequence[Candidate], desk: Desk) -> None:
    """Apply as much as one turn allows, and set going all that follows from a change to the wiki."""
    change = door.apply(approved, desk)
    desk.published = Published()
    desk.overtaken |= watching.overtaken_by(change, changes_a_source=change.reweighs_a_source)
    if not all(candidate.applied_at for candidate in approved):
        queue_applying()
    if compile_model():
        follow_up(with_later_pages=True)
    queue_logging()
    since = min(candidate.pk for candidate in approved)
    if change.wordings:
        queue_topics(since=since)
    if change.claims:
        overtaking.queue_checking(since=since)
        if not jobs.queued(SUSPECTING_JOB).filter(target__lte=since).exists():  # One serves a whole import.
            jobs.enqueue(SUSPECTING_JOB, since, lane="lint", priority=-3)
    queue_telling()


def queue_applying() -> None:
    jobs.enqueue_once(APPLYING_JOB, lane="apply", priority=2)


def queue_logging() -> None:
    """What an import adds is logged when it has ended, so that a page gets one event for it. The rest is urgent."""
    if Unlogged.objects.exists():
        is_urgent = Unlogged.objects.filter(weight__gte=Unlogged.Weight.CHANGE).exists()
        # One that is queued already would not do. It needs no lock, so it could run and end before this commits.
        jobs.enqueue(LOGGING_JOB, 0, lane="log", priority=2 if is_urgent else -2)


def queue_topics(*, since: int, group: int | None = None) -> None:
    """One job for a whole import, run after it, so that topics are judged on all of it. Its lane names its group."""
    lane = f"topics {group}" if group else "topics"
    if not jobs.queued(TOPICS_JOB).filter(target__lte=since, lane=lane).exists():
        jobs.enqueue(TOPICS_JOB, since, lane=lane, priority=-1)


def _resume_rebuild(sources: set[int | None]) -> None:
    """A rebuild passes over what editors have yet to decide on, so it goes on when they have."""
    if sources and Revision.objects.filter(source__in=sources, version__lt=derivation.VERSION).exists():
        jobs.enqueue_once(RESUMING_JOB, lane="resume", priority=jobs.UNNOTICED - 1)


def _checked(candidate: Candidate, verdict: Verdict) -> Verdict:
    if verdict.status == Status.APPROVED and (cause := objection_to(candidate)):
        return obsolete(cause)
    return verdict


def _record(verdicts: Sequence[tuple[Candidate, Verdict]], desk: Desk) -> None:
    alike = defaultdict(list)
    for candidate, verdict in verdicts:
        is_resolved = verdict.status == Status.APPROVED and candidate.kind == Kind.CONTRADICTION
        resolution = (verdict.resolution or candidate.proposed_resolution or Resolution.DISPUTE) if is_resolved else ""
        alike[verdict, resolution].append(candidate)
    for (verdict, resolution), candidates in alike.items():
        columns = {
            "status": verdict.status,
            "reason": verdict.reason,
            "reviewed": verdict.reviewed,
            "resolution": resolution,
            "decided_by": verdict.by.name,
            "decider_id": verdict.by.user_id,
            "decided_at": desk.at,
        }
        Candidate.objects.filter(pk__any=[candidate.pk for candidate in candidates]).update(**columns)
        for candidate in candidates:
            for name, value in columns.items():
                setattr(candidate, name, value)
