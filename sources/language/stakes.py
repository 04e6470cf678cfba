"""Say what a change to a sentence puts at stake, so that the gravest changes are read first.

This only names and orders changes. Whether there is one is for `rewording` to say.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from sources.language.english import logic
from sources.language.english.cases import EDITION_LABELS, OF_THE_DOCUMENT
from sources.language.english.grammar import BEFORE_A_PARTICIPLE, FREQUENCIES, ROLES
from sources.language.english.words import AUXILIARIES, PREPOSITIONS
from sources.language.frames import Frame
from sources.language.rewording import CITATION
from sources.language.terms import singular, words
from sources.language.tokens import Token
from sources.language.typography import without_numbering

# What is to be done, how much, how often and by whom.
GRAVE = ("value", "frequency", "negation", "obligation", "responsibility", "condition")
GRAVEST_FIRST = (*GRAVE, "name", "context", "wording", "heading", "link")
MAX_TOKENS = 1000  # Comparing takes quadratic time.


def stakes(old: str, new: str) -> list[str]:
    """For two texts that are known to differ in substance. Where nothing more can be said, it is their wording."""
    before, after = (Frame.of(CITATION.sub("", without_numbering(text))) for text in (old, new))
    checks = {
        "value": _values(before) != _values(after) or before.scope != after.scope or _cited(old) != _cited(new),
        "frequency": _among(FREQUENCIES, before) != _among(FREQUENCIES, after),
        "negation": before.negations != after.negations or _has_an_opposite(before, after),
        "obligation": before.obligations != after.obligations,
        "condition": limits_of(before) != limits_of(after) or _reach_differs(before, after),
    }
    found = {what for what, differs in checks.items() if differs}.union(_parties(before.tokens, after.tokens))
    return in_order(found - {"name"} if "responsibility" in found else found) or ["wording"]


def in_order(found: Iterable[str]) -> list[str]:
    return sorted(set(found), key=GRAVEST_FIRST.index)


def gravity(found: Iterable[str]) -> int:
    """The lower, the graver."""
    return min(map(GRAVEST_FIRST.index, found), default=len(GRAVEST_FIRST))


def is_about_the_edition(text: str) -> bool:
    """True of "Effective date: 1 June" and "Version: 3", which every edition changes."""
    label = words("".join(text.split(": ")[-2:-1]))
    return not OF_THE_DOCUMENT.isdisjoint(label) and OF_THE_DOCUMENT.union(EDITION_LABELS).issuperset(label)


def _has_an_opposite(before: Frame, after: Frame) -> bool:
    """Whether a word has given way to its opposite, as "locked" does to "unlocked"."""
    differing = {*before.plain_words} ^ {*after.plain_words}
    is_negated = any(prefix + word in differing for word in differing for prefix in logic.NEGATING_PREFIXES)
    return is_negated or any(pair <= differing for pair in logic.OPPOSITES)


def _reach_differs(before: Frame, after: Frame) -> bool:
    """Whether "and" and "or" have changed places, or only one of the two is for all of something."""
    old, new = Counter(before.compared.plain_words), Counter(after.compared.plain_words)
    is_swapped = (old["and"] - new["and"]) * (old["or"] - new["or"]) < 0
    return is_swapped or logic.UNIVERSALS.isdisjoint(old) != logic.UNIVERSALS.isdisjoint(new)


def _values(frame: Frame) -> Counter[Token]:
    return Counter(value for value in frame.values if value.kind != "reference")


def _cited(text: str) -> list[str]:
    return sorted("".join(filter(str.isalnum, citation)) for citation in CITATION.findall(text))


def _among(wanted: frozenset[str], frame: Frame) -> set[str]:
    return {token.text for token in frame.tokens if token.text in wanted}


def limits_of(frame: Frame) -> set[str]:
    """Its conditions, and the bounds on its values."""
    bounds = {
        logic.BOUNDS[token.text]
        for at, token in enumerate(frame.tokens)
        if token.text in logic.BOUNDS and any(later.is_value for later in frame.tokens[at + 1 : at + 3])
    }
    return bounds | _among(logic.CONDITIONS, frame)


def _parties(old: tuple[Token, ...], new: tuple[Token, ...]) -> Iterator[str]:
    if max(len(old), len(new)) > MAX_TOKENS:
        return
    matcher = SequenceMatcher(None, [token.text for token in old], [token.text for token in new], autojunk=False)
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        sides = ((old, range(start, end)), (new, range(new_start, new_end))) if verb != "equal" else ()
        for tokens, at in ((tokens, at) for tokens, span in sides for at in span if tokens[at].is_content):
            if _says_who(tokens, at):
                yield "responsibility"
            elif tokens[at].kind == "name":
                yield "name"


def _says_who(tokens: tuple[Token, ...], at: int) -> bool:
    """Whether a word names a role, or stands in the subject of "must approve" or the agent of "is approved by"."""
    texts = [token.text for token in tokens]
    title = texts[at : at + (2 if tokens[at].kind == "name" else 1)]
    if not ROLES.isdisjoint(map(singular, title)):
        return True
    opener = next((text for text in reversed(texts[:at]) if text in (PREPOSITIONS - {"of"}) | AUXILIARIES), "")
    if opener:
        return opener == "by" and not BEFORE_A_PARTICIPLE.isdisjoint(texts[:at])
    verb = next((texts[start : start + 3] for start in range(at, len(texts)) if texts[start] in AUXILIARIES), [""])
    is_bound = verb[0] in logic.OBLIGATIONS and "be" not in verb
    return (is_bound or "responsible" in verb) and logic.CONDITIONS.isdisjoint(texts[:at])
