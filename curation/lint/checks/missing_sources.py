"""Documents that sources link to, and that nobody has added."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from curation.lint.reading import Addresses, StatedLink, stated_links
from curation.lint.report import Found, listed
from curation.models import Connection
from sources.language.names import link_key
from wiki.clocks import Moment

DOCUMENTS = (".pdf", ".docx", ".pptx", ".xlsx")


def check(moment: Moment) -> Iterator[Found]:
    addresses, watched = Addresses(moment), set(Connection.addresses().values_list("url", flat=True))
    wanted: dict[str, list[StatedLink]] = defaultdict(list)
    for link in stated_links(moment):
        if key := link.key:
            # Those with a retracted source or a likely page are broken links.
            if not (addresses.leads_somewhere(key) or key in addresses.retracted or addresses.page_called(key)):
                wanted[key].append(link)
        elif _is_on_the_web(link) and link.extension in DOCUMENTS and link.target.partition("#")[0] not in watched:
            key = link_key(link.path.rpartition("/")[2])
            if not addresses.leads_somewhere(key) and key not in addresses.retracted:
                wanted[link.path].append(link)
    linking = {key: {link.source_name for link in links} for key, links in wanted.items()}
    # One finding for each document, so that dismissing one says nothing about another.
    for key in sorted(wanted, key=lambda key: (-len(linking[key]), key)):
        first = wanted[key][0]
        if len(linking[key]) > 1 or not _is_on_the_web(first):  # One link to the web is only a reference.
            summary = f"{first.path} is linked from {listed(linking[key])}, but was never added."
            yield Found(
                (key,), summary, page=first.page, claim=first.claim, sources={link.source for link in wanted[key]}
            )


def _is_on_the_web(link: StatedLink) -> bool:
    return bool(regex.match(r"https?://[^/]+/", link.target, regex.I))
