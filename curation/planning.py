"""Work out the operations that would make the wiki say what a revision says, on the days that it applies.

A plan is made from the present state alone. Planning again after any change is therefore always safe, and an
incremental history ends where a clean compile would.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.db.models import QuerySet

from curation import matching
from curation.compiler.conflicts import changed_values
from curation.compiler.pairing import Sentence, pair
from curation.compiler.precedence import Outcome, Support, outcomes
from curation.compiler.statements import Statement
from curation.desk import Desk
from curation.models import Candidate, Changeset, Decision, Status
from curation.operations import KEEPS_ANCHOR, Action, Operation, Rival
from curation.parts import SENTENCE
from sources.dating import Period
from sources.models import Revision
from wiki.clocks import Moment
from wiki.models import Evidence, Relation, Wording


def plan(changeset: Changeset, revision: Revision, window: Period, desk: Desk) -> list[Operation]:
    statements = desk.statements(revision)
    published = Evidence.objects.filter(source=revision.source_id, closed_at=None)
    published = published.filter(valid_from__lt=window.end, valid_to__gt=window.start)
    # Of the claims in one sentence, the oldest stands for them all.
    rows = list(published.order_by("start", "-claim").values_list("revision", "start", "claim", "wording", SENTENCE))
    done = {start for row_revision, start, *_ in rows if row_revision == revision.pk}
    earlier = {fingerprint: (claim, wording) for r, _, claim, wording, fingerprint in rows if r != revision.pk}
    decisions = list(Decision.objects.filter(source=revision.source_id))
    rejected = {decision.key for decision in decisions if decision.verdict == Decision.Verdict.REJECTED}
    kept = {decision.claim_id for decision in decisions if decision.verdict == Decision.Verdict.KEPT}
    underway = _still_applying(revision)
    done |= {statements[op.statement].start for op in underway if op.statement is not None}

    reworded = _reworded(statements, published.exclude(revision=revision), rejected)
    operations, new = [], []
    for at, statement in enumerate(statements):
        if statement.start in done or not window & statement.period:
            continue
        if statement.fingerprint in earlier:
            is_refused = at in reworded and not rejected.isdisjoint((statement.fingerprint, statement.wording_key))
            action = Action.REWORD if at in reworded and not is_refused else Action.REAFFIRM
            operations.append(Operation(action, at, earlier[statement.fingerprint][0], verbatim=is_refused))
        elif not statement.is_among(rejected):
            new.append(at)
    accounted_for = {op.claim for op in (*operations, *underway)}
    dropped_ids = {claim: wording for claim, wording in earlier.values() if claim not in accounted_for}
    dropped = list(Wording.objects.filter(pk__in=dropped_ids.values()).order_by("id"))
    edits = _edits(dropped, statements, new, revision.title)
    additions = [_addition(at, statements[at], is_edition=revision.number > 1) for at in new if at not in edits]
    if changeset.corrects_id and additions and additions[0].statement == 0 and still_stated(changeset.corrects_id):
        additions[0] = Operation(Action.CORRECT, 0, changeset.corrects_id)
    arriving = _with_rivals([*edits.values(), *additions], revision, window, desk)
    stays = kept | {edit.claim for edit in edits.values()}
    withdrawals = [Operation(Action.WITHDRAW, claim=old.claim_id) for old in dropped if old.claim_id not in stays]
    return [*operations, *arriving, *withdrawals]


def stated_on(statement: Statement, revision: Revision) -> date | None:
    """A sentence's own "from" dates it more exactly than its document's effective date does."""
    return statement.period.start if statement.period.start > date.min else revision.effective_on


def still_stated(claim: int | None) -> bool:
    return Evidence.objects.filter(claim=claim, closed_at=None, valid_to__gt=Moment.at().valid_on).exists()


def _reworded(statements: Sequence[Statement], earlier: QuerySet[Evidence], rejected: set[str]) -> set[int]:
    """The statements that a model has put in words which are not the published ones. Those need review."""
    worded = {at: s for at, s in enumerate(statements) if s.parts and s.parts[0].text != s.text}
    published = set(earlier.values_list(SENTENCE, "wording__text")) if worded else set()
    return {
        at
        for at, statement in worded.items()
        for claim in statement.claims
        if (statement.fingerprint, claim.text) not in published
        and (len(statement.parts) == 1 or claim.fingerprint not in rejected)
    }


def _still_applying(revision: Revision) -> list[Operation]:
    approved = Candidate.objects.filter(changeset__revision=revision, status=Status.APPROVED, applied_at=None)
    return [operation for candidate in approved for operation in candidate.operations[candidate.applied :]]


def _edits(dropped: list[Wording], statements: Sequence[Statement], new: list[int], title: str) -> dict[int, Operation]:
    old_sentences = [Sentence(old.quote, tuple(old.section), old.frame) for old in dropped]
    new_sentences = [Sentence(statements[at].quote, statements[at].section, statements[at].frame) for at in new]
    edits = {}
    for new_at, old_at in sorted(pair(old_sentences, new_sentences).items()) if dropped else ():
        changes = tuple(changed_values(old_sentences[old_at].frame, new_sentences[new_at].frame))
        old, statement = dropped[old_at], statements[new[new_at]]
        # The same words in the same place, where only the subject that the compiler supplies has changed.
        is_unchanged = (old.frame.tokens, tuple(old.section), old.title) == (
            statement.frame.tokens,
            statement.section,
            title,
        )
        action = (
            Action.REPLACE
            if changes
            else Action.REAFFIRM
            if is_unchanged and old.quote == statement.quote and not statement.parts
            else Action.REWORD
        )
        edits[new[new_at]] = Operation(action, new[new_at], dropped[old_at].claim_id, changes)
    return edits


def _addition(at: int, statement: Statement, *, is_edition: bool) -> Operation:
    frame = statement.frame
    binds = "must" in frame.obligations or ("may" in frame.obligations and frame.negations)
    return Operation(Action.ADD, at, changes=("obligation",) if is_edition and binds else ())


def _with_rivals(operations: list[Operation], revision: Revision, window: Period, desk: Desk) -> list[Operation]:
    """Note on each operation the published claims that it would newly dispute or supersede."""
    if not operations:
        return []
    statements, origin = desk.statements(revision), matching.origins([revision.pk])[revision.pk]
    ours: dict[str, matching.Side] = {}
    for operation in operations:
        statement = statements[operation.statement or 0]
        support = Support(origin, window & statement.period, stated_on(statement, revision))
        claim = operation.claim if operation.action in KEEPS_ANCHOR else None
        ours.setdefault(statement.fingerprint, matching.Side(claim, statement.fingerprint, statement.frame, [support]))
    theirs = matching.sides_of(matching.neighbours(ours.values()).exclude(source=revision.source_id))
    corrected = {operation.claim for operation in operations if operation.action == Action.CORRECT}
    theirs = [side for side in theirs if side.claim not in corrected]
    own_fingerprints = {statement.fingerprint for statement in statements}
    agreeing = {side.fingerprint: side for side in theirs if side.fingerprint in ours}
    found = list(matching.conflicts(ours.values(), (s for s in theirs if s.fingerprint not in own_fingerprints)))
    if not found:
        return operations
    settled = _settled_pairs({other.claim or 0 for _, other, _ in found})
    parts = {s.fingerprint: [claim.fingerprint for claim in s.claims] for s in statements if s.fingerprint in ours}
    known = Wording.objects.filter(fingerprint__in={part for side, _, _ in found for part in parts[side.fingerprint]})
    claim_of = dict(known.order_by("-id").values_list("fingerprint", "claim"))

    rivals = defaultdict(list)
    for side, other, about in found:
        if any(frozenset((claim_of.get(part, side.claim), other.claim)) in settled for part in parts[side.fingerprint]):
            continue
        allies = agreeing[side.fingerprint].supports if side.fingerprint in agreeing else []
        before, after = (_from_today(s, other.supports, desk) for s in (allies, allies + side.supports))
        if outcome := next((o for o in (Outcome.DISPUTED, Outcome.WINS) if o in after - before), None):
            rivals[side.fingerprint].append(Rival(other.claim or 0, outcome, about))
    return [
        replace(op, rivals=tuple(sorted(set(rivals.get(statements[op.statement or 0].fingerprint, ())))))
        for op in operations
    ]


def _settled_pairs(claim_ids: set[int]) -> set[frozenset[int | None]]:
    """Pairs that an editor has decided, or that already stand as a dispute."""
    disputes = Relation.objects.filter(claim__in=claim_ids, kind=Relation.Kind.DISPUTES, closed_at=None)
    standing = disputes.filter(valid_to=date.max).values_list("claim", "other")
    return {*matching.pair_decisions(claim_ids), *map(frozenset, standing)}


def _from_today(ours: list[Support], theirs: list[Support], desk: Desk) -> set[Outcome]:
    """A conflict that lies wholly in the past is recorded for those days, but is not worth an editor's time."""
    return {outcome for period, outcome in outcomes(ours, theirs) if period.end > desk.at.date()}
