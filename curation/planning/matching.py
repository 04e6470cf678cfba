"""Say whether two statements conflict, given the sources that make them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from django.db.models import Exists, OuterRef, Q

from curation.compiler.conflicts import LIKELY, Vocabulary, conflict, have_other_subjects
from curation.compiler.limits import clash
from curation.compiler.precedence import Origin, Support, telling_apart
from curation.models import Decision
from sources.language.frames import Frame
from sources.language.terms import name_key
from sources.models import IS_DRAFT, Revision
from sources.vectors import likeness
from wiki.clocks import Moment
from wiki.models import Relation

JUDGED = "judged"  # the key of a decision that admits a conflict which a model found, and the rules do not see
PAIR_VERDICTS = (Decision.Verdict.PREVAILS, Decision.Verdict.COMPATIBLE, Decision.Verdict.DISPUTED)
# Each clause that a template leaves open conflicts with its like in every other copy, so the pairs grow as the square
# of the copies. Past this many rivals, a claim names only those that would otherwise go unmarked.
MOST_RIVALS = 5
NO_CLAIM = 0  # No row has this id.


class Side:
    """One statement, with all that supports it."""

    def __init__(
        self, claim: int, fingerprint: str, frame: Frame, supports: Sequence[Support] = (), part: str = ""
    ) -> None:
        self.claim = claim  # NO_CLAIM until it is published
        self.fingerprint = fingerprint
        self.frame = frame
        self.part = part  # its own text, if it is one of several claims in the sentence that `frame` is of
        self.supports: list[Support] = []
        self.sources: set[int] = set()
        self.sole_source: int | None = None
        self.amends = False  # one of its sources amends some other
        self.add(supports)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.frame)

    def add(self, supports: Sequence[Support]) -> None:
        self.supports += supports
        self.sources.update(support.origin.source for support in supports)
        self.sole_source = min(self.sources) if len(self.sources) == 1 else None
        self.amends = self.amends or any(support.origin.is_amendment for support in supports)

    def apart_from(self, source: int) -> "Side":
        if source not in self.sources:
            return self
        others = [support for support in self.supports if support.origin.source != source]
        return Side(self.claim, self.fingerprint, self.frame, others, self.part)

    def may_meet(self, other: "Side", *, widely: bool) -> bool:
        """False of most pairs that `about` would find no conflict in, and far quicker.

        `widely` lets those pass too that could only be suspected: of one source, or under different names.
        """
        if other.fingerprint == self.fingerprint or other.claim == self.claim:
            return False
        amending = self.amends or other.amends
        if not widely and self.sole_source and self.sole_source == other.sole_source:
            return False
        if not (widely or amending) and have_other_subjects(self.frame, other.frame):
            return False
        if self.frame.keys.isdisjoint(other.frame.keys):
            return False
        if not self.vocabulary.may_conflict(other.vocabulary, amending=amending):
            return False
        return self.vocabulary.is_worded_like(other.vocabulary) or bool(clash(self.frame, other.frame, lambda *_: 1))


def about(side: Side, other: Side) -> str:
    """What the two disagree about, or "" if nothing."""
    # In one order, so that the verdict cannot depend on which of the two came first.
    a, b = (side.frame, other.frame) if side.fingerprint < other.fingerprint else (other.frame, side.frame)
    settings = sorted(_settings(side.supports, other.supports))
    found = [conflict(a, b, same_topic=same, amending=amending, likeness=likeness) for same, amending in settings]
    what = min(filter(None, found), key=lambda each: each == LIKELY, default="")
    return "" if what in ("value", LIKELY) and (_is_agreed(side, other) or _is_agreed(other, side)) else what


def is_only_likely(side: Side, other: Side) -> bool:
    """Whether they conflict in other words. That makes a dispute, and never puts one of them out of force."""
    return not side.frame.sets.isdisjoint(other.frame.sets) and about(side, other) == LIKELY


def origins(revision_ids: Iterable[int]) -> dict[int, Origin]:
    if not (wanted := set(revision_ids)):
        return {}
    columns = ("pk", "source", "title", "source__authority", "source__amends", "compilation__amends", "source__groups")
    rows = Revision.objects.filter(pk__any=wanted).annotate(is_a_draft=IS_DRAFT).values_list(*columns, "is_a_draft")
    return {
        pk: Origin(
            source, name_key(title), authority, amends, name_key(amended_title or ""), is_draft, frozenset(groups)
        )
        for pk, source, title, authority, amends, amended_title, groups, is_draft in rows
    }


def pair_decisions(claim_ids: Collection[int]) -> dict[frozenset[int | None], Decision]:
    """The latest decision on each pair that one of these claims is in."""
    decisions = Decision.objects.filter(Q(claim__any=claim_ids) | Q(other__any=claim_ids), verdict__in=PAIR_VERDICTS)
    return {frozenset((decision.claim_id, decision.other_id)): decision for decision in decisions.order_by("id")}


def marks(claim_ids: Collection[int], moment: Moment) -> dict[int, str]:
    """For those of these claims that readers are warned of or do not see, the kind of relation that does it."""
    if not claim_ids:
        return {}
    holding = Relation.objects.filter(moment.holds)
    superseding = holding.filter(kind=Relation.Kind.SUPERSEDES)
    disputes = holding.filter(~Exists(superseding.filter(other=OuterRef("other"))), kind=Relation.Kind.DISPUTES)
    disputed = disputes.filter(claim__any=claim_ids).values_list("claim", "kind").distinct()
    return dict(disputed) | dict(superseding.filter(other__any=claim_ids).values_list("other", "kind").distinct())


def _is_agreed(side: Side, other: Side) -> bool:
    """True of the part of a sentence that does not hold the value in which it differs from the other."""
    if not side.part:
        return False
    differing = Counter(side.frame.values) - Counter(other.frame.values)
    return bool(differing) and differing.keys().isdisjoint(Frame.of(side.part).values)


def _settings(ours: Sequence[Support], theirs: Sequence[Support]) -> set[tuple[bool, bool]]:
    """For the pairs of sources that apply on some same day: whether they have one title, and whether one subject."""
    our_kinds, their_kinds = _kinds(ours, theirs), _kinds(theirs, ours)
    settings = set()
    for us in our_kinds:
        for them in their_kinds:
            a, b = us[0].origin, them[0].origin
            if (setting := (a.title_key == b.title_key, a.shares_subject(b))) in settings:
                continue
            if any(x.origin.source != y.origin.source and x.period & y.period for x in us for y in them):
                settings.add(setting)
    return settings


def _kinds(supports: Sequence[Support], others: Sequence[Support]) -> list[list[Support]]:
    """Groups whose members stand alike to each of the others, so that a hundred copies cost what one does."""
    if len(supports) == 1:
        return [list(supports)]
    kind_of, titles = telling_apart(others), {other.origin.title_key for other in others}
    kinds = defaultdict(list)
    for support in supports:
        title = support.origin.title_key
        kinds[kind_of(support.origin), title if title in titles else None].append(support)
    return list(kinds.values())
