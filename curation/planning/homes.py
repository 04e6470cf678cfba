"""Which page a source is at home on, and what an edition's new title does to that.

Only a source's first claims find their page by title. After that, its page is wherever its claims are.
"""

from collections import defaultdict
from collections.abc import Collection
from enum import Enum, auto

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.models import Candidate, Changeset, Decision, Kind
from curation.operations import Move, Rename
from curation.planning.editions import Edition
from sources.audiences import covers
from sources.digests import digest
from sources.language.terms import name_key
from sources.models import Revision
from tenants import days
from wiki.models import Alias, Evidence, Page
from wiki.pages.addresses import current
from wiki.store.pages import alias_for, page_named
from wiki.store.titles import titles_during


class Retitling(Enum):
    RENAMES = auto()  # The page takes the title.
    PARTS = auto()  # Other sources keep the page and its title, and this one goes to the page of its own.
    JOINS = auto()  # Another source has the title already, and sources with one title share a page.


def own_page(edition: Edition) -> Page | None:
    """The main page of the edition's source, if it has ever published a claim that no editor has moved."""
    rows = unmoved(Evidence.objects.filter(source=edition.source)).select_related("page__parent")
    if not (latest := rows.order_by("-id").first()):
        return None
    page = (rows.filter(edition.overlapping, closed_at=None).order_by("start", "id").first() or latest).page
    if not rows.filter(closed_at=None).exists():  # While it was out of the wiki, a merge may have been taken apart.
        named = page_named(name_key(edition.revision.title))
        page = named if named and rows.filter(page=named).exists() else page
    is_its_part = page.parent and page.parent.evidence.filter(source=edition.source).exists()
    return current(page.parent if page.parent and is_its_part else page)


def retitled(editions: Collection[Edition]) -> set[int]:
    """The sources of these editions that have had more than one title."""
    titles = defaultdict(set)
    revisions = Revision.objects.filter(source__any={each.source for each in editions}).exclude(title="")
    for source, title in revisions.values_list("source", "title"):
        titles[source].add(title)
    return {source for source, found in titles.items() if len(found) > 1}


def retitling_of(edition: Edition, page: Page | None) -> Retitling | None:
    """What the edition's title has yet to do. `page` is its `own_page`."""
    revision = edition.revision
    if not page or not revision.compile:
        return None
    shown = set(titles_during(page, edition.window).values())
    if shown <= {revision.title, crowded_title(revision.title, revision)}:
        return None
    own_titles = titles_of(edition.source)
    own_titles += [crowded_title(title, revision) for title in own_titles]
    if name_key(page.title) not in map(name_key, own_titles) or is_named_by_an_editor(page):
        return None
    # A correction goes wherever the claim that it corrects does.
    is_a_correction = Exists(Changeset.objects.filter(revision=OuterRef("revision"), corrects__isnull=False))
    others = page.evidence.filter(edition.overlapping, ~is_a_correction, closed_at=None).exclude(source=edition.source)
    alias = alias_for(key := name_key(revision.title))
    namesake = alias if alias and alias.page_id != page.pk else None
    is_past = edition.window.end <= days.today()
    if _has_a_source_titled(others, page.title):
        step = Retitling.PARTS if set(map(name_key, shown)) != {key} else None
    elif alias and is_known_to_others(alias, revision):
        step = Retitling.JOINS if namesake and namesake.is_title and not others.exists() else None
    elif namesake and (is_past or (namesake.is_title and _is_occupied(namesake.page))):
        step = None if others.exists() else Retitling.JOINS
    else:
        return Retitling.RENAMES
    # A page that an editor has put together stays together, and so do the pages of a long source.
    has_parts = Evidence.objects.filter(source=edition.source, page__parent=page, closed_at=None).exists()
    return None if is_past or has_parts or has_absorbed_another(page) else step


def is_known_to_others(alias: Alias, revision: Revision) -> bool:
    """A restricted source must leave a topic's name as it is for those who may not read the source."""
    return alias.groups is not None and not covers(revision.source.groups, alias.groups)


def refusal_key(title: str) -> str:
    """Under this key, a decision refuses a source's title."""
    return digest(title, "title")


def crowded_title(title: str, revision: Revision) -> str:
    """For a source whose title is that of a full page."""
    return f"{title} ({revision.source.name})"


def titles_of(source: int) -> list[str]:
    """The latest first."""
    revisions = Revision.objects.filter(source=source).exclude(title="").order_by("-id")
    return list(dict.fromkeys(revisions.values_list("title", flat=True)))


def is_named_by_an_editor(page: Page) -> bool:
    """Whether it has the title that a rename or a split gave it."""
    renamed = Q(payload__contains=[{"action": Rename.action, "page": page.pk, "title": page.title}])
    split = Q(payload__contains=[{"action": Move.action, "title": page.title}], decisions__page=page)
    edits = Candidate.objects.filter(kind=Kind.EDIT, changeset__revision=None, undone_by=None).exclude(applied_at=None)
    return edits.filter(renamed | split).exists()


def unmoved(rows: QuerySet[Evidence]) -> QuerySet[Evidence]:
    """Those whose claims no editor has given a page of their own choice."""
    moves = Decision.objects.filter(verdict=Decision.Verdict.MOVED, claim=OuterRef("claim"))
    return rows.filter(~Exists(moves.filter(Q(source=None) | Q(source=OuterRef("source")))))


def has_absorbed_another(page: Page) -> bool:
    """Whether an editor has merged a page into this one, and has not taken it out again."""
    merges = Candidate.objects.filter(kind=Kind.MERGE).values("pk")
    its_merges = page.aliases.filter(opened_by__in=merges).values("opened_by")
    absorbed = Page.objects.filter(aliases__closed_by__in=its_merges).exclude(pk=page.pk).distinct()
    return any(current(each) == page for each in absorbed)


def _has_a_source_titled(rows: QuerySet[Evidence], title: str) -> bool:
    is_typed = Exists(Changeset.objects.filter(revision=OuterRef("revision"), page__isnull=False))
    uploaded = unmoved(rows).filter(~is_typed)
    titles = Revision.objects.filter(source__in=uploaded.values("source")).values_list("title", flat=True)
    return name_key(title) in map(name_key, titles.distinct())


def _is_occupied(page: Page) -> bool:
    """A page that only gathers mentions is not."""
    has_content = page.evidence.filter(closed_at=None).exists() or page.filings.filter(closed_at=None).exists()
    return has_content or is_named_by_an_editor(page)
