"""Documents that sources link to, and that nobody has added."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from curation.lint.reading import Addresses, StatedLink, stated_links
from curation.lint.report import Found, listed
from curation.models import WebAddress
from sources.language.english.numbers import counted
from sources.language.names import link_key
from wiki.clocks import Moment

DOCUMENTS = (".pdf", ".docx", ".pptx", ".xlsx")
MAX_SHOWN = 20


def check(moment: Moment) -> Iterator[Found]:
    addresses, watched = Addresses(moment), set(WebAddress.objects.values_list("url", flat=True))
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
    by_source: dict[int, list[StatedLink]] = defaultdict(list)
    for key in sorted(wanted, key=lambda key: (-len(linking[key]), key)):
        first = wanted[key][0]
        if len(linking[key]) > 1:
            summary = f"{first.path} is linked from {listed(linking[key])}, but was never added."
            yield Found((key,), summary, page=first.page, claim=first.claim)
        elif not _is_on_the_web(first):  # one link to the web is only a reference
            by_source[first.source].append(first)
    # What only one source wants is one task, however many documents it comes to.
    for source, links in sorted(by_source.items(), key=lambda item: -len(item[1])):
        paths = listed([link.path for link in links], most=MAX_SHOWN)
        summary = f"{links[0].source_name} links to {counted(len(links), 'document')} that nobody has added: {paths}"
        yield Found((), summary, source=source, claim=links[0].claim)


def _is_on_the_web(link: StatedLink) -> bool:
    return bool(regex.match(r"https?://[^/]+/", link.target, regex.I))
