"""Tell who can act from what cannot: "Drivers must carry a licence" binds drivers, but no pallet has a duty."""

from itertools import dropwhile, takewhile

import regex

from sources.language.english import actors as english
from sources.language.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS, STOP_WORDS
from sources.language.names import is_acronym
from sources.language.nouns import Kind, is_a_common_word, usual_kind
from sources.language.terms import Word, find_words, fold, singular, words

MOST_NAMING_WORDS = 10
MOST_INITIALS = 3  # A longer word in capitals that English also has is only emphasised.
IN_BRACKETS = regex.compile(r" \([^()]*\)")


def actor_before(clause: str, deed: str, *, is_responsible: bool) -> str:
    """The subject that ends `clause`, if it can act. `deed` is what it must do."""
    *earlier, last = regex.split(r", (?!or |and )", clause)
    found = list(dropwhile(lambda word: fold(word.text) in english.BEFORE_A_SUBJECT, find_words(last)))
    while found and _only_qualifies(found[-1].text):
        found.pop()
    if not found or fold(found[-1].text) in english.ADDRESSED:
        return found[-1].text if found else ""
    subject = last[found[0].start : found[-1].end + last.startswith(")", found[-1].end)]
    verb = next((word for word in words(deed) if not _only_qualifies(word) or word in english.STATES), "")
    if not can_act(subject, verb, does_a_deed=is_responsible or verb in english.DEEDS):
        return ""
    # "Nurses, porters and cooks" was cut at its first comma.
    is_a_list = not {"and", "or"}.isdisjoint(words(subject))
    listed = takewhile(_is_listed, reversed(earlier)) if is_a_list else ()
    return ", ".join([*reversed(list(listed)), subject])


def is_an_agent(phrase: str) -> bool:
    """Whether what follows "by" in a passive is who does it, as "Finance" is, and not how, as "post" is."""
    return can_act(phrase, does_a_deed=phrase[-1:].isalpha() and phrase.split()[-1][0].isupper())


def can_act(phrase: str, verb: str = "", *, does_a_deed: bool = False) -> bool:
    if len(words(phrase)) > MOST_NAMING_WORDS or not (head := _head(phrase)):
        return False
    noun = singular(fold(head))
    if noun in english.PEOPLE | english.BODIES:
        return True
    if noun in STOP_WORDS and not is_acronym(head):
        return False
    if does_a_deed:
        return True
    is_a_person = noun.endswith(english.PERSON_ENDINGS) and noun not in english.THINGS_WITH_THOSE_ENDINGS
    return verb not in english.STATES and (is_a_person or _is_a_name(head))


def _head(phrase: str) -> str:
    """The noun that it is named by: "use" in "your use of the lift". There is none in a whole clause."""
    named: list[Word] = []
    for word in find_words(IN_BRACKETS.sub("", phrase)):
        folded, before = fold(word.text), fold(named[-1].text) if named else ""
        follows_a_plural = singular(before) != before and word.text.islower()
        is_a_participle = follows_a_plural and usual_kind(folded) in (Kind.PARTICIPLE, Kind.GERUND)
        if folded in PREPOSITIONS | english.AFTER_A_HEAD or is_a_participle:
            break
        if folded in AUXILIARIES or (named and folded in DETERMINERS and before not in ("and", "or", "all", "both")):
            return ""
        named.append(word)
    return named[-1].text if named else ""


def _is_listed(phrase: str) -> bool:
    return english.BEFORE_A_SUBJECT.isdisjoint(words(phrase)) and can_act(phrase)


def _is_a_name(word: str) -> bool:
    """A plural such as "Forklifts" has its capital only because it comes first."""
    folded = fold(word)
    if is_a_common_word(folded):
        return word.isupper() and len(word) <= MOST_INITIALS
    return word[0].isupper() and (is_acronym(word) or singular(folded) == folded)


def _only_qualifies(word: str) -> bool:
    folded = fold(word)
    is_an_adverb = folded.endswith("ly") and usual_kind(folded) == Kind.OTHER
    return is_an_adverb or folded in AUXILIARIES or (word.islower() and folded in english.BEFORE_A_MODAL)
