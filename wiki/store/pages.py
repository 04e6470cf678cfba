"""Create pages and give them names."""

from collections.abc import Collection
from itertools import count

import regex

from sources.language.terms import name_key, words
from tenants.viewers import NO_GROUPS, reading_as
from wiki.clocks import ADDRESS
from wiki.models import Alias, Filing, FormerTitle, Page
from wiki.store.change import Change

MAX_SLUG_LENGTH = 80


def alias_for(key: str) -> Alias | None:
    return Alias.objects.filter(key=key, closed_at=None).select_related("page").first()


def look_up(keys: Collection[str], change: Change) -> None:
    """Find in one query which of these keys name no page, as most of an import's do not."""
    in_use = Alias.objects.filter(key__any=keys, closed_at=None).values_list("key", flat=True)
    change.unused_keys = set(keys).difference(in_use)


def alias_during(change: Change, key: str) -> Alias | None:
    return None if key in change.unused_keys else alias_for(key)


def page_named(key: str) -> Page | None:
    alias = alias_for(key)
    return alias.page if alias else None


def create_page(title: str, change: Change, *, parent: Page | None = None, groups: list[int] | None = None) -> Page:
    page = Page.objects.create(slug=free_slug(title), title=title, parent=parent, created_at=change.at)
    add_alias(page, name_key(title), change, take_over=True, is_title=True, groups=groups)
    return page


def retitle(page: Page, title: str, change: Change) -> None:
    FormerTitle.objects.create(page=page, title=page.title, **change.closing)
    page.title = title
    page.save(update_fields=["title"])


def refile(page: Page, filing: Filing | None, change: Change) -> None:
    """Make this the answer that a page keeps, in place of any other."""
    page.filings.filter(closed_at=None).update(**change.closing)
    if filing:
        Filing.objects.create(page=page, claims=filing.claims, result=filing.result, **change.opening)


def add_alias(
    page: Page,
    key: str,
    change: Change,
    *,
    take_over: bool = False,
    is_title: bool = False,
    groups: list[int] | None = None,
) -> None:
    """A key that names another page stays with that one, unless it is taken over."""
    if current := alias_during(change, key):
        has_it_already = current.page_id == page.pk and (current.is_title or not is_title)
        if has_it_already or not take_over:
            return
        drop_alias(current, change)
        if current.page_id != page.pk:  # No two pages have one title, on any day.
            current.page.dated_titles.filter(key=key, closed_at=None).update(**change.closing)
    elif not key.startswith(ADDRESS):
        change.new_keys.add(key)
    change.unused_keys.discard(key)
    Alias.objects.create(key=key, page=page, is_title=is_title, groups=groups, **change.opening)


def move_alias(alias: Alias, page: Page, change: Change) -> None:
    add_alias(page, alias.key, change, take_over=True, is_title=alias.is_title, groups=alias.groups)


def regroup_alias(alias: Alias, groups: list[int] | None, change: Change) -> None:
    drop_alias(alias, change)
    Alias.objects.create(key=alias.key, page=alias.page, is_title=alias.is_title, groups=groups, **change.opening)


def is_a_documents_title(alias: Alias) -> bool:
    return alias.is_title and alias.page.evidence.filter(closed_at=None).exists()


def yields_to(alias: Alias, groups: Collection[int]) -> bool:
    """Whether a topic of these groups may take the key. No open topic goes without one for a hidden page's sake."""
    if groups or alias.groups == [] or is_a_documents_title(alias):
        return False
    with reading_as(NO_GROUPS):
        return not Alias.objects.filter(pk=alias.pk).exists()


def drop_alias(alias: Alias, change: Change) -> None:
    Alias.objects.filter(pk=alias.pk).update(**change.closing)


def free_slug(title: str) -> str:
    spelled = "-".join(words(title)).replace("++", "-plus-plus").replace("#", "-sharp")
    base = regex.sub(r"(?<=[^\p{Latin}\d])-(?=\p{Han})", "", spelled)[:MAX_SLUG_LENGTH].strip("-") or "page"
    slugs = (base if n == 1 else f"{base}-{n}" for n in count(1))
    return next(slug for slug in slugs if not Page.objects.filter(slug=slug).exists())
