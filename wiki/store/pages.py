"""Create pages and give them names. Like all of this package, it works only inside an apply."""

from collections.abc import Iterable
from itertools import count

import regex

from sources.language.terms import name_key, words
from tenants.sql import rows
from wiki.clocks import ADDRESS
from wiki.history.events import write_owed
from wiki.models import Alias, Filing, Page
from wiki.store.change import Change

MAX_SLUG_LENGTH = 80


def page_named(key: str, **conditions: bool) -> Page | None:
    alias = Alias.objects.filter(key=key, closed_at=None, **conditions).select_related("page").first()
    return alias.page if alias else None


def look_up(keys: Iterable[str], change: Change) -> None:
    """Load in one query the aliases that an apply is about to ask for."""
    if wanted := set(keys) - change.aliases.keys():
        found = Alias.objects.filter(key__any=wanted, closed_at=None).select_related("page")
        change.aliases |= dict.fromkeys(wanted) | {alias.key: alias for alias in found}


def alias_for(key: str, change: Change) -> Alias | None:
    look_up([key], change)
    return change.aliases[key]


def create_page(title: str, change: Change, *, parent: Page | None = None) -> Page:
    page = Page.objects.create(slug=free_slug(title), title=title, parent=parent, created_at=change.at)
    add_alias(page, name_key(title), change, take_over=True, is_title=True)
    return page


def retitle(page: Page, title: str, change: Change) -> None:
    write_owed([page.pk], change)  # a page with no event yet has no other record of its old title
    page.title = title
    page.save(update_fields=["title"])
    change.pages.add(page.pk)
    change.pages.update(page.backlinks.filter(closed_at=None).values_list("page", flat=True))


def refile(page: Page, filing: Filing | None, change: Change) -> None:
    """Make this the answer that a page keeps, in place of any other."""
    page.filings.filter(closed_at=None).update(closed_at=change.at, closed_by=change.candidate)
    if filing:
        traced = {"recorded_at": change.at, "opened_by": change.candidate}
        Filing.objects.create(page=page, claims=filing.claims, result=filing.result, **traced)
    change.pages.add(page.pk)


def add_alias(page: Page, key: str, change: Change, *, take_over: bool = False, is_title: bool = False) -> None:
    current = alias_for(key, change)
    if current and (not take_over or (current.page_id == page.pk and current.is_title >= is_title)):
        return
    if current:
        drop_alias(current, change)
    elif not key.startswith(ADDRESS):
        change.new_keys.add(key)
    traced = {"recorded_at": change.at, "opened_by": change.candidate}
    change.aliases[key] = Alias.objects.create(key=key, page=page, is_title=is_title, **traced)
    change.named.add(page.pk)
    change.keys.add(key)


def drop_alias(alias: Alias, change: Change) -> None:
    Alias.objects.filter(pk=alias.pk).update(closed_at=change.at, closed_by=change.candidate)
    change.aliases.pop(alias.key, None)
    change.pages.add(alias.page_id)
    change.keys.add(alias.key)


def free_slug(title: str) -> str:
    spelled = "-".join(words(title)).replace("++", "-plus-plus").replace("#", "-sharp")
    base = regex.sub(r"(?<=[^\p{Latin}\d])-(?=\p{Han})", "", spelled)[:MAX_SLUG_LENGTH].strip("-") or "page"
    slugs = (base if n == 1 else f"{base}-{n}" for n in count(1))
    return next(slug for slug in slugs if not rows("SELECT 1 FROM wiki_page WHERE slug = %s", [slug]))
