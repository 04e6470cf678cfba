"""The wiki's index page."""

from wiki.clocks import Moment
from wiki.pages.listing import listed
from wiki.pages.tree import PageLink, PageTree, Prose, Section, bullets


def index_tree(moment: Moment) -> PageTree:
    rows = listed(moment).filter(parent=None).values_list("shown_title", "slug", "is_own")  # type: ignore[misc]
    pages = sorted(rows, key=lambda row: row[0].casefold())
    sections = []
    for heading, wanted in (("Topics", False), ("Documents", True)):
        links = [PageLink(slug, title) for title, slug, is_own in pages if is_own == wanted]
        if links:
            sections.append(Section(2, (heading,), (bullets([Prose((link,))] for link in links),)))
    return PageTree((Section(1, ("Index",), tuple(sections)),))
