"""Show that two texts differ only in spelling, punctuation, grammar or the style of a citation.

The two are walked through together, and each difference must be explained by a rule. What no rule explains is a
change. So in a language other than English, only punctuation and capitals may differ.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import regex

from sources.language.english import grammar, numbers
from sources.language.english.dictionary import dictionary
from sources.language.english.logic import CONDITIONS, NEGATIONS, OBLIGATIONS
from sources.language.english.spelling import SPELLINGS
from sources.language.english.words import DETERMINERS, REFERENCE_WORDS, STOP_WORDS
from sources.language.terms import UNSPACED, singular, stem
from sources.language.typography import spelling

# A provision's number with its subsections, in brackets or not: "164.312(d)", "164.312d", "12(a)(2)(iv)".
CITATION = regex.compile(r"\b\d+(?:\.\d+)*(?:\([a-z]{1,4}\)|(?<=\.\d{3,})[a-z](?![a-z]))(?:\(\w{1,4}\)|\w)*")
TRAILING_CITATION = regex.compile(rf"(.+?)(?: - |: |, | \()({CITATION.pattern})\)?", regex.S)
LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
TOKEN = regex.compile(
    rf"(?P<kept>{CITATION.pattern}|\.?\d+(?:[.,:]\d+)*['\"]?|{LETTER}+(?:(?:['./@_]|://){LETTER}+)*)"
    # A dash beside a number may be a sign or a range, and a mark before a word may be part of a command or a path.
    r"|(?<=\p{L})-(?=\w)|(?<=\d)-(?=\p{L})|(?<=\D )-(?= )|(?<= )-(?= \D)"
    r"|[,;:.!](?![\w/])|(?<=\w)[,;:.!]|['\"()\[\]«»、。「」©®™\s]|(?P<kept>.)",
    regex.V1 | regex.S,
)
ARITHMETIC = regex.compile(r"[+×÷=*^]| [/-] \(|\) ?[/-]|/\(")
INITIALS = regex.compile(r"\p{L}(?:\.\p{L})+")
GROUPED_DIGITS = regex.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
NUMBER_WORDS = {word: str(number) for word, number in (numbers.SMALL | numbers.TENS).items()}
WEIGHTY = NEGATIONS | CONDITIONS | OBLIGATIONS.keys() | NUMBER_WORDS.keys()  # Never taken for a slip of the hand.
MOST_JOINED = 3
FEWEST_SHOUTED = 5  # Fewer words in capitals may all be abbreviations.
LONG_WORD = 8  # A shorter name is too easily another name with one letter changed.
RARE, MORE_COMMON = 300, 10  # Uses that the dictionary has counted, and a factor of them.


class Word(NamedTuple):
    text: str  # In lower case, and without apostrophes.
    written: str


Step = tuple[int, int]  # How many words a rule accounts for, in the one text and in the other.


class Place(NamedTuple):
    """A position in a text."""

    words: list[Word]
    at: int

    def word(self, ahead: int = 0) -> Word:
        at = self.at + ahead
        return self.words[at] if 0 <= at < len(self.words) else Word("", "")

    def text(self, ahead: int = 0) -> str:
        return self.word(ahead).text

    def phrase(self, length: int) -> tuple[str, ...]:
        return tuple(map(self.text, range(length)))


def is_rewording(old: str, new: str) -> bool:
    if old == new:
        return True
    old, new = spelling(old), spelling(new)
    if ARITHMETIC.search(old) and regex.findall(r"[()]\w*", old) != regex.findall(r"[()]\w*", new):
        return False
    before, after = _words(old), _words(new)
    if len(before) == len(after) and _can_be_walked(before, after, _same_word):
        return True
    return _can_be_walked(before, after, _english_steps) and _is_english(after)


def american(word: str) -> str:
    """For a word in lower case and in the singular."""
    for pattern, replacement in SPELLINGS:
        word = regex.sub(pattern, replacement, word)
    return word


def _words(text: str) -> list[Word]:
    if cited := TRAILING_CITATION.fullmatch(text):
        text = f"{cited[2]} {cited[1]}"
    found = []
    for written in filter(None, (match["kept"] for match in TOKEN.finditer(text))):
        if CITATION.fullmatch(written):
            found += [Word(part, part) for part in regex.findall(r"[\d.]+|[a-z]+|[A-Z]+", written)]
            continue
        plain = written.lower().replace(".", "") if INITIALS.fullmatch(written) else written.lower()
        for short, long in grammar.CONTRACTIONS if "'" in plain else ():
            plain = plain.replace(short, long)
        found += [Word(part if part[0].isdigit() else part.replace("'", ""), written) for part in plain.split()]
    return found


def _can_be_walked(old: list[Word], new: list[Word], steps: Callable[[Place, Place], Iterator[Step]]) -> bool:
    waiting, seen = [(0, 0)], {(0, 0)}
    while waiting:
        at, new_at = waiting.pop()
        if (at, new_at) == (len(old), len(new)):
            return True
        reached = {(at + left, new_at + right) for left, right in steps(Place(old, at), Place(new, new_at))} - seen
        waiting += [place for place in reached if place[0] <= len(old) and place[1] <= len(new)]
        seen |= reached
    return False


def _same_word(old: Place, new: Place) -> Iterator[Step]:
    if old.text() and old.text() == new.text() and not _capitals_matter(old, new):
        yield 1, 1


def _capitals_matter(old: Place, new: Place) -> bool:
    """They do in a unit ("5 Mb"), in a path, and where they make a name of a small word ("IT", "US")."""
    one, other = old.word().written, new.word().written
    if one == other or one.lower() != other.lower():
        return False
    is_a_unit = old.text(-1)[-1:].isdigit() and len(one) <= 4
    is_a_name = len(one) > 1 and old.text() in STOP_WORDS - WEIGHTY and one.isupper() != other.isupper()
    return is_a_unit or (is_a_name and not _is_shouted(old if one.isupper() else new)) or "/" in one or "_" in one


def _is_shouted(place: Place) -> bool:
    """In a text that is all in capitals, as a contract's disclaimers are, they mark no word as a name."""
    return len(place.words) >= FEWEST_SHOUTED and all(word.written == word.written.upper() for word in place.words)


