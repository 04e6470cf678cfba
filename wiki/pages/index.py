"""The wiki's index page."""

from wiki.clocks import Moment
from wiki.pages.markdown import wiki_link
from wiki.pages.showing import listed


def index_markdown(moment: Moment) -> str:
    rows = listed(moment).filter(parent=None).values_list("shown_title", "slug", "is_own")  # type: ignore[misc]
    pages = sorted(rows, key=lambda row: row[0].casefold())
    blocks = []
    for heading, wanted in (("Topics", False), ("Documents", True)):
        if links := [f"- {wiki_link(slug, title)}" for title, slug, is_own in pages if is_own == wanted]:
            blocks += [f"## {heading}", "\n".join(links)]
    return "\n\n".join(["# Index", *blocks]) + "\n"
