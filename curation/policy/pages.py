"""The pages that a policy covers: those that it names, and those that their claims have since gone to."""

from collections import defaultdict
from collections.abc import Collection
from copy import copy
from typing import NamedTuple

from curation.models import Decision, Policy
from sources.language.terms import name_key
from tenants.viewers import current_viewer
from wiki.clocks import Moment
from wiki.models import Alias, Page
from wiki.pages.listing import live_targets


class Heir(NamedTuple):
    """A page that has claims or names from one that the policy names."""

    page: int
    named: str  # The other's slug.
    source: int | None  # Whose claims those are.


class Followed(NamedTuple):
    slug: str
    title: str
    named: str


def heirs_of(slugs: Collection[str]) -> set[Heir]:
    if not slugs:
        return set()
    noted = Decision.objects.filter(verdict=Decision.Verdict.INHERITS, key__in=slugs)
    heirs = {Heir(*row) for row in noted.values_list("page", "key", "source")}
    return heirs | {Heir(page.pk, slug, None) for slug, page in _merged(slugs).items()}


def as_seen(policy: Policy) -> Policy:
    """To be shown, and never saved. It does not name the pages that the viewer may not read."""
    if current_viewer().reads_all:
        return policy
    seen = {None, *Page.objects.filter(slug__any=policy.named_pages).values_list("slug", flat=True)}
    shown = copy(policy)
    shown.protected_pages = [slug for slug in policy.protected_pages if slug in seen]
    shown.rules = [stored for stored in policy.rules if stored.get("page") in seen]
    return shown


def protected_now(policy: Policy) -> list[str]:
    """The slugs of the protected pages. One that has been merged into another is listed as that one."""
    merged = _merged(policy.protected_pages)
    return sorted({merged[slug].slug if slug in merged else slug for slug in policy.protected_pages})


def protected_from(listed: Collection[str], policy: Policy) -> list[str]:
    """What to store for a list like that of `protected_now`. A merged page stays in it, in case the merge is undone."""
    standing_for = defaultdict(set)
    merged = _merged(policy.protected_pages)
    for slug in policy.protected_pages:
        standing_for[merged[slug].slug if slug in merged else slug].add(slug)
    return sorted({slug for each in listed for slug in standing_for.get(each, [each])})


def followed(policy: Policy) -> list[Followed]:
    """The pages in the wiki that the policy covers without naming them."""
    heirs = heirs_of(policy.named_pages)
    live = live_targets({heir.page for heir in heirs}, Moment.at())
    found = {Followed(page.slug, page.title, heir.named) for heir in heirs if (page := live.get(heir.page))}
    return sorted(each for each in found if each.slug != each.named)


def is_protected(page: Page, policy: Policy) -> bool:
    if {page.slug, page.parent.slug if page.parent else ""}.intersection(policy.protected_pages):
        return True
    return any(heir.page == page.pk for heir in heirs_of(policy.protected_pages))


def _merged(slugs: Collection[str]) -> dict[str, Page]:
    """For those of these pages that have been merged, the page that each is now part of."""
    keys = {slug: name_key(title) for slug, title in Page.objects.filter(slug__in=slugs).values_list("slug", "title")}
    aliases = Alias.objects.filter(key__in=keys.values(), closed_at=None).select_related("page")
    page_of = {alias.key: alias.page for alias in aliases}
    return {slug: page_of[key] for slug, key in keys.items() if key in page_of and page_of[key].slug != slug}
