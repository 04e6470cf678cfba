"""Links to a source that was retracted, to a page that the link just misses, or to a section that is not there."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import unquote

import regex

from curation.lint.reading import Addresses, StatedLink, current_revisions, stated_links
from curation.lint.report import Fix, Found, listed, quoted
from curation.models import Kind
from curation.operations import Topic
from sources.language.terms import words
from sources.models import Revision
from wiki.clocks import Moment
from wiki.models import Alias

HAS_SECTIONS = regex.compile(r"\.(?:md|markdown|html?)$", regex.I)
OWN_ID = regex.compile(r"""\b(?:id|name)\s*=\s*["']?([^\s"'>]+)|\{:?\s*#([^\s}]+)|(\^[\w-]+)\s*$""", regex.M)
HEADING = regex.compile(r"^[\s>]*#+ (.+)|<h[1-6][^>]*>([^<]+)", regex.M)


def check(moment: Moment) -> Iterator[Found]:
    links, addresses = stated_links(moment), Addresses(moment)
    yield from _to_no_source(links, addresses)
    yield from _to_no_section(links, addresses, moment)


def _to_no_source(links: list[StatedLink], addresses: Addresses) -> Iterator[Found]:
    dead = defaultdict(list)
    for link in links:
        if link.key and not addresses.leads_somewhere(link.key):
            dead[link.key].append(link)
    taken = set(Alias.objects.filter(key__in=dead, closed_at=None).values_list("key", flat=True))
    for key, (first, *_) in dead.items():
        names = listed({link.source_name for link in dead[key]})
        if gone := addresses.retracted.get(key):
            for name, link in {link.source_name: link for link in reversed(dead[key])}.items():
                summary = f"{gone.source.name} has been retracted, but is still linked from {name}."
                yield Found((name,), summary, source=gone.source_id, page=link.page, claim=link.claim)
        elif page := addresses.page_called(key):
            summary = f"No source has the address {first.path}, linked from {names}. It may mean the page {page.title}."
            operation = Topic(page=page.pk, title=page.title, keys=(key,))
            fix = None if key in taken else Fix(Kind.TOPIC, operation, f"Lead links to {first.path} to {page.title}")
            yield Found(
                (key,),
                summary,
                page=first.page,
                other_page=page.pk,
                claim=first.claim,
                fix=fix,
                sources={link.source for link in dead[key]},
            )


def _to_no_section(links: list[StatedLink], addresses: Addresses, moment: Moment) -> Iterator[Found]:
    current = {revision.source_id: revision for revision in current_revisions(moment)}
    sections_of = cache(_sections)
    broken: dict[int, dict[str, StatedLink]] = defaultdict(dict)
    for link in links:
        fragment = unquote(link.target.partition("#")[2]).rpartition("#")[2]
        meant = [current.get(link.source)] if link.target.startswith("#") else addresses.present.get(link.key, [])
        readable = [revision for revision in meant if revision and HAS_SECTIONS.search(revision.source.name)]
        if not (readable and readable == meant and regex.fullmatch(r"(?!top$)[^=/:!]*\p{L}[^=/:!]*", fragment)):
            continue
        # A repeated heading is told apart by a number.
        spellings = {_squashed(fragment), _squashed(regex.sub(r"-\d+$", "", fragment))}
        if all((sections := sections_of(revision)) and sections.isdisjoint(spellings) for revision in readable):
            broken[link.source].setdefault(link.target, link)
    for source, by_target in broken.items():
        first = next(iter(by_target.values()))
        what = listed([f"{quoted(link.label)} ({target})" for target, link in by_target.items()])
        summary = f"{first.source_name} links to {'sections' if len(by_target) > 1 else 'a section'} not there: {what}."
        yield Found(tuple(sorted(by_target)), summary, source=source, page=first.page, claim=first.claim)


def _sections(revision: Revision) -> set[str]:
    """All that a fragment may name. Ids are not kept in the text, so they are read from the file."""
    names = [block["text"] for c in revision.chunks.all() for block in c.blocks if block["kind"] == "heading"]
    with suppress(OSError), revision.file.open() as file:  # a missing file is the integrity check's to report
        written = file.read().decode(errors="replace")
        names += ["".join(groups) for pattern in (OWN_ID, HEADING) for groups in pattern.findall(written)]
        unnumbered = [regex.sub(r"^[\W\d]+", "", name) for name in names]
        return {_squashed(name) for name in (revision.title, *names, *unnumbered)}
    return set()


def _squashed(name: str) -> str:
    return "".join(words(name.replace("#", " ")))
