"""Which claims a model is shown for a question: the best that were found, among their neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.pages.places import in_their_order, of_its_place
from wiki.search.hits import Hit
from wiki.search.searching import claims_of, search_hits
from wiki.writing.quotes import Quote, listed, without_blanks

MAX_FOUND = 30
WITH_NEIGHBOURS = 5  # the best few
BEFORE, AFTER = 2, 3
MAX_ITEMS = 20  # of a list or a procedure, which comes whole
NEARBY_BYTES = 6000
MAX_CLAIM_LENGTH = 4000
MAX_CHARACTERS = 11_000
KEPT_FOR_A_SECOND_LOOK = 8


@dataclass(frozen=True)
class Offer:
    """Its claims stand section by section, the best section first, and within each in the document's order."""

    claims: list[ShownClaim]
    disputes: Sequence[tuple[int, int]] = ()  # pairs of claims' ids

    @cached_property
    def quotes(self) -> list[Quote]:
        return [replace(Quote.of(claim.best), number=claim.best.clause or claim.best.number) for claim in self.claims]

    def shown(self) -> list[dict[str, Any]]:
        """For a prompt, which names each section once."""
        numbers = {claim.best.claim_id: number for number, claim in enumerate(self.claims, 1)}
        authorities = {claim.best.source.authority for claim in self.claims}
        sections: list[dict[str, Any]] = []
        for claim, shown in zip(self.claims, listed(self.quotes), strict=True):
            heading = {"from": shown.pop("from", "")}
            if len(authorities) > 1:
                heading["authority"] = claim.best.source.authority
            if not sections or not heading.items() <= sections[-1].items():
                sections.append({**heading, "claims": []})
            rivals = sorted(numbers[b] for a, b in self.disputes if a == claim.best.claim_id and b in numbers)
            remarks = {"disputed_by": rivals, "is_draft": claims.DRAFT in claim.flags}
            sections[-1]["claims"].append(shown | without_blanks(remarks))
        return sections


def offer(chosen: Sequence[int], hits: Sequence[Hit], moment: Moment) -> Offer:
    """`chosen` are claims that must be among them, such as those of the built-in answer."""
    found = claims_of(list(hits[:MAX_FOUND]), moment)
    best, others = found[:WITH_NEIGHBOURS], found[WITH_NEIGHBOURS:]
    near = [row for claim in best for row in _neighbours(claim.best, moment)]
    beside = claims.show([*chosen, *(row.claim_id for row in near)], moment, preferring={row.pk for row in near})
    taken = _fitting([*best, *beside[: len(chosen)], *others[:WITH_NEIGHBOURS], *beside, *others])
    disputes = claims.disputes([claim.best.claim_id for claim in taken], moment)
    rivals = claims.show(list(dict.fromkeys(rival for _, rival in disputes))[:MAX_FOUND], moment)
    return Offer(_by_section(_distinct([*taken, *rivals])), disputes)


def hits_for(searches: Sequence[str], earlier: Sequence[Hit], moment: Moment) -> list[Hit]:
    """What a model's own searches find, taking each one's best in turn, and then the best of what it has seen.

    They are worded as the documents are, and the model reads what they find, so they are not worth reranking.
    """
    rankings = [search_hits(text, moment, limit=MAX_FOUND) for text in searches]
    in_turn = [hit for hits in zip_longest(*rankings) for hit in hits if hit]
    kept = earlier[:KEPT_FOR_A_SECOND_LOOK]
    fresh = {hit.claim: hit for hit in in_turn}
    return [*list(fresh.values())[: MAX_FOUND - len(kept)], *kept]


def _neighbours(row: Evidence, moment: Moment) -> list[Evidence]:
    """The rows of a table have no need of each other."""
    if row.wording.shape == "row":
        return []
    place = row.place
    standing = in_force(moment).alias(
        origin=of_its_place("source"), section=of_its_place("wording__section"), at=of_its_place("start")
    )
    nearby = (place.start - NEARBY_BYTES, place.start + NEARBY_BYTES)
    section = in_their_order(standing.filter(origin=place.source_id, section=place.wording.section, at__range=nearby))
    if row not in section:
        return []
    at = section.index(row)
    start, end = at, at + 1
    while start and section[start].wording.shape == "item" and at - start < MAX_ITEMS:
        start -= 1
    while end < len(section) and section[end].wording.shape == "item" and end - at <= MAX_ITEMS:
        end += 1
    if end - start > MAX_ITEMS:  # Too long to come whole, unless this claim leads into it.
        start, end = at, end if row.wording.quote.endswith(":") else at
    return section[min(start, max(at - BEFORE, 0)) : max(end, at + 1 + AFTER)]


def _fitting(wanted: Iterable[ShownClaim]) -> list[ShownClaim]:
    taken, room = [], MAX_CHARACTERS
    for claim in _distinct(wanted):
        if len(claim.text) <= min(room, MAX_CLAIM_LENGTH):
            taken.append(claim)
            room -= len(claim.text)
    return taken


def _distinct(shown: Iterable[ShownClaim]) -> list[ShownClaim]:
    by_anchor: dict[str, ShownClaim] = {}
    for claim in shown:
        by_anchor.setdefault(claim.anchor, claim)
    return list(by_anchor.values())


def _by_section(shown: list[ShownClaim]) -> list[ShownClaim]:
    sections = defaultdict(list)
    for claim in shown:
        sections[claim.best.place.source_id, *claim.best.wording.section].append(claim)
    return [claim for found in sections.values() for claim in sorted(found, key=lambda each: each.best.place.start)]
