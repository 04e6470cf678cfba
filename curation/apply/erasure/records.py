"""Clear a source's text from the records that speak of it: the queue, the policy, answers and findings."""

from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from curation.apply.erasure.traces import ERASED, Traces
from curation.findings import OF_COMPILING, forget_lint
from curation.models import (
    BulkDecision,
    Candidate,
    Changeset,
    Decision,
    Finding,
    Kind,
    Policy,
    Status,
    Watch,
    WebAddress,
)
from curation.operations import Action, Operation
from curation.planning.desk import Desk
from sources.addresses import without_query
from tenants.llm.models import Usage
from tenants.models import AuditEntry
from wiki.models import Answer, Filing, Hold


def clear_queue(traces: Traces, erasure: Candidate, desk: Desk) -> None:
    source = traces.source
    own = Candidate.objects.filter(changeset__source=source).exclude(pk=erasure.pk)
    _retire(own, desk)
    own.filter(reviewed=True).exclude(reason="").update(reason=ERASED)
    # Their operations name statements by position, and there are none any more.
    own.update(payload=[Operation(Action.ERASE).to_json()], summary=ERASED)
    Changeset.objects.filter(source=source).exclude(pk=erasure.changeset_id).update(title=ERASED)
    Watch.objects.filter(source=source).delete()
    Decision.ever.filter(Q(source=source) | Q(verdict=Decision.Verdict.NO_TOPIC, key__in=traces.keys)).delete()

    cleared = set(own.values_list("pk", flat=True))
    others = Candidate.objects.exclude(changeset__source=source).exclude(kind__in=[Kind.ADD, Kind.REAFFIRM])
    for candidate in others.select_related("changeset").order_by("id").iterator(chunk_size=200):
        if _clear_other(candidate, traces, cleared, desk):
            cleared.add(candidate.pk)
    waiting = Changeset.objects.filter(candidates__status=Status.PENDING, revision__isnull=False)
    desk.unsettled.update(waiting.values_list("source", flat=True))  # they may have conflicted with its claims

    _sweep(Candidate.objects.filter(changeset__revision=None), traces, "summary")
    _sweep(Changeset.objects.filter(revision=None), traces, "title")
    _sweep(Candidate.objects.filter(reviewed=True), traces, "reason")
    _sweep(BulkDecision.objects.all(), traces, "reason")


def _clear_other(candidate: Candidate, traces: Traces, cleared: set[int], desk: Desk) -> bool:
    """True when its summary quoted the source, as an undo of it then does too."""
    operations, row = candidate.operations, Candidate.objects.filter(pk=candidate.pk)
    if not (touched := {operation for operation in operations if _concerns(operation, traces, cleared)}):
        return False
    if candidate.kind == Kind.TOPIC and candidate.status == Status.PENDING and touched != set(operations):
        row.update(payload=[operation.to_json() for operation in operations if operation not in touched])
        return False
    row.update(payload=[_cleared(operation, traces).to_json() for operation in operations])
    row.filter(reviewed=True).exclude(reason="").update(reason=ERASED)
    if candidate.changeset.revision_id:  # its summary is its own source's text
        return False
    _retire(row, desk)
    if candidate.kind != Kind.TOPIC:
        row.update(summary=ERASED, **({"reason": ""} if candidate.status == Status.OBSOLETE else {}))
        Changeset.objects.filter(pk=candidate.changeset_id).update(title=ERASED)
    return True


def _concerns(operation: Operation, traces: Traces, cleared: set[int]) -> bool:
    return (
        any(claim in traces.claims for claim in (operation.claim, *(rival.claim for rival in operation.rivals)))
        or operation.answer in traces.answers
        or operation.candidate in cleared
        or any(page.pk in (operation.page, operation.into) for page in traces.pages)
        or not traces.keys.isdisjoint(operation.keys)
        or traces.is_its_name(operation.title)
    )


def _cleared(operation: Operation, traces: Traces) -> Operation:
    is_its_title = operation.answer in traces.answers or traces.is_its_name(operation.title)
    return replace(
        operation,
        title=ERASED if is_its_title else operation.title,
        keys=tuple(key for key in operation.keys if key not in traces.keys),
        rivals=tuple(rival._replace(about="") if rival.claim in traces.claims else rival for rival in operation.rivals),
    )


def _retire(candidates: QuerySet[Candidate], desk: Desk) -> None:
    waiting = candidates.filter(status=Status.PENDING)
    Hold.objects.filter(candidate__in=waiting.values("pk"), closed_at=None).update(closed_at=desk.at)
    waiting.update(status=Status.OBSOLETE, reason="A source was erased.", decided_by="Trail", decided_at=desk.at)


def clear_answers(traces: Traces) -> None:
    """Who was given each answer, and when, stays on record."""
    answers = Answer.objects.filter(pk__in=traces.answers)
    Usage.objects.filter(question__in=answers.values("question")).update(question=ERASED)
    _sweep(Usage.objects.all(), traces, "question")
    answers.update(question=ERASED, text=ERASED, value=None)
    Filing.objects.filter(claims__overlap=list(traces.claims)).update(result="")
    _sweep(Answer.objects.exclude(pk__in=traces.answers), traces, "question")


def clear_findings(traces: Traces) -> None:
    about = Q(claim__in=traces.claims) | Q(other__in=traces.claims) | Q(revision__source=traces.source)
    summaries = Finding.objects.values_list("pk", "summary")
    quoting = [pk for pk, summary in summaries if traces.without_phrases(summary) != summary]
    Finding.objects.filter(about | Q(pk__in=quoting), kind__in=OF_COMPILING).delete()
    forget_lint()


def clear_addresses(traces: Traces) -> None:
    """A followed address is its source's name, in the audit log too."""
    addresses, entries = WebAddress.objects.filter(source=traces.source), AuditEntry.objects.filter(kind="address")
    shown = {without_query(address.url) for address in addresses}
    shown.update(entries.filter(source=traces.source.pk).values_list("subject", flat=True))
    entries.filter(subject__in=shown).update(subject=ERASED)
    addresses.delete()


def rename_in_policy(old: str, new: str) -> None:
    """A page stays protected under its new slug. The old one held an erased name, so the history loses it too."""
    naming = Q(protected_pages__contains=[old]) | Q(rules__contains=[{"page": old}])
    for versions in (Policy.objects, Policy.history):
        for version in versions.filter(naming):
            versions.filter(pk=version.pk).update(
                protected_pages=[new if page == old else page for page in version.protected_pages],
                rules=[rule | {"page": new} if rule.get("page") == old else rule for rule in version.rules],
            )


def _sweep(rows: QuerySet[Any], traces: Traces, field: str) -> None:
    """For free text, which may quote the source without referring to it."""
    for pk, text in rows.exclude(**{field: ""}).values_list("pk", field).iterator():
        if (swept := traces.without_phrases(text)) != text:
            rows.model.objects.filter(pk=pk).update(**{field: swept})
