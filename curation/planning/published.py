"""Find the published claims that are alike enough to some statements to be compared with them.

Planning, applying, lint and the check of a draft all find them here. Whether two are alike depends on those two alone,
and so never on the order in which they came.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from curation.compiler.conflicts import Vocabulary
from curation.compiler.precedence import Origin, Support
from curation.planning.corrections import corrected_claims
from curation.planning.matching import Side, origins
from sources.dating import Period
from sources.language.frames import Frame
from sources.models import Revision
from wiki.models import Evidence, FrameKey, Wording
from wiki.pages.places import of_its_place

# A correction meets other claims as the source that it corrects would.
ORIGIN = of_its_place("revision")
SUPPORT = (ORIGIN, "valid_from", "valid_to", "stated_on")
SENTENCE = KeyTextTransform("sentence", "layout")

Identity = tuple[int, str]  # a claim, and the fingerprint of its wording
CROWD = 200  # More claims than this under one key are a form that many things fill in, and raise no suspicion.
FEW = 5  # for so few statements, it pays to look at the claims' words before reading their evidence


@dataclass(eq=False)
class _Form:
    """Statements that differ only in names and values, so that one test rules all of them out."""

    vocabulary: Vocabulary
    sides: list[Side] = field(default_factory=list)
    amends: bool = False


class Published:
    """Read as they are asked for, and each only once. An apply outdates what has been read."""

    def __init__(self, *, widely: bool = False) -> None:
        self._widely = widely  # Also find those that can only be suspected of a conflict.
        self._sides: dict[Identity, Side] = {}
        self._by_claim: dict[int, list[Side]] = defaultdict(list)
        self._by_fingerprint: dict[str, Side] = {}
        self._forms: dict[tuple[object, ...], _Form] = {}
        self._by_key: dict[int, set[_Form]] = defaultdict(set)
        self._sources_by_key: dict[int, set[int | None]] = defaultdict(set)
        self._origins: dict[int, Origin] = {}
        self._wordings: set[int] = set()
        self._sought: set[tuple[object, ...]] = set()

    def of_claim(self, claim: int) -> list[Side]:
        return self._by_claim.get(claim, [])

    def stating(self, fingerprint: str) -> Side | None:
        return self._by_fingerprint.get(fingerprint)

    def alike(self, side: Side) -> list[Side]:
        """Those that could conflict with it, oldest first. Call `read_near` for it beforehand."""
        own = None if self._widely else side.sole_source
        # No source disputes itself, and a long one may have thousands of sentences under one key.
        keys = [key for key in side.frame.keys if key in self._by_key and not self._is_only_of(key, own)]
        if self._widely:
            keys = [key for key in keys if sum(len(form.sides) for form in self._by_key[key]) <= CROWD]
        near = [
            other
            for form in set[_Form]().union(*(self._by_key[key] for key in keys))
            if side.vocabulary.may_conflict(form.vocabulary, amending=side.amends or form.amends)
            for other in form.sides
            if side.may_meet(other, widely=self._widely)
        ]
        if near and side.claim in self._corrected:
            return []
        shown = (other for other in near if other.claim not in self._corrected)
        return sorted(shown, key=lambda other: (other.claim, other.fingerprint))

    def read_claims(self, claims: Collection[int]) -> None:
        self._read(Evidence.objects.filter(claim__any=claims))

    def read_near(self, sides: Iterable[Side]) -> None:
        sides = [side for side in sides if side.frame.keys]
        sources = {side.sole_source for side in sides}
        own = sources.pop() if len(sources) == 1 and not self._widely else None
        sides = [side for side in sides if self._sought.isdisjoint([_search(side, None), _search(side, own)])]
        if not sides:
            return
        self._sought.update(_search(side, own) for side in sides)
        keyed = FrameKey.objects.filter(key__any={key for side in sides for key in side.frame.keys})
        wordings = set(keyed.values_list("wording", flat=True).distinct()) - self._wordings
        if not wordings:
            return
        near = Evidence.objects.filter(wording__any=wordings, closed_at=None)
        wanted = near.exclude(source=own) if own else near  # or each batch of a long source would read the earlier ones
        if not any(side.amends for side in sides):
            words = sorted({word for side in sides for word in side.vocabulary.words})
            amending = Revision.objects.filter(~Q(source__amends=None) | Q(compilation__amends__gt=""))
            may_amend = Q(revision__in=amending) | Q(stands_for__isnull=False)
            is_older = ~Q(wording__stored_frame__has_key="within")
            wanted = wanted.filter(Q(wording__stored_frame__within__contained_by=words) | is_older | may_amend)
        if len(sides) > FEW:
            claims = set(wanted.values_list("claim", flat=True).distinct())
        else:
            frame_text = Cast("wording__stored_frame", TextField())
            worded = wanted.distinct("claim", "wording__fingerprint").values_list("claim", frame_text)
            claims = {pk for pk, frame in worded if _may_conflict(sides, frame)}
        if claims:
            self._read(near.filter(claim__any=claims))

    def expect(self, side: Side) -> None:
        """Count a statement as published, as it is about to be. Its claim has no id yet, so it is given a stand-in."""
        known = self.stating(side.fingerprint) or Side(-1 - len(self._sides), side.fingerprint, side.frame)
        self._put((known.claim, side.fingerprint), known, side.supports)

    @cached_property
    def _corrected(self) -> set[int]:
        return corrected_claims()

    def _is_only_of(self, key: int, source: int | None) -> bool:
        return bool(source) and self._sources_by_key[key] == {source}

    def _read(self, evidence: QuerySet[Evidence]) -> None:
        standing = evidence.filter(closed_at=None).order_by("id")
        found = standing.values_list("wording", "claim", "wording__fingerprint", *SUPPORT)
        rows = [row for row in found if row[0] not in self._wordings]
        self._wordings.update(row[0] for row in rows)
        self._origins |= origins({row[3] for row in rows} - self._origins.keys())
        first: dict[Identity, int] = {}
        supports, made = defaultdict(list), dict[tuple[Any, ...], Support]()
        for wording, claim, fingerprint, revision, start, end, stated_on in rows:
            first.setdefault((claim, fingerprint), wording)
            if not (support := made.get(key := (revision, start, end, stated_on))):
                support = made[key] = Support(self._origins[revision], Period(start, end), stated_on)
            supports[claim, fingerprint].append(support)
        if not first:
            return
        worded = Wording.objects.filter(pk__any=first.values()).values_list(
            "claim", "fingerprint", SENTENCE, "text", Cast("stored_frame", TextField())
        )
        for claim, fingerprint, sentence, text, frame in worded:
            stated, vocabulary = _parsed(frame)
            side = Side(claim, sentence or fingerprint, stated, part=text if sentence else "")
            side.vocabulary = vocabulary
            self._put((claim, fingerprint), self._sides.get((claim, fingerprint), side), supports[claim, fingerprint])

    def _put(self, identity: Identity, side: Side, supports: list[Support]) -> None:
        side.add(supports)
        words = side.vocabulary
        form = self._forms.setdefault(words.form, _Form(words))
        form.vocabulary, form.amends = form.vocabulary.with_names_of(words), form.amends or side.amends
        if identity not in self._sides:
            form.sides.append(side)
            self._sides[identity] = self._by_fingerprint[side.fingerprint] = side
            self._by_claim[side.claim].append(side)
        for key in side.frame.keys:
            self._by_key[key].add(form)
            self._sources_by_key[key].add(side.sole_source)


def _search(side: Side, leaving_out: int | None) -> tuple[object, ...]:
    """All that decides what `read_near` reads for a side. Clauses that differ only in a value are one search."""
    return side.frame.keys, side.vocabulary, side.amends, leaving_out


def _may_conflict(sides: list[Side], stored_frame: str) -> bool:
    return any(side.vocabulary.may_conflict(_parsed(stored_frame)[1], amending=True) for side in sides)


@lru_cache(maxsize=4096)  # each source from a template meets the same clauses, whose keys are slow to work out
def _parsed(stored_frame: str) -> tuple[Frame, Vocabulary]:
    frame = Frame.from_json(json.loads(stored_frame))
    return frame, Vocabulary.of(frame)
