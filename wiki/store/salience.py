"""Rank a claim among those that mention one thing: by how far it is about that, and then by how much it tells."""

from sources.language.names import Aboutness, Form, Name
from sources.language.terms import name_key, singular, words
from wiki.models import Wording

LEVEL = 16  # What a claim tells never adds up to a level of aboutness.
LEADING_NAMES = 2
COUNTED_NAMES = 8
EARLY = 60  # characters


def aboutness_of(salience: int) -> Aboutness:
    return Aboutness(salience // LEVEL)


def salience(wording: Wording, name: Name, rank: int | None = None) -> int:
    """`rank` is the name's place among those that the compiler found, which come with the main topic first."""
    position = wording.quote.find(name.text)
    is_a_whole_sentence = wording.shape == "sentence" and not wording.layout["lead"]
    tells = (
        5 * (name.form == Form.DEFINED)
        + 4 * bool(wording.frame.comparable and wording.frame.compared.values)
        + 3 * (0 <= position <= len("The "))
        + 2 * is_a_whole_sentence
        + (0 <= position < EARLY)
    )
    return LEVEL * _aboutness(wording, name, rank) + tells


def _aboutness(wording: Wording, name: Name, rank: int | None) -> Aboutness:
    if "annotation" in wording.layout:
        keys = [name_key(topic) for topic in wording.annotation.topics]
        if name.key in keys:
            return Aboutness.MAIN_TOPIC if name.key == keys[0] else Aboutness.TOPIC
        return Aboutness.SUBJECT if name.form == Form.DEFINED else Aboutness.PASSING
    if name.form == Form.HEADING:
        return Aboutness.SUBJECT
    if name.text in wording.layout["columns"] or name.form == Form.LINK:
        return Aboutness.PASSING
    if _is_headed(wording, name.key):
        return Aboutness.HEADLINE
    opens = wording.quote.removeprefix("The ").startswith(name.text)
    if opens or name.form == Form.DEFINED or (rank is not None and rank < LEADING_NAMES):
        return Aboutness.SUBJECT
    return Aboutness.NAMED if rank is not None and rank < COUNTED_NAMES else Aboutness.PASSING


def _is_headed(wording: Wording, key: str) -> bool:
    wanted = " ".join(map(singular, key.split()))
    headings = (" ".join(map(singular, words(heading))) for heading in (wording.title, *wording.section[-1:]))
    return any(f" {wanted} " in f" {heading} " for heading in headings)
