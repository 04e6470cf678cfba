"""Work out the operations that would make the wiki say what a revision says, on the days that it applies.

A plan is made from the present state alone. Planning again after any change is therefore always safe, and an
incremental history ends where a clean compile would.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from curation.compiler.fingerprints import spelled_quote, targets
from curation.compiler.statements import Statement
from curation.models import Candidate, Decision, Kind, Status
from curation.operations import Add, Edit, OnClaim, Operation, Publish, Reaffirm, Restore, Retitle, Withdraw
from curation.planning import corrections, homes, rivals
from curation.planning.desk import Desk
from curation.planning.editions import Edition
from curation.planning.edits import edits_of
from curation.planning.parts import BY_A_MODEL, SENTENCE
from sources.dating import Period
from sources.models import Revision
from sources.models import Status as RevisionStatus
from wiki import clocks
from wiki.models import Evidence, Wording

FIRST_READ_TOGETHER = 4  # editions


class Standing(NamedTuple):
    """A row of a source's evidence that is still open."""

    revision: int
    start: int
    claim: int
    wording: int
    sentence: str  # Its fingerprint.
    valid_from: date
    valid_to: date
    quote: str


@dataclass
class SourceState:
    """What a source has published, and what editors have decided of it."""

    evidence: list[Standing] = field(default_factory=list)
    rejected: set[str] = field(default_factory=set)  # Fingerprints that it may not publish.
    kept: set[int | None] = field(default_factory=set)  # Claims that stay though it has dropped them.
    underway: dict[int | None, list[Operation]] = field(default_factory=dict)  # Approved and unapplied, by revision.


def plan(editions: Sequence[Edition], desk: Desk) -> Iterator[list[Operation]]:
    """One plan for each edition, made when it is asked for. An apply outdates those that have not been made yet.

    The caller may stop at any one, and what was read for the rest is then wasted. So each group is twice the last.
    """
    start, size = 0, FIRST_READ_TOGETHER
    while group := editions[start : start + size]:
        yield from _plan_together(group, desk)
        start, size = start + size, 2 * size


def _plan_together(editions: Sequence[Edition], desk: Desk) -> Iterator[list[Operation]]:
    states = _states_of({edition.revision.source_id for edition in editions})
    # The published claims that are like their new statements are read for all of them at once.
    known = {source: {row.sentence for row in state.evidence} for source, state in states.items()}
    desk.published.read_near(
        rivals.side_of(statement, edition)
        for edition in editions
        if edition.window
        for statement in desk.statements(edition.revision)
        if statement.fingerprint not in known[edition.revision.source_id]
    )
    retitled = homes.retitled(editions)
    for edition in editions:
        state = states[edition.source]
        operations = _plan(edition, state, desk) if edition.window else []
        if edition.window and edition.source in retitled and _needs_retitling(edition, state):
            operations.append(Retitle())
        yield operations


def still_stated(claim: int) -> bool:
    return clocks.still_stated().filter(claim=claim).exists()


def _states_of(sources: set[int]) -> dict[int, SourceState]:
    states = {source: SourceState() for source in sources}
    # Of the claims in one sentence, the oldest comes last, and so stands for them all.
    evidence = Evidence.objects.filter(source__any=sources, closed_at=None).order_by("start", "-claim")
    columns = ("revision", "start", "claim", "wording", SENTENCE, "valid_from", "valid_to", "wording__quote")
    for source, *row in evidence.values_list("source", *columns):
        states[source].evidence.append(Standing(*row))
    decisions = Decision.objects.filter(source__any=sources)
    for source, verdict, key, claim in decisions.values_list("source", "verdict", "key", "claim"):
        if verdict == Decision.Verdict.REJECTED:
            states[source].rejected.add(key)
        elif verdict == Decision.Verdict.KEPT:
            states[source].kept.add(claim)
    approved = Candidate.objects.filter(changeset__source__any=sources, status=Status.APPROVED, applied_at=None)
    for candidate in approved.select_related("changeset"):
        changeset = candidate.changeset
        underway = states[changeset.source_id or 0].underway.setdefault(changeset.revision_id, [])
        underway += candidate.operations[candidate.applied :]
    return states


