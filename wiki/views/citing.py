"""Put citations on the screen: the marks in a page, and the quotes behind them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from django.urls import reverse

from sources import audiences
from sources.models import Revision
from tenants import groups
from wiki.clocks import in_force
from wiki.models import Claim, Evidence
from wiki.pages.claims import CHANGED, ShownClaim, changed_lately, flags_of
from wiki.pages.html import RESTRICTED, PageHtml, to_html
from wiki.pages.tree import PageTree
from wiki.views.parameters import Clocks


@dataclass(frozen=True)
class CitedClaim:
    claim: ShownClaim
    citations: list[tuple[Evidence, str]]  # Each comes with its line or page.


def cited(claims: Sequence[ShownClaim]) -> list[CitedClaim]:
    wanted = {row.revision_id for claim in claims for row in claim.evidence}
    revisions = Revision.objects.defer(None).only("unit", "marks", "parts").in_bulk(wanted)
    return [
        CitedClaim(claim, [(row, revisions[row.revision_id].locate(row.start)) for row in claim.evidence])
        for claim in claims
    ]


def page_html(tree: PageTree, tenant: str, clocks: Clocks) -> PageHtml:
    anchors = dict(Claim.objects.filter(anchor__any=tree.anchors).values_list("pk", "anchor"))
    flags = {anchors[claim]: found for claim, found in flags_of(anchors, clocks.moment).items()}
    for claim in changed_lately(anchors, clocks.moment):
        flags[anchors[claim]] = [*flags.get(anchors[claim], ()), CHANGED]
    for claim, readers in _restrictions(anchors, clocks).items():
        flags[anchors[claim]] = [*flags.get(anchors[claim], ()), f"{RESTRICTED}{readers}"]
    # Each route is reversed once, and not for each of hundreds of marks and links.
    claims = reverse("claim", args=[tenant, "-"]).removesuffix("-/")
    pages = reverse("page", args=[tenant, "-"]).removesuffix("-/")
    query = clocks.query
    return to_html(
        tree,
        flags,
        page_url=lambda slug: f"{pages}{quote(slug)}/{query}",
        claim_url=lambda anchor: f"{claims}{anchor}/{query}",
    )


def _restrictions(claims: Collection[int], clocks: Clocks) -> dict[int, str]:
    """Who may read each of these claims that not everyone may."""
    of_sources = defaultdict(list)
    for claim, own in in_force(clocks.moment).filter(claim__any=claims).values_list("claim", "source__groups"):
        of_sources[claim].append(own)
    readers = {claim: audiences.of_any(each) for claim, each in of_sources.items()}
    names = {audience: groups.names_of(audience) for audience in set(readers.values()) - {audiences.EVERYONE}}
    return {claim: names[audience] for claim, audience in readers.items() if audience in names}
