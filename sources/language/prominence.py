"""What part a name plays in a sentence or a heading: is the sentence about it, or does it only hold the word?"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from sources.language.english.topics import BEFORE_A_SETTING, POINTER_TO_MORE, WRAPPERS
from sources.language.english.words import AUXILIARIES, DEMONSTRATIVES, DOCUMENT_KINDS, PREPOSITIONS
from sources.language.names import NOT_PROSE
from sources.language.nouns import NounPhrase, Reading, read_nouns
from sources.language.sentences import split_sentences
from sources.language.terms import singular, words

LEADING_PHRASES = 4
FEWEST_LISTED = 3
BETWEEN_LISTED = re.compile(r"(?:,? (?P<last>and|or|and/or)|,) (?:(?:an?|the|your|our) )?(?:[\w-]+ )?")
AFTER_A_COMMA = re.compile(r"[,:] (?:[\w-]+ ){0,2}$")
AFTER_BY = re.compile(r"(?:ed|en|de|ne) (?:\w+ly )?by (?:(?:an?|the|your|our) )?$")
GOES_ON = re.compile(r"(?:['’]s |-| (?=[A-Z]\w))(?P<word>\w+)")  # "Acme's vans", "Acme-owned", "Acme IT"
POINTS_TO_MORE = re.compile(POINTER_TO_MORE, re.I)


class Prominence(IntEnum):
    ASIDE = 0  # "Bring your Acme laptop" of Acme, and a name in brackets or in a series
    PART = 1  # "Flights are booked in Voyagent" of Voyagent
    THEME = 2  # The sentence or its heading has it as the subject.


def in_heading(heading: str, name: str, *, is_proper: bool) -> Prominence:
    """Neither "Acme breach policy" nor "Research at Acme" is about Acme."""
    wanted, found = _singulars(name), _singulars(heading)
    ends = [at + len(wanted) for at in range(len(found)) if found[at : at + len(wanted)] == wanted]
    if not ends:
        return Prominence.ASIDE
    rest = [word for word in found[ends[0] :] if word not in WRAPPERS and word not in DOCUMENT_KINDS]
    qualifies = rest and rest[0] not in PREPOSITIONS | AUXILIARIES
    is_the_setting = not BEFORE_A_SETTING.isdisjoint(found[: ends[0] - len(wanted)][-1:])
    return Prominence.ASIDE if is_proper and (qualifies or is_the_setting) else Prominence.THEME


def in_sentence(text: str, name: str, *, is_proper: bool) -> Prominence:
    """A common noun counts where it qualifies another, since "password history" is about passwords."""
    prose, reading = _read(text)
    starts = [match.start() for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", prose)]
    if not starts:  # It is named by a verb, as encryption is.
        return Prominence.PART
    if not reading.phrases:  # It is in another language.
        return Prominence.PART if starts[0] else Prominence.THEME
    best = max(_at(start, start + len(name), prose, reading, is_proper) for start in starts)
    leans_on_another = next(iter(words(prose[:10])), "") in DEMONSTRATIVES
    return min(best, Prominence.PART) if leans_on_another or not reading.verbs else best


def only_points_to_more(text: str) -> bool:
    return bool(POINTS_TO_MORE.search(text)) and len(split_sentences(text)) == 1


def is_a_clause(text: str) -> bool:
    """False of an item such as "Data backup plans;", which only completes its lead-in."""
    reading = _read(text)[1]
    return any(not verb.endswith("ing") for verb in reading.verbs) or not reading.phrases


def _at(start: int, end: int, text: str, reading: Reading, is_proper: bool) -> Prominence:
    phrases = reading.phrases
    at = next((at for at, each in enumerate(phrases) if each.nouns[0].start < end <= each.nouns[-1].end), None)
    is_bracketed = text.count("(", 0, start) > text.count(")", 0, start)
    if is_bracketed and text[start - 1 : end + 1] != f"({text[start:end]})":
        return Prominence.ASIDE
    if is_proper and (following := GOES_ON.match(text, end)) and following["word"].lower() not in WRAPPERS:
        return Prominence.ASIDE
    if at is None:
        return Prominence.PART
    phrase = phrases[at]
    before, after = text[: phrase.nouns[0].start], text[phrase.nouns[-1].end :]
    qualified = [word.text for word in phrase.nouns if word.start >= end]
    if is_proper and not WRAPPERS.issuperset(_singulars(" ".join(qualified))):
        return Prominence.ASIDE
    if len(series := _series_with(at, phrases, text)) >= FEWEST_LISTED:
        return Prominence.ASIDE if series.start > 1 or phrases[series.start].prepositions_before else Prominence.PART
    opens = not phrase.prepositions_before and (not phrase.verbs_before or at == 0)
    is_a_later_subject = AFTER_A_COMMA.search(before[-40:]) and next(iter(after.split()), "") in AUXILIARIES
    if opens or is_a_later_subject or (is_proper and AFTER_BY.search(before[-40:])):
        return Prominence.THEME
    return Prominence.PART if at < LEADING_PHRASES or not is_proper else Prominence.ASIDE


def _series_with(at: int, phrases: list[NounPhrase], text: str) -> range:
    """The phrases of "a badge, laptop and phone", if this is one of them."""
    first = 0
    for last, (before, phrase) in enumerate(pairwise(phrases), 1):
        joint = BETWEEN_LISTED.fullmatch(text, before.nouns[-1].end, phrase.nouns[0].start)
        if joint and joint["last"] and first <= at <= last:
            return range(first, last + 1)
        if not joint or joint["last"]:
            first = last
    return range(at, at + 1)


@lru_cache(maxsize=100)  # A sentence is asked about once for each of its names.
def _read(text: str) -> tuple[str, Reading]:
    prose = NOT_PROSE.sub("|", text)
    return prose, read_nouns(prose)


@lru_cache(maxsize=1000)
def _singulars(text: str) -> list[str]:
    return [singular(word) for word in words(text)]
