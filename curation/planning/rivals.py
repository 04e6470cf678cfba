"""Find the published claims that a revision's new statements would dispute or supersede."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from curation.compiler.precedence import Origin, Outcome, Support, outcomes
from curation.compiler.statements import Statement
from curation.operations import KEEPS_ANCHOR, Action, Operation, Rival
from curation.planning import matching
from curation.planning.desk import Desk
from curation.planning.matching import MOST_RIVALS, Side
from sources.dating import Period
from sources.models import Revision
from tenants import days
from wiki.clocks import Moment
from wiki.models import Relation, Wording

UNSAVED = 2**62  # from here up, ids stand for claims that are about to be made


def with_rivals(operations: list[Operation], revision: Revision, window: Period, desk: Desk) -> list[Operation]:
    return noting(_read(operations, revision, window, desk), operations, revision, desk) if operations else []


def every_rival(operation: Operation, revision: Revision, window: Period, desk: Desk) -> list[Rival]:
    """Those that an operation lists, and those that it only says there are."""
    contest = _Contest(sides := _read([operation], revision, window, desk), [operation], revision, desk)
    found = ((other, outcome, matching.about(sides[0], other)) for other, outcome in contest.outcomes(sides[0]))
    return [Rival(other.claim or 0, outcome, about) for other, outcome, about in found if about]


def sides_in(operations: list[Operation], revision: Revision, origin: Origin, window: Period, desk: Desk) -> list[Side]:
    """One for each distinct statement that the operations would publish."""
    statements, sides = desk.statements(revision), dict[str, Side]()
    for operation in operations:
        statement = statements[operation.statement or 0]
        support = Support(origin, window & statement.period, stated_on(statement, revision))
        claim = operation.claim if operation.action in KEEPS_ANCHOR else None
        sides.setdefault(statement.fingerprint, Side(claim, statement.fingerprint, statement.frame, [support]))
    return list(sides.values())


def noting(ours: Sequence[Side], operations: list[Operation], revision: Revision, desk: Desk) -> list[Operation]:
    """Note on each operation those of its conflicts that are new, and that it does not lose."""
    contest, statements = _Contest(ours, operations, revision, desk), desk.statements(revision)
    found = {side.fingerprint: contest.listed(side) for side in contest.near}
    noted = []
    for operation in operations:
        rivals, more = found.get(statements[operation.statement or 0].fingerprint, ((), False))
        noted.append(replace(operation, rivals=rivals, more_rivals=more) if rivals else operation)
    return noted


def stated_on(statement: Statement, revision: Revision) -> date | None:
    """A sentence's own "from" dates it more exactly than its document's effective date does."""
    return statement.period.start if statement.period.start > date.min else revision.effective_on


def _read(operations: list[Operation], revision: Revision, window: Period, desk: Desk) -> list[Side]:
    ours = sides_in(operations, revision, matching.origins([revision.pk])[revision.pk], window, desk)
    desk.published.read_near(ours)
    return ours


class _Contest:
    """Some of a revision's statements, against what other sources have published."""

    def __init__(self, ours: Sequence[Side], operations: list[Operation], revision: Revision, desk: Desk) -> None:
        self.desk, self.source, self.today = desk, revision.source_id, days.today(desk.at)
        self.statements = {statement.fingerprint: statement for statement in desk.statements(revision)}
        corrected = {operation.claim for operation in operations if operation.action == Action.CORRECT}
        self.near: dict[Side, list[Side]] = {}
        for side in ours:
            alike = desk.published.alike(side)
            if others := [o for o in alike if o.fingerprint not in self.statements and o.claim not in corrected]:
                self.near[side] = others

    def listed(self, side: Side) -> tuple[tuple[Rival, ...], bool]:
        """Its first rivals and any that readers are not yet warned of, and whether there are more."""
        rivals, counts, overflowing = set(), Counter[Outcome](), set[Outcome]()
        passed_over: set[int | None] = set()
        for other, outcome in self.outcomes(side, passed_over):
            is_left_out = counts[outcome] >= MOST_RIVALS and other.claim in self._marked
            if (is_left_out and outcome in overflowing) or not (about := matching.about(side, other)):
                continue
            if not is_left_out:
                rivals.add(Rival(other.claim or 0, outcome, about))
                counts[outcome] += 1
                continue
            overflowing.add(outcome)
            if outcome == Outcome.DISPUTED:  # nothing graver can follow
                passed_over.update(self._marked)
        return tuple(sorted(rivals)), bool(overflowing)

    def outcomes(self, side: Side, passed_over: Collection[int | None] = ()) -> Iterator[tuple[Side, Outcome]]:
        """How it would newly fare against each claim like it, if the two conflict."""
        published = self.desk.published.stating(side.fingerprint)
        allies = published.apart_from(self.source).supports if published else []
        for other in self.near.get(side, ()):
            if other.claim in passed_over:
                continue
            other = other.apart_from(self.source)
            new = self._from_today(allies + side.supports, other.supports) - {Outcome.LOSES}
            new -= self._from_today(allies, other.supports) if new and allies else set()
            if new and not self._is_settled(side, other):
                yield other, Outcome.DISPUTED if Outcome.DISPUTED in new else Outcome.WINS

    def _from_today(self, ours: list[Support], theirs: list[Support]) -> set[Outcome]:
        """A conflict that lies wholly in the past is recorded for those days, but is not worth an editor's time."""
        return {outcome for _, outcome in outcomes(ours, theirs, since=self.today)}

    def _is_settled(self, side: Side, other: Side) -> bool:
        """True if an editor has decided the pair, or it already stands as a dispute."""
        if not (claims := self._claims[side]):
            return False
        if any(frozenset((claim, other.claim)) in self._settled for claim in claims):
            return True
        # Among many rivals, a dispute is stored with only a few.
        is_crowded = len(self.near[side]) > MOST_RIVALS
        return is_crowded and other.claim in self._marked and any(claim in self._disputes for claim in claims)

    @cached_property
    def _claims(self) -> dict[Side, set[int]]:
        """Those that each statement is already, or that it would reword."""
        parts = {side: [part.fingerprint for part in self.statements[side.fingerprint].claims] for side in self.near}
        known = Wording.objects.filter(fingerprint__any={part for each in parts.values() for part in each})
        claim_of = dict(known.order_by("fingerprint", "id").distinct("fingerprint").values_list("fingerprint", "claim"))
        return {side: {pk for part in each if (pk := claim_of.get(part, side.claim))} for side, each in parts.items()}

    @cached_property
    def _disputes(self) -> dict[int, set[int]]:
        ours, found = set[int]().union(*self._claims.values()), dict[int, set[int]]()
        standing = Relation.objects.filter(kind=Relation.Kind.DISPUTES, closed_at=None, valid_to=date.max)
        for claim, other in standing.filter(claim__any=ours).values_list("claim", "other"):
            found.setdefault(claim, set()).add(other)
        return found

    @cached_property
    def _settled(self) -> set[frozenset[int | None]]:
        standing = {frozenset((claim, other)) for claim, others in self._disputes.items() for other in others}
        return {*standing, *matching.pair_decisions(set[int]().union(*self._claims.values()))}

    @cached_property
    def _marked(self) -> set[int]:
        claims = {other.claim or 0 for others in self.near.values() for other in others}
        unsaved = {claim for claim in claims if claim >= UNSAVED}
        return unsaved | matching.marks(claims - unsaved, Moment(None, self.today)).keys()
