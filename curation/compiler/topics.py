"""Judge whether something that claims mention deserves a page, and what to call it."""

from collections import Counter
from dataclasses import dataclass, field

import regex

from sources.language.english.topics import DESCRIBING, POINTERS, VERBS
from sources.language.english.words import DOCUMENT_KINDS, STOP_WORDS
from sources.language.names import Form, is_acronym, is_generic
from sources.language.terms import singular, words

NAMING = (Form.NAME, Form.DEFINED)


@dataclass
class Usage:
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


def is_common(usage: Usage) -> bool:
    sources, said = len(usage.sources), len(usage.said_in)
    if len(usage.heading_in) >= 3:
        return True
    if usage.forms[Form.KNOWN] > 3 * (usage.named + usage.forms[Form.PHRASE]):
        return False
    is_a_name = usage.named > usage.forms[Form.PHRASE] or usage.forms[Form.DEFINED] > 0
    if is_a_name:
        well_marked = usage.heading_in or usage.forms[Form.DEFINED] or not usage.is_one_word
        return (sources >= 3 and said >= 3) or (sources == 2 and said >= 5) or bool(well_marked and said >= 10)
    return not usage.is_one_word and (
        (sources >= 3 and said >= 4) or (sources == 2 and said >= (3 if usage.heading_in else 8))
    )


def is_worth_a_title(usage: Usage) -> bool:
    parts = usage.key.split()
    if is_generic(usage.title) and not (is_acronym(usage.title) and usage.short_for):
        return False
    if usage.is_one_word:
        return singular(parts[0]) not in DOCUMENT_KINDS and (len(parts[0]) > 2 or bool(usage.short_for))
    is_a_name = usage.named > usage.forms[Form.PHRASE]
    opens_badly = parts[0] in STOP_WORDS | (frozenset() if is_a_name else DESCRIBING) and not is_acronym(
        usage.title[:2]
    )
    is_an_instruction = parts[0] in VERBS and not usage.forms[Form.PHRASE]
    return not opens_badly and not is_an_instruction and parts[-1] not in (STOP_WORDS | POINTERS) - {"d", "s"}
