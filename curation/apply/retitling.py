"""Give a source's page the title of an edition, or take the source to the page that has that title."""

from curation.apply import edits, homes
from curation.planning.editions import Edition
from curation.planning.homes import (
    Retitling,
    is_named_by_an_editor,
    own_page,
    retitling_of,
    titles_of,
    unmoved,
)
from sources.language.terms import name_key
from tenants import days
from wiki.models import Evidence, Page
from wiki.store import evidence, pages, titles
from wiki.store.change import Change


def retitle(edition: Edition, change: Change) -> None:
    """Call this after the edition's claims have been written, so that they go along."""
    if not (page := own_page(edition)) or not (step := retitling_of(edition, page)):
        return
    if step == Retitling.RENAMES:
        _rename(page, edition, change)
        return
    revision = edition.revision
    alias = pages.alias_for(name_key(revision.title))
    if alias and alias.page_id == page.pk:  # It had this title before it came to share a page.
        target = pages.create_page(revision.title, change)
    else:
        target = homes.page_titled(revision.title, revision, change)
    others = page.evidence.filter(closed_at=None, stands_for=None).exclude(source=edition.source)
    if step == Retitling.JOINS and edition.window.holds(days.today(change.at)) and not others.exists():
        edits.absorb(page, target, change)
    else:
        _rehouse(edition, page, target, change)
        homes.add_other_names(target, revision, change)


def _rename(page: Page, edition: Edition, change: Change) -> None:
    title = edition.revision.title
    namesake = pages.alias_for(name_key(title))
    if namesake and namesake.is_title and namesake.page_id != page.pk:
        edits.absorb(namesake.page, page, change)  # A topic's page has become a source's.
    titles.set_title(page, title, edition.window, change)

    own_rows = Evidence.objects.filter(edition.overlapping, source=edition.source, closed_at=None)
    earlier = titles_of(edition.source)
    for part in page.parts.filter(pk__in=own_rows.values("page")).order_by("id"):
        if not (ending := homes.ending_of(part.title, earlier)) or is_named_by_an_editor(part):
            continue
        if pages.page_named(name_key(title + ending)) in (None, part):
            titles.set_title(part, title + ending, edition.window, change)


def _rehouse(edition: Edition, page: Page, target: Page, change: Change) -> None:
    """Only for the edition's days. On the others, the source still has the title that the page has."""
    rows = evidence.load(unmoved(page.evidence.filter(edition.overlapping, source=edition.source, closed_at=None)))
    window = edition.window
    evidence.close(rows, change, during=window)
    evidence.add([row._replace(page=target.pk).for_days(row.period & window) for row in rows.values()], change)
