"""Find the published claims that some statements conflict with."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KeyTextTransform

from curation.compiler.conflicts import conflict
from curation.compiler.precedence import Origin, Support
from curation.models import Decision
from sources.dating import Period
from sources.language.frames import Frame
from sources.language.terms import name_key
from sources.models import Revision
from tenants.sql import plain_rows
from wiki.models import Evidence, FrameKey

SIDE = (
    *("revision", "valid_from", "valid_to", "stated_on", "claim", "wording", "wording__fingerprint"),
    *(KeyTextTransform("sentence", "wording__layout"), "wording__text", "wording__stored_frame"),
)
JUDGED = "judged"  # the key of a decision that admits a conflict which a model found, and the rules do not see
PAIR_VERDICTS = (Decision.Verdict.PREVAILS, Decision.Verdict.COMPATIBLE, Decision.Verdict.DISPUTED)


@dataclass
class Side:
    """One statement, with all that supports it."""

    claim: int | None  # none until it is published
    fingerprint: str
    frame: Frame
    supports: list[Support] = field(default_factory=list)
    part: str = ""  # its own text, if it is one of several claims in the sentence that `frame` is of

    @cached_property
    def keys(self) -> Collection[int]:
        """Those under which it is looked for."""
        return self.frame.keys

    @cached_property
    def sole_source(self) -> int | None:
        sources = {support.origin.source for support in self.supports}
        return sources.pop() if len(sources) == 1 else None


Conflict = tuple[Side, Side, str]  # ours, theirs, and what they disagree about


def origins(revision_ids: Iterable[int]) -> dict[int, Origin]:
    columns = ("pk", "source", "title", "source__authority", "source__amends", "compilation__amends")
    return {
        pk: Origin(source, name_key(title), authority, amends, name_key(amended_title or ""))
        for pk, source, title, authority, amends, amended_title in Revision.objects.filter(
            pk__any=set(revision_ids)
        ).values_list(*columns)
    }


def sides_of(evidence: QuerySet[Evidence], keys: Mapping[int, Collection[int]] | None = None) -> list[Side]:
    """`keys` has those that matter of each wording. Working them out again costs more than comparing does."""
    rows = plain_rows(evidence.filter(closed_at=None).order_by("id").values_list(*SIDE))
    origin_of = origins(revision for revision, *_ in rows)
    sides: dict[tuple[int, str], Side] = {}
    for revision, start, end, stated_on, claim, wording, fingerprint, sentence, text, frame in rows:
        if not (side := sides.get((claim, fingerprint))):
            stated = Frame.from_json(json.loads(frame))
            side = sides[claim, fingerprint] = Side(claim, sentence or fingerprint, stated, [], text * bool(sentence))
            if keys:
                side.keys = keys[wording]
        side.supports.append(Support(origin_of[revision], Period(start, end), stated_on))
    return list(sides.values())


def neighbours(sides: Iterable[Side]) -> QuerySet[Evidence]:
    """Evidence for the claims that are alike enough to these to be compared."""
    return Evidence.objects.filter(wording__any=_shared_keys(sides))


def published_near(sides: Iterable[Side], *conditions: Q) -> list[Side]:
    keys = _shared_keys(sides)
    return sides_of(Evidence.objects.filter(*conditions, wording__any=keys), keys)


def _shared_keys(sides: Iterable[Side]) -> dict[int, list[int]]:
    """By wording."""
    shared, wanted = defaultdict(list), {key for side in sides for key in side.frame.keys}
    for wording, key in FrameKey.objects.filter(key__any=wanted).values_list("wording", "key"):
        shared[wording].append(key)
    return shared


def conflicts(ours: Iterable[Side], theirs: Iterable[Side]) -> Iterator[Conflict]:
    # By source too: none conflicts with itself, and a long one may have thousands of sentences under one key.
    by_key: dict[int, dict[int | None, list[Side]]] = defaultdict(lambda: defaultdict(list))
    for side in theirs:
        for key in side.keys:
            by_key[key][side.sole_source].append(side)
    for side in ours:
        groups = (group for key in sorted(side.frame.keys) for group in by_key.get(key, {}).items())
        elsewhere = (found for source, found in groups if source is None or source != side.sole_source)
        for other in {id(other): other for found in elsewhere for other in found}.values():
            is_same = other.fingerprint == side.fingerprint or (side.claim and other.claim == side.claim)
            about = not is_same and _about(side, other)
            if about and not (about == "value" and (_is_agreed(side, other) or _is_agreed(other, side))):
                yield side, other, about


def pair_decisions(claim_ids: Collection[int]) -> dict[frozenset[int | None], Decision]:
    """The latest decision on each pair that one of these claims is in."""
    decisions = Decision.objects.filter(Q(claim__any=claim_ids) | Q(other__any=claim_ids), verdict__in=PAIR_VERDICTS)
    return {frozenset((decision.claim_id, decision.other_id)): decision for decision in decisions.order_by("id")}


def _is_agreed(side: Side, other: Side) -> bool:
    """True of the part of a sentence that does not hold the value in which it differs from the other."""
    if not side.part:
        return False
    differing = Counter(side.frame.values) - Counter(other.frame.values)
    return bool(differing) and differing.keys().isdisjoint(Frame.of(side.part).values)


def _about(side: Side, other: Side) -> str:
    settings = {
        (ours.origin.title_key == theirs.origin.title_key, ours.origin.shares_subject(theirs.origin))
        for ours in side.supports
        for theirs in other.supports
        if ours.origin.source != theirs.origin.source and ours.period & theirs.period
    }
    # In one order, so that the verdict cannot depend on which of the two came first.
    a, b = (each.frame for each in sorted((side, other), key=lambda each: each.fingerprint))
    found = (conflict(a, b, same_topic=same_topic, amending=amending) for same_topic, amending in sorted(settings))
    return next(filter(None, found), "")
