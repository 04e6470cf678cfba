"""Choose the claims of other pages that a page shows. The cost does not grow with how often it is mentioned."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import F, QuerySet

from tenants.sql import rows
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Evidence, Page
from wiki.store.salience import IS_ABOUT_IT

# Past these limits, a page shows the claims that are most about its topic, and the rest are listed from the index.
MAX_GATHERED = 80
MAX_GATHERED_FROM_ONE_PAGE = 40
ROOM_FOR_PASSING = 20  # Claims that only mention the topic are shown while the page has fewer claims than this.
FIRST_LOOK = MAX_GATHERED + MAX_GATHERED // 3  # mentions of each name
SHORTLIST = 3 * MAX_GATHERED  # A claim in several sources, or under several aliases, comes more than once.

LEADING_MENTIONS = """
SELECT wanted, -salience, wording_id FROM unnest(%s::text[]) AS wanted, LATERAL (
    SELECT salience, wording_id FROM wiki_mention WHERE key = wanted COLLATE "C"
    ORDER BY salience DESC, wording_id LIMIT %s
) AS leading_mentions
"""
OFTEN_MENTIONED = """
SELECT wanted FROM unnest(%s::text[]) AS wanted
WHERE EXISTS (SELECT FROM wiki_mention WHERE key = wanted COLLATE "C" AND salience >= %s OFFSET %s)
"""


class Gathered(NamedTuple):
    evidence: list[int]
    is_capped: bool


class _Mentioning(NamedTuple):
    evidence: int
    claim: int
    home: int
    is_about_it: bool


def mentions_of(page: Page, moment: Moment) -> QuerySet[Evidence]:
    """All that other pages say about this one, with the claims that are most about it first."""
    keys = list(page_names(moment).filter(page=page).values_list("key", flat=True))
    mentioning = in_force(moment).filter(wording__mentions__key__any=keys).exclude(page=page)
    return mentioning.annotate(salience=F("wording__mentions__salience")).order_by("-salience", "wording_id", "start")


def gather(shown: Mapping[int, Collection[int]], moment: Moment) -> dict[int, Gathered]:
    """Choose for each page in `shown`, which gives the claims that the page shows anyway."""
    undecided = defaultdict(list)
    for key, page in page_names(moment).filter(page__any=shown).values_list("key", "page"):
        undecided[page].append(key)
    chosen = {page: Gathered([], is_capped=False) for page in shown if page not in undecided}
    # The index also holds mentions that are out of force, so some pages need a deeper look than the first.
    depth = FIRST_LOOK
    while undecided:
        for page, (found, is_all) in _leading_mentions(undecided, depth, moment).items():
            choice = _choose(found[:SHORTLIST], shown[page])
            has_all_about_it = bool(found) and not found[-1].is_about_it
            is_full = choice.is_capped and (has_all_about_it or len(choice.evidence) == MAX_GATHERED)
            if is_all or is_full or len(found) >= SHORTLIST:
                chosen[page] = choice
                del undecided[page]
        depth *= 3
    return chosen


def mentioned_more_than(times: int, keys: Collection[str], *, least_salience: int = 0) -> set[str]:
    return {key for (key,) in rows(OFTEN_MENTIONED, [list(keys), least_salience, times])} if keys else set()


def _leading_mentions(
    keys: Mapping[int, list[str]], depth: int, moment: Moment
) -> dict[int, tuple[list[_Mentioning], bool]]:
    """For each page, the first of what `mentions_of` gives, and whether that is all of it."""
    ranks = defaultdict(list)
    for key, rank, wording in rows(LEADING_MENTIONS, [[key for names in keys.values() for key in names], depth]):
        ranks[key].append((rank, wording))
    standing = in_force(moment).filter(wording__any={wording for found in ranks.values() for _, wording in found})
    evidence = defaultdict(list)
    places: dict[int, tuple[str, int]] = {}  # These decide between equals, and not which came first.
    columns = ("wording", "source__name", "start", "pk", "claim", "page")
    for wording, source, start, pk, claim, home in standing.order_by("start", "id").values_list(*columns):
        evidence[wording].append((pk, claim, home))
        places.setdefault(wording, (source, start))

    leading = {}
    for page, names in keys.items():
        read = sorted(rank for key in names for rank in ranks[key])
        # Where one name's mentions were cut off, those of the others count only up to the same rank.
        cut_offs = [max(ranks[key]) for key in names if len(ranks[key]) == depth]
        if cut_offs:
            read = [rank for rank in read if rank <= min(cut_offs)]
        read.sort(key=lambda pair: (pair[0], places.get(pair[1], ())))
        rows_read = (_Mentioning(*row, -rank >= IS_ABOUT_IT) for rank, wording in read for row in evidence[wording])
        found = [row for row in rows_read if row.home != page]
        leading[page] = found, not cut_offs
    return leading


def _choose(found: list[_Mentioning], shown: Collection[int]) -> Gathered:
    distinct: dict[int, _Mentioning] = {}
    for row in found:
        if row.claim not in shown:
            distinct.setdefault(row.claim, row)
    about = sum(row.is_about_it for row in distinct.values())
    room = min(MAX_GATHERED, max(about, ROOM_FOR_PASSING))
    if len(distinct) <= room and len(found) < SHORTLIST:
        return Gathered([row.evidence for row in distinct.values()], is_capped=False)
    taken: Counter[int] = Counter()
    chosen: list[int] = []
    for row in distinct.values():
        if len(chosen) >= (MAX_GATHERED if row.is_about_it else min(MAX_GATHERED, ROOM_FOR_PASSING)):
            break
        taken[row.home] += 1
        if about <= MAX_GATHERED or taken[row.home] <= MAX_GATHERED_FROM_ONE_PAGE:
            chosen.append(row.evidence)
    return Gathered(chosen, is_capped=True)
