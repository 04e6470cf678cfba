"""Dismiss a finding, and take that back."""

from curation.findings import OF_COMPILING, dismissed_findings
from curation.lint.running import request_run
from curation.models import Finding, Status
from curation.planning.desk import Desk
from curation.review import actions, undoing
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Outdated


def dismiss(finding: Finding, *, actor: Actor) -> Finding:
    """Its fix is rejected with it."""
    _hold(finding)
    if not finding.dismissed_by:
        finding.dismissed_by = actor.name
        _save(finding, "dismissed", actor)
    if finding.candidate and finding.candidate.status == Status.PENDING:
        actions.reject(finding.candidate.pk, actor=actor, reason="Its finding was dismissed.")
    return finding


def reopen(finding: Finding, *, actor: Actor) -> Finding:
    """The rejection of its fix is undone with it. If that needs a second editor, it stays dismissed until then."""
    _hold(finding)
    if not dismissed_findings().contains(finding):
        raise Outdated("This finding is not dismissed.")
    if (fix := finding.candidate) and fix.status == Status.REJECTED and not fix.undone_by_id:
        if actions.approve_own(undoing.undo_candidate(fix, actor=actor), actor=actor).status == Status.PENDING:
            return finding
        finding.refresh_from_db()
    finding.dismissed_by = ""
    _save(finding, "reopened", actor)
    if finding.kind not in OF_COMPILING:
        request_run()  # No run has kept it up to date, and it may have been mended.
    return finding


def _hold(finding: Finding) -> None:
    Desk.take()  # Otherwise a lint run could be changing it.
    if not Finding.objects.filter(pk=finding.pk).exists():
        raise Outdated("This finding has just been mended.")
    finding.refresh_from_db()


def _save(finding: Finding, action: str, actor: Actor) -> None:
    finding.save(update_fields=["dismissed_by"])
    # Not its summary, which may quote a source that is erased later.
    subject, details = finding.get_kind_display(), f"finding {finding.pk}"
    auditing.record(actor, auditing.Kind.FINDING, action, subject, source=finding.source_id, details=details)
