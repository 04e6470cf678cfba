"""Group a plan's operations into candidates, so that each is one decision for an editor."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from curation.compiler.conflicts import changed_values
from curation.compiler.precedence import Outcome
from curation.compiler.statements import Shape, Statement
from curation.models import Candidate, Changeset, Kind
from curation.operations import Action, Operation
from sources.language.frames import Frame
from wiki.models import Wording

KINDS = {
    Action.ADD: Kind.ADD,
    Action.REAFFIRM: Kind.REAFFIRM,
    Action.REWORD: Kind.SUPERSEDE,
    Action.REPLACE: Kind.SUPERSEDE,
    Action.WITHDRAW: Kind.RETRACT,
}
# What a count of operations is called, in the order of a changeset's summary.
WORDS = {
    Action.REPLACE: "changed",
    Action.REWORD: "reworded",
    Action.WITHDRAW: "withdrawn",
    Action.ADD: "new",
    Action.REAFFIRM: "unchanged",
}


def candidates_for(changeset: Changeset, plan: list[Operation], statements: Sequence[Statement]) -> list[Candidate]:
    """Unsaved, in the order of review."""
    if changeset.page_id and plan:  # an editor's text stands or falls as one
        disputed = any(rival.outcome == Outcome.DISPUTED for operation in plan for rival in operation.rivals)
        return [draft(changeset, Kind.CONTRADICTION if disputed else Kind.EDIT, plan, statements)]
    replaced = Wording.objects.filter(claim__in={op.claim for op in plan if op.action == Action.REPLACE})
    old = {wording.claim_id: wording for wording in replaced.order_by("id")}
    groups: dict[tuple[Kind, Hashable], list[Operation]] = defaultdict(list)
    for operation in plan:
        groups[_group(operation, statements, old)].append(operation)
    candidates = [draft(changeset, kind, operations, statements) for (kind, _), operations in groups.items()]
    return sorted(candidates, key=lambda candidate: candidate.rank)


def draft(
    changeset: Changeset,
    kind: Kind,
    operations: list[Operation],
    statements: Sequence[Statement] = (),
) -> Candidate:
    stated = [statements[op.statement] for op in operations if op.statement is not None]
    only_wording = all(op.action == Action.REWORD and not op.rivals for op in operations)
    return Candidate(
        changeset=changeset,
        kind=kind,
        payload=[operation.to_json() for operation in operations],
        summary=_summary(operations, stated) if changeset.revision_id and not changeset.page_id else changeset.title,
        confidence=round(fmean(statement.confidence for statement in stated), 2) if stated else 1.0,
        rank=2 * Kind.values.index(Kind.RETRACT if only_wording else kind) + only_wording,
    )


def _group(operation: Operation, statements: Sequence[Statement], old: dict[int, Wording]) -> tuple[Kind, Hashable]:
    if operation.rivals:
        disputed = any(rival.outcome == Outcome.DISPUTED for rival in operation.rivals)
        return Kind.CONTRADICTION if disputed else Kind.SUPERSEDE, statements[operation.statement or 0].fingerprint
    if operation.action == Action.REPLACE:
        return Kind.SUPERSEDE, _substitution(old[operation.claim or 0], statements[operation.statement or 0])
    return KINDS[operation.action], operation.action


def _substitution(old: Wording, new: Statement) -> Hashable:
    """Equal for changes that are one decision: of one table, of one lead-in, or of one value wherever it stands."""
    if new.shape == Shape.ROW and new.columns:
        return new.section, new.columns
    if not changed_values(Frame.of(old.quote), Frame.of(new.quote)):
        return new.section, new.text.removesuffix(new.quote).partition(": ")[0]
    for before, after in ((old.frame.values, new.frame.values), (old.frame.tokens, new.frame.tokens)):
        if (lost := frozenset(before) - frozenset(after)) and (gained := frozenset(after) - frozenset(before)):
            return lost, gained
    return new.fingerprint


def _summary(operations: list[Operation], stated: list[Statement]) -> str:
    first, count = operations[0], len(operations)
    if not first.rivals and first.action != Action.REPLACE:
        return f"{count} {WORDS[first.action]} claim{'s' * (count != 1)}"
    if first.rivals:
        what = "Contradicts" if any(rival.outcome == Outcome.DISPUTED for rival in first.rivals) else "Supersedes"
        what += " another source"
    else:
        *others, last = first.changes
        what = f"Changed {', '.join(others)} and {last}" if others else f"Changed {last}"
    return f"{what}{f' in {count} claims' * (count > 1)}: {stated[0].text}"