def _english_steps(old: Place, new: Place) -> Iterator[Step]:
    yield from _same_word(old, new)
    yield from _either_way(old, new)
    yield from ((left, right) for right, left in _either_way(new, old))
    are_two_words = old.text() != new.text() and old.text().isalpha() and new.text().isalpha()
    if are_two_words and (_is_respelled(old.text(), new.text()) or _is_inflected(old, new) or _is_corrected(old, new)):
        yield 1, 1


def _is_respelled(old: str, new: str) -> bool:
    one, other = singular(old), singular(new)
    return (one == old) == (other == new) and american(one) == american(other)


def _either_way(one: Place, other: Place) -> Iterator[Step]:
    """The rules that hold whichever of the two texts is the newer."""
    if _is_idle(one, other):
        yield 1, 0
    for phrase, alternative in _alternatives().get(one.text(), ()):
        if one.phrase(len(phrase)) == phrase and other.phrase(len(alternative)) == alternative:
            yield len(phrase), len(alternative)
    for length in range(2, MOST_JOINED + 1):
        if _is_joined(one.phrase(length), other.text()):
            yield length, 1
    digits = one.text().replace(",", "") if GROUPED_DIGITS.fullmatch(one.text()) else NUMBER_WORDS.get(one.text())
    if digits and digits == other.text():
        yield 1, 1
    tens, ones = numbers.TENS.get(one.text()), numbers.SMALL.get(one.text(1), 0)
    if tens and 0 < ones < 10 and other.text() == str(tens + ones):
        yield 2, 1
    if digits and one.text().isalpha() and digits == one.text(1) and other.text() in (digits, one.text()):
        yield 2, 1  # "thirty (30)"


