"""Recognise the words by which one piece of a text governs another: prohibitions, conditions and exceptions."""

import regex

from sources.language.english import clauses as english
from sources.language.english.topics import GROUPS
from sources.language.english.words import AUXILIARIES, STOP_WORDS
from sources.language.terms import singular, words

_FORBIDS = regex.compile(english.FORBIDS, regex.I)
_EXCEPTS = regex.compile(english.EXCEPTS, regex.I)
_PERMITS = regex.compile(english.PERMITS, regex.I)
_BOTH_SIDES = regex.compile(english.BOTH_SIDES, regex.I)
_CONDITION = regex.compile(rf"\b{english.CONDITION}", regex.I)
_OPENS_WITH_A_CASE = regex.compile(english.OPENS_WITH_A_CASE)
_LIMITS = regex.compile(english.LIMITS, regex.I)
_VARIATION = regex.compile(english.VARIATION, regex.I)
_QUALIFIES = regex.compile(english.QUALIFIES)
_ALTERNATIVE = regex.compile(english.ALTERNATIVE, regex.I)
_NAMES_NOTHING = regex.compile(english.NAMES_NOTHING, regex.I)
_SIDE = regex.compile(english.HEADS_A_SIDE, regex.I)
_MOST_HEADING_WORDS = 6
_FULL_STOP = regex.compile(r"(?<!\b\w)\.+$")  # It is not that of "D.C."


def forbids(text: str) -> bool:
    """It is false of "Dos and don'ts"."""
    return bool(_FORBIDS.search(text)) and not _BOTH_SIDES.search(text)


def permits(text: str) -> bool:
    return bool(_PERMITS.search(text)) and not _FORBIDS.search(text)


def urges(lead_in: str) -> bool:
    """True of "Remember to:" and "To clean a spill:"."""
    return bool(regex.match(english.URGES, lead_in, regex.I))


def excepts(text: str) -> bool:
    return bool(_EXCEPTS.search(text))


def heads_a_side(text: str) -> bool:
    """True of "Do", "Never" and "If it rains". It is false of a rule that is whole, such as "Never run"."""
    if len(text.split()) > _MOST_HEADING_WORDS or text.endswith((".", "!")):
        return False
    return bool(_SIDE.search(text) or opens_with_a_condition(text)) and not _BOTH_SIDES.search(text)


def opens_with_a_condition(text: str) -> bool:
    return bool(_CONDITION.match(text)) and not text.endswith("?")


def has_a_condition(text: str) -> bool:
    return bool(_CONDITION.search(text)) or sets_a_case(text)


def sets_a_case(sentence: str) -> bool:
    return opens_with_a_condition(sentence) or is_an_alternative(sentence) or bool(_OPENS_WITH_A_CASE.match(sentence))


def is_an_alternative(text: str) -> bool:
    """True of "Otherwise, sign for it." It is false of "otherwise break the law", which ends a list."""
    opening = _ALTERNATIVE.match(text)
    return opening is not None and (not text[0].islower() or "," in text[: opening.end() + 1])


def names_nothing(lead_in: str) -> bool:
    """True of "Examples:", which does not say of what."""
    return bool(_NAMES_NOTHING.fullmatch(lead_in))


def restricts(lead_in: str) -> bool:
    """Whether what it introduces could be false without it."""
    if forbids(lead_in) or excepts(lead_in) or has_a_condition(lead_in) or _LIMITS.search(lead_in):
        return True
    return any(singular(word) in GROUPS for word in words(lead_in))


def only_introduces(lead_in: str) -> bool:
    """True of "To keep the site safe, all staff must follow these rules:"."""
    rest = lead_in[purpose.end() :] if (purpose := regex.match(english.PURPOSE, lead_in)) else lead_in
    is_plain = all(word in STOP_WORDS or word in english.PLAIN_LEAD_WORDS for word in words(rest))
    return is_plain and not (forbids(rest) or excepts(rest) or _CONDITION.search(rest) or "only" in words(rest))


def qualifies(text: str) -> bool:
    """Whether it opens with an exception to the rule before it."""
    return bool(_QUALIFIES.match(text))


def without_variations(text: str) -> str:
    """A closing remark such as "(less for trainees)" does not make the rule one for trainees alone."""
    return _VARIATION.sub("", text)


def has_a_main_verb(text: str) -> bool:
    """Only auxiliaries are sure to be verbs. One inside "who ..." or "that ..." does not count."""
    for at, word in enumerate(words(text[:300])):
        if word in english.RELATIVE_WORDS:
            return False
        if at and word in AUXILIARIES - english.NOT_FINITE:
            return True
    return False


def led_into(parts: list[str]) -> str:
    """Join them, so that each part leads into the next."""
    leading = (part if part.endswith((":", "：", "?", ",")) else _FULL_STOP.sub("", part) + ":" for part in parts[:-1])
    return " ".join([*leading, *parts[-1:]])
