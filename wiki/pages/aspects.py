"""Divide a topic's claims by the headings that sources put them under, and keep in sight what a reader can use."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sources.language.names import Aboutness, Form, is_generic
from sources.language.nouns import is_a_common_word
from sources.language.prominence import Prominence, in_heading
from sources.language.terms import name_key, terms
from sources.language.typography import without_numbering
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target
from wiki.pages.standing import stands_alone

MOST_UNDIVIDED = 6  # claims
MOST_HEADING_WORDS = 8
GENERAL_HEADING_WORDS = 4  # A longer one is on some detail of a broad topic.
MAIN_POINTS = "Main points"
MOST_MAIN_POINTS = 6  # passages
MOST_OTHER_POINTS = 8
ROOM = 40  # claims in a page's sections
ROOM_IF_BROAD = 15

Passage = list[PageEntry]  # Claims that must not be parted: a list's items, a procedure's steps, or a run of sentences.


class Aspect(NamedTuple):
    heading: str  # Empty for the claims that fit under none.
    entries: list[PageEntry]

    @property
    def document(self) -> Target | None:
        """The page whose title is its heading, since that page's own heading for it is just the topic's name."""
        homes = {entry.home for entry in self.entries}
        return homes.pop() if [home.title for home in homes] == [self.heading] else None


def is_an_aspect(form: str, aboutness: Aboutness) -> bool:
    """A name is often only who acts, so it takes a heading or a model to make it a side of what is said."""
    return aboutness >= (Aboutness.HEADLINE if form == Form.NAME else Aboutness.NAMED)


def is_devoted_to(heading: str, name: str) -> bool:
    """`name` is the topic as a sentence has it, whose capitals show a proper name."""
    last = name.rpartition(" ")[2]
    is_proper = not last.islower() and not (name.istitle() and name == last and is_a_common_word(name.lower()))
    return in_heading(heading, name, is_proper=is_proper) == Prominence.THEME


def by_aspect(entries: Sequence[PageEntry], page: Target, *, is_broad: bool) -> list[Aspect]:
    """The claims to keep in plain sight. A broad topic gets only the sections devoted to it, and an overview."""
    if len(entries) <= MOST_UNDIVIDED:
        return [Aspect("", list(entries))] if entries else []
    passages = _passages(entries)
    devoted, others = _sections(passages, page)
    sections: list[Aspect] = []
    room = ROOM_IF_BROAD if is_broad else ROOM
    general = [each for each in devoted if each.document or len(each.heading.split()) <= GENERAL_HEADING_WORDS]
    for section in general if is_broad else (*devoted, *others):
        if len(section.entries) <= room or not (sections or is_broad):
            sections.append(section)
            room -= len(section.entries)
    placed = {entry for section in sections for entry in section.entries}
    loose = [passage for passage in passages if passage[0] not in placed and _reads_alone(passage)]
    if is_broad:
        return [
            each
            for each in (*sections, Aspect("" if sections else MAIN_POINTS, _overview(loose, page)))
            if each.entries
        ]
    # Where authors have written a section on the topic, its main points are there.
    main = [each for each in loose if _is_themed(each) and not telling_heading(each[0], page) and not devoted]
    rules = (each for each in loose if each not in main and any(entry.wording.frame.comparable for entry in each))
    rest = sorted(rules, key=lambda passage: not _is_themed(passage))
    first, last = _in_order(main, entries), _in_order(rest[:MOST_OTHER_POINTS], entries)
    if not sections and not (first and len(last) > 1):
        return [Aspect("", first + last or list(entries))]
    return [aspect for aspect in (Aspect(MAIN_POINTS, first), *sections, Aspect("", last)) if aspect.entries]


def telling_heading(entry: PageEntry, page: Target) -> str:
    """The nearest one that says more than the titles of this page and of the claim's own."""
    known = {*terms(page.title), *terms(entry.home.title)}
    for numbered in reversed(entry.place.section):
        heading = without_numbering(numbered, is_heading=True).rstrip(":.")
        if len(heading.split()) <= MOST_HEADING_WORDS and not is_generic(heading) and not set(terms(heading)) <= known:
            return heading
    return ""


def _passages(entries: Sequence[PageEntry]) -> list[Passage]:
    passages: dict[object, Passage] = defaultdict(list)
    before, key = None, object()
    for entry in entries:
        if not (before and entry.follows(before)):
            wording = entry.wording
            opening = "steps" if entry.evidence.ordinal is not None else [*wording.context, wording.own_words][0]
            key = entry.evidence.source_id, entry.place.section, tuple(wording.layout["columns"]) or opening.rstrip(":")
        passages[key].append(entry)
        before = entry
    return list(passages.values())


def _sections(passages: list[Passage], page: Target) -> tuple[list[Aspect], list[Aspect]]:
    """Those whose authors wrote them on the topic, and the others. In each, the weightiest comes first."""
    headed: dict[tuple[bool, str], list[tuple[str, Passage]]] = defaultdict(list)
    for passage in passages:
        first = passage[0]
        nearest = without_numbering((first.home.title, *first.place.section)[-1], is_heading=True)
        heading = telling_heading(first, page)
        is_devoted = any(is_devoted_to(nearest, name) for name in first.words_for(page) or [page.title])
        if is_devoted:
            is_just_its_name = terms(nearest) == terms(page.title)
            heading = first.home.title if is_just_its_name else nearest.rstrip(":.")
        if is_devoted or (heading and _reads_alone(passage)):
            headed[is_devoted, name_key(heading)].append((heading, passage))
    sections = [
        (is_devoted, Aspect(found[0][0], [entry for _, passage in found for entry in passage]))
        for (is_devoted, _), found in headed.items()
    ]
    sections = [(is_devoted, section) for is_devoted, section in sections if len(section.entries) > 1]
    sections.sort(key=lambda pair: (not pair[1].document, -sum(entry.prominence for entry in pair[1].entries)))
    devoted = [section for is_devoted, section in sections if is_devoted]
    taken = {section.heading for section in devoted}
    return devoted, [section for is_devoted, section in sections if not is_devoted and section.heading not in taken]


def _overview(passages: list[Passage], page: Target) -> list[PageEntry]:
    """From each of several documents, a statement that opens with the topic."""
    best: dict[Target, Passage] = {}
    for passage in sorted(passages, key=lambda each: bool(telling_heading(each[0], page))):
        first = passage[0]
        opening = first.wording.own_words.removeprefix("The ").lower()
        opens_with_it = any(opening.startswith(f"{name.lower()} ") for name in first.words_for(page))
        if opens_with_it and first.prominence == Prominence.THEME and not first.wording.context:
            best.setdefault(first.home, passage)
    return [entry for passage in list(best.values())[:MOST_MAIN_POINTS] for entry in passage]


def _reads_alone(passage: Passage) -> bool:
    """An exception is taken as it is, since its rule would mislead without it."""
    first = passage[0]
    if any(entry.disputed or entry.wording.layout.get("is_exception") for entry in passage):
        return True
    return first.evidence.ordinal is None and stands_alone(first.wording)


def _is_themed(passage: Passage) -> bool:
    return any(entry.prominence == Prominence.THEME for entry in passage)


def _in_order(passages: list[Passage], entries: Sequence[PageEntry]) -> list[PageEntry]:
    return [entry for passage in sorted(passages, key=lambda each: entries.index(each[0])) for entry in passage]