@cache
def _alternatives() -> dict[str, list[tuple[tuple[str, ...], tuple[str, ...]]]]:
    """Each phrase with each that may stand for it, by its first word."""
    found: dict[str, list[tuple[tuple[str, ...], tuple[str, ...]]]] = {}
    for phrases in grammar.ALTERNATIVES:
        for phrase in phrases:
            found.setdefault(phrase[0], []).extend((phrase, other) for other in phrases if other != phrase)
    return found


def _is_idle(one: Place, other: Place) -> bool:
    """A small word that is typed twice, an article that only one text has, or the "that" of "ensure that they"."""
    word, following = one.text(), one.text(1)
    if word == one.text(-1) and word in STOP_WORDS - WEIGHTY:
        return True
    if word == "that":
        return following in grammar.ARTICLES | grammar.SUBJECTS
    is_a_label = (one.at and one.word().written == "A") or one.text(-1) in REFERENCE_WORDS or not following
    is_swapped = not grammar.ARTICLES.isdisjoint((other.text(), other.text(-1)))  # "A manager" is not "the manager".
    return word in grammar.ARTICLES and not (is_a_label or is_swapped or following in grammar.CHANGED_BY_AN_ARTICLE)


def _is_joined(parts: tuple[str, ...], whole: str) -> bool:
    """True of "log in" and "login", but not of "not able" and "notable"."""
    if not whole.isalpha() or not all(parts) or "".join(parts) != whole or parts[0] in ("a", "in", "may", *NEGATIONS):
        return False
    return stem(whole) not in map(stem, grammar.CLOSED_FOR_A_REASON)


def _is_inflected(old: Place, new: Place) -> bool:
    """A verb is made to agree with its subject or its auxiliary. Its tense stays, and so does a noun's number."""
    before, after, previous = old.text(), new.text(), new.text(-1)
    if stem(before) != stem(after):
        return False
    if previous in grammar.BEFORE_AN_INFINITIVE:
        return before.endswith(("ing", "ed")) and not after.endswith(("ing", "ed", "s"))
    if previous in grammar.BEFORE_A_PARTICIPLE:
        return after in (f"{before}d", f"{before}ed")
    follows_a_name = new.word(-1).written.istitle() and new.word().written.islower() and new.at > 1
    has_an_object = new.text(1) in DETERMINERS and previous not in STOP_WORDS
    is_a_verb = previous in grammar.SUBJECTS or has_an_object or (follows_a_name and new.text(-2) not in STOP_WORDS)
    return is_a_verb and singular(before) == singular(after)


def _is_corrected(old: Place, new: Place) -> bool:
    """One slip of the hand is mended: what was no word, or hardly one, has become a word."""
    wrong, right = old.text(), new.text()
    if not _differ_by_a_letter(wrong, right) or not WEIGHTY.isdisjoint((wrong, right)):
        return False
    may_be_a_name = not new.word().written.islower() and right not in STOP_WORDS
    if (may_be_a_name and len(right) < LONG_WORD) or (len(wrong) < 4 and right not in STOP_WORDS):
        return False
    uses, right_uses = (dictionary().get(word, 0) for word in (wrong, right))
    if not uses:
        return bool(right_uses)
    is_inside = len(wrong) >= LONG_WORD - 1 and wrong[-2:] == right[-2:]  # "Licensee" is no slip for "license".
    return is_inside and uses < RARE and right_uses >= MORE_COMMON * uses


def _differ_by_a_letter(wrong: str, right: str) -> bool:
    """Never by the first, which tells "atypical" from "typical", nor by the "s" of a plural."""
    shared = len(list(takewhile(bool, map(str.__eq__, wrong, right))))
    wrong, right = wrong[shared:], right[shared:]
    is_swapped = wrong[1::-1] + wrong[2:] == right
    is_mistyped = wrong[1:] in (right, right[1:]) or wrong == right[1:]
    return shared > 0 and {wrong, right} != {"", "s"} and (is_swapped or is_mistyped)


def _is_english(words: list[Word]) -> bool:
    known = [word.text in dictionary() for word in words if word.text.isalpha() and not word.written.isupper()]
    return 3 * sum(known) >= 2 * len(known)
