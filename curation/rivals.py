"""Find the published claims that a revision's new statements would dispute or supersede."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.db.models import Q

from curation import matching
from curation.compiler.precedence import Origin, Outcome, Support, outcomes
from curation.compiler.statements import Statement
from curation.desk import Desk
from curation.matching import Conflict, Side
from curation.operations import KEEPS_ANCHOR, Action, Operation, Rival
from sources.dating import Period
from sources.models import Revision
from tenants import days
from wiki.models import Relation, Wording


def with_rivals(operations: list[Operation], revision: Revision, window: Period, desk: Desk) -> list[Operation]:
    if not operations:
        return []
    ours = sides_in(operations, revision, matching.origins([revision.pk])[revision.pk], window, desk)
    theirs = matching.published_near(ours, ~Q(source=revision.source_id))
    corrected = {operation.claim for operation in operations if operation.action == Action.CORRECT}
    theirs = [side for side in theirs if side.claim not in corrected]
    return noting(list(matching.conflicts(ours, theirs)), theirs, operations, revision, desk)


def sides_in(operations: list[Operation], revision: Revision, origin: Origin, window: Period, desk: Desk) -> list[Side]:
    """One for each distinct statement that the operations would publish."""
    statements, sides = desk.statements(revision), dict[str, Side]()
    for operation in operations:
        statement = statements[operation.statement or 0]
        support = Support(origin, window & statement.period, stated_on(statement, revision))
        claim = operation.claim if operation.action in KEEPS_ANCHOR else None
        sides.setdefault(statement.fingerprint, Side(claim, statement.fingerprint, statement.frame, [support]))
    return list(sides.values())


def noting(
    found: Sequence[Conflict], published: Sequence[Side], operations: list[Operation], revision: Revision, desk: Desk
) -> list[Operation]:
    """Note on each operation those of its conflicts that are new, and that it does not lose."""
    statements = desk.statements(revision)
    own = {statement.fingerprint: statement for statement in statements}
    if not (found := [conflict for conflict in found if conflict[1].fingerprint not in own]):
        return operations
    parts = {side.fingerprint: [claim.fingerprint for claim in own[side.fingerprint].claims] for side, *_ in found}
    agreeing = {side.fingerprint: side.supports for side in published if side.fingerprint in parts}
    settled = _settled_pairs({other.claim or 0 for _, other, _ in found})
    known = Wording.objects.filter(fingerprint__any={part for each in parts.values() for part in each})
    claim_of = dict(known.order_by("-id").values_list("fingerprint", "claim"))

    rivals = defaultdict(list)
    for side, other, about in found:
        if any(frozenset((claim_of.get(part, side.claim), other.claim)) in settled for part in parts[side.fingerprint]):
            continue
        allies = agreeing.get(side.fingerprint, [])
        before, after = (_from_today(s, other.supports, desk) for s in (allies, allies + side.supports))
        if outcome := next((o for o in (Outcome.DISPUTED, Outcome.WINS) if o in after - before), None):
            rivals[side.fingerprint].append(Rival(other.claim or 0, outcome, about))
    return [
        replace(op, rivals=tuple(sorted(set(rivals.get(statements[op.statement or 0].fingerprint, ())))))
        for op in operations
    ]


def stated_on(statement: Statement, revision: Revision) -> date | None:
    """A sentence's own "from" dates it more exactly than its document's effective date does."""
    return statement.period.start if statement.period.start > date.min else revision.effective_on


def _settled_pairs(claim_ids: set[int]) -> set[frozenset[int | None]]:
    """Pairs that an editor has decided, or that already stand as a dispute."""
    disputes = Relation.objects.filter(claim__any=claim_ids, kind=Relation.Kind.DISPUTES, closed_at=None)
    standing = disputes.filter(valid_to=date.max).values_list("claim", "other")
    return {*matching.pair_decisions(claim_ids), *map(frozenset, standing)}


def _from_today(ours: list[Support], theirs: list[Support], desk: Desk) -> set[Outcome]:
    """A conflict that lies wholly in the past is recorded for those days, but is not worth an editor's time."""
    return {outcome for period, outcome in outcomes(ours, theirs) if period.end > days.today(desk.at)}
