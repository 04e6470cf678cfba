"""Undo what was done to pages. Merges and moves pass to later editions, so these go back from where they now are."""

from collections import defaultdict

from django.db.models import Q

from curation.apply import edits, moves, unmerging
from curation.apply.unmerging import STATED
from curation.models import Candidate, Decision, Status
from curation.operations import Merge, Move
from sources.language.terms import name_key
from wiki.models import Alias, Evidence, Page
from wiki.store import pages, titles
from wiki.store.change import Change


def only_moves_claims(candidate: Candidate) -> bool:
    return candidate.status == Status.APPROVED and isinstance(candidate.operations[0], Merge | Move)


def is_a_merge(candidate: Candidate) -> bool:
    return isinstance(candidate.operations[0], Merge)


def take_back(undone: Candidate, enactment: Candidate, change: Change) -> set[int]:
    """`enactment` wrote the rows: it may have brought `undone` back. Returns the sources that must be planned again."""
    sources = set[int]()
    if only_moves_claims(undone):
        sources = (
            unmerging.take_apart(enactment, change) if is_a_merge(undone) else _move_back(undone, enactment, change)
        )
    # A source may have a title waiting behind an editor's.
    retitled = titles.undo(enactment.pk, change)
    return sources | set(STATED.filter(page__any=retitled, closed_at=None).values_list("source", flat=True))


def settle(change: Change) -> None:
    """Call this after an undo, which can put claims on a page that has been merged, or take a page's name away."""
    written = Evidence.objects.filter(recorded_at=change.at).values("page")
    unnamed = Alias.objects.filter(closed_at=change.at).values("page")
    for page in Page.objects.filter(Q(pk__in=written) | Q(pk__in=unnamed)).order_by("id"):
        rows = page.evidence.filter(closed_at=None, stands_for=None)
        named = pages.page_named(key := name_key(page.title))
        if named == page or not rows.exists():
            continue
        if named:
            edits.rehouse(rows, named, change)
        else:
            pages.add_alias(page, key, change, is_title=True)


def _move_back(undone: Candidate, enactment: Candidate, change: Change) -> set[int]:
    """What has followed the claims goes back with them. What has been moved again since stays where it is."""
    made = Decision.objects.filter(verdict=moves.MOVED, candidate__in=[undone, enactment])
    left: dict[int, dict[int, int]] = defaultdict(dict)
    for source, claim, page in STATED.filter(closed_by=enactment.pk).values_list("source", "claim", "page"):
        left[source][claim] = page
    rows = STATED.filter(claim__in=made.values("claim"), closed_at=None)
    ending = set(made.values_list("pk", flat=True))
    sources = set(rows.values_list("source", flat=True))
    latest = {source: moves.moves_of(source) for source in sources}
    made.update(lapsed_by=change.candidate)
    for source in sorted(sources):
        earlier = moves.moves_of(source)
        going = defaultdict(list)
        for claim in (claim for claim, move in latest[source].items() if move.pk in ending):
            # A claim that came later goes where the one that it replaced had been, or else where its neighbours had.
            origins = left[source] or {each: page for found in left.values() for each, page in found.items()}
            if not origins:
                continue
            first = claim if claim in origins else min(moves.lineage_of([claim]) & origins.keys() or origins)
            going[edits.current_page(origins[first])].append(claim)
            if claim not in earlier and first in earlier:
                moves.following(earlier[first], source, claim).save()
        for home, claims in going.items():
            edits.rehouse(STATED.filter(source=source, claim__any=claims, closed_at=None), home, change)
    return sources
