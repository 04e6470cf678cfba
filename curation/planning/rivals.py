"""Find the published claims that a revision's new statements would dispute or supersede."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from curation.compiler.precedence import Outcome, Support, audience_of, outcomes
from curation.compiler.statements import Statement
from curation.operations import KEEPS_ANCHOR, Correct, Publish, Rival
from curation.planning import matching
from curation.planning.desk import Desk
from curation.planning.editions import Edition
from curation.planning.identities import claims_of
from curation.planning.judged import rivals_by_meaning
from curation.planning.matching import MOST_RIVALS, NO_CLAIM, Side
from sources import audiences
from tenants import days
from wiki.clocks import Moment
from wiki.models import Relation


def with_rivals(operations: Sequence[Publish], edition: Edition, desk: Desk) -> list[Publish]:
    """Note on each operation those of its conflicts that are new, and that it does not lose."""
    contest, statements = _Contest(operations, edition, desk), desk.statements(edition.revision)
    found = {side.fingerprint: contest.listed(side) for side in contest.near}
    added = (statements[operation.statement] for operation in operations if not isinstance(operation, KEEPS_ANCHOR))
    read = [side_of(statement, edition) for statement in added if statement.annotation]
    by_meaning = rivals_by_meaning(read, edition.source, desk.published) if read else {}
    noted = []
    for operation in operations:
        fingerprint = statements[operation.statement].fingerprint
        rivals, has_more = found.get(fingerprint, ((), False))
        rivals = (*operation.rivals, *rivals, *_shown_with(edition, by_meaning.get(fingerprint, ()), desk))
        noted.append(replace(operation, rivals=rivals, more_rivals=has_more) if rivals else operation)
    return noted


def _shown_with(edition: Edition, rivals: Sequence[Rival], desk: Desk) -> list[Rival]:
    if rivals:
        desk.published.read_claims([rival.claim for rival in rivals])
    return [
        rival for rival in rivals if any(_is_open_to(edition, side) for side in desk.published.of_claim(rival.claim))
    ]


def _is_open_to(edition: Edition, rival: Side) -> bool:
    """A rival that some of its editors may not read must not hold it up. Those who read both get a finding."""
    return audiences.covers(audience_of(rival.supports), edition.origin.groups)


def every_rival(operation: Publish, edition: Edition, desk: Desk) -> list[Rival]:
    """Those that an operation lists, and those that it only says there are."""
    contest = _Contest([operation], edition, desk)
    return [*operation.rivals] + [
        Rival(other.claim, outcome, about)
        for side in contest.near
        for other, outcome in contest.outcomes(side)
        if (about := matching.about(side, other)) and Rival(other.claim, outcome, about) not in operation.rivals
    ]


def side_of(statement: Statement, edition: Edition, claim: int = NO_CLAIM) -> Side:
    support = Support(edition.origin, edition.days_of(statement), edition.stated_on(statement))
    return Side(claim, statement.fingerprint, statement.frame, [support])


class _Contest:
    """Some of a revision's statements, against what other sources have published."""

    def __init__(self, operations: Sequence[Publish], edition: Edition, desk: Desk) -> None:
        self.desk, self.source, self.today = desk, edition.source, days.today(desk.at)
        statements = desk.statements(edition.revision)
        self.statements = {statement.fingerprint: statement for statement in statements}
        ours: dict[str, Side] = {}
        for operation in operations:
            statement = statements[operation.statement]
            claim = operation.claim if isinstance(operation, KEEPS_ANCHOR) else NO_CLAIM
            ours.setdefault(statement.fingerprint, side_of(statement, edition, claim))
        desk.published.read_near(ours.values())
        corrected = {operation.claim for operation in operations if isinstance(operation, Correct)}
        self.near: dict[Side, list[Side]] = {}
        for side in ours.values():
            alike = [other for other in desk.published.alike(side) if _is_open_to(edition, other)]
            if others := [o for o in alike if o.fingerprint not in self.statements and o.claim not in corrected]:
                self.near[side] = others

    def listed(self, side: Side) -> tuple[tuple[Rival, ...], bool]:
        """Its first rivals and any that readers are not yet warned of, and whether there are more."""
        rivals, counts, overflowing = set(), Counter[Outcome](), set[Outcome]()
        passed_over: set[int] = set()
        for other, outcome in self.outcomes(side, passed_over):
            is_left_out = counts[outcome] >= MOST_RIVALS and other.claim in self._marked
            if (is_left_out and outcome in overflowing) or not (about := matching.about(side, other)):
                continue
            if not is_left_out:
                rivals.add(Rival(other.claim, outcome, about))
                counts[outcome] += 1
                continue
            overflowing.add(outcome)
            if outcome == Outcome.DISPUTED:  # nothing graver can follow
                passed_over.update(self._marked)
        return tuple(sorted(rivals)), bool(overflowing)

    def outcomes(self, side: Side, passed_over: Collection[int] = ()) -> Iterator[tuple[Side, Outcome]]:
        """How it would newly fare against each claim like it, if the two conflict."""
        published = self.desk.published.stating(side.fingerprint)
        allies = published.apart_from(self.source).supports if published else []
        for other in self.near.get(side, ()):
            if other.claim in passed_over:
                continue
            other = other.apart_from(self.source)
            new = self._from_today(allies + side.supports, other.supports)
            old = self._from_today(allies, other.supports) if new and allies else set()
            if (new | old) - {Outcome.DISPUTED} and matching.is_only_likely(side, other):
                new = set() if old else {Outcome.DISPUTED}
            new -= old | {Outcome.LOSES}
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
        claim_of = claims_of({side.fingerprint for side in self.near})
        return {side: {claim_of.get(side.fingerprint, side.claim)} - {NO_CLAIM} for side in self.near}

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
        claims = {other.claim for others in self.near.values() for other in others}
        return set(matching.marks(claims, Moment(None, self.today)))
