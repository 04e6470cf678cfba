"""Divide a topic's claims by what else they are about: another topic, or a heading that sources put them under."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sources.language.names import Aboutness, Form, is_generic
from sources.language.terms import name_key, terms
from sources.language.typography import without_numbering
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target

MOST_UNDIVIDED = 6  # claims
MOST_ASPECTS = 10
MOST_HEADING_WORDS = 8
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
    """The label that fits most claims takes them, and so on. Headings that name the topic itself come first."""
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
    left.sort(key=lambda pair: max(entry.aboutness for entry in pair[0]) < Aboutness.SUBJECT)
    rest = [entry for passage, _ in left for entry in passage]
    return [*aspects, Aspect(None, rest)] if rest else aspects


def _passages(entries: Sequence[PageEntry]) -> list[Passage]:
    passages: dict[object, Passage] = defaultdict(list)
    for entry in entries:
        place, wording = (entry.evidence.source_id, entry.place.section), entry.wording
        opening = "steps" if entry.evidence.ordinal is not None else [*wording.context, wording.own_words][0]
        passages[place, opening.rstrip(":")].append(entry)
    return list(passages.values())


def _labels(passage: Passage, page: Target) -> Iterator[tuple[str, Label]]:
    """By key. A label's weight is the number of claims that it would bring, less or more as it fits them."""
    fits: Counter[Target] = Counter()
    for entry in passage:
        fits.update({topic.page: 3 if topic.aboutness >= Aboutness.SUBJECT else 2 for topic in entry.other_topics})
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
