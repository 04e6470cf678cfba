"""Derive who supersedes or disputes whom, afresh, for every claim whose evidence an apply changed.

Every conflict of a claim with few rivals is stored. Among many rivals, a further pair is stored only if it changes
which claims are in force, or marked as disputed, on some day. So those two things never depend on the order in which
sources came, and the rows grow in step with the claims.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import Q

from curation import findings
from curation.apply.network import DISPUTES, SUPERSEDES, Edge, Network
from curation.compiler.periods import joined
from curation.compiler.precedence import Outcome, audience_of, outcomes
from curation.models import Decision
from curation.planning import matching
from curation.planning.corrections import stand_ins
from curation.planning.matching import MOST_RIVALS, Side
from curation.planning.published import Published
from sources.dating import Period
from tenants import bulk, days
from wiki.clocks import Moment
from wiki.models import Relation
from wiki.store.change import Change

Stretches = list[tuple[Period, Outcome]]


def derive(change: Change) -> None:
    if change.claims:
        _store(_Derivation().of(set(change.claims)), change)


def would_change(claims: set[int]) -> bool:
    """Whether deriving the relations of these claims again would change one. Nothing is written."""
    network = _Derivation().of(claims)
    # A pair is left to its later claim, so that it is not put to editors twice.
    return any(max(edge.claim, edge.other) in claims for edge in network.edges() ^ network.stored.keys())


def _store(network: Network, change: Change) -> None:
    wanted = network.edges()
    gone, coming = network.stored.keys() - wanted, wanted - network.stored.keys()
    if not (gone or coming):
        return
    ends = {claim for edge in (*gone, *coming) for claim in (edge.claim, edge.other)}
    losers = {edge.other for edge in (*gone, *coming) if edge.kind == SUPERSEDES}
    # A claim that leaves or returns also ends or revives the disputes that it is in.
    affected = ends.union(*map(network.rivals, losers))
    moment = Moment(None, days.today(change.at))
    before = matching.marks(affected, moment)
    Relation.objects.filter(pk__any=[network.stored[edge] for edge in gone]).update(closed_at=change.at)
    rows = [(kind, claim, other, *period) for kind, claim, other, period in sorted(coming)]
    bulk.insert(Relation, ("kind", "claim", "other", "valid_from", "valid_to"), rows, recorded_at=change.at)
    findings.raise_across_groups({(edge.claim, edge.other) for edge in coming})
    change.reshown.update(claim for claim, _ in before.items() ^ matching.marks(affected, moment).items())
    change.claims |= losers | change.reshown & affected


class _Derivation:
    def __init__(self) -> None:
        self.published, self.network = Published(), Network()
        self.decided: dict[frozenset[int | None], Decision] = {}
        self.alike: dict[int, dict[int, list[tuple[Side, Side]]]] = {}  # by claim and by rival, the newest first
        self.weakened: set[int] = set()  # claims that may have been superseded on further days

    def of(self, touched: set[int]) -> Network:
        self._read(touched)
        judged, beside = self._judged(touched), self._beside_corrections(touched)
        standing = {(claim, other) for claim in touched for other in self.network.rivals(claim)}
        seeking = set(touched)
        pairs = standing | judged | {pair for pair in beside if pair[0] in touched}
        for claim, other in sorted({pair for pair in pairs if pair[0] < pair[1] or pair[1] not in touched}):
            edges = self._edges(claim, other)
            if (claim, other) in judged and not self._conflicting(claim, other):
                edges = self._judged_edges(claim, other)
            if (claim, other) in beside:
                edges = set(self._edges_on(beside[claim, other], claim, other, by_rule=False))
            if self.network.between(claim, other) - edges:
                seeking.add(other)  # a rival that was left out may be needed now
            self._put(claim, other, edges)
        while seeking:
            self._read(seeking)
            for claim in sorted(seeking):
                self._seek(claim)
            seeking = {rival for claim in self.weakened for rival in self._disputing(claim)}
            self.weakened.clear()
        return self.network

    def _read(self, claims: set[int]) -> None:
        if not (claims := claims - self.alike.keys()):
            return
        self.published.read_claims(claims)
        self.published.read_near(side for claim in claims for side in self.published.of_claim(claim))
        for claim in claims:
            pairs = [(side, other) for side in self.published.of_claim(claim) for other in self.published.alike(side)]
            self.alike[claim] = {}
            for side, other in sorted(pairs, key=lambda pair: -pair[1].claim):
                self.alike[claim].setdefault(other.claim, []).append((side, other))
        near = {other for claim in claims for other in self.alike[claim]}
        self.network.read(claims | near)
        self.decided |= matching.pair_decisions(claims) if near else {}

    def _seek(self, claim: int) -> None:
        """Store those of a claim's conflicts that are missing."""
        network = self.network
        # What is stored with a restricted rival tells other readers nothing.
        is_restricted = any(audience_of(side.supports) for pairs in self.alike[claim].values() for side in pairs[0])
        for other, pairs in self.alike[claim].items():
            if other in network.rivals(claim):
                continue
            have_room = is_restricted or max(len(network.rivals(claim)), len(network.rivals(other))) < MOST_RIVALS
            # Comparing words is the slow part, so it comes last.
            if have_room or any(network.tells_readers_more(edge) for pair in pairs for edge in self._would_be(*pair)):
                self._put(claim, other, self._edges(claim, other))

    def _put(self, claim: int, other: int, edges: set[Edge]) -> None:
        if edges != (before := self.network.between(claim, other)):
            self.weakened.update(edge.other for edge in edges - before if edge.kind == SUPERSEDES)
            self.network.put(claim, other, edges)

    def _disputing(self, claim: int) -> Iterator[int]:
        for rival in self.network.rivals(claim):
            if any(edge.kind == DISPUTES for edge in self.network.between(claim, rival)):
                yield rival

    def _conflicting(self, claim: int, other: int) -> list[tuple[Side, Side]]:
        return [pair for pair in self.alike[claim].get(other, ()) if matching.about(*pair)]

    def _edges(self, claim: int, other: int) -> set[Edge]:
        return {edge for pair in self._conflicting(claim, other) for edge in self._would_be(*pair)}

    def _would_be(self, side: Side, other: Side, *, by_rule: bool = True) -> Iterator[Edge]:
        """The relations between two statements, if they conflict."""
        stretches = outcomes(side.supports, other.supports)
        if by_rule and any(outcome != Outcome.DISPUTED for _, outcome in stretches):
            by_rule = not matching.is_only_likely(side, other)
        return self._edges_on(stretches, side.claim, other.claim, by_rule=by_rule)

    def _edges_on(self, stretches: Stretches, ours: int, theirs: int, *, by_rule: bool) -> Iterator[Edge]:
        decision = self.decided.get(frozenset((ours, theirs)))
        if decision and decision.verdict == Decision.Verdict.COMPATIBLE:
            return
        for period, outcome in stretches:
            if decision and decision.verdict == Decision.Verdict.PREVAILS:
                outcome = Outcome.WINS if decision.claim_id == ours else Outcome.LOSES
            elif not by_rule:  # Only an editor may settle a conflict that no rule has found.
                outcome = Outcome.DISPUTED
            kind = DISPUTES if outcome == Outcome.DISPUTED else SUPERSEDES
            if outcome != Outcome.LOSES:
                yield Edge(kind, ours, theirs, period)
            if outcome != Outcome.WINS:
                yield Edge(kind, theirs, ours, period)

    def _judged(self, touched: Collection[int]) -> set[tuple[int, int]]:
        """The pairs that a model found to conflict, each with a touched claim first."""
        admitted = Decision.objects.filter(Q(claim__any=touched) | Q(other__any=touched), key=matching.JUDGED)
        pairs = {pair for a, b in admitted.values_list("claim", "other") for pair in ((a, b), (b, a))}
        if claims := {claim for claim, _ in pairs}:
            self.published.read_claims(claims)
            self.network.read(claims)
            self.decided |= matching.pair_decisions(claims)
        return {pair for pair in pairs if pair[0] in touched}

    def _beside_corrections(self, touched: Collection[int]) -> dict[tuple[int, int], Stretches]:
        """A correction conflicts with each claim whose place it has, whatever their words. Pairs come both ways."""
        periods = defaultdict(list)
        for each in stand_ins(touched):
            if each.claim != each.place:
                periods[each.claim, each.place].append(each.period)
                periods[each.place, each.claim].append(each.period)
        if claims := {claim for claim, _ in periods}:
            self.network.read(claims)
            self.decided |= matching.pair_decisions(claims)
        return {pair: [(period, Outcome.DISPUTED) for period in joined(found)] for pair, found in periods.items()}

    def _judged_edges(self, claim: int, other: int) -> set[Edge]:
        """A model sees their places too, so it may also find that one source contradicts itself."""
        ours, theirs = (
            [s.period for side in self.published.of_claim(pk) for s in side.supports] for pk in (claim, other)
        )
        shared = joined(filter(None, (a & b for a in set(ours) for b in set(theirs))))
        return set(self._edges_on([(period, Outcome.DISPUTED) for period in shared], claim, other, by_rule=False))
