"""Find the pages that an apply may have changed."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from django.db.models import Q

from wiki.clocks import ADDRESS, Moment, in_force
from wiki.models import Alias, Evidence, Filing, Mention
from wiki.pages import gathering
from wiki.store.change import Change


class Showing(NamedTuple):
    claims: dict[int, set[int]]  # by page, those of some claims that it may show
    crowded: set[int]  # the pages among those that have no room for all that mentions them


def pages_touched(
    change: Change, moment: Moment, *, put_off: Callable[[set[int], Showing, Change], bool] | None = None
) -> set[int]:
    """`put_off` is offered those that can only have gained mentions or links. If it takes them, they are left out."""
    changed, added = (set[int](), change.wordings) if change.only_adds else (change.wordings, set[int]())
    # By wording: a page shows its own source's words, so it need not change when another source shares the claim.
    altered = _showing(Q(wording__any=changed) | Q(claim__any=change.reshown)).claims.keys() | change.pages
    gaining = _showing(Q(wording__any=added) | _naming(change.keys))
    if change.only_adds and put_off and put_off((gaining.claims.keys() | change.named) - altered, gaining, change):
        return altered
    return altered | change.named | _with_room(gaining, moment, but=altered | change.named)


def pages_naming(keys: Collection[str], moment: Moment, *, but: set[int]) -> set[int]:
    """Those on which one of these names stands."""
    return _with_room(_showing(_naming(keys)), moment, but=but)


def _with_room(showing: Showing, moment: Moment, *, but: set[int]) -> set[int]:
    """Most claims that mention a popular page are not shown on it, so it need not be rendered again for them."""
    own: dict[int, set[int]] = {page: set() for page in showing.crowded - but}
    for page, claim in in_force(moment).filter(page__any=own).values_list("page", "claim"):
        own[page].add(claim)
    for page, cited in Filing.objects.filter(closed_at=None, page__any=own).values_list("page", "claims"):
        own[page].update(cited)
    shown = {page for page, found in gathering.gather(own, moment).items() if found.decisive & showing.claims[page]}
    return (showing.claims.keys() - showing.crowded | shown) - but


def _naming(keys: Collection[str]) -> Q:
    wordings = Mention.objects.filter(key__any=keys).values_list("wording", flat=True)
    return Q(wording__any=set(wordings), closed_at=None)


def _showing(evidence: Q) -> Showing:
    """The homes of some evidence, and the pages that gather or cite it."""
    found = set(Evidence.objects.filter(evidence).values_list("page", "wording", "claim"))
    if not found:
        return Showing({}, set())
    claim_of, mentioning, claims = {wording: claim for _, wording, claim in found}, defaultdict(set), defaultdict(set)
    for page, _, claim in found:
        claims[page].add(claim)
    every_claim = set(claim_of.values())
    for page, cited in Filing.objects.filter(closed_at=None).values_list("page", "claims"):
        if among := every_claim.intersection(cited):
            claims[page] |= among
    certain = set(claims)
    for wording, key in Mention.objects.filter(wording__any=claim_of).values_list("wording", "key"):
        if not key.startswith(ADDRESS):
            mentioning[key].add(claim_of[wording])
    page_of = dict(Alias.objects.filter(closed_at=None, key__any=mentioning).values_list("key", "page"))
    popular = gathering.mentioned_more_than(gathering.MAX_GATHERED, page_of)
    for key, page in page_of.items():
        claims[page] |= mentioning[key]
    certain.update(page for key, page in page_of.items() if key not in popular)
    return Showing(dict(claims), claims.keys() - certain)
