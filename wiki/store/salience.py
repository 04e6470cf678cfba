"""Rank a claim among those that mention one thing: by how far it is about that, and then by how much it tells."""

import re

from sources.language.english.words import STOP_WORDS
from sources.language.names import Aboutness, Form, Name, key_of
from sources.language.terms import singular, words
from wiki.models import Wording

# A salience is the sum of these, so that the index has a page's claims in the order in which it wants them.
IS_ABOUT_IT = 128
STATES_A_FACT = 64
LEVEL = 8  # of aboutness. How the sentence is built adds less than one.

LEADING_NAMES = 3
COUNTED_NAMES = 8
EARLY = 60  # characters
DEFINING = re.compile(r"(?: \([^)]*\))?(?: is (?:an?|the|our) | means | refers to )")


def aboutness_of(salience: int) -> Aboutness:
    return Aboutness(salience % STATES_A_FACT // LEVEL)


def salience(wording: Wording, name: Name, rank: int | None = None) -> int:
    """`rank` is the name's place among those that the compiler found, which come with the main topic first."""
    aboutness = _aboutness(wording, name, rank)
    position = wording.quote.find(name.text)
    opens_it = 0 <= position <= len("The ")
    is_a_whole_sentence = wording.shape == "sentence" and not wording.layout["lead"]
    may_define_it = name.form == Form.DEFINED or (opens_it and DEFINING.match(wording.quote, position + len(name.text)))
    states_a_fact = may_define_it or (wording.frame.comparable and wording.frame.measures)
    build = 3 * opens_it + 2 * is_a_whole_sentence + (0 <= position < EARLY)
    return IS_ABOUT_IT * bool(aboutness) + STATES_A_FACT * bool(states_a_fact) + LEVEL * aboutness + build


def _aboutness(wording: Wording, name: Name, rank: int | None) -> Aboutness:
    if "annotation" in wording.layout:
        keys = [key_of(topic) for topic in wording.annotation.topics]
        if name.key in keys:
            return Aboutness.MAIN_TOPIC if name.key == keys[0] else Aboutness.TOPIC
        return Aboutness.SUBJECT if name.form == Form.DEFINED else Aboutness.PASSING
    if name.form == Form.HEADING:
        return Aboutness.SUBJECT
    if name.text in wording.layout["columns"] or name.form == Form.LINK or _is_only_a_label(wording):
        return Aboutness.PASSING
    if _is_headed(wording, name.key):
        return Aboutness.HEADLINE
    opens = wording.quote.removeprefix("The ").startswith(name.text)
    if opens or name.form == Form.DEFINED or (rank is not None and rank < LEADING_NAMES):
        return Aboutness.SUBJECT
    return Aboutness.NAMED if rank is not None and rank < COUNTED_NAMES else Aboutness.PASSING


def _is_only_a_label(wording: Wording) -> bool:
    """True of an item such as "164.312(b) - Audit Controls", which says nothing of what it names."""
    if wording.shape != "item" or not wording.quote.isascii():
        return False
    return not any(word.isalpha() and word.islower() and word not in STOP_WORDS for word in wording.quote.split())


def _is_headed(wording: Wording, key: str) -> bool:
    wanted = " ".join(map(singular, key.split()))
    headings = (" ".join(map(singular, words(heading))) for heading in (wording.title, *wording.section[-1:]))
    return any(f" {wanted} " in f" {heading} " for heading in headings)
