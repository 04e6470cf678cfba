"""Choose the claims of other pages that a page shows. The cost does not grow with how often it is mentioned."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from tenants.sql import rows
from wiki.clocks import Moment, in_force, page_names
from wiki.reusing import IDS, Reused

# Past these, a page shows the claims that are most about its topic, and the rest are listed from the index.
MAX_GATHERED = 60
MAX_GATHERED_FROM_ONE_PAGE = 12
SHORTLIST = 3 * MAX_GATHERED  # a claim in several sources, or under several aliases, comes more than once

LEADING_MENTIONS = """
SELECT wanted, -salience, wording_id FROM unnest(%s::text[]) AS wanted, LATERAL (
    SELECT salience, wording_id FROM wiki_mention WHERE key = wanted COLLATE "C"
    ORDER BY salience DESC, wording_id LIMIT %s
) AS leading_mentions
"""
OFTEN_MENTIONED = """
SELECT wanted FROM unnest(%s::text[]) AS wanted
WHERE EXISTS (SELECT FROM wiki_mention WHERE key = wanted COLLATE "C" OFFSET %s)
"""


class Gathered(NamedTuple):
    evidence: list[int]
    is_capped: bool
    decisive: set[int]  # the claims that were read to choose these. No other can change the choice by arriving


class _Said(NamedTuple):
    evidence: int
    claim: int
    home: int


def gather(shown: Mapping[int, Collection[int]], moment: Moment) -> dict[int, Gathered]:
    """`shown` has, for each page, the claims that it shows anyway."""
    keys = defaultdict(list)
    for key, page in _names(moment, shown):
        keys[page].append(key)
    chosen = {page: Gathered([], False, set()) for page in shown if page not in keys}
    depth = MAX_GATHERED + MAX_GATHERED // 3
    while waiting := {page: found for page, found in keys.items() if page not in chosen}:
        for page, (found, is_all) in _leading(waiting, depth, moment).items():
            choice = _choose(found[:SHORTLIST], shown[page])
            if is_all or len(found) >= SHORTLIST or (choice.is_capped and len(choice.evidence) == MAX_GATHERED):
                chosen[page] = choice
        depth *= 3
    return chosen


def mentioned_more_than(times: int, keys: Collection[str]) -> set[str]:
    return {key for (key,) in rows(OFTEN_MENTIONED, [list(keys), times])} if keys else set()


def _leading(keys: Mapping[int, list[str]], depth: int, moment: Moment) -> dict[int, tuple[list[_Said], bool]]:
    """For each page, the first of what `pages.mentions_of` gives, and whether that is all of it."""
    ranks = defaultdict(list)
    for key, *rank in rows(LEADING_MENTIONS, [[key for found in keys.values() for key in found], depth]):
        ranks[key].append(tuple(rank))
    said = defaultdict(list)
    for wording, *row in _standing(moment, {wording for found in ranks.values() for _, wording in found}):
        said[wording].append(_Said(*row))
    leading = {}
    for page, names in keys.items():
        unread_from = min((max(ranks[key]) for key in names if len(ranks[key]) == depth), default=None)
        read = sorted(rank for key in names for rank in ranks[key] if not unread_from or rank <= unread_from)
        leading[page] = [row for _, wording in read for row in said[wording] if row.home != page], not unread_from
    return leading


def _choose(found: list[_Said], shown: Collection[int]) -> Gathered:
    distinct: dict[int, _Said] = {}
    for row in found:
        if row.claim not in shown:
            distinct.setdefault(row.claim, row)
    if len(distinct) <= MAX_GATHERED and len(found) < SHORTLIST:
        return Gathered([row.evidence for row in distinct.values()], False, set(distinct))
    taken: Counter[int] = Counter()
    chosen, read = [], set()
    for row in distinct.values():
        read.add(row.claim)
        taken[row.home] += 1
        if taken[row.home] <= MAX_GATHERED_FROM_ONE_PAGE:
            chosen.append(row.evidence)
        if len(chosen) == MAX_GATHERED:
            break
    return Gathered(chosen, True, read)


@Reused
def _names(moment: Moment) -> QuerySet[Any, Any]:
    return page_names(moment).filter(page__any=IDS).values_list("key", "page")


@Reused
def _standing(moment: Moment) -> QuerySet[Any, Any]:
    standing = in_force(moment).filter(wording__any=IDS).order_by("start", "id")
    return standing.values_list("wording", "pk", "claim", "page")
