"""Rank a claim among those that mention one thing: by how far it is about that, and then by how much it tells."""

import re

from sources.language.english.words import STOP_WORDS
from sources.language.names import Aboutness, Form, Name, key_of
from sources.language.nouns import is_a_common_word
from sources.language.prominence import Prominence, in_heading, in_sentence, is_a_clause, only_points_to_more
from sources.language.talk import Telling, Turn, is_idle
from sources.language.terms import singular, words
from wiki.models import Wording

# A salience is the sum of these, so that the index has a page's claims in the order in which it wants them.
WEIGHT = 256  # for each level of prominence, and once more for a fact in which the name is no aside
IS_ABOUT_IT = 128
STATES_A_FACT = 64
LEVEL = 8  # of aboutness. How the sentence is built adds less than one.

LEADING_NAMES = 3
COUNTED_NAMES = 8
LONGEST_CLIPPING = 4  # letters of a word that speakers cut short, such as "fam"
EARLY = 60  # characters
DEFINING = re.compile(r"(?: \([^)]*\))?(?: is (?:an?|the|our) | means | refers to )")


def aboutness_of(salience: int) -> Aboutness:
    return Aboutness(salience % STATES_A_FACT // LEVEL)


def prominence_of(salience: int) -> Prominence:
    return Prominence(max(0, salience // WEIGHT - bool(salience & STATES_A_FACT)))


def salience(wording: Wording, name: Name, rank: int | None = None) -> int:
    """`rank` is the name's place among those that the compiler found, which come with the main topic first."""
    aboutness = _aboutness(wording, name, rank)
    position = wording.quote.find(name.text)
    opens_it = 0 <= position <= len("The ")
    is_a_whole_sentence = wording.shape == "sentence" and not wording.layout["lead"]
    may_define_it = name.form == Form.DEFINED or (opens_it and DEFINING.match(wording.quote, position + len(name.text)))
    states_a_fact = may_define_it or (wording.frame.comparable and wording.frame.measures)
    if turn := wording.turn:
        states_a_fact = any(said.telling >= Telling.DATED_DEED for said in turn.on(name.text))
    prominence = _prominence(wording, name) if aboutness else Prominence.ASIDE
    weight = prominence + bool(prominence and states_a_fact)
    build = 3 * opens_it + 2 * is_a_whole_sentence + (0 <= position < EARLY)
    kind = IS_ABOUT_IT * bool(aboutness) + STATES_A_FACT * bool(states_a_fact)
    return WEIGHT * weight + kind + LEVEL * aboutness + build


def _prominence(wording: Wording, name: Name) -> Prominence:
    if "annotation" in wording.layout or name.form == Form.DEFINED:
        return Prominence.THEME
    if turn := wording.turn:
        tells_a_deed = any(said.telling >= Telling.DEED for said in turn.on(name.text))
        return Prominence.THEME if tells_a_deed else Prominence.PART
    if cells := wording.layout["cells"]:
        return Prominence.THEME if name.text == cells[0] else Prominence.PART
    if only_points_to_more(wording.own_words):
        return Prominence.ASIDE
    is_proper = name.form != Form.OPENING and not name.text.rpartition(" ")[2].islower()
    headings = wording.section if name.form == Form.HEADING else wording.section[-1:]
    headed = [in_heading(heading, name.text, is_proper=is_proper) for heading in headings or [wording.title]]
    if name.form == Form.HEADING:  # Under "Getting to Acme", a sentence that does not name Acme is hardly about it.
        is_only_a_part = is_proper and all(key_of(heading) != name.key for heading in headings)
        return min(max(headed), Prominence.PART) if is_only_a_part else max(headed)
    if max(headed):
        return max(headed)
    text, leads = wording.own_words, wording.context[-1:]
    if leads and name.text in leads[0] and name.text not in text:
        return in_sentence(leads[0], name.text, is_proper=is_proper)
    if leads and not is_a_clause(text):
        return Prominence.ASIDE
    own = in_sentence(text, name.text, is_proper=is_proper)
    # A step, an example or a question says little away from its place.
    return own if wording.frame.comparable else min(own, Prominence.PART)


def _aboutness(wording: Wording, name: Name, rank: int | None) -> Aboutness:
    if "annotation" in wording.layout:
        keys = [key_of(topic) for topic in wording.annotation.topics]
        if name.key in keys:
            return Aboutness.MAIN_TOPIC if name.key == keys[0] else Aboutness.TOPIC
        return Aboutness.SUBJECT if name.form == Form.DEFINED else Aboutness.PASSING
    if name.form == Form.HEADING:
        return Aboutness.SUBJECT
    turn = wording.turn
    if turn and not _is_spoken_of(name, turn, wording.title):
        return Aboutness.PASSING
    if name.text in wording.layout["columns"] or name.form == Form.LINK or _is_only_a_label(wording):
        return Aboutness.PASSING
    if _is_headed(wording, name.key):
        return Aboutness.HEADLINE
    opens = wording.quote.removeprefix("The ").startswith(name.text)
    if opens or name.form == Form.DEFINED or (rank is not None and rank < LEADING_NAMES):
        return Aboutness.SUBJECT
    return Aboutness.NAMED if rank is not None and rank < COUNTED_NAMES else Aboutness.PASSING


def _is_spoken_of(name: Name, turn: Turn, title: str) -> bool:
    """False of whoever is only addressed, and of the words of small talk."""
    if name.text in title and turn.calls(name.text):
        return False
    is_slang = name.text.islower() and len(name.text) <= LONGEST_CLIPPING and not is_a_common_word(name.text)
    is_small_talk = name.form == Form.TOPIC and (is_slang or all(map(is_idle, words(name.text))))
    return bool(turn.on(name.text)) and not is_small_talk


def _is_only_a_label(wording: Wording) -> bool:
    """True of an item such as "164.312(b) - Audit Controls", which says nothing of what it names."""
    if wording.shape != "item" or not wording.quote.isascii():
        return False
    return not any(word.isalpha() and word.islower() and word not in STOP_WORDS for word in wording.quote.split())


def _is_headed(wording: Wording, key: str) -> bool:
    wanted = " ".join(map(singular, key.split()))
    headings = (" ".join(map(singular, words(heading))) for heading in (wording.title, *wording.section[-1:]))
    return any(f" {wanted} " in f" {heading} " for heading in headings)
