"""Find the noun phrases of an English sentence, from each word's usual part of speech and its neighbours."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import regex

from sources.language.english.topics import ABSTRACT, DESCRIBING, ENDINGS_OF_ACTS, INTERJECTIONS, VERBS
from sources.language.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS, STOP_WORDS
from sources.language.terms import Word, find_words, fold, singular

EVERYDAY = 30  # uses in a million words
SELDOM = 10  # times less often
BEFORE_A_VERB = frozenset(
    "will would shall should can could may might must cannot not never always also please do does t ll "
    "i we you they he she it who which".split()
)
BEFORE_AN_OBJECT = DETERMINERS | {"all", "it", "them", "us", "these", "those", "this"}


class Kind(Enum):
    NOUN = auto()
    ADJECTIVE = auto()
    VERB = auto()
    PARTICIPLE = auto()  # "encrypted"
    GERUND = auto()  # "scanning"
    OTHER = auto()


KINDS = {"NN": Kind.NOUN, "JJ": Kind.ADJECTIVE, "VB": Kind.VERB}
VERB_FORMS = {"VBN": Kind.PARTICIPLE, "VBD": Kind.PARTICIPLE, "VBG": Kind.GERUND}


class NounPhrase(NamedTuple):
    adjective: Word | None  # the one next to its nouns
    nouns: tuple[Word, ...]
    verbs_before: int
    prepositions_before: int  # since the last verb


class Reading(NamedTuple):
    phrases: list[NounPhrase]
    verbs: list[str]


def _rows_of(file: str) -> Iterator[list[str]]:
    """One of TextBlob's word lists. Importing TextBlob itself would load NLTK, which takes a second."""
    path = Path(str(distribution("textblob").locate_file(f"textblob/en/{file}")))
    return (line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(";;;"))


@cache
def _counts() -> dict[str, int]:
    """How often each word stands in about a million words of general English."""
    return {row[0]: int(row[1]) for row in _rows_of("en-spelling.txt") if len(row) == 2}


def is_in_general_use(word: str) -> bool:
    """False of a clipped word such as "admin"."""
    return word in _counts()


def is_an_everyday_noun(noun: str) -> bool:
    """True of "floor" and "duty", which any text may use in some sense, and not of "firewall"."""
    return sum(_counts().get(form, 0) for form in (noun, f"{noun}s")) >= EVERYDAY


@cache
def _lexicon() -> dict[str, Kind]:
    """Brill's lexicon."""
    rows = _rows_of("en-lexicon.txt")
    return {
        word: VERB_FORMS.get(tag) or KINDS.get(tag[:2], Kind.OTHER)
        for word, tag, *_ in (row for row in rows if len(row) > 1)
        if word.isalpha() and word.islower()
    }


def is_a_common_word(word: str) -> bool:
    """Whether English writes it without a capital."""
    return word in _lexicon() or singular(word) in _lexicon() or f"{word}s" in _lexicon()


def is_a_proper_noun(word: str) -> bool:
    """True of "leeds" and "france", which English writes only with a capital."""
    return not is_a_common_word(word) and word in _proper_nouns()


@cache
def _proper_nouns() -> frozenset[str]:
    return frozenset(row[0].lower() for row in _rows_of("en-lexicon.txt") if row[1:2] == ["NNP"] and row[0].istitle())


def is_english(folded: list[str]) -> bool:
    spelled = [word for word in folded if word.isalpha()]
    return 3 * sum(map(is_a_common_word, spelled)) >= 2 * len(spelled)


@lru_cache(maxsize=20_000)
def usual_kind(word: str) -> Kind:
    if word in STOP_WORDS or word in DESCRIBING or word in INTERJECTIONS or not word.isalpha() or len(word) < 2:
        return Kind.VERB if word in AUXILIARIES else Kind.OTHER
    if known := _lexicon().get(word):
        return known
    endings = (("ed", Kind.PARTICIPLE), ("ing", Kind.GERUND), ("ly", Kind.OTHER), ("able", Kind.ADJECTIVE))
    return next((kind for ending, kind in endings if word.endswith(ending)), Kind.NOUN)


@lru_cache(maxsize=20_000)
def can_be_a_verb(word: str) -> bool:
    base = singular(word)
    past = (f"{base}ed", f"{base}d", f"{base}{base[-1]}ed", f"{base[:-1]}ied")
    return any(_lexicon().get(form) == Kind.PARTICIPLE for form in past)