def _plan(edition: Edition, state: SourceState, desk: Desk) -> list[Operation]:
    if corrected := edition.changeset.corrects_id:
        return _plan_correction(corrected, edition, state, desk)
    revision, statements = edition.revision, desk.statements(edition.revision)
    rows = [row for row in state.evidence if Period(row.valid_from, row.valid_to) & edition.window]
    earlier = {row.sentence: row for row in rows if row.revision != revision.pk}
    underway = state.underway.get(revision.pk, [])
    done = {row.start for row in rows if row.revision == revision.pk}
    done |= {statements[op.statement].start for op in underway if isinstance(op, Publish)}
    to_do = {at: s for at, s in enumerate(statements) if s.start not in done and edition.days_of(s)}

    earlier |= _under_new_fingerprints(statements, earlier, revision.title)
    stated_again = _stated_again(to_do, earlier, rows)
    unchanged: list[Edit] = [
        Reaffirm(statement=at, claim=earlier[each.fingerprint].claim) for at, each in stated_again.items()
    ]
    rejected = state.rejected | _rejected_under_other_titles(edition, state, desk)
    new = {at: s for at, s in to_do.items() if at not in stated_again and s.fingerprint not in rejected}
    accounted_for = {op.claim for op in (*unchanged, *underway) if isinstance(op, OnClaim)}
    dropped_ids = {row.claim: row.wording for row in earlier.values() if row.claim not in accounted_for}
    dropped = list(Wording.objects.filter(pk__any=dropped_ids.values()).order_by("id")) if dropped_ids else []

    edits = edits_of(dropped, new, statements, revision.title)
    if revision.original_id:
        edits = corrections.behind_corrections(edits, dropped, new)
    edits = corrections.against_corrections(edits, dropped, new)
    edited = {edit.statement for edit in edits}
    additions = [_addition(at, statement, edition) for at, statement in new.items() if at not in edited]
    stays = state.kept | {edit.claim for edit in edits}
    if revision.original_id and dropped:
        stays |= _once_kept(rows, edition)
    withdrawals = [Withdraw(claim=old.claim_id) for old in dropped if old.claim_id not in stays]
    if unchanged and (state.kept or state.rejected) and not revision.original_id:
        unchanged = _without_restored_numbers(unchanged, statements, edition)
    return [*unchanged, *rivals.with_rivals([*edits, *additions], edition, desk), *withdrawals]


def _plan_correction(corrected: int, edition: Edition, state: SourceState, desk: Desk) -> list[Operation]:
    """Once it is made, its evidence follows that of the claim which it corrects, and is never planned."""
    statements = desk.statements(edition.revision)
    is_rejected = any(statement.fingerprint in state.rejected for statement in statements)
    if is_rejected or corrections.is_made(edition.changeset) or not (first := corrections.correcting(corrected)):
        return []
    rest = [Add(statement=at) for at in range(1, len(statements))]
    return [*rivals.with_rivals([first, *rest], edition, desk)]


def _needs_retitling(edition: Edition, state: SourceState) -> bool:
    is_refused = homes.refusal_key(edition.revision.title) in state.rejected
    is_underway = Retitle() in state.underway.get(edition.revision.pk, [])
    return not (is_refused or is_underway) and bool(homes.retitling_of(edition, homes.own_page(edition)))


