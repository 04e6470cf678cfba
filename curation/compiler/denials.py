"""Find a rule that denies all that a shorter one says, and adds only further things that it denies."""

from itertools import takewhile

from sources.language.english import logic, synonyms
from sources.language.english.words import AUXILIARIES
from sources.language.frames import Frame
from sources.language.terms import stem
from sources.language.tokens import Token

FEWEST_WORDS = 3
EVERYONE = frozenset(map(stem, (*synonyms.EVERYONE, "anyone", "anybody")))


def deny_each_other(a: Frame, b: Frame) -> bool:
    if a.values != b.values or a.is_past or b.is_past or a.is_reported or b.is_reported:
        return False
    pairs = (a, b), (b, a)
    return any(_forbids_it_among_others(*pair) or _excepts_its_subject(*pair) for pair in pairs)


def _forbids_it_among_others(long: Frame, short: Frame) -> bool:
    """True of "Do not share it with anyone, including colleagues or family", beside "Share it with colleagues"."""
    said = _ideas(short.tokens)
    if (long.negations, short.negations) != (1, 0) or len(said) < FEWEST_WORDS or not said <= _ideas(long.tokens):
        return False
    # Not having to is no denial of being allowed to.
    if ("may" in short.obligations and not long.obligations) or not logic.CONDITIONS.isdisjoint(long.plain_words):
        return False
    is_added = False
    for token in long.tokens:
        is_added = token.text in logic.ADDING or (is_added and token.is_content)
        if not is_added and _ideas((token,)) - said:
            return False
    return not logic.ADDING.isdisjoint(long.plain_words) and _subject(long) == _subject(short)


def _excepts_its_subject(long: Frame, short: Frame) -> bool:
    """True of "All staff except the founders are eligible", beside "Founders are eligible"."""
    at = next((at for at, token in enumerate(long.tokens) if token.text in logic.EXCEPTING), None)
    if at is None or long.negations != short.negations or _ideas(long.tokens[:at]):
        return False
    rest = long.tokens[at + 1 :]
    excepted = _ideas(_before_the_verb(rest))
    return bool(excepted) and excepted == _subject(short) and _ideas(rest) == _ideas(short.tokens)


def _subject(frame: Frame) -> set[str]:
    return _ideas(_before_the_verb(frame.tokens))


def _before_the_verb(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    return tuple(takewhile(lambda token: token.text not in AUXILIARIES, tokens))


def _ideas(tokens: tuple[Token, ...]) -> set[str]:
    return {stem(token.text) for token in tokens if token.is_content} - EVERYONE
