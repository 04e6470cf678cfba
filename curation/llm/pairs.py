"""Shortlist the pairs of published claims that the rules leave open, and that a model could settle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from curation.annotations.models import Judgement
from curation.compiler.conflicts import are_of_one_case, changed_values, have_other_subjects
from curation.planning import matching
from curation.planning.related import claims_like
from sources.language.english.topics import GROUPS
from sources.language.frames import Frame
from sources.language.terms import singular, terms
from wiki import clocks
from wiki.models import Evidence, Relation
from wiki.pages.claims import with_citations

MIN_SHARED = 2
MIN_LIKENESS = 0.4
MAX_LOOKED_AT = 30
MAX_PAIRS = 3  # for one claim


@dataclass(frozen=True)
class Said:
    row: Evidence

    @cached_property
    def frame(self) -> Frame:
        wording = self.row.wording
        return Frame.of(wording.text) if "about" in wording.layout else wording.frame

    @cached_property
    def words(self) -> set[str]:
        return {*self.frame.attribute, *self.frame.subject}

    @cached_property
    def names(self) -> set[str]:
        return {token.text for token in self.frame.tokens if token.kind == "name"}

    @cached_property
    def case(self) -> tuple[object, ...]:
        """What says which case is meant: identifiers, groups, and the year of an amount."""
        values = self.frame.values
        years = {value.text for value in values if value.kind == "date" and len(value.text) == 4}
        groups = {singular(token.text) for token in self.frame.tokens} & GROUPS
        return self.frame.scope, groups, years if len(years) < len(values) else set()

    @cached_property
    def scope(self) -> set[str]:
        return set(terms(self.row.wording.layout.get("about", {}).get("scope", "")))


@dataclass(frozen=True)
class Pair:
    earlier: Said
    later: Said

    @property
    def claims(self) -> frozenset[int]:
        return frozenset((self.earlier.row.claim_id, self.later.row.claim_id))

    @property
    def could_be_one(self) -> bool:
        a, b = self.earlier, self.later
        same_names = a.names <= {token.text for token in b.frame.tokens} | {*b.frame.subject}
        same_names &= b.names <= {token.text for token in a.frame.tokens} | {*a.frame.subject}
        return same_names and not changed_values(a.frame, b.frame) and a.frame.obligations == b.frame.obligations


def stated() -> QuerySet[Evidence]:
    """Prose that applies today, or will."""
    rows = clocks.still_stated()
    return with_citations(rows.filter(wording__stored_frame__comparable=True)).defer(None)


def shortlist(rows: Sequence[Evidence]) -> list[Pair]:
    return _unsettled({pair.claims: pair for row in rows for pair in _pairs_with(Said(row))})


def of_claims(claims: Sequence[Sequence[int]]) -> list[Pair]:
    """Those of these pairs that are still stated, and that nobody has settled."""
    rows = with_citations(clocks.still_stated().filter(claim__any={claim for pair in claims for claim in pair}))
    said = {row.claim_id: Said(row) for row in rows.defer(None).order_by("-id")}
    pairs = (_by_age(said[one], said[other]) for one, other in claims if one in said and other in said)
    return _unsettled({pair.claims: pair for pair in pairs})


def _by_age(*both: Said) -> Pair:
    return Pair(*sorted(both, key=lambda said: (said.row.valid_from, said.row.wording_id)))


def _unsettled(pairs: dict[frozenset[int], Pair]) -> list[Pair]:
    claims = {claim for pair in pairs for claim in pair}
    either = Q(claim__in=claims) | Q(other__in=claims)
    known = (Judgement.objects.filter(either), Relation.objects.filter(either, closed_at=None))
    settled = {frozenset(pair) for table in known for pair in table.values_list("claim", "other")}
    decided = matching.pair_decisions(claims)
    return [pair for key, pair in pairs.items() if key not in settled and key not in decided]


def _pairs_with(ours: Said) -> Iterator[Pair]:
    rows = claims_like(ours.words, stated(), besides=ours.row.source_id, most=MAX_LOOKED_AT)
    scored = [(_likeness(ours, other), other) for other in map(Said, rows)]
    for likeness, other in sorted(scored, key=lambda found: -found[0])[:MAX_PAIRS]:
        if likeness >= MIN_LIKENESS:
            yield _by_age(ours, other)


def _likeness(a: Said, b: Said) -> float:
    """Nothing where code can see that the two speak of different cases, whatever a model would say."""
    ours, theirs = a.row.wording, b.row.wording
    if ours.claim_id == theirs.claim_id or ours.sentence == theirs.sentence or not a.row.period & b.row.period:
        return 0
    shared = a.words & b.words
    frames = ours.frame, theirs.frame
    on_one_subject = are_of_one_case(*frames) and not have_other_subjects(*frames)
    if a.case != b.case or not on_one_subject or (a.scope and b.scope and a.scope.isdisjoint(b.scope)):
        return 0
    return 2 * len(shared) / (len(a.words) + len(b.words)) if len(shared) >= MIN_SHARED else 0