def _rejected_under_other_titles(edition: Edition, state: SourceState, desk: Desk) -> set[str]:
    """The title is part of many fingerprints, and a new one must not bring back what an editor has refused."""
    if not state.rejected:
        return set()
    revision = edition.revision
    others = Revision.objects.filter(source=edition.source, status=RevisionStatus.COMPILED)
    earlier = (each for other in others.exclude(title=revision.title) for each in desk.statements(other))
    refused = {(each.quote, each.context, each.section) for each in earlier if each.fingerprint in state.rejected}
    return {
        each.fingerprint for each in desk.statements(revision) if (each.quote, each.context, each.section) in refused
    }


def _without_restored_numbers(unchanged: list[Edit], statements: Sequence[Statement], edition: Edition) -> list[Edit]:
    """An edition does not number again the clauses to which a restore has since given their earlier numbers."""
    restores = Candidate.objects.filter(kind=Kind.REVERT, payload__contains=[{"action": Restore.action}])
    since = restores.filter(applied_at__gt=edition.revision.uploaded_at).values("pk")
    rows = Evidence.objects.filter(edition.overlapping, source=edition.source, closed_at=None, opened_by__in=since)
    numbers = {claim: number for claim, *number in rows.values_list("claim", "label", "clause")}
    return [
        edit
        for edit in unchanged
        if numbers.get(edit.claim) in (None, [statements[edit.statement].label, statements[edit.statement].clause])
    ]


def _once_kept(rows: Sequence[Standing], edition: Edition) -> set[int]:
    """The claims that an editor kept for this edition's days, though a later edition has ended that decision."""
    own = set(edition.revision.readings().values_list("pk", flat=True))
    of_editions = Candidate.objects.filter(changeset__source=edition.source, changeset__revision__isnull=False)
    ended = Decision.ever.filter(verdict=Decision.Verdict.KEPT, lapsed_by__in=of_editions.values("pk"))
    claims = set(ended.values_list("claim", flat=True))
    return {row.claim for row in rows if row.revision not in own and row.claim in claims}


def _stated_again(
    statements: dict[int, Statement], earlier: dict[str, Standing], rows: Sequence[Standing]
) -> dict[int, Statement]:
    """A fingerprint alone does not show it, since "He" and "She" both give way to the name that they stand for."""
    quotes = defaultdict(set)
    for sentence, row in (*earlier.items(), *((row.sentence, row) for row in rows if row.sentence in earlier)):
        quotes[sentence].add(row.quote)
    return {
        at: s
        for at, s in statements.items()
        if s.quote in (said := quotes.get(s.fingerprint, ()))
        or any(spelled_quote(quote, s.shape) == spelled_quote(s.quote, s.shape) for quote in said)
    }


def _under_new_fingerprints(
    statements: Sequence[Statement], earlier: dict[str, Standing], title: str
) -> dict[str, Standing]:
    """The published sentences that stand as they did, but to which a newer compiler gives another fingerprint."""
    fingerprints = {statement.fingerprint for statement in statements}
    gone = {row.wording: row for sentence, row in earlier.items() if sentence not in fingerprints}
    if not gone:
        return {}
    by_words = defaultdict(list)
    wordings = Wording.objects.filter(pk__any=gone, title=title).values_list("pk", "section", "text", "layout")
    for pk, section, text, layout in sorted(wordings, key=lambda wording: gone[wording[0]].start):
        own = None if BY_A_MODEL in layout else text
        by_words[gone[pk].quote, tuple(section), own, *targets(layout["links"])].append(gone[pk])
    found = {}
    for statement in statements:
        keys = (
            (statement.quote, statement.section, text, *targets(statement.links)) for text in (statement.text, None)
        )
        rows = next(filter(None, map(by_words.get, keys)), None)
        if rows and statement.fingerprint not in earlier and statement.fingerprint not in found:
            found[statement.fingerprint] = rows.pop(0)
    return found


def _addition(at: int, statement: Statement, edition: Edition) -> Add:
    frame = statement.frame
    binds = "must" in frame.obligations or ("may" in frame.obligations and frame.negations)
    return Add(statement=at, changes=("obligation",) if edition.revision.number > 1 and binds else ())