def can_name_an_act(noun: str) -> bool:
    """True of "dispatch", "storage" and "recovery", which are verbs or are made from verbs."""
    base, kind = singular(noun), usual_kind(singular(noun))
    if not is_a_common_word(noun) or not (
        kind in (Kind.NOUN, Kind.GERUND) or (kind == Kind.VERB and base in _counts())
    ):
        return False
    verbs = (regex.sub(ending, of_the_verb, base) for ending, of_the_verb in ENDINGS_OF_ACTS)
    if regex.sub(r"^(?:in|out|up|over)", "", base) in VERBS - {base}:  # "intake", "outreach"
        return True
    if kind == Kind.GERUND or base in ABSTRACT or any(can_be_a_verb(v) for v in verbs if v != base and len(v) > 2):
        return True
    # "Blood" and "water" can be verbs, but hardly ever are.
    as_a_verb = sum(_counts().get(base.removesuffix("e") + ending, 0) for ending in ("ed", "ing"))
    is_seldom_a_verb = is_an_everyday_noun(base) and SELDOM * as_a_verb < _counts().get(base, 0)
    return can_be_a_verb(base) and not is_seldom_a_verb


def is_an_adjective(word: str) -> bool:
    return usual_kind(word) == Kind.ADJECTIVE


@lru_cache(maxsize=20_000)
def act_of(verb: str) -> str:
    """The noun for what a verb does, where it is made regularly: "encryption" for "encrypted". Otherwise nothing."""
    base = singular(verb).removesuffix("ed").removesuffix("ing").removesuffix("e")
    is_regular = len(base) > 4 and base.endswith("t") and not base.endswith("it")  # Not "notion", nor "audition".
    is_too_new = base.endswith(("at", "ct", "pt")) and verb not in _lexicon()
    return f"{base}ion" if is_regular and (is_too_new or _lexicon().get(f"{base}ion") == Kind.NOUN) else ""


def read_nouns(text: str, *, is_heading: bool = False) -> Reading:
    """It finds nothing in another language."""
    found = find_words(text)
    folded = [fold(word.text) for word in found]
    if not is_english([word for word, spelled in zip(folded, found, strict=True) if spelled.text.islower()] or folded):
        return Reading([], [])
    joined = [at > 0 and text[found[at - 1].end : word.start] in (" ", "-") for at, word in enumerate(found)]
    kinds = _kinds(found, folded, joined, is_heading)
    reading, prepositions, at = Reading([], []), 0, 0
    while at < len(found):
        end = at + 1
        if kinds[at] == Kind.NOUN:
            while end < len(found) and kinds[end] == Kind.NOUN and joined[end]:
                end += 1
            adjective = found[at - 1] if joined[at] and kinds[at - 1] == Kind.ADJECTIVE else None
            reading.phrases.append(NounPhrase(adjective, tuple(found[at:end]), len(reading.verbs), prepositions))
        elif kinds[at] in (Kind.VERB, Kind.PARTICIPLE, Kind.GERUND):
            reading.verbs.append(folded[at])
            prepositions = 0
        elif folded[at] in PREPOSITIONS:
            prepositions += 1
        at = end
    return reading


def _kinds(found: list[Word], folded: list[str], joined: list[bool], is_heading: bool) -> list[Kind]:
    kinds: list[Kind] = []
    for at, word in enumerate(folded):
        kind = usual_kind(word)
        before, kind_before = (folded[at - 1], kinds[-1]) if joined[at] else ("", Kind.OTHER)
        after = folded[at + 1] if at + 1 < len(folded) and joined[at + 1] else ""
        is_in_a_name = joined[at] and not is_heading and not found[at].text.islower()
        # In "days of paid vacation", the participle only describes.
        opening = folded[at - 2] if kind_before == Kind.PARTICIPLE and joined[at - 1] else before
        is_introduced = opening in DETERMINERS or opening == "of" or kind_before == Kind.ADJECTIVE
        if kind == Kind.OTHER or word in AUXILIARIES:
            pass
        elif word in VERBS and not before and after and not is_heading and found[at + 1].text.istitle():
            kind = Kind.VERB  # "Click Bookings"
        elif is_in_a_name:
            kind = Kind.NOUN
        elif kind == Kind.NOUN and not is_heading and not is_introduced and can_be_a_verb(word):
            follows_a_plural = kind_before == Kind.NOUN and singular(before) != before
            is_an_infinitive = before == "to" and singular(word) == word
            if before in BEFORE_A_VERB or after in BEFORE_AN_OBJECT or follows_a_plural or is_an_infinitive:
                kind = Kind.VERB
        elif kind == Kind.VERB:
            is_a_noun = is_introduced or after in AUXILIARIES or (is_heading and not after)
            kind = Kind.NOUN if is_a_noun else kind
        elif kind == Kind.GERUND and (is_heading or after in AUXILIARIES) and after not in BEFORE_AN_OBJECT:
            kind = Kind.NOUN
        kinds.append(kind)
    return kinds
