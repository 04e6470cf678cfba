"""Account for every part of a revision's text: a claim, support for one, or skipped with a reason."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from curation.compiler.statements import Extract
from curation.llm.reports import Report, report_of
from curation.models import Candidate, Compilation, Decision, Status
from curation.operations import Publish
from curation.planning.extracts import extract_of
from sources.models import Revision
from sources.models import Status as RevisionStatus
from wiki.models import Evidence


class Stretch(NamedTuple):
    start: int
    end: int
    fate: str  # published, pending, supporting or skipped
    reason: str
    text: str
    location: str


@dataclass(frozen=True)
class Coverage:
    parts: list[Stretch]
    model: Report | None = None

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(part.fate for part in self.parts)
        return {fate: found[fate] for fate in ("published", "pending", "supporting", "skipped")}

    @property
    def skipped(self) -> list[Stretch]:
        return [part for part in self.parts if part.fate == "skipped"]


def coverage_of(revision: Revision) -> Coverage:
    text, report = revision.text.encode(), None
    if not revision.compile or not Compilation.objects.filter(revision=revision).exists():
        reason = "search only" if revision.status == RevisionStatus.SEARCH_ONLY else f"not compiled ({revision.status})"
        spans = [(0, len(text), "skipped", reason)] if text else []
    else:
        extract = extract_of(revision)
        spans, report = _spans(revision, extract), report_of(revision)
    parts = (Stretch(*span, text[span[0] : span[1]].decode(), revision.locate(span[0])) for span in sorted(spans))
    return Coverage(list(parts), report)


def _spans(revision: Revision, extract: Extract) -> list[tuple[int, int, str, str]]:
    published = set(Evidence.objects.filter(revision=revision, closed_at=None).values_list("start", flat=True))
    unfinished = Candidate.objects.filter(changeset__revision=revision, applied_at=None)
    waiting = unfinished.filter(status__in=[Status.PENDING, Status.APPROVED])
    pending = {op.statement for candidate in waiting for op in candidate.operations if isinstance(op, Publish)}
    refusals = Decision.objects.filter(source=revision.source_id, verdict=Decision.Verdict.REJECTED)
    rejected = set(refusals.values_list("key", flat=True))
    spans = [(a.start, a.end, "supporting" if a.supports else "skipped", a.reason) for a in extract.asides]
    for at, statement in enumerate(extract.statements):
        if statement.start in published:
            fate, reason = "published", ""
        elif at in pending:
            fate, reason = "pending", ""
        elif revision.status == RevisionStatus.RETRACTED:
            fate, reason = "skipped", "retracted"
        elif statement.fingerprint in rejected:
            fate, reason = "skipped", "rejected"
        else:
            fate, reason = "skipped", "applies on no day of this revision"
        spans.append((statement.start, statement.end, fate, reason))
    return spans
