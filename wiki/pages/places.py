"""Where each claim stands on a page. Most stand where their own bytes do, and these two kinds do not.

A correction stands where the claim that it corrects does. A claim of an earlier revision, which an editor has kept or
whose change is waiting, stands beside the neighbour that it had there.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet, prefetch_related_objects
from django.db.models.functions import Coalesce

from wiki.clocks import Moment
from wiki.models import Evidence, Relation


class Position(NamedTuple):
    source: int
    block: int
    blocks_away: int  # These two say how far it is from the claim that it stands beside.
    start: int
    bytes_away: int

    @property
    def paragraph(self) -> tuple[int, ...]:
        return self[:3]


class Place(NamedTuple):
    position: Position
    section: tuple[str, ...]


class Neighbour(NamedTuple):
    claim: int
    block: int
    start: int
    section: list[str]


def of_its_place(column: str) -> Coalesce:
    """A column of `Evidence.place`, for a query on evidence."""
    return Coalesce(f"stands_for__{column}", column)


def in_their_order(evidence: QuerySet[Evidence], limit: int | None = None) -> list[Evidence]:
    """As their sources have them, and with their wordings."""
    rows = evidence.select_related("wording", "stands_for").defer("wording__stored_frame")
    return list(rows.order_by(of_its_place("source"), of_its_place("start"), "start", "pk")[:limit])


def places_on_pages(evidence: Mapping[int, Sequence[Evidence]], moment: Moment) -> dict[tuple[int, int], Place]:
    """By the ids of a page and a row. `evidence` has the rows that each page shows.

    A row is moved beside its neighbours only at home, or a page would depend on which others are read with it.
    """
    everything = [row for rows in evidence.values() for row in rows]
    prefetch_related_objects([row for row in everything if row.stands_for_id], "stands_for__wording")
    places = {(page, row.pk): _own_place(row.place) for page, rows in evidence.items() for row in rows}
    by_source = defaultdict(list)
    for page, rows in evidence.items():
        for row in rows:
            if row.page_id == page:
                by_source[page, row.place.source_id].append(row)
    for (page, _), rows in by_source.items():
        if len({row.place.revision_id for row in rows}) > 1:
            places |= {(page, pk): place for pk, place in _beside_neighbours(rows, moment).items()}
    return places


def _own_place(row: Evidence) -> Place:
    return Place(Position(row.source_id, row.block, 0, row.start, 0), tuple(row.wording.section))


def _beside_neighbours(rows: Sequence[Evidence], moment: Moment) -> dict[int, Place]:
    """For one source's rows on one page. The revision that has most of them gives the order."""
    counts = Counter(row.place.revision_id for row in rows)
    main = max(counts, key=lambda revision: (counts[revision], revision))
    settled = {row.place.claim_id: row.place for row in rows if row.place.revision_id == main}
    strays = [row for row in rows if row.place.revision_id != main]
    earlier = _ever_in(counts.keys(), moment)
    once_in_main = {each.claim: each for each in earlier.pop(main, ())}
    heirs = _heirs({each.claim for found in earlier.values() for each in found}, settled, moment)
    places = {}
    for row in strays:
        lasting = [each for each in earlier[row.place.revision_id] if each.claim in heirs]
        if (own := once_in_main.get(row.place.claim_id)) and own.section == row.place.wording.section:
            places[row.pk] = Place(Position(row.place.source_id, own.block, 0, own.start, 0), tuple(own.section))
        elif neighbour := min(lasting, key=lambda each: _distance(row.place, each), default=None):
            places[row.pk] = _beside(row.place, neighbour, heirs[neighbour.claim])
    return places


def _ever_in(revisions: Collection[int], moment: Moment) -> dict[int, list[Neighbour]]:
    rows = Evidence.objects.filter(revision__any=revisions)
    rows = rows.filter(recorded_at__lte=moment.as_of) if moment.as_of else rows
    found = defaultdict(list)
    columns = ("revision", "claim", "block", "start", "wording__section")
    for revision, claim, block, start, section in rows.order_by("id").values_list(*columns):
        found[revision].append(Neighbour(claim, block, start, section))
    return found


def _heirs(claims: set[int], settled: Mapping[int, Evidence], moment: Moment) -> dict[int, Evidence]:
    """For those of these claims that are among the settled ones or have been revised into one, that one's row."""
    heirs: dict[int, Evidence] = {}
    lines = {(claim, claim) for claim in claims}
    seen = set(lines)
    while lines:
        heirs |= {first: settled[last] for first, last in sorted(lines) if last in settled and first not in heirs}
        open_lines = [(first, last) for first, last in lines if first not in heirs]
        revising = Relation.objects.filter(moment.recorded, kind=Relation.Kind.REVISES)
        later = defaultdict(list)
        for new, old in revising.filter(other__any={last for _, last in open_lines}).values_list("claim", "other"):
            later[old].append(new)
        lines = {(first, new) for first, last in open_lines for new in later[last]} - seen
        seen |= lines
    return heirs


def _distance(row: Evidence, neighbour: Neighbour) -> tuple[bool, bool, int, int]:
    """Its own section counts most, and then its own paragraph."""
    is_elsewhere = neighbour.section != row.wording.section
    comes_after = neighbour.start > row.start
    return is_elsewhere, neighbour.block != row.block, comes_after, abs(neighbour.start - row.start)


def _beside(row: Evidence, neighbour: Neighbour, heir: Evidence) -> Place:
    position = Position(
        heir.source_id, heir.block, row.block - neighbour.block, heir.start, row.start - neighbour.start
    )
    shares_its_section = neighbour.section == row.wording.section
    return Place(position, tuple((heir if shares_its_section else row).wording.section))
