"""Find or make the page that each of a revision's claims is at home on."""

from collections.abc import Collection, Mapping

import regex

from curation.compiler.assembly import MAX_OWN_CLAIMS
from curation.compiler.setting import TRAILING_BRACKETS
from curation.compiler.statements import Statement
from curation.models import Decision
from curation.planning.editions import Edition
from sources.language.names import is_acronym, is_generic, link_key
from sources.language.terms import name_key
from sources.models import Revision
from tenants import days
from wiki.clocks import Moment
from wiki.models import Evidence, Page
from wiki.pages.showing import successor
from wiki.store import pages
from wiki.store.change import Change

ADDRESS_KEYS = ("redirect_from", "permalink", "slug")  # of front matter
ALIAS_KEYS = ("alias", "aliases")
PLACE_AND_REGION = regex.compile(r"(\p{Lu}[^,]+), \p{Lu}[\w.]*(?: \p{Lu}\w+)?")  # "Washington, D.C."


def homes_for(
    edition: Edition, statements: Mapping[int, Statement], moved: Mapping[int, int], change: Change
) -> dict[int, int]:
    """A page's id for each claim's id. `moved` has the homes that editors have chosen."""
    revision = edition.revision
    if not statements:
        return {}
    if typed_on := edition.changeset.page:
        return dict.fromkeys(statements, (successor(typed_on, Moment.at()) or typed_on).pk)
    main = _page_titled(revision.title, revision, change)
    _add_other_names(main, revision, change)
    titles = {statement.page for statement in statements.values()} - {revision.title}
    page_of = {title: _page_titled(title, revision, change, parent=main).pk for title in sorted(titles)}
    return {claim: moved.get(claim) or page_of.get(statement.page, main.pk) for claim, statement in statements.items()}


def keys_of(revision: Revision) -> list[str]:
    """Those that will name its page."""
    return [name_key(revision.title), *_nicknames(revision)]


def chosen_homes(claims: Collection[int]) -> dict[int, int]:
    """Where editors have moved any of these."""
    moves = Decision.objects.filter(verdict=Decision.Verdict.MOVED, claim__any=claims).order_by("id")
    return dict(moves.values_list("claim", "page"))


def _page_titled(title: str, revision: Revision, change: Change, *, parent: Page | None = None) -> Page:
    key = name_key(title)
    alias = pages.alias_for(key)
    if not alias or not alias.is_title:  # a title outranks another page's nickname
        return pages.create_page(title, change, parent=parent)
    page = alias.page
    rows = Evidence.objects.filter(page=page, closed_at=None)
    if rows.filter(source=revision.source_id).exists():
        return page
    others = rows.filter(valid_to__gt=days.today(change.at)).count()
    if others >= MAX_OWN_CLAIMS:  # many sources with one title
        return _page_titled(f"{title} ({revision.source.name})", revision, change, parent=parent or page)
    if not others and name_key(page.title) == key and page.title != title:
        pages.retitle(page, title, change)  # a topic's page has become a source's
    return page


def _add_other_names(page: Page, revision: Revision, change: Change) -> None:
    for key in _addresses(revision):
        current = pages.alias_for(key)
        if not current or current.page_id != page.pk:
            # The address follows its source to a new title, but is not taken from another source.
            retitled = bool(current and current.page.evidence.filter(source=revision.source_id).exists())
            pages.add_alias(page, key, change, take_over=retitled)
    for key in _nicknames(revision):
        pages.add_alias(page, key, change)


def _addresses(revision: Revision) -> list[str]:
    addresses = [revision.source.name, *(value for key, value in revision.front_matter if key in ADDRESS_KEYS)]
    return list(filter(None, map(link_key, addresses)))


def _nicknames(revision: Revision) -> list[str]:
    names = [value for key, value in revision.front_matter if key in ALIAS_KEYS]
    if brackets := TRAILING_BRACKETS.search(revision.title):
        inside = brackets[0].strip(" ()")
        names += [revision.title[: brackets.start()], *([inside] if is_acronym(inside) and inside.isalpha() else [])]
    if place := PLACE_AND_REGION.fullmatch(revision.title):
        names.append(place[1])
    return [name_key(name) for name in names if name and not is_generic(name)]
