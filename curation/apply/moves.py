"""Where editors have put a source's claims, and so where those claims' successors and new neighbours go."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from django.db.models import Q, QuerySet

from curation.compiler.statements import Statement
from curation.models import Decision
from curation.planning.editions import Edition
from wiki.models import Evidence, Page, Relation
from wiki.pages.addresses import current

MOVED = Decision.Verdict.MOVED


def concerning(sources: Collection[int], claims: Collection[int]) -> QuerySet[Decision]:
    """The moves of each claim that these sources have ever stated, and of these that they are about to."""
    stated = Evidence.objects.filter(source__any=sources).values("claim")
    moves = Decision.objects.filter(Q(source=None) | Q(source__any=sources), verdict=MOVED)
    return moves.filter(Q(claim__in=stated) | Q(claim__any=claims))


def moves_of(source: int, claims: Collection[int] = ()) -> dict[int, Decision]:
    """By claim, the latest of those that concern one source."""
    moves = concerning([source], claims).order_by("id")
    return {move.claim_id: move for move in moves if move.claim_id}


def chosen_homes(
    edition: Edition, statements: Mapping[int, Statement], predecessors: Mapping[int, int]
) -> dict[int, int]:
    """A page for each of these claims that follows an editor's move. `predecessors` has what each replaces."""
    if not (moves := moves_of(edition.source, statements.keys())):
        return {}
    neighbours = _moved_together(edition, moves)
    followed = {}
    for claim, statement in statements.items():
        if claim in predecessors:
            move = moves.get(predecessors[claim])
        else:
            groups = _groups(statement.section, statement.columns, statement.lead)
            move = next((neighbours[group] for group in groups if group in neighbours), None)
        if move and claim not in moves:
            followed[claim] = following(move, edition.source, claim)
    Decision.objects.bulk_create(followed.values(), batch_size=1000)
    chosen = {claim: move.page_id for claim, move in (moves | followed).items() if claim in statements}
    now = {page.pk: current(page).pk for page in Page.objects.filter(pk__any=set(chosen.values()))}
    return {claim: now[page] for claim, page in chosen.items() if page}


def following(move: Decision, source: int, claim: int) -> Decision:
    """Unsaved. It is part of the editor's decision, and ends with that. Another source's copy of the claim stays."""
    return Decision(
        verdict=MOVED, candidate_id=move.candidate_id, source_id=source, claim_id=claim, page_id=move.page_id
    )


def lineage_of(claims: Collection[int]) -> set[int]:
    """These claims, with all that they have replaced or been replaced by, over any number of editions."""
    found, newest = set(claims), set(claims)
    revising = Relation.objects.filter(kind=Relation.Kind.REVISES, closed_at=None)
    while newest:
        pairs = revising.filter(Q(claim__any=newest) | Q(other__any=newest)).values_list("claim", "other")
        newest = {claim for pair in pairs for claim in pair} - found
        found |= newest
    return found


def _moved_together(edition: Edition, moves: Mapping[int, Decision]) -> dict[Hashable, Decision | None]:
    """For each section, table and list of the source, the move that all its claims have followed, if there is one."""
    just_closed = Q(closed_by__in=edition.changeset.candidates.values("pk"))
    standing = edition.overlapping & (Q(closed_at=None) | just_closed)
    rows = Evidence.objects.filter(standing, source=edition.source).order_by("id")
    members = defaultdict(list)
    for claim, *place in rows.values_list(
        "claim", "wording__section", "wording__layout__columns", "wording__layout__lead"
    ):
        for group in _groups(*place):
            members[group].append(moves.get(claim))
    return {
        group: found[-1] if len({move and move.page_id for move in found}) == 1 else None
        for group, found in members.items()
    }


def _groups(section: Sequence[str], columns: Iterable[str] | None, lead: str | None) -> list[Hashable]:
    """What a claim is part of, the narrowest first. The text above the first heading is no section."""
    headings, names = tuple(section), tuple(columns or ())
    table_or_list: list[Hashable] = [(headings, names, lead or "")] if names or lead else []
    return table_or_list + [headings[:depth] for depth in range(len(headings), 0, -1)]
