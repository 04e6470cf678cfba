"""What must hold of pages, however their sources are retitled and their editors rename, merge and split them."""

from django.db.models import Q

from curation.apply.erasure.traces import ERASED
from curation.models import Decision
from sources.language.terms import name_key
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Page
from wiki.pages.addresses import current
from wiki.store.pages import page_named


def check_homes(team):
    with team.scope():
        standing = Evidence.objects.filter(closed_at=None, stands_for=None)
        # A page whose name was erased keeps the claims that editors put there, and has no title until they give it one.
        for page in Page.objects.filter(pk__in=standing.values("page")).exclude(title=ERASED):
            assert page_named(name_key(page.title)) == page, f"{page.slug} has claims, but not its own title"
        moves = Decision.objects.filter(verdict="moved").order_by("id")
        for row in standing.filter(claim__in=moves.values("claim")):
            move = moves.filter(Q(source=None) | Q(source=row.source_id), claim=row.claim_id).last()
            assert not move or row.page == current(move.page), f"a claim has left {move.page.slug} for {row.page.slug}"
        of_sources_in_force = Evidence.objects.filter(source__in=in_force(Moment.at()).values("source"))
        addresses = set(of_sources_in_force.values_list("page__slug", flat=True))
    live = {page["slug"] for page in team.all("pages/")}
    for slug in addresses - live:
        assert team.send("get", f"pages/{slug}/").headers["Location"].split("/")[-2] in live
