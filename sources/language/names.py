"""Find what a sentence talks about: names and acronyms."""

from collections.abc import Container, Iterable, Iterator
from enum import IntEnum, StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import regex

from sources.language.english.logic import IRREGULAR_PAST
from sources.language.english.topics import DESCRIBING, GENERIC, NUMBERED_SIGNPOST, SIGNPOSTS, VERBS
from sources.language.english.words import AUXILIARIES, NAME_JOINERS, STOP_WORDS
from sources.language.terms import UNSPACED_RUN, Word, find_words, fold, key_of_words, name_key, singular, words

MAX_NAME_WORDS = 8
# A name does not run into an address, a channel's handle or a piece of code.
NOT_PROSE = regex.compile(r"(?<!\S)(?:\S*(?:://|@)\S*|www\.\S+|#\S+)")
# With whatever may stand between a full stop and the next word.
SENTENCE_START = regex.compile(r"(?:[.!?:;|•→>—–]|\s-)[\s\"'“”‘’()\[\]*]*$")
ACRONYM_IN_BRACKETS = regex.compile(r"\s*\((\p{Lu}[\p{L}&]{1,7})\)")
DEFINED_TERM = regex.compile(r"[\"“](\p{Lu}[^\"”]{1,50})[\"”]\)?\s+(?:means|refers to|shall mean|is defined as)\b")


class Form(StrEnum):
    NAME = "name"  # capitalised where grammar does not ask for it
    OPENING = "opening"  # capitalised, but at the start of a sentence
    PHRASE = "phrase"  # what an earlier Trail called a noun phrase
    DEFINED = "defined"  # a term that the text defines, or the long form of an acronym
    HEADING = "heading"
    LINK = "link"  # a link to another source
    TOPIC = "topic"  # what the claim is about, in whatever words
    KNOWN = "known"  # none of these: it counts only for what is a name or a phrase elsewhere


class Aboutness(IntEnum):
    """How sure it is that a claim is about something that it mentions."""

    PASSING = 0
    NAMED = 1  # among the first things that it names
    SUBJECT = 2  # it opens with it, defines it or stands under it
    HEADLINE = 3  # it names it, and so does its heading or title
    TOPIC = 4  # a model says so
    MAIN_TOPIC = 5


class Name(NamedTuple):
    key: str
    text: str
    form: Form
    short_for: str = ""  # the key of an acronym's long form


def find_names(text: str) -> list[Name]:
    """Each name once, in the strongest form that it has here."""
    prose = NOT_PROSE.sub(lambda match: "|" * len(match[0]), text)
    found = find_words(prose)
    names: dict[str, Name] = {}
    for name in (*_definitions(prose, found), *_capitalised(prose, found)):
        if name.key not in names or (names[name.key].form, name.form) == (Form.OPENING, Form.NAME):
            names[name.key] = name
    return list(names.values())


class KnownNames:
    """Finds particular names, without spelling out every run of words."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = set(keys)
        self.openings = {key[:at] for key in self.keys for at, letter in enumerate(key) if letter == " "}

    def within(self, text: str) -> dict[str, str]:
        runs = possible_names(text, openings=self.openings) if self.keys else {}
        return {key: spelled for key, spelled in runs.items() if key in self.keys}


def possible_names(text: str, *, openings: Container[str] | None = None) -> dict[str, str]:
    """Every run of words that could be a page's name, by key. A single word counts only when capitalised.

    With `openings`, a run goes on only while its words so far are among them.
    """
    prose = NOT_PROSE.sub(lambda match: "|" * len(match[0]), text)
    found = find_words(prose)
    folded = [fold(word.text) for word in found]
    runs: dict[str, str] = {}
    for first, opening in enumerate(found):
        if folded[first] == "the" or (folded[first] in STOP_WORDS and opening.text.islower()):
            continue
        for last in range(first, min(first + MAX_NAME_WORDS, len(found))):
            if last > first and set(prose[found[last - 1].end : found[last].start]) & set(";|()"):
                break
            if last > first or _stands_alone(prose, found, first):
                spelled = text[opening.start : found[last].end]
                runs.setdefault(_plural_acronym(spelled) or key_of_words(folded[first : last + 1]), spelled)
            if openings is not None and " ".join(folded[first : last + 1]) not in openings:
                break
    return runs


def key_of(name: str) -> str:
    return _plural_acronym(name) or name_key(name)


def _plural_acronym(name: str) -> str:
    """The key of "IDs" is that of "ID", and not that of "IDS". Longer words lose their "s" in any key."""
    return fold(name[:2]) if len(name) == 3 and name[:2].isupper() and name[2] == "s" else ""


def link_key(target: str) -> str:
    """The key of the source that a relative link, or a source's own name, points at. Empty for any other link."""
    if regex.match(r"[a-z][a-z0-9+.-]*:|//", target, regex.I):
        return ""
    path = PurePosixPath(unquote(regex.split(r"[#?]", target)[0]))
    name = path.parent.name if path.stem.casefold() in ("index", "readme") and path.parent.name else path.stem
    return f"/{name_key(name)}" if words(name) else ""


