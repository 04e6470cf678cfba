"""Find or make the page that each of a revision's claims is at home on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import regex
from django.db.models import Exists, OuterRef

from curation.apply import moves
from curation.compiler.assembly import MAX_OWN_CLAIMS
from curation.compiler.setting import TRAILING_BRACKETS
from curation.compiler.statements import Statement
from curation.planning.editions import Edition
from curation.planning.homes import (
    crowded_title,
    has_absorbed_another,
    is_known_to_others,
    is_named_by_an_editor,
    own_page,
    titles_of,
    unmoved,
)
from sources.language.names import is_acronym, is_generic, link_key
from sources.language.terms import name_key
from sources.models import Revision, Source
from tenants import days
from wiki.models import Evidence, Page
from wiki.pages.addresses import current
from wiki.store import pages
from wiki.store.change import Change

ADDRESS_KEYS = ("redirect_from", "permalink", "slug")  # of front matter
ALIAS_KEYS = ("alias", "aliases")
PLACE_AND_REGION = regex.compile(r"(\p{Lu}[^,]+), \p{Lu}[\w.]*(?: \p{Lu}\w+)?")  # "Washington, D.C."


class Homes:
    """For the editions of one apply. An import's sources are new, so what is known of them is read for all at once."""

    def __init__(self, editions: Collection[Edition], claims: Collection[int], change: Change) -> None:
        self._change = change
        sources = {edition.source for edition in editions}
        has_evidence = Exists(Evidence.objects.filter(source=OuterRef("pk")))
        self._published = set(Source.objects.filter(has_evidence, pk__any=sources).values_list("pk", flat=True))
        self._has_moves = moves.concerning(sources, claims).exists()
        pages.look_up([key for e in editions for key in (*keys_of(e.revision), *_addresses(e.revision))], change)

    def of(
        self,
        edition: Edition,
        statements: Mapping[int, Statement],
        predecessors: Mapping[int, int],
        whole: Sequence[Statement],
    ) -> dict[int, int]:
        """A page's id for each claim's id. `predecessors` has the claim that each replaces, and `whole` the edition."""
        revision, change = edition.revision, self._change
        if not statements:
            return {}
        is_new = edition.source not in self._published
        self._published.add(edition.source)
        if typed_on := edition.changeset.page:
            return dict.fromkeys(statements, current(typed_on).pk)
        main = (None if is_new else own_page(edition)) or page_titled(revision.title, revision, change)
        add_other_names(main, revision, change)
        homes = moves.chosen_homes(edition, statements, predecessors) if self._has_moves else {}
        if any(statement.page != revision.title for statement in whole):
            stays = _sections_that_stay(edition, main, whole)
            homes = {claim: stays[s.section[:1]] for claim, s in statements.items() if s.section[:1] in stays} | homes
        titles = {statement.page for claim, statement in statements.items() if claim not in homes} - {revision.title}
        page_of = {title: _part_titled(title, main, revision, change).pk for title in sorted(titles)}
        return {claim: homes.get(claim) or page_of.get(each.page, main.pk) for claim, each in statements.items()}


def ending_of(title: str, source_titles: Collection[str]) -> str:
    """What the title of a further page adds to that of its source. It is empty for any other title."""
    endings = (title.removeprefix(each) for each in source_titles if title.startswith(each))
    return min((ending for ending in endings if ending.startswith((": ", " (part "))), key=len, default="")


def keys_of(revision: Revision) -> list[str]:
    """Those that will name its page."""
    return [name_key(revision.title), *_nicknames(revision)]


def page_titled(title: str, revision: Revision, change: Change, *, parent: Page | None = None) -> Page:
    key = name_key(title)
    alias = pages.alias_during(change, key)
    if not alias or not alias.is_title:  # a title outranks another page's nickname
        if alias and is_known_to_others(alias, revision):
            return page_titled(crowded_title(title, revision), revision, change, parent=parent)
        return pages.create_page(title, change, parent=parent)
    page = alias.page
    rows = Evidence.objects.filter(page=page, closed_at=None)
    if rows.filter(source=revision.source_id).exists():
        return page
    others = rows.filter(valid_to__gt=days.today(change.at)).count()
    if others >= MAX_OWN_CLAIMS:  # many sources with one title
        return page_titled(crowded_title(title, revision), revision, change, parent=parent or page)
    if not others and not is_known_to_others(alias, revision) and name_key(page.title) == key and page.title != title:
        pages.retitle(page, title, change)  # a topic's page has become a source's
    return page


def _part_titled(title: str, main: Page, revision: Revision, change: Change) -> Page:
    """A further page of a long source, which it may have made under another of its titles."""
    ending = title.removeprefix(revision.title)
    for source_title in titles_of(revision.source_id):
        page = pages.page_named(name_key(source_title + ending))
        if page and page.evidence.filter(source=revision.source_id).exists():
            return page
    return page_titled(title, revision, change, parent=main)


def _sections_that_stay(edition: Edition, main: Page, whole: Sequence[Statement]) -> dict[tuple[str, ...], int]:
    """A long source is cut into pages anew as it grows, but one that an editor named or merged keeps its sections."""
    rows = unmoved(Evidence.objects.filter(edition.overlapping, source=edition.source, closed_at=None))
    homes = defaultdict(set)
    for heading, page in rows.values_list("wording__section__0", "page").distinct():
        homes[(heading,) if heading else ()].add(page)
    in_use = Page.objects.filter(pk__any=set[int]().union(*homes.values()))
    chosen = {
        page.pk for page in in_use if has_absorbed_another(page) or (page != main and is_named_by_an_editor(page))
    }
    sizes = Counter(statement.section[:1] for statement in whole)
    return {
        section: min(found)
        for section, found in homes.items()
        if len(found) == 1 and found <= chosen and sizes[section] <= MAX_OWN_CLAIMS
    }


def add_other_names(page: Page, revision: Revision, change: Change) -> None:
    for key in _addresses(revision):
        alias = pages.alias_during(change, key)
        if not alias or alias.page_id != page.pk:
            # The address follows its source to a new title, but is not taken from another source.
            retitled = bool(alias and alias.page.evidence.filter(source=revision.source_id).exists())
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
