"""Put citations on the screen: the marks in a page, and the quotes behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote

from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from sources.models import Revision
from wiki.models import Claim, Evidence, Hold
from wiki.pages.claims import ShownClaim, flags_of
from wiki.pages.html import ANCHOR, Rendered, to_html
from wiki.views.parameters import Clocks

# A page has hundreds of marks and a reader opens few, so each fetches its quotes when opened.
MARK = (
    '<button type="button" class="mark" id="{anchor}" popovertarget="for-{anchor}" aria-label="Citation {number}"'
    ' hx-get="{url}" hx-target="#for-{anchor}" hx-trigger="click once">{number}</button>{flags}'
    '<span popover class="popup" id="for-{anchor}"><a href="{url}">Show the evidence</a></span>'
)


@dataclass(frozen=True)
class CitedClaim:
    claim: ShownClaim
    citations: list[tuple[Evidence, str]]  # each with its line or page


def cited(claims: Sequence[ShownClaim]) -> list[CitedClaim]:
    wanted = {row.revision_id for claim in claims for row in claim.evidence}
    revisions = Revision.objects.defer(None).only("unit", "marks", "parts").in_bulk(wanted)
    return [
        CitedClaim(claim, [(row, revisions[row.revision_id].locate(row.start)) for row in claim.evidence])
        for claim in claims
    ]


def page_html(markdown: str, tenant: str, clocks: Clocks) -> Rendered:
    anchors = dict(Claim.objects.filter(anchor__any=ANCHOR.findall(markdown)).values_list("pk", "anchor"))
    flags = {anchors[claim]: found for claim, found in flags_of(list(anchors), clocks.moment).items()}
    for anchor in (anchor for anchor, found in flags.items() if Hold.Flag.DISPUTED in found):
        # The badge takes the place of the Markdown's own note, which would say it twice.
        markdown = markdown.replace(f" *(disputed)* {{#{anchor}}}", f" {{#{anchor}}}")
    for anchor, found in flags.items():  # a lead is as much in doubt as the claim that it cites
        markdown = markdown.replace(f"](#{anchor})", f"](#{anchor}) *({', '.join(found)})*")
    numbers, query = count(1), clocks.query
    # Once, and not for each of hundreds of marks and links.
    claims, pages = (reverse(route, args=[tenant, "-"]).removesuffix("-/") for route in ("claim", "page"))

    def mark(anchor: str) -> SafeString:
        badges = "".join(f' <span class="badge {flag}">{flag}</span>' for flag in flags.get(anchor, ()))
        url = f"{claims}{anchor}/{query}"
        return mark_safe(MARK.format(anchor=anchor, number=next(numbers), url=escape(url), flags=badges))

    return to_html(markdown, page_url=lambda slug: f"{pages}{quote(slug)}/{query}", citation=mark)
