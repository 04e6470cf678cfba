"""Work out the operations that would make the wiki say what a revision says, on the days that it applies.

A plan is made from the present state alone. Planning again after any change is therefore always safe, and an
incremental history ends where a clean compile would.
"""

from collections.abc import Sequence

from django.db.models import QuerySet

from curation.compiler.conflicts import changed_values
from curation.compiler.pairing import Sentence, pair
from curation.compiler.statements import Statement
from curation.models import Candidate, Changeset, Decision, Status
from curation.operations import Action, Operation
from curation.planning.desk import Desk
from curation.planning.parts import SENTENCE
from curation.planning.rivals import with_rivals
from sources.dating import Period
from sources.models import Revision
from wiki import clocks
from wiki.models import Evidence, Wording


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
    arriving = with_rivals([*edits.values(), *additions], revision, window, desk)
    stays = kept | {edit.claim for edit in edits.values()}
    withdrawals = [Operation(Action.WITHDRAW, claim=old.claim_id) for old in dropped if old.claim_id not in stays]
    return [*operations, *arriving, *withdrawals]


def still_stated(claim: int | None) -> bool:
    return clocks.still_stated().filter(claim=claim).exists()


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
