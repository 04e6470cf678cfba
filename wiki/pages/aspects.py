"""Divide a topic's claims by what else they are about: another topic, or a heading that sources put them under."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sources.language.names import Aboutness, Form, is_generic
from sources.language.prominence import Prominence
from sources.language.terms import name_key, terms
from sources.language.typography import without_numbering
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target

MOST_UNDIVIDED = 6  # claims
MOST_ASPECTS = 10
MOST_HEADING_WORDS = 8
MAIN_POINTS = "Main points"
LONG_PAGE = 30  # claims, from which a section needs three of them and not two

Passage = list[PageEntry]  # Claims that must not be parted: a list's items, or the steps of a procedure.


class Aspect(NamedTuple):
    heading: str | Target | None  # None for the claims that fit under no heading.
    entries: list[PageEntry]


class Label(NamedTuple):
    heading: str | Target
    weight: float


def is_an_aspect(form: str, aboutness: Aboutness) -> bool:
    """A name is often only who acts, so it takes a heading or a model to make it a side of what is said."""
    return aboutness >= (Aboutness.HEADLINE if form == Form.NAME else Aboutness.NAMED)


def by_aspect(entries: Sequence[PageEntry], page: Target) -> list[Aspect]:
    """The label that fits most claims takes them, and so on.

    First comes what is said of the topic itself, then headings that name it, and last what fits nowhere.
    """
    if len(entries) <= MOST_UNDIVIDED:
        return [Aspect(None, list(entries))] if entries else []
    fewest = 3 if len(entries) >= LONG_PAGE else 2
    left = [(passage, dict(_labels(passage, page))) for passage in _passages(entries)]
    aspects: list[Aspect] = []
    while len(aspects) < MOST_ASPECTS and (key := _best_label(left, fewest)):
        taken = [(passage, labels[key]) for passage, labels in left if key in labels]
        aspects.append(Aspect(taken[0][1].heading, [entry for passage, _ in taken for entry in passage]))
        left = [(passage, labels) for passage, labels in left if key not in labels]
    aspects.sort(key=lambda aspect: not (isinstance(aspect.heading, str) and _names(aspect.heading, page)))
    main = [passage for passage, _ in left if _is_said_without_limit(passage, page)]
    rest = [passage for passage, _ in left if passage not in main]
    main.sort(key=lambda passage: not _stands_under(passage, page))
    rest.sort(key=lambda passage: -max(entry.prominence for entry in passage))
    first, last = ([entry for passage in passages for entry in passage] for passages in (main, rest))
    if not aspects and not (first and len(last) > 1):
        return [Aspect(None, first + last)]
    return [aspect for aspect in (Aspect(MAIN_POINTS, first), *aspects, Aspect(None, last)) if aspect.entries]


def _is_said_without_limit(passage: Passage, page: Target) -> bool:
    """It has the topic as its theme, and no heading ties it to some other matter."""
    is_themed = any(entry.prominence == Prominence.THEME for entry in passage)
    return is_themed and (_stands_under(passage, page) or not telling_heading(passage[0], page))


def _stands_under(passage: Passage, page: Target) -> bool:
    """Whether its nearest heading is the topic's name, and no more."""
    nearest = (passage[0].home.title, *passage[0].place.section)[-1]
    return terms(without_numbering(nearest, is_heading=True)) == terms(page.title)


def _passages(entries: Sequence[PageEntry]) -> list[Passage]:
    passages: dict[object, Passage] = defaultdict(list)
    for entry in entries:
        place, wording = (entry.evidence.source_id, entry.place.section), entry.wording
        opening = "steps" if entry.evidence.ordinal is not None else [*wording.context, wording.own_words][0]
        passages[place, opening.rstrip(":")].append(entry)
    return list(passages.values())


def _labels(passage: Passage, page: Target) -> Iterator[tuple[str, Label]]:
    """By key. A label's weight is the number of claims that it would bring, less or more as it fits them."""
    if _stands_under(passage, page):
        return
    fits: Counter[Target] = Counter()
    for entry in passage:
        themes = (topic for topic in entry.other_topics if topic.prominence == Prominence.THEME)
        fits.update({topic.page: 3 if topic.aboutness >= Aboutness.SUBJECT else 2 for topic in themes})
    for topic, fit in fits.items():
        if fit >= len(passage) and not _names(page.title, topic):
            yield name_key(topic.title), Label(topic, fit / 3)
    if heading := telling_heading(passage[0], page):
        yield name_key(heading), Label(heading, len(passage) * (2 if _names(heading, page) else 1.1))


def telling_heading(entry: PageEntry, page: Target) -> str:
    """The nearest one that says more than the titles of this page and of the claim's own."""
    known = {*terms(page.title), *terms(entry.home.title)}
    for numbered in reversed(entry.place.section):
        heading = without_numbering(numbered, is_heading=True).rstrip(":.")
        if len(heading.split()) <= MOST_HEADING_WORDS and not is_generic(heading) and not set(terms(heading)) <= known:
            return heading
    return ""


def _best_label(left: list[tuple[Passage, dict[str, Label]]], fewest: int) -> str:
    weights: dict[str, float] = defaultdict(float)
    claims: Counter[str] = Counter()
    for passage, labels in left:
        for key, label in labels.items():
            weights[key] += label.weight
            claims[key] += len(passage)
    return max(sorted(key for key in claims if claims[key] >= fewest), key=weights.__getitem__, default="")


def _names(words: str, page: Target) -> bool:
    return set(terms(page.title)) <= set(terms(words))
