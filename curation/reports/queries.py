"""Read the queue, and what sources have done to the wiki."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from curation.compiler.statements import Statement
from curation.compiler.tables import ColumnChange
from curation.findings import echoes_of
from curation.llm.reports import proposed_texts
from curation.models import Candidate, Changeset, Connection, Status
from curation.operations import (
    OnClaim,
    Operation,
    PlaceCorrection,
    Publish,
    Remove,
    Replace,
    Withdraw,
    rivals_of,
    title_of,
)
from curation.planning.candidates import WORDS, column_counts
from curation.planning.corrections import corrections_of
from curation.planning.extracts import extract_of
from sources.models import OLDEST_UPLOAD_FIRST, UNFINISHED, Revision, Source
from sources.queries import revision_in_force
from tenants.jobs import ACTIVE, UNNOTICED
from tenants.models import Job
from tenants.scope import tenant_in_scope
from wiki.clocks import Moment, in_force
from wiki.history.touching import pages_showing
from wiki.models import Evidence, Page
from wiki.pages.claims import with_citations


def status() -> dict[str, int]:
    jobs = Job.objects.filter(tenant=tenant_in_scope(), status__in=[*ACTIVE, Job.Status.FAILED]).aggregate(
        active_jobs=Count("pk", filter=Q(status__in=ACTIVE, priority__gt=UNNOTICED)),
        failed_jobs=Count("pk", filter=Q(status=Job.Status.FAILED)),
    )
    return {**jobs, "pending_candidates": Candidate.objects.filter(status=Status.PENDING).count()}


@dataclass(frozen=True)
class ShownSource:
    source: Source
    revisions: list[Revision]  # oldest first
    in_force: int | None
    pages: list[tuple[str, str]]  # slug and title, its own pages first
    address: Connection | None

    @property
    def latest(self) -> Revision:
        return self.revisions[-1]


def show_sources(sources: Sequence[Source]) -> list[ShownSource]:
    revisions = defaultdict(list)
    for revision in Revision.objects.filter(source__in=sources).order_by(*OLDEST_UPLOAD_FIRST):
        revisions[revision.source_id].append(revision)
    moment = Moment.at()
    compiled = [source for source, own in revisions.items() if any(each.status not in UNFINISHED for each in own)]
    pages = _pages_touched(compiled, moment) if compiled else {}
    addresses = {address.source_id: address for address in Connection.addresses().filter(source__in=sources)}
    return [
        ShownSource(
            source,
            revisions[source.pk],
            revision_in_force(revisions[source.pk], moment.valid_on),
            pages.get(source.pk, []),
            addresses.get(source.pk),
        )
        for source in sources
    ]


def _pages_touched(source_ids: list[int], moment: Moment) -> dict[int, list[tuple[str, str]]]:
    wordings = defaultdict(set)
    for source, wording in in_force(moment).filter(source__any=source_ids).values_list("source", "wording"):
        wordings[source].add(wording)
    showing = pages_showing(wordings)
    pages = Page.objects.filter(pk__any={page for touched in showing.values() for page in touched.pages})
    names = {pk: (slug, title) for pk, slug, title in pages.values_list("pk", "slug", "title")}
    return {
        source: [names[pk] for pk in sorted(showing[source].own)]
        + sorted(names[pk] for pk in showing[source].others - showing[source].own)
        for source in source_ids
    }


def tally(changeset: Changeset) -> str:
    """A revision as a diff of claims: "3 changed, 1 withdrawn, 8 new, 212 unchanged"."""
    payloads = (c.payload for c in changeset.candidates.all() if c.status != Status.OBSOLETE and not c.undone_by_id)
    # An undo of one page brings some operations back, and they count once.
    listed = (operation for payload in payloads for operation in payload)
    operations = {(each["action"], each.get("statement"), each.get("claim")): each for each in listed}.values()
    counts = Counter(operation["action"] for operation in operations if "columns" not in operation)
    columns = dict.fromkeys(ColumnChange(*each) for operation in operations for each in operation.get("columns", ()))
    claims = (f"{counts[action]} {word}" for action, word in WORDS.items() if counts[action])
    return ", ".join([*column_counts(columns), *claims])


class ShownRival(NamedTuple):
    evidence: Evidence
    outcome: str
    about: str


@dataclass(frozen=True)
class ReviewItem:
    """One operation of a candidate, with the texts that an editor needs to judge it."""

    position: int
    operation: Operation
    new: Statement | None
    old: Evidence | None
    rivals: list[ShownRival]
    source: int | None
    corrections: Sequence[Evidence] = ()  # Of a claim that is withdrawn. They leave with it.

    @property
    def old_label(self) -> str:
        leaves = isinstance(self.operation, Withdraw | Remove)
        return "Before" if self.new else "Withdrawn" if leaves else "Published"

    @property
    def changes_a_value(self) -> bool:
        return isinstance(self.operation, Replace)

    @property
    def changes(self) -> tuple[str, ...]:
        return self.operation.changes if isinstance(self.operation, Publish) else ()

    @property
    def title(self) -> str:
        return title_of(self.operation)

    @cached_property
    def written(self) -> list[str]:
        return proposed_texts(self.operation)

    @cached_property
    def echoes(self) -> list[Evidence]:
        """Where other sources still state the value that this changes."""
        if not (self.new and isinstance(self.operation, Replace)):
            return []
        shown = {rival.claim for rival in self.operation.rivals}
        return [
            row for row in echoes_of(self.operation.claim, self.new.frame, self.source) if row.claim_id not in shown
        ]


def items_of(candidates: Sequence[Candidate]) -> dict[int, list[ReviewItem]]:
    """By candidate. The candidates must be of one changeset."""
    if not candidates:
        return {}
    changeset = candidates[0].changeset
    statements = extract_of(revision).statements if (revision := changeset.revision) else ()
    operations = {candidate.pk: candidate.operations for candidate in candidates}
    everything = [operation for found in operations.values() for operation in found]
    earlier = (
        Evidence.objects.exclude(revision=changeset.revision_id) if changeset.revision_id else Evidence.objects.all()
    )
    if all(decided := [candidate.decided_at for candidate in candidates]):
        earlier = earlier.filter(recorded_at__lte=max(filter(None, decided)))
    changed = {operation.claim for operation in everything if isinstance(operation, OnClaim)}
    rivals = {rival.claim for operation in everything for rival in rivals_of(operation)}
    own = _latest(earlier.filter(source=changeset.source_id), changed)
    leaving = corrections_of({op.claim for op in everything if isinstance(op, Withdraw)})
    others = _latest(earlier, (changed - own.keys()).union(rivals, *leaving.values()))
    latest = others | own
    placed = _corrections_made_by([op.candidate for op in everything if isinstance(op, PlaceCorrection)])
    corrections = {claim: [others[each] for each in found if each in others] for claim, found in leaving.items()}

    def old(operation: Operation) -> Evidence | None:
        if isinstance(operation, PlaceCorrection):
            return placed.get(operation.candidate)
        return latest.get(operation.claim) if isinstance(operation, OnClaim) else None

    return {
        pk: [
            ReviewItem(
                position,
                op,
                statements[op.statement] if isinstance(op, Publish) else None,
                old(op),
                [ShownRival(others[rival.claim], rival.outcome, rival.about) for rival in rivals_of(op)],
                changeset.source_id,
                corrections.get(op.claim, ()) if isinstance(op, Withdraw) else (),
            )
            for position, op in enumerate(found)
        ]
        for pk, found in operations.items()
    }


def _corrections_made_by(candidates: Collection[int]) -> dict[int, Evidence]:
    rows = Evidence.objects.filter(opened_by__any=candidates)
    return {row.opened_by: row for row in with_citations(rows).order_by("-start")} if candidates else {}


def _latest(evidence: QuerySet[Evidence], claim_ids: Collection[int]) -> dict[int, Evidence]:
    """For each claim, evidence that still stands if there is any, and otherwise the last that did."""
    rows = with_citations(evidence.filter(claim__any=claim_ids))
    ranked = sorted(rows, key=lambda row: (row.closed_at is None, row.valid_to == date.max, row.pk))
    return {row.claim_id: row for row in ranked}
