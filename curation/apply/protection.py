"""When claims leave a page that the policy names, note where they went, so that the policy still covers them."""

from collections.abc import Collection

from django.db.models import OuterRef, Q, Subquery

from curation.models import Decision, Policy
from wiki.models import Evidence, Page
from wiki.store.change import Change

INHERITS = Decision.Verdict.INHERITS


def follow(candidates: Collection[int], change: Change) -> None:
    """Call this when some candidates' evidence has been written. Undoing one of them ends what is noted for it."""
    policy = Policy.objects.first() if candidates else None
    if not policy or not (named := policy.named_pages):
        return
    inherited = Decision.objects.filter(verdict=INHERITS, key__in=named)
    covered = set(inherited.values_list("page", "key"))
    pages = Page.objects.filter(Q(slug__in=named) | Q(parent__slug__in=named))
    for pk, *slugs in pages.values_list("pk", "slug", "parent__slug"):
        covered.update((pk, slug) for slug in named.intersection(slugs))

    arrived = Evidence.objects.filter(opened_by=OuterRef("closed_by"), claim=OuterRef("claim"), recorded_at=change.at)
    elsewhere = arrived.filter(source=OuterRef("source")).exclude(page=OuterRef("page"))
    left = Evidence.objects.filter(closed_by__any=candidates, closed_at=change.at, page__any={pk for pk, _ in covered})
    moves = left.values_list("closed_by", "source", "page", Subquery(elsewhere.values("page")[:1])).distinct()
    heirs = {
        (candidate, source, slug, heir)
        for candidate, source, page, heir in moves
        for pk, slug in covered
        if heir and pk == page
    }
    Decision.objects.bulk_create(
        Decision(verdict=INHERITS, candidate_id=candidate, source_id=source, key=slug, page_id=heir)
        for candidate, source, slug, heir in sorted(heirs)
    )
