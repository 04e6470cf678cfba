"""The wiki's index page."""

from wiki.clocks import Moment
from wiki.pages.listing import from_a_to_z
from wiki.pages.tree import PageLink, PageTree, Prose, Section, bullets


def index_tree(moment: Moment) -> PageTree:
    pages = from_a_to_z(moment)
    sections = []
    for heading, wanted in (("Topics", False), ("Documents", True)):
        links = [PageLink(page.slug, page.title) for page in pages if page.is_own == wanted]
        if links:
            sections.append(Section(2, (heading,), (bullets([Prose((link,))] for link in links),)))
    return PageTree((Section(1, ("Index",), tuple(sections)),))
