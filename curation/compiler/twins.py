"""Judge whether two words of like meaning name one thing. Likeness alone would also join "landlord" and "tenant"."""

from collections import Counter
from collections.abc import Sequence

from curation.compiler.topics import NameUsage
from sources.language.english.topics import ENDINGS_OF_PEOPLE
from sources.language.nouns import can_be_a_verb, is_in_general_use
from sources.language.terms import stem, terms

FEWEST_CLIPPED = 4  # letters. Fewer make another word, as in "auditor".
MOSTLY = 2 / 3


def possible_twins(usages: Sequence[NameUsage]) -> list[tuple[str, str]]:
    """Pairs of keys, the less used one first. They are looked up, since a large wiki has too many to try all."""
    single = {usage.key: usage for usage in usages if usage.is_one_word and not usage.is_annotated}
    by_stem = {stem(key): single[key] for key in sorted(single, reverse=True)}
    pairs = set()
    for usage in single.values():
        openings = (usage.key[:end] for end in range(1, len(usage.key) - FEWEST_CLIPPED + 1))
        for short in (single[key] for key in openings if key in single):
            rarer, commoner = sorted((usage, short), key=lambda each: len(each.said_in))
            if _is_clipped(short, usage) and are_used_together(rarer, commoner):
                pairs.add((rarer.key, commoner.key))
        for activity in (by_stem[term] for term in _titled_by(usage) if term in by_stem):
            if _may_be_a_case_of(usage, activity):
                pairs.add((usage.key, activity.key))
    return sorted(pairs)


def are_used_together(rarer: NameUsage, commoner: NameUsage) -> bool:
    """The sources that speak of auditing speak of audits, and those on trains seldom speak of training."""
    may_be_two_things = rarer.is_one_word and commoner.is_one_word
    return not may_be_two_things or 3 * len(rarer.sources.keys() & commoner.sources.keys()) >= 2 * len(rarer.sources)


def _is_clipped(short: NameUsage, long: NameUsage) -> bool:
    """True of "admin" and "administrator". Chris and Christopher may be two people, so a name must show its seam."""
    if short.is_a_name or long.is_a_name:
        return short.is_a_name and long.is_a_name and long.title[len(short.key) :].istitle()
    return not is_in_general_use(short.key) and not is_in_general_use(long.key.removeprefix(short.key))


def _may_be_a_case_of(thing: NameUsage, activity: NameUsage) -> bool:
    """As a trip is of travel. Words for people are left alone, since those that are alike are often two sides."""
    are_things = not any(usage.is_a_name or usage.key.endswith(ENDINGS_OF_PEOPLE) for usage in (thing, activity))
    return are_things and can_be_a_verb(activity.key) and len(thing.said_in) <= len(activity.said_in)


def _titled_by(usage: NameUsage) -> list[str]:
    """The terms in the titles of the sources that mostly use it. There are none if a title has the word itself."""
    counts: Counter[str] = Counter()
    for title, uses in usage.titles.items():
        counts.update(dict.fromkeys(terms(title), uses))
    least = MOSTLY * usage.titles.total()
    return [] if stem(usage.key) in counts else [term for term, uses in counts.items() if uses >= least]
