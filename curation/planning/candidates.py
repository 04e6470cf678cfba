"""Group a plan's operations into candidates, so that each is one decision for an editor."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import TypeGuard

from curation.compiler.statements import Statement
from curation.compiler.tables import ColumnChange
from curation.models import Candidate, Changeset, Kind
from curation.operations import (
    Add,
    Operation,
    Publish,
    Reaffirm,
    Replace,
    Retitle,
    Reword,
    Withdraw,
    is_disputed,
    rivals_of,
)
from curation.planning.corrections import corrections_of
from sources.language.stakes import GRAVE, GRAVEST_FIRST, gravity, in_order

KINDS = {
    Add.action: Kind.ADD,
    Retitle.action: Kind.ADD,
    Reaffirm.action: Kind.REAFFIRM,
    Reword.action: Kind.SUPERSEDE,
    Withdraw.action: Kind.RETRACT,
}
RANKS_A_KIND = len(GRAVEST_FIRST) + 1
# What a count of operations is called, in the order of a changeset's summary.
WORDS = {
    Replace.action: "changed",
    Reword.action: "reworded",
    Withdraw.action: "withdrawn",
    Add.action: "new",
    Reaffirm.action: "unchanged",
}


def candidates_for(changeset: Changeset, plan: list[Operation], statements: Sequence[Statement]) -> list[Candidate]:
    """Unsaved, in the order of review."""
    only_reaffirms = all(isinstance(operation, Reaffirm) for operation in plan)
    if changeset.page_id and not only_reaffirms:  # An editor's text stands or falls as one.
        return [draft(changeset, Kind.CONTRADICTION if any(map(is_disputed, plan)) else Kind.EDIT, plan, statements)]
    groups: dict[tuple[Kind, Hashable], list[Operation]] = defaultdict(list)
    grave = {statements[op.statement].section for op in plan if _stands_alone(op) and _is_grave(op)}
    split = split_statements(plan)
    for operation in plan:
        is_split = isinstance(operation, Publish) and operation.statement in split and not operation.rivals
        group = (Kind.SUPERSEDE, Reword.action) if is_split else _group(operation, statements, grave)
        groups[group].append(operation)
    candidates = [draft(changeset, kind, operations, statements) for (kind, _), operations in groups.items()]
    return sorted(candidates, key=lambda candidate: candidate.rank)


def split_statements(plan: Iterable[Operation]) -> set[int]:
    """Both halves of each sentence that is only split. They are reviewed together, as a rewording."""
    return {
        at for each in plan if isinstance(each, Replace) and each.split_off for at in (each.statement, *each.split_off)
    }


def draft(
    changeset: Changeset, kind: Kind, operations: Sequence[Operation], statements: Sequence[Statement] = ()
) -> Candidate:
    stated = [statements[operation.statement] for operation in operations if isinstance(operation, Publish)]
    is_of_an_upload = changeset.revision_id and not changeset.page_id
    return Candidate(
        changeset=changeset,
        kind=kind,
        payload=[operation.to_json() for operation in operations],
        summary=_summary(operations, stated, changeset) if is_of_an_upload else changeset.title,
        confidence=round(fmean(statement.confidence for statement in stated), 2) if stated else 1.0,
        rank=_rank(kind, operations),
    )


def _rank(kind: Kind, operations: Sequence[Operation]) -> int:
    """Kinds are reviewed in their order, and changes by their gravity. Mere rewordings come after withdrawals."""
    if kind != Kind.SUPERSEDE or any(map(rivals_of, operations)):
        return RANKS_A_KIND * Kind.values.index(kind)
    changes = _changes(operations)
    return RANKS_A_KIND * Kind.values.index(kind if changes else Kind.RETRACT) + gravity(changes)


def _changes(operations: Sequence[Operation]) -> list[str]:
    return in_order(what for operation in operations if isinstance(operation, Replace) for what in operation.changes)


def _is_grave(operation: Operation) -> bool:
    return isinstance(operation, Replace) and not set(GRAVE).isdisjoint(operation.changes)


def _stands_alone(operation: Operation) -> TypeGuard[Replace]:
    return isinstance(operation, Replace) and not (operation.rivals or operation.is_repeated)


def _group(operation: Operation, statements: Sequence[Statement], grave: set[tuple[str, ...]]) -> tuple[Kind, Hashable]:
    """A section with a grave change is one decision, and the lesser changes of all the other sections are one more."""
    if isinstance(operation, Publish) and operation.rivals:
        kind = Kind.CONTRADICTION if is_disputed(operation) else Kind.SUPERSEDE
        return kind, statements[operation.statement].fingerprint
    if isinstance(operation, Publish) and operation.is_repeated:
        return Kind.SUPERSEDE, (operation.columns, operation.substitutions)
    if isinstance(operation, Replace):
        section = statements[operation.statement].section
        return Kind.SUPERSEDE, section if section in grave else operation.action
    return KINDS[operation.action], operation.action


def column_counts(changes: Iterable[ColumnChange]) -> list[str]:
    """Such as "1 column added"."""
    counts = Counter(change.how for change in changes)
    return [f"{count} {'column' if count == 1 else 'columns'} {how}" for how, count in counts.items()]


def _summary(operations: Sequence[Operation], stated: list[Statement], changeset: Changeset) -> str:
    first, count = operations[0], len(operations)
    if isinstance(first, Retitle) and changeset.revision:
        return f"New title: {changeset.revision.title}"
    if isinstance(first, Publish) and first.rivals:
        what = "Contradicts another source" if is_disputed(first) else "Supersedes another source"
        if isinstance(first, Replace) and corrections_of({first.claim}):
            what = "Changes what an editor corrected"
    elif isinstance(first, Publish) and first.columns:
        names = dict.fromkeys(f"{each.former} → {each.name}" if each.former else each.name for each in first.columns)
        return f"{', '.join(column_counts(first.columns))}: {', '.join(names)}"
    elif changes := _changes(operations):
        *others, last = changes
        what = f"Changed {', '.join(others)} and {last}" if others else f"Changed {last}"
    elif isinstance(first, Publish) and first.is_throughout:
        what = "The same rewording"
    else:
        action = Reword.action if split_statements(operations) else first.action
        return f"{count} {WORDS[action]} {'claim' if count == 1 else 'claims'}"
    where = f" in {count} claims" if count > 1 else ""
    if isinstance(first, Publish) and first.is_throughout and not first.rivals:
        return f"{what}{where}: {substituted(first)}"
    return f"{what}{where}: {stated[0].text}"


def substituted(operation: Publish) -> str:
    return "; ".join(_in_words(old, new) for old, new in operation.substitutions)


def _in_words(old: str, new: str) -> str:
    if old and new:
        return f"“{old}” → “{new}”"
    words = old or new  # A title or a lead-in comes and goes with the colon that joins it to a claim.
    return f"“{words.removesuffix(':') or words}” {'removed' if old else 'added'}"
