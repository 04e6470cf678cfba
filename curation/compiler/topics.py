"""Judge whether something that claims mention deserves a page, and what to call it."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

import regex

from sources.language.english.topics import DESCRIBING, GENERIC, PERIOD_LABEL, POINTERS, VERBS
from sources.language.english.words import DOCUMENT_KINDS, STOP_WORDS
from sources.language.names import Form, ends_phrase, is_acronym, is_generic
from sources.language.terms import WORD, fold, key_of_words, singular, words

NAMING = (Form.NAME, Form.DEFINED)
FEWEST_CLAIMS = 3  # that must say a key before it is common
OFTEN = 10  # claims
SMALL_WIKI = 500  # sources
NEXT_WORD = regex.compile(r" (?:and (?=\p{Lu}))?(\p{L}+)")


@dataclass
class NameUsage:
    """How one key is used across the wiki."""

    key: str
    claims: set[int] = field(default_factory=set)
    sources: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)
    heading_in: set[int] = field(default_factory=set)  # sources
    said_in: set[int] = field(default_factory=set)  # claims that say it, and do not only stand under it
    short_for: Counter[str] = field(default_factory=Counter)

    def note(self, claim: int, source: int, text: str, form: str, short_for: str) -> None:
        self.claims.add(claim)
        self.sources.add(source)
        self.spellings[text] += 1
        self.forms[form] += 1
        if form == Form.HEADING:
            self.heading_in.add(source)
        else:
            self.said_in.add(claim)
        if short_for:
            self.short_for[short_for] += 1

    @property
    def is_one_word(self) -> bool:
        return " " not in self.key

    @property
    def named(self) -> int:
        return sum(self.forms[form] for form in NAMING)

    @property
    def title(self) -> str:
        """Its commonest spelling, in the singular where the sources ever use that."""
        ranked = sorted(self.spellings, key=lambda text: (-self.spellings[text], text))
        spelling = next((text for text in ranked if " ".join(words(text)) == self.key), ranked[0])
        if self.named > self.forms[Form.PHRASE] and not is_acronym(ranked[0].rstrip("s")):
            spelling = ranked[0]
        spelling = regex.sub(r"(?<=\p{Lu}{2})s$", "", spelling).removeprefix("The ").removeprefix("the ")
        return spelling[0].upper() + spelling[1:] if spelling.split()[0].islower() else spelling


def fewest_sources(in_the_wiki: int) -> int:
    """Three sources make a name common among sixty, and not among ten thousand."""
    return int(3 * math.sqrt(in_the_wiki / SMALL_WIKI)) if in_the_wiki > SMALL_WIKI else 1


def is_common(usage: NameUsage) -> bool:
    sources, said = len(usage.sources), len(usage.said_in)
    if said < FEWEST_CLAIMS:  # such as a heading that some documents merely share
        return False
    if len(usage.heading_in) >= 3:
        return True
    if usage.forms[Form.KNOWN] > 3 * (usage.named + usage.forms[Form.PHRASE]):
        return False
    is_a_name = usage.named > usage.forms[Form.PHRASE] or usage.forms[Form.DEFINED] > 0
    if is_a_name:
        well_marked = usage.heading_in or usage.forms[Form.DEFINED] or not usage.is_one_word
        return sources >= 3 or (sources == 2 and said >= 5) or bool(well_marked and said >= OFTEN)
    if usage.is_one_word:
        return False
    if sources == 2:
        return bool(usage.heading_in) or said >= 8
    return sources >= 3 and said >= 4


def initials(key: str) -> str:
    return "".join(word[0] for word in key.split() if word not in STOP_WORDS)


def stands_alone(usage: NameUsage, quotes: Collection[str]) -> bool:
    """Whether the sources use it as the name of a thing. `quotes` are some that hold its words."""
    if len(usage.heading_in) >= 3:
        return True
    following = [word for quote in quotes for word in _words_after(usage, quote)]
    if len(following) < OFTEN and _tells_little(usage):
        return False
    # "Mid-year" only qualifies, if the sources nearly always go on: "mid-year review", "mid-year meeting".
    going_on = [word for word in following if word and fold(word) not in STOP_WORDS and not ends_phrase(fold(word))]
    if sum(word[0].isupper() or not usage.is_one_word for word in going_on) > 0.7 * len(following):
        return False
    # One capitalised word is a name only if the sources seldom write it small, as they do "Leave" and "Travel".
    if not usage.is_one_word:
        return True
    tokens = (token.strip(".,;:!?()\"'“”‘’") for quote in quotes for token in quote.split())
    small = sum(token.islower() and singular(token) == usage.key for token in tokens)
    return 2 * small < min(usage.named, len(quotes) or usage.named)


def _words_after(usage: NameUsage, quote: str) -> Iterator[str]:
    """For each use, the word that follows it without a pause, or nothing."""
    folded, size = words(quote), usage.key.count(" ") + 1
    starts = (at for at in range(len(folded) - size + 1) if folded[at][:1] == usage.key[0])
    ends = [at + size - 1 for at in starts if key_of_words(folded[at : at + size]) == usage.key]
    found = list(islice(WORD.finditer(quote), ends[-1] + 1)) if ends else []
    for at in ends:
        following = NEXT_WORD.match(quote, found[at].end())
        yield following[1] if following else ""


def _tells_little(usage: NameUsage) -> bool:
    """True of an acronym that nothing spells out, and of "the hiring process". Only frequent use earns those a page."""
    if usage.is_one_word:
        return usage.title.isalpha() and len(usage.key) <= 4 and is_acronym(usage.title) and not usage.short_for
    return usage.forms[Form.PHRASE] > 0 and not usage.forms[Form.DEFINED] and usage.key.rpartition(" ")[2] in GENERIC


def is_worth_a_title(usage: NameUsage) -> bool:
    parts = usage.key.split()
    if is_generic(usage.title) and not (is_acronym(usage.title) and usage.short_for):
        return False
    if regex.fullmatch(PERIOD_LABEL, usage.key):
        return False
    if usage.is_one_word:
        return singular(parts[0]) not in DOCUMENT_KINDS and (len(parts[0]) > 2 or bool(usage.short_for))
    is_a_name = usage.named > usage.forms[Form.PHRASE]
    poor_openings = STOP_WORDS if is_a_name else STOP_WORDS | DESCRIBING
    opens_badly = parts[0] in poor_openings and not is_acronym(usage.title[:2])
    is_an_instruction = parts[0] in VERBS and not usage.forms[Form.PHRASE]
    return not opens_badly and not is_an_instruction and parts[-1] not in (STOP_WORDS | POINTERS) - {"d", "s"}
