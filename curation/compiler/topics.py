"""Judge whether something that claims mention deserves a page, and what to call it."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import regex

from sources.language.english.calendar import MONTHS
from sources.language.english.topics import (
    ABSTRACT,
    DESCRIBING,
    GENERIC,
    INTERJECTIONS,
    PERIOD_LABEL,
    POINTERS,
    VERBS,
    WRAPPERS,
)
from sources.language.english.words import COMPANY_FORMS, DOCUMENT_KINDS, STOP_WORDS
from sources.language.names import Aboutness, Form, is_acronym, is_generic, is_signpost
from sources.language.nouns import Kind, is_a_common_word, is_an_everyday_noun, usual_kind
from sources.language.prominence import Prominence
from sources.language.terms import WORD, fold, key_of_words, singular, stem, words

NAMING = (Form.NAME, Form.DEFINED)
FEWEST_CLAIMS = 3  # that must be about a thing before it has a page
MOST_NEEDED = 12
SELDOM_THE_THEME = 6  # claims about a thing, to one that has it as its theme
OFTEN = 10  # claims
LONGEST_ACRONYM = 5
SMALL_WIKI = 500  # sources
SECTIONS_A_SOURCE = 4  # In one long handbook, this many sections count as another source does.
LEGAL_FORMS = {*COMPANY_FORMS, *COMPANY_FORMS.values(), "llc", "plc", "gmbh"}
NEVER_ALONE = ABSTRACT | POINTERS | {*MONTHS, *LEGAL_FORMS}
QUALIFYING = (Kind.NOUN, Kind.ADJECTIVE)
NEXT_WORD = regex.compile(r"[ -](?:and (?=\p{Lu}))?(\p{L}+)")


class Use(NamedTuple):
    """One mention of a key."""

    claim: int
    source: int
    title: str  # of the source
    section: str
    text: str
    form: str
    short_for: str
    aboutness: Aboutness
    prominence: Prominence
    model_title: str = ""  # how a model spelled it, if it gave it as a topic


@dataclass
class NameUsage:
    """How one key is used across the wiki."""

    key: str
    claims: set[int] = field(default_factory=set)
    sources: Counter[int] = field(default_factory=Counter)
    titles: Counter[str] = field(default_factory=Counter)  # of those
    sections: set[tuple[int, str]] = field(default_factory=set)  # that say it
    spellings: Counter[str] = field(default_factory=Counter)
    model_titles: Counter[str] = field(default_factory=Counter)
    forms: Counter[str] = field(default_factory=Counter)
    said_in: set[int] = field(default_factory=set)  # claims that say it, and do not only stand under it
    aboutness: Counter[Aboutness] = field(default_factory=Counter)  # of those
    themed: int = 0  # of those, how many have it as their theme
    short_for: Counter[str] = field(default_factory=Counter)

    def note(self, use: Use) -> None:
        self.claims.add(use.claim)
        self.spellings[use.text] += 1
        self.forms[use.form] += 1
        if use.model_title:
            self.model_titles[use.model_title] += 1
        if use.short_for:
            self.short_for[use.short_for] += 1
        if use.form == Form.HEADING:
            return
        self.sources[use.source] += 1
        self.titles[use.title] += 1
        self.sections.add((use.source, use.section))
        if use.claim not in self.said_in:
            self.aboutness[use.aboutness] += 1
            self.themed += use.prominence == Prominence.THEME
        self.said_in.add(use.claim)

    def at_least(self, aboutness: Aboutness) -> int:
        return sum(count for level, count in self.aboutness.items() if level >= aboutness)

    @property
    def spread(self) -> int:
        return max(len(self.sources), 1 + len(self.sections) // SECTIONS_A_SOURCE)

    @property
    def is_mostly_in_one_source(self) -> bool:
        return max(self.sources.values(), default=0) >= 0.8 * self.sources.total()

    @property
    def is_one_word(self) -> bool:
        return " " not in self.key

    @property
    def named(self) -> int:
        return sum(self.forms[form] for form in NAMING)

    @property
    def is_a_name(self) -> bool:
        return self.named > self.forms[Form.PHRASE] + self.forms[Form.TOPIC]

    @property
    def is_annotated(self) -> bool:
        """Whether a model has given it as a topic."""
        return self.at_least(Aboutness.TOPIC) > 0

    @property
    def title(self) -> str:
        """Its commonest spelling. A kind of thing is in the plural, if the sources often put it so."""
        if self.model_titles:
            return max(sorted(self.model_titles), key=self.model_titles.__getitem__)
        ranked = sorted(self.spellings, key=lambda text: (-self.spellings[text], text))
        if not self.is_a_name:
            plurals = [text for text in ranked if words(text)[-1:] != self.key.split()[-1:]]
            share = 1 / 2 if self.key.endswith("ing") else 1 / 12
            is_plural = sum(self.spellings[text] for text in plurals) > max(1, share * self.spellings.total())
            ranked = [text for text in ranked if (text in plurals) == is_plural] or ranked
        spelling = regex.sub(r"(?<=\p{Lu}{2})s$", "", ranked[0]).removeprefix("The ").removeprefix("the ")
        if spelling.isupper() and len(spelling) > LONGEST_ACRONYM and is_a_common_word(self.key.split()[0]):
            spelling = spelling.lower()
        return spelling[0].upper() + spelling[1:] if spelling.split()[0].islower() else spelling


class Bar(NamedTuple):
    """What a topic needs. Three sources make a name common among sixty, and not among ten thousand."""

    claims: float
    sources: int
    most_sources: int  # Only the organisation's own name is in more.

    @classmethod
    def for_a_wiki_of(cls, *, claims: int, sources: int) -> "Bar":
        fewest_sources = int(3 * math.sqrt(sources / SMALL_WIKI)) if sources > SMALL_WIKI else 0
        return cls(min(max(FEWEST_CLAIMS, math.sqrt(claims) / 6), MOST_NEEDED), fewest_sources, sources * 2 // 3)

    @property
    def fewest_about(self) -> int:
        """Nothing passes that fewer claims are about."""
        return max(FEWEST_CLAIMS - 1, int(self.claims * 2 / 3))


def is_common(usage: NameUsage, bar: Bar) -> bool:
    """Whether enough claims are about it, in enough places."""
    if len(usage.said_in) < FEWEST_CLAIMS or len(usage.sources) < bar.sources:
        return False
    if usage.is_annotated:
        weight = (usage.at_least(Aboutness.TOPIC) + usage.at_least(Aboutness.MAIN_TOPIC)) / 2
        return weight >= (bar.claims if usage.spread > 1 else 2 * bar.claims) * 2 / 3 and weight >= FEWEST_CLAIMS - 1
    said, about = usage.at_least(Aboutness.NAMED), usage.at_least(Aboutness.SUBJECT)
    headed = usage.at_least(Aboutness.HEADLINE)
    is_headed = headed >= 2
    if usage.is_one_word and len(usage.sources) == 1 and headed > 0.9 * len(usage.said_in):
        return False  # It is in the title of its only source.
    is_defined = bool(usage.forms[Form.DEFINED] or usage.short_for)
    if not (usage.spread >= 3 or (usage.spread == 2 and (is_headed or is_defined or said >= 5))):
        return False
    if usage.is_a_name or is_defined or _is_a_term_of_art(usage):
        return said >= max(FEWEST_CLAIMS, 0.8 * bar.claims) and about >= bar.claims / 2 - 1.5
    # "Integrity" is often among the first nouns of a sentence, but as one of a series.
    if usage.themed * SELDOM_THE_THEME < about and usage.forms[Form.HEADING] < FEWEST_CLAIMS:
        return False
    if not usage.is_one_word:
        return said >= bar.claims and about >= (bar.claims / 2 if is_headed else 0.7 * bar.claims)
    # A common word that hardly leaves one document is served by that document's page.
    is_all_over_it = len(usage.sections) >= max(2 * SECTIONS_A_SOURCE, 1.5 * bar.claims) and 2 * headed < len(
        usage.said_in
    )
    if usage.sources.total() - max(usage.sources.values()) < 0.6 * bar.claims and not is_all_over_it:
        return False
    # Claims that are each about something else have only the word in common.
    if usage.themed < FEWEST_CLAIMS - (not is_an_everyday_noun(usage.key)):
        return False
    # The larger the wiki, the more senses an everyday word has in it, unless authors make it their subject.
    is_a_chief_subject = about >= 5 * bar.claims or headed >= min(bar.claims - FEWEST_CLAIMS, len(usage.said_in) / 4)
    if is_an_everyday_noun(usage.key) and not is_a_chief_subject:
        return False
    # It needs most: an author's heading, or claim after claim that opens with it.
    return about >= (bar.claims if is_headed else 1.5 * bar.claims - 1.5) and 2 * about >= said


def _is_a_term_of_art(usage: NameUsage) -> bool:
    return usage.is_one_word and not is_a_common_word(usage.key)


def core_of(key: str) -> str:
    """What twins share. It is the same for "audit", "auditing" and "audit policy", and for "HR links" and "HRLinks"."""
    parts = key.split()
    while len(parts) > 1 and singular(parts[-1]) in WRAPPERS:
        parts.pop()
    last = singular(parts.pop())
    return "".join([*map(singular, parts), stem(last) if last.endswith("ing") else last]).removesuffix("e")


def initials(key: str) -> str:
    return "".join(word[0] for word in key.split() if word not in STOP_WORDS and len(word) > 1)


def stands_alone(usage: NameUsage, quotes: Collection[str]) -> bool:
    """Whether the sources use it as the name of a thing. `quotes` are some that hold its words."""
    if usage.is_annotated:
        return True
    neighbours = [pair for quote in quotes for pair in _neighbours(usage, quote)]
    following = [after for _, after in neighbours]
    if len(following) < OFTEN and _tells_little(usage):
        return False
    is_counted = sum(before.isdecimal() for before, _ in neighbours) > 0.7 * len(neighbours)  # a unit, or "45 CFR"
    if is_counted or _is_part_of_a_term(usage, neighbours):
        return False
    # "Mid-year" only qualifies, if the sources nearly always go on: "mid-year review", "mid-year meeting".
    going_on = [word for word in following if word and usual_kind(fold(word)) == Kind.NOUN]
    if usage.is_a_name and usage.is_one_word:
        going_on = [word for word in following if word[:1].isupper()]
    if len(going_on) > 0.7 * len(following):
        return False
    # One capitalised word is a name only if the sources seldom write it small, as they do "Leave" and "Travel".
    if not (usage.is_one_word and usage.is_a_name):
        return True
    tokens = (token.strip(".,;:!?()\"'“”‘’") for quote in quotes for token in quote.split())
    small = sum(token.islower() and singular(token) == usage.key for token in tokens)
    return 2 * small < min(usage.named, len(quotes) or usage.named)


def _neighbours(usage: NameUsage, quote: str) -> Iterator[tuple[str, str]]:
    """For each use, the words that come before and after it without a pause. Either may be empty."""
    folded, size = words(quote), usage.key.count(" ") + 1
    starts = (at for at in range(len(folded) - size + 1) if folded[at][:1] == usage.key[0])
    firsts = [at for at in starts if key_of_words(folded[at : at + size]) == usage.key]
    found = list(islice(WORD.finditer(quote), firsts[-1] + size)) if firsts else []
    for at in firsts:
        is_joined = at > 0 and quote[found[at - 1].end() : found[at].start()] in (" ", "-")
        following = NEXT_WORD.match(quote, found[at + size - 1].end())
        yield found[at - 1][0] if is_joined else "", following[1] if following else ""


def _is_part_of_a_term(usage: NameUsage, neighbours: list[tuple[str, str]]) -> bool:
    """True of "card" where it is mostly "travel card" or "ID card", and of "workforce" in "workforce member"."""
    if not usage.is_one_word:  # "Road Clinic", where it is always "Alder Road Clinic"
        openings = Counter(word for word, _ in neighbours if word.istitle() and fold(word) not in STOP_WORDS)
        return max(openings.values(), default=0) > 0.8 * len(neighbours)
    if is_acronym(usage.title):
        return False
    capitalised = sum(count for text, count in usage.spellings.items() if text.istitle())
    in_names = sum(word.istitle() and fold(word) not in STOP_WORDS for word, _ in neighbours)
    if not usage.is_a_name and 2 * capitalised > usage.spellings.total() and 2 * in_names > len(neighbours):
        return True  # It ends a name whose first word could be a verb, as "Mutual" ends "Shared Mutual".
    before = Counter(fold(word) for word, _ in neighbours if word and usual_kind(fold(word)) in QUALIFYING)
    after = Counter(singular(fold(word)) for _, word in neighbours if word and usual_kind(fold(word)) == Kind.NOUN)
    commonest = (sum(count for _, count in side.most_common(2) if count > 2) for side in (before, after))
    is_only_a_kind = before.total() > (0.7 if len(neighbours) >= OFTEN else 0.95) * len(neighbours)
    return is_only_a_kind or max(commonest) > 0.55 * len(neighbours)


def _tells_little(usage: NameUsage) -> bool:
    """True of an acronym that nothing spells out, and of "the hiring process". Only frequent use earns those a page."""
    if usage.is_one_word:
        return usage.title.isalpha() and len(usage.key) <= 4 and is_acronym(usage.title) and not usage.short_for
    return not usage.is_a_name and not usage.forms[Form.DEFINED] and usage.key.rpartition(" ")[2] in GENERIC


def is_worth_a_title(usage: NameUsage) -> bool:
    parts = usage.key.split()
    if usage.is_annotated:
        return not is_signpost(usage.title) and usage.key not in DOCUMENT_KINDS
    if usage.key in NEVER_ALONE or words(usage.title)[0] in INTERJECTIONS:
        return False
    if is_generic(usage.title) and not (is_acronym(usage.title) and usage.short_for):
        return False
    if regex.fullmatch(PERIOD_LABEL, usage.key):
        return False
    if usage.is_one_word:
        if usual_kind(parts[0]) == Kind.ADJECTIVE and usage.named < 2 * OFTEN:
            return False
        return singular(parts[0]) not in DOCUMENT_KINDS and (len(parts[0]) > 2 or bool(usage.short_for))
    poor_openings = STOP_WORDS if usage.is_a_name else STOP_WORDS | DESCRIBING
    opens_badly = parts[0] in poor_openings and not is_acronym(usage.title[:2])
    is_an_instruction = parts[0] in VERBS and usage.is_a_name
    return not opens_badly and not is_an_instruction and parts[-1] not in (STOP_WORDS | POINTERS) - {"d", "s"}
