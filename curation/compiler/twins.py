"""Judge whether two words of like meaning name one thing. Likeness alone would also join "landlord" and "tenant"."""

from curation.compiler.topics import NameUsage
from sources.language.english.topics import ENDINGS_OF_PEOPLE
from sources.language.nouns import can_be_a_verb, is_in_general_use
from sources.language.terms import stem, terms

FEWEST_CLIPPED = 4  # letters. Fewer make another word, as in "auditor".
MOSTLY = 2 / 3


def may_be_twins(rarer: NameUsage, commoner: NameUsage) -> bool:
    if not (rarer.is_one_word and commoner.is_one_word) or rarer.is_annotated or commoner.is_annotated:
        return False
    short, long = sorted((rarer, commoner), key=lambda usage: len(usage.key))
    return (_is_clipped(short, long) and are_used_together(rarer, commoner)) or _is_a_case_of(rarer, commoner)


def are_used_together(rarer: NameUsage, commoner: NameUsage) -> bool:
    """The sources that speak of auditing speak of audits, and those on trains seldom speak of training."""
    may_be_two_things = rarer.is_one_word and commoner.is_one_word
    return not may_be_two_things or 3 * len(rarer.sources.keys() & commoner.sources.keys()) >= 2 * len(rarer.sources)


def _is_clipped(short: NameUsage, long: NameUsage) -> bool:
    """True of "admin" and "administrator". Chris and Christopher may be two people, so a name must show its seam."""
    rest = long.title[len(short.key) :]
    if not long.key.startswith(short.key) or len(long.key) - len(short.key) < FEWEST_CLIPPED:
        return False
    if short.is_a_name or long.is_a_name:
        return short.is_a_name and long.is_a_name and rest.istitle()
    return not is_in_general_use(short.key) and not is_in_general_use(long.key.removeprefix(short.key))


def _is_a_case_of(rarer: NameUsage, activity: NameUsage) -> bool:
    """True of "trip", where it stands in documents on travel, and no document is on trips."""
    if rarer.is_a_name or activity.is_a_name or not can_be_a_verb(activity.key):
        return False
    if rarer.key.endswith(ENDINGS_OF_PEOPLE) or activity.key.endswith(ENDINGS_OF_PEOPLE):
        return False
    return not _titled(rarer, rarer.key) and _titled(rarer, activity.key) >= MOSTLY * rarer.titles.total()


def _titled(usage: NameUsage, word: str) -> int:
    """How many of its uses stand in a source whose title has this word."""
    return sum(count for title, count in usage.titles.items() if stem(word) in terms(title))
