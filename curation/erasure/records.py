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
    Connection,
    Decision,
    Finding,
    Kind,
    Status,
    SyncedFile,
    Watch,
)
from curation.operations import Erase, File, Naming, Operation, Revert, claims_of, pages_of, rivals_of, title_of
from curation.planning.desk import Desk
from curation.review.verdicts import conclude, obsolete
from sources.addresses import without_query
from tenants.llm.models import Usage
from tenants.models import AuditEntry
from wiki.models import Answer, Feedback, Hold, TeamCheck


def clear_queue(traces: Traces, desk: Desk) -> None:
    source = traces.source
    own = Candidate.objects.filter(changeset__source=source)
    _retire(own, desk)
    own.filter(reviewed=True).exclude(reason="").update(reason=ERASED)
    # Their operations name statements by position, and there are none any more.
    own.update(payload=[Erase().to_json()], summary=ERASED)
    Changeset.objects.filter(source=source).update(title=ERASED)
    Hold.objects.filter(candidate__in=own.values("pk")).update(keys=None)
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
        any(claim in traces.claims for claim in claims_of(operation))
        or any(page.pk in pages_of(operation) for page in traces.pages)
        or traces.is_its_name(title_of(operation))
        or (isinstance(operation, File) and operation.answer in traces.answers)
        or (isinstance(operation, Revert) and operation.candidate in cleared)
        or (isinstance(operation, Naming) and not traces.keys.isdisjoint(operation.keys))
    )


def _cleared(operation: Operation, traces: Traces) -> Operation:
    without: dict[str, Any] = {}
    if traces.is_its_name(title_of(operation)) or (isinstance(operation, File) and operation.answer in traces.answers):
        without["title"] = ERASED
    if isinstance(operation, Naming):
        without["keys"] = tuple(key for key in operation.keys if key not in traces.keys)
    if rivals := rivals_of(operation):
        without["rivals"] = tuple(each._replace(about="") if each.claim in traces.claims else each for each in rivals)
    return replace(operation, **without)


def _retire(candidates: QuerySet[Candidate], desk: Desk) -> None:
    conclude(((each, obsolete("A source was erased.")) for each in candidates.filter(status=Status.PENDING)), desk)


def clear_answers(traces: Traces) -> None:
    """Who was given each answer, and when, stays on record."""
    answers = Answer.objects.filter(pk__in=traces.answers)
    Usage.objects.filter(question__in=answers.values("question")).update(question=ERASED)
    _sweep(Usage.objects.all(), traces, "question")
    answers.update(question=ERASED, text=ERASED, lines=[], value=None)
    answers.exclude(follow_up="").update(follow_up=ERASED)
    _sweep(Answer.objects.exclude(pk__in=traces.answers), traces, "question")
    _sweep(Answer.objects.exclude(pk__in=traces.answers), traces, "follow_up")
    Feedback.objects.filter(answer__in=answers).exclude(comment="").update(comment=ERASED)
    _sweep(Feedback.objects.all(), traces, "comment")
    TeamCheck.objects.filter(claim__in=traces.claims).delete()
    _sweep(TeamCheck.objects.all(), traces, "question")


def clear_findings(traces: Traces) -> None:
    about = Q(claim__in=traces.claims) | Q(other__in=traces.claims) | Q(revision__source=traces.source)
    summaries = Finding.objects.values_list("pk", "summary")
    quoting = [pk for pk, summary in summaries if traces.without_phrases(summary) != summary]
    Finding.objects.filter(about | Q(pk__in=quoting), kind__in=OF_COMPILING).delete()
    forget_lint()


def clear_addresses(traces: Traces) -> None:
    """A followed address is its source's name, in the audit log too."""
    addresses, entries = Connection.objects.filter(source=traces.source), AuditEntry.objects.filter(kind="address")
    shown = {without_query(address.url) for address in addresses}
    shown.update(entries.filter(source=traces.source.pk).values_list("subject", flat=True))
    entries.filter(subject__in=shown).update(subject=ERASED)
    SyncedFile.objects.filter(connection__in=addresses).delete()
    addresses.delete()
    SyncedFile.objects.filter(source=traces.source).update(memo={})
    for pk, left_out in Connection.objects.exclude(left_out=[]).values_list("pk", "left_out"):
        if (others := [each for each in left_out if traces.source.name not in " ".join(each)]) != left_out:
            Connection.objects.filter(pk=pk).update(left_out=others)


def _sweep(rows: QuerySet[Any], traces: Traces, field: str) -> None:
    """For free text, which may quote the source without referring to it."""
    for pk, text in rows.exclude(**{field: ""}).values_list("pk", field).iterator():
        if (swept := traces.without_phrases(text)) != text:
            rows.model.objects.filter(pk=pk).update(**{field: swept})
