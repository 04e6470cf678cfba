"""Say what a statement is about, with no model: its subject, its heading's nouns, and the things that it acts on."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from sources.language.english.topics import ABSTRACT, GENERIC, SET_PHRASES
from sources.language.english.words import DOCUMENT_KINDS
from sources.language.names import NOT_PROSE, Form, Name, is_acronym, key_of
from sources.language.nouns import NounPhrase, act_of, is_a_common_word, read_nouns
from sources.language.terms import Word, fold, singular
from sources.language.typography import without_numbering

MOST_TOPICS = 7
MOST_HEADING_WORDS = 8
IDENTIFIER = regex.compile(r" \p{Lu}*\d")
UNTELLING = GENERIC | ABSTRACT | DOCUMENT_KINDS


def topics_of(text: str, *, lead_in: str = "", heading: str = "", title: str = "") -> list[Name]:
    """The main one first. What both the statement and its heading or title name counts for most."""
    headings, said = _of_heading(heading), _said(text)
    headed = headings[0] if headings else []  # Under "Logs and backups", a claim on logs is not about backups.
    keys = {name.key for phrase in (*headings, *_of_heading(title)) for name in phrase}
    # The speakers of a conversation are in its title, and would come before all that they speak of.
    parties = {name.key for phrase in _of_heading(title) for name in phrase if name.text.istitle()}
    said = tuple(name for name in said if name.key not in parties or not name.text.istitle())
    shared = [name for name in said if name.key in keys]
    distinct: dict[str, Name] = {}
    for name in (*shared, *said[:3], *headed, *_said(lead_in)[:2], *said[3:]):
        distinct.setdefault(name.key, name)
    return list(distinct.values())[:MOST_TOPICS]


@lru_cache(maxsize=100)  # A lead-in comes again with each of its items.
def _said(text: str) -> tuple[Name, ...]:
    if not text:
        return ()
    prose = NOT_PROSE.sub("|", text)
    reading = read_nouns(prose)
    topics = [topic for phrase in reading.phrases for topic in _named_by(phrase, prose, is_heading=False)]
    acts = [act for act in map(act_of, reading.verbs) if act and _tells(act)]
    return tuple(Name(key_of(topic), topic, Form.TOPIC) for topic in (*topics[:3], *acts[:1], *topics[3:]))


@lru_cache(maxsize=100)
def _of_heading(heading: str) -> list[list[Name]]:
    """The topics of each of its phrases."""
    plain = without_numbering(heading, is_heading=True)
    if len(plain.split()) > MOST_HEADING_WORDS:
        return []
    phrases = (_named_by(phrase, plain, is_heading=True) for phrase in read_nouns(plain, is_heading=True).phrases)
    return [[Name(key_of(topic), _as_in_a_sentence(topic), Form.HEADING) for topic in topics] for topics in phrases]


def _as_in_a_sentence(name: str) -> str:
    found = name.split()
    return " ".join(word.lower() if word.istitle() and is_a_common_word(word.lower()) else word for word in found)


def _named_by(phrase: NounPhrase, text: str, *, is_heading: bool) -> Iterator[str]:
    """For "the firewall rules", that is "firewall" and "firewall rules". A name is not taken apart."""
    nouns = list(phrase.nouns)
    while is_heading and nouns and _base(nouns[-1]) in DOCUMENT_KINDS:
        nouns.pop()
    if not nouns or (len(nouns) == 1 and _ends_a_set_phrase(nouns[0], text)):
        return
    is_a_name = not is_heading and len(nouns) > 1 and all(not word.text.islower() for word in nouns[-2:])
    for word in reversed(nouns):
        if _tells(word.text) and _is_whole(word, word, text) and (not is_a_name or is_acronym(word.text)):
            yield word.text
    compound = ([phrase.adjective, *nouns] if phrase.adjective else nouns)[-2:]
    is_a_term = is_a_name or is_heading or any(_tells(word.text) for word in compound)
    if len(compound) == 2 and is_a_term and _is_whole(compound[0], compound[1], text):
        yield text[compound[0].start : compound[1].end]


def _ends_a_set_phrase(noun: Word, text: str) -> bool:
    return " ".join(text[: noun.end].lower().split()[-2:]) in SET_PHRASES


def _is_whole(first: Word, last: Word, text: str) -> bool:
    """False of a piece of "user-generated", of "login.gov" or of "Depot K4", and of the clause number "(iii)"."""
    before, after = text[first.start - 1 : first.start], text[last.end : last.end + 2]
    is_a_number = before == "(" and after[:1] == ")" and first == last and first.text.islower()
    if first.text.istitle() and IDENTIFIER.match(text, last.end):
        return False
    return not (before in ("-", ".") or after[:1] == "-" or (after[:1] == "." and after[1:].isalpha()) or is_a_number)


def _tells(noun: str) -> bool:
    return len(noun) > 2 and singular(fold(noun)) not in UNTELLING and fold(noun) not in UNTELLING


def _base(word: Word) -> str:
    return singular(fold(word.text))
