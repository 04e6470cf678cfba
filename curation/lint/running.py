"""Run the checks, and bring the findings into line with what they report."""

import time
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from curation.apply.checks import check
from curation.findings import FIX_WAITS, LINT, LINT_JOB, open_findings
from curation.inbox.queueing import note_waiting
from curation.lint.checks import (
    broken_links,
    contradictions,
    coverage,
    duplicates,
    editions,
    gaps,
    integrity,
    missing_sources,
    missing_topics,
    orphans,
    promotions,
    reviews,
    stale,
)
from curation.lint.report import Fix, Found
from curation.models import DECIDED, Candidate, Changeset, Finding, Kind, Status
from curation.planning.candidates import draft
from curation.planning.desk import TURN_SECONDS, Desk
from curation.review.verdicts import conclude, obsolete, queue_logging
from sources.digests import digest
from tenants import jobs
from tenants.errors import Refusal
from tenants.models import Job, Tenant
from tenants.scope import lock, tenant_scope
from wiki.clocks import Moment
from wiki.models import Unlogged

QUIET_HOURS = range(2, 5)
MAX_OPEN = 100  # of one kind. The rest are raised as these are dealt with
ABOUT = ("source", "page", "other_page", "claim", "other", "answer")

# Each yields the most pressing first.
CHECKS: dict[Finding.Kind, Callable[[Moment], Iterable[Found]]] = {
    Finding.Kind.INTEGRITY: integrity.check,
    Finding.Kind.CONTRADICTION: contradictions.check,
    Finding.Kind.NEXT_REVISION: editions.check,
    Finding.Kind.STALE: stale.check,
    Finding.Kind.REVIEW_DUE: reviews.check,
    Finding.Kind.GAP: gaps.check,
    Finding.Kind.DUPLICATE: duplicates.check,
    Finding.Kind.BROKEN_LINK: broken_links.check,
    Finding.Kind.MISSING_SOURCE: missing_sources.check,
    Finding.Kind.MISSING_TOPIC: missing_topics.check,
    Finding.Kind.PROMOTION: promotions.check,
    Finding.Kind.COVERAGE: coverage.check,
    Finding.Kind.ORPHAN: orphans.check,
}


def runs() -> QuerySet[Job]:
    return jobs.own().filter(name=LINT_JOB).order_by("id")


def request_run() -> None:
    """A run that has begun may have missed a change, so only one that is still queued will do instead."""
    lock("lint")
    if not runs().filter(status=Job.Status.QUEUED, target=0).exists():
        _queue_from(0)


def _queue_from(check: int) -> None:
    jobs.enqueue(LINT_JOB, check, lane="lint", priority=-3)  # after whatever is being compiled, its topics and its log


def start_nightly_runs(now: datetime | None = None) -> None:
    """The scheduled task: one run a night for each tenant, by its own clock."""
    now = now or timezone.now()
    for tenant in Tenant.objects.filter(state=Tenant.State.OPEN):
        if now.astimezone(ZoneInfo(tenant.time_zone)).hour in QUIET_HOURS:
            with tenant_scope(tenant.pk):
                # An hour longer than the quiet hours, as they are when the clocks go back.
                if not runs().filter(created_at__gt=now - timedelta(hours=len(QUIET_HOURS) + 1)).exists():
                    request_run()


def run(job: Job) -> None:
    """Run the checks from the one that the job's target counts to. After a turn, another job takes the rest."""
    began, kinds = time.monotonic(), list(CHECKS)[job.target :]
    while kinds:
        _run_check(kinds.pop(0), job.tenant_id)
        if time.monotonic() - began >= TURN_SECONDS:
            break
    with jobs.finishing(job):
        if kinds:
            _queue_from(len(CHECKS) - len(kinds))


def suspect_new_claims(job: Job) -> None:
    """What is only suspected of new claims need not wait for the night. The job names their first candidate."""
    with tenant_scope(job.tenant_id, snapshot=True):
        erasures = _erasures()
        report = list(islice(contradictions.by_wording(Moment.at(), since=job.target), MAX_OPEN))
    with jobs.finishing(job):
        if not report:
            return
        desk, kind = Desk.take(), Finding.Kind.CONTRADICTION
        if _erasures() != erasures:
            request_run()
            return
        known = set(Finding.objects.filter(kind=kind).values_list("key", flat=True))
        room = max(0, MAX_OPEN - open_findings().filter(kind=kind).count())
        for found in [each for each in report if digest(*each.key) not in known][:room]:
            _update(Finding(kind=kind, key=digest(*found.key)), found, desk)


def _run_check(kind: Finding.Kind, tenant_id: int) -> None:
    """A check reads a snapshot and holds no lock. Only recording its report takes the desk."""
    with tenant_scope(tenant_id, snapshot=True):
        if kind == Finding.Kind.ORPHAN and Unlogged.objects.exists():
            queue_logging()  # in case its job has failed
            return  # some links are not stored yet
        erasures, found = _erasures(), list(CHECKS[kind](Moment.at()))
    with tenant_scope(tenant_id):
        desk = Desk.take()
        if _erasures() == erasures:
            _record(kind, found, desk)
        else:  # the report may quote what has been erased since
            request_run()


def _erasures() -> int:
    return Candidate.objects.filter(kind=Kind.ERASE, status=Status.APPROVED).count()


def _record(kind: Finding.Kind, report: list[Found], desk: Desk) -> None:
    wanted = {(digest(*found.key), found.source): found for found in report}
    room = MAX_OPEN
    for finding in Finding.objects.filter(kind=kind).select_related("candidate"):
        found = wanted.pop((finding.key, finding.source_id), None)
        fix = finding.candidate
        if finding.dismissed_by or (fix and fix.status in DECIDED and not fix.undone_by_id):
            continue  # kept, so that it is never raised again
        if found:
            _update(finding, found, desk)
            room -= 1
        else:
            _withdraw_fix(finding, desk)
            finding.delete()
    for (key, _), found in list(wanted.items())[: max(room, 0)]:
        _update(Finding(kind=kind, key=key), found, desk)


def _update(finding: Finding, found: Found, desk: Desk) -> None:
    fix = finding.candidate
    if not (found.fix and fix and fix.status == Status.PENDING and fix.operations == [found.fix.operation]):
        _withdraw_fix(finding, desk)
        fix = _propose(found.fix, desk) if found.fix else None
    fields = {
        "summary": found.summary,
        "sources": sorted(found.sources),
        "candidate": fix,
        **{f"{name}_id": getattr(found, name) for name in ABOUT},
    }
    if any(getattr(finding, name) != value for name, value in fields.items()):
        for name, value in fields.items():
            setattr(finding, name, value)
        finding.save(update_fields=fields if finding.pk else None)


def _propose(fix: Fix, desk: Desk) -> Candidate | None:
    changeset = Changeset.by(LINT, title=fix.title, created_at=desk.at)
    try:
        check([fix.operation], changeset)
    except Refusal:  # the wiki has moved on since the snapshot
        return None
    changeset.save()
    candidate = draft(changeset, fix.kind, [fix.operation])
    candidate.reason = FIX_WAITS
    candidate.save()
    note_waiting([candidate])
    return candidate


def _withdraw_fix(finding: Finding, desk: Desk) -> None:
    if finding.candidate and finding.candidate.status == Status.PENDING:
        conclude([(finding.candidate, obsolete("Lint no longer suggests it.", by=LINT))], desk)