def is_signpost(title: str) -> bool:
    """True of "Overview" and "Step 2"."""
    content = [word for word in words(title) if word not in STOP_WORDS]
    return bool(regex.fullmatch(NUMBERED_SIGNPOST, title, regex.I)) or (bool(content) and set(content) <= SIGNPOSTS)


def is_generic(name: str) -> bool:
    """True when no word of a name would tell one page from another."""
    return is_signpost(name) or all(
        word.isdecimal() or len(word) < 2 or not {word, singular(word)}.isdisjoint(_UNSPECIFIC)
        for word in words(UNSPACED_RUN.sub("unspaced", name))
    )


_UNSPECIFIC = GENERIC | DESCRIBING | VERBS | STOP_WORDS


def is_capitalised(word: str) -> bool:
    """Also true of "iPhone" and "18F"."""
    return word != word.lower()


def is_acronym(word: str) -> bool:
    return sum(letter.isupper() for letter in word) > max(1, len(word) // 2)


def _stands_alone(text: str, found: list[Word], at: int) -> bool:
    """Whether one word can name a page here: "Concur profile" does, "Reagan Washington Airport" does not."""
    word = found[at]
    if not is_capitalised(word.text) or len(word.text) < 2:
        return False
    if is_acronym(word.text):
        return True
    inside_name = at > 0 and text[found[at - 1].end : word.start] == " " and _can_name(found[at - 1].text)
    return fold(word.text) not in STOP_WORDS and not (inside_name and not _opens_sentence(text, found, at - 1))


def _can_name(word: str) -> bool:
    return is_capitalised(word) and (fold(word) not in STOP_WORDS or is_acronym(word))


def _opens_sentence(text: str, found: list[Word], at: int) -> bool:
    return at == 0 or bool(SENTENCE_START.search(text[found[at - 1].end : found[at].start]))


def _capitalised(text: str, found: list[Word]) -> Iterator[Name]:
    at = 0
    while at < len(found):
        opens = _opens_sentence(text, found, at)
        if not _can_name(found[at].text) or (opens and _is_a_verb(text, found, at)):
            at += 1
            continue
        last = _end_of_name(text, found, at)
        name = text[found[at].start : found[last].end]
        if last - at < MAX_NAME_WORDS and len(name) > 1:
            plainly_a_name = not opens or last > at or name != name.capitalize()
            yield Name(key_of(name), name, Form.NAME if plainly_a_name else Form.OPENING)
        at = last + 1


def _is_a_verb(text: str, found: list[Word], at: int) -> bool:
    """True in "Contact Acme" and "Added Python support", and not in "Applied Optics will pay"."""
    if (word := fold(found[at].text)) not in VERBS:
        return False
    last = _end_of_name(text, found, at)
    is_a_subject = last > at and any(fold(each.text) in AUXILIARIES for each in found[last + 1 : last + 2])
    return not (is_a_subject and (word.endswith("ed") or word in IRREGULAR_PAST))


def _end_of_name(text: str, found: list[Word], last: int) -> int:
    def gap(before: int) -> str:
        return text[found[before].end : found[before + 1].start] if before + 1 < len(found) else ""

    while True:
        following = found[last + 1].text if last + 1 < len(found) else ""
        continues = (
            (gap(last) in (" ", "-", " & ") and _can_name(following))
            or (gap(last) == "-" and following.isdecimal())  # MW-2
            or (gap(last) == "." and (len(following) == 1 or following.islower()))  # D.C, Login.gov
        )
        if continues:
            last += 1
        elif gap(last) == gap(last + 1) == " " and following in NAME_JOINERS and _can_name(found[last + 2].text):
            last += 2
        else:
            return last


def _definitions(text: str, found: list[Word]) -> Iterator[Name]:
    for match in DEFINED_TERM.finditer(text):
        yield Name(name_key(match[1]), match[1], Form.DEFINED)
    for at, word in enumerate(found):
        bracketed = ACRONYM_IN_BRACKETS.match(text, word.end)
        short = bracketed[1] if bracketed else ""
        if is_acronym(short) and (first := _spelled_from(found[max(0, at - MAX_NAME_WORDS + 1) : at + 1], short)):
            long = text[first.start : word.end]
            yield Name(name_key(long), long, Form.DEFINED)
            yield Name(name_key(short), short, Form.NAME, short_for=name_key(long))


def _spelled_from(before: list[Word], acronym: str) -> Word | None:
    """The word at which an acronym's letters begin, reading back from its brackets."""
    letters = [letter.lower() for letter in acronym if letter.isupper()]
    initials = ".*".join(rf"\b{letter}" for letter in letters)
    anywhere = ".*".join(letters)  # "Interagency Agreement (IAA)"
    for pattern in (initials, anywhere):
        for first in reversed(range(len(before))):
            run = [fold(word.text) for word in before[first:]]
            content = [word for word in run if word not in STOP_WORDS]
            if len(content) > len(letters):
                break
            if len(run) > 1 and run[0] not in STOP_WORDS and regex.match(pattern, " ".join(run)):
                return before[first]
    return None
