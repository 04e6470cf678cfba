"""Find the pages that an apply may have changed."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from wiki import gathering
from wiki.clocks import ADDRESS, Moment, in_force
from wiki.models import Alias, Evidence, Filing, Mention
from wiki.writing.change import Change


class _Showing(NamedTuple):
    certain: set[int]
    crowded: dict[int, set[int]]  # pages with no room for all that mentions them, and which of the claims do

    @property
    def pages(self) -> set[int]:
        return self.certain | self.crowded.keys()


def pages_touched(change: Change, moment: Moment) -> set[int]:
    claims, wordings = (set[int](), change.wordings) if change.only_adds else (change.claims, set[int]())
    changed = _showing(Q(claim__any=claims | change.reshown)).pages | change.pages
    arriving = Q(wording__any=wordings) | _naming(change.keys)
    return changed | _with_room(_showing(arriving), moment, but=changed)


def pages_naming(keys: Collection[str], moment: Moment, *, but: set[int]) -> set[int]:
    """Those on which one of these names stands."""
    return _with_room(_showing(_naming(keys)), moment, but=but)


def _naming(keys: Collection[str]) -> Q:
    wordings = Mention.objects.filter(key__any=keys).values_list("wording", flat=True)
    return Q(wording__any=set(wordings), closed_at=None)


def _showing(evidence: Q) -> _Showing:
    """The homes of some evidence, and the pages that gather or cite it."""
    found = set(Evidence.objects.filter(evidence).values_list("page", "wording", "claim"))
    if not found:
        return _Showing(set(), {})
    claim_of, mentioning = {wording: claim for _, wording, claim in found}, defaultdict(set)
    for wording, key in Mention.objects.filter(wording__any=claim_of).values_list("wording", "key"):
        if not key.startswith(ADDRESS):
            mentioning[key].add(claim_of[wording])
    page_of = dict(Alias.objects.filter(closed_at=None, key__any=mentioning).values_list("key", "page"))
    popular = gathering.mentioned_more_than(gathering.MAX_GATHERED, page_of)
    crowded: dict[int, set[int]] = defaultdict(set)
    for key in popular:
        crowded[page_of[key]] |= mentioning[key]
    claims, filings = set(claim_of.values()), Filing.objects.filter(closed_at=None).values_list("page", "claims")
    certain = {page for page, *_ in found} | {page for key, page in page_of.items() if key not in popular}
    return _Showing(certain | {page for page, cited in filings if not claims.isdisjoint(cited)}, crowded)


def _with_room(showing: _Showing, moment: Moment, *, but: set[int]) -> set[int]:
    """Most claims that mention a popular page are not shown on it, so it need not be rendered again for them."""
    own: dict[int, set[int]] = {page: set() for page in showing.crowded.keys() - showing.certain - but}
    for page, claim in in_force(moment).filter(page__any=own).values_list("page", "claim"):
        own[page].add(claim)
    for page, cited in Filing.objects.filter(closed_at=None, page__any=own).values_list("page", "claims"):
        own[page].update(cited)
    shown = {page for page, found in gathering.gather(own, moment).items() if found.decisive & showing.crowded[page]}
    return (showing.certain | shown) - but
