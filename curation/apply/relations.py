"""Derive who supersedes or disputes whom, afresh, for every claim whose evidence an apply changed."""

from django.db.models import Q

from curation import matching
from curation.compiler.precedence import Outcome, outcomes
from curation.models import Decision
from sources.dating import Period
from tenants import days
from wiki.claims import disputes
from wiki.clocks import Moment
from wiki.models import Evidence, Relation
from wiki.writing.change import Change

Wanted = tuple[str, int | None, int | None, Period]  # kind, claim, other, days


def resolve(change: Change) -> None:
    touched = change.claims - change.unopposed
    if not touched:
        return
    wanted = _wanted(touched)
    standing = Relation.objects.filter(Q(claim__any=touched) | Q(other__any=touched), closed_at=None)
    gone = []
    for relation in standing.exclude(kind=Relation.Kind.REVISES):
        if (identity := (relation.kind, relation.claim_id, relation.other_id, relation.period)) in wanted:
            wanted.remove(identity)
        else:
            gone.append(relation)
    shown_differently = _shown_differently(gone, wanted, Moment(None, days.today(change.at)))
    Relation.objects.filter(pk__any=[relation.pk for relation in gone]).update(closed_at=change.at)
    Relation.objects.bulk_create(
        Relation(kind=kind, claim_id=claim, other_id=other, valid_from=start, valid_to=end, recorded_at=change.at)
        for kind, claim, other, (start, end) in sorted(wanted)
    )
    change.claims |= shown_differently
    change.reshown |= shown_differently


def _shown_differently(gone: list[Relation], coming: set[Wanted], moment: Moment) -> set[int]:
    """The claims that may enter or leave force, or gain or lose the mark of a dispute."""
    changed = [(r.kind, r.claim_id, r.other_id) for r in gone] + [relation[:3] for relation in coming]
    turning = {pk or 0 for kind, *pair in changed if kind == Relation.Kind.SUPERSEDES for pk in pair}
    # A claim that leaves or returns also ends or revives the disputes that it is in.
    rivals = Relation.objects.filter(claim__any=turning, kind=Relation.Kind.DISPUTES, closed_at=None)
    entering = {claim or 0 for _, claim, *_ in coming}
    marked = {claim for claim, _ in disputes(entering, moment)}
    return {*turning, *rivals.values_list("other", flat=True), *(r.claim_id for r in gone), *(entering - marked)}


def _wanted(touched: set[int]) -> set[Wanted]:
    ours = matching.sides_of(Evidence.objects.filter(claim__any=touched, wording__stored_frame__comparable=True))
    alike = matching.neighbours(ours).exclude(claim__any=touched)
    if len(sources := {side.sole_source for side in ours}) == 1 and (own := sources.pop()):
        # Or each batch of a long source would load all that the earlier ones published.
        alike = alike.filter(claim__any=set(alike.exclude(source=own).values_list("claim", flat=True)))
    theirs = matching.sides_of(alike)
    found = list(matching.conflicts(ours, ours + theirs))
    found += _judged(touched, {frozenset((side.claim, other.claim)) for side, other, _ in found})
    decided = matching.pair_decisions(touched) if found else {}
    wanted: set[Wanted] = set()
    for side, other, about in found:
        decision = decided.get(frozenset((side.claim, other.claim)))
        if decision and decision.verdict == Decision.Verdict.COMPATIBLE:
            continue
        for period, outcome in outcomes(side.supports, other.supports):
            if decision and decision.verdict == Decision.Verdict.PREVAILS:
                outcome = Outcome.WINS if decision.claim_id == side.claim else Outcome.LOSES
            elif about == matching.JUDGED:  # only an editor may put a claim out of force on a model's word
                outcome = Outcome.DISPUTED
            kind = Relation.Kind.DISPUTES if outcome == Outcome.DISPUTED else Relation.Kind.SUPERSEDES
            if outcome != Outcome.LOSES:
                wanted.add((kind, side.claim, other.claim, period))
            if outcome != Outcome.WINS:
                wanted.add((kind, other.claim, side.claim, period))
    return wanted


def _judged(touched: set[int], seen: set[frozenset[int | None]]) -> list[matching.Conflict]:
    admitted = Decision.objects.filter(Q(claim__any=touched) | Q(other__any=touched), key=matching.JUDGED)
    pairs = {pair for pair in admitted.values_list("claim", "other") if frozenset(pair) not in seen}
    sides = matching.sides_of(Evidence.objects.filter(claim__in={claim for pair in pairs for claim in pair}))
    return [(a, b, matching.JUDGED) for a in sides for b in sides if (a.claim, b.claim) in pairs]
