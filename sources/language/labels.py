"""The numbers that clauses show ("7.2", "(b)", "Article 7"), and the words by which a text refers to one."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from sources.language.english import clauses as english
from sources.language.english import units
from sources.language.english.words import STOP_WORDS

_ROMAN = (("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50), ("xl", 40))
_SMALL_ROMAN = (("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))
_LARGEST_SPELLED = 3999  # Letters and Roman numerals grow with their value.
_PART = regex.compile(r"\d{1,9}|(?<!\p{L})(?:[ivxl]+|[IVXL]+|([A-Za-z])\1?)(?!\p{L})")
_IN_BRACKETS = r"\((?:\d{1,3}|[A-Za-z]|[a-z]{2}|[ivxl]{3,6})\)"
_DOTTED = rf"(?:\d{{1,3}}|[A-Z])(?:\.\d{{1,3}})+(?:{_IN_BRACKETS})*"
_NUMBER = rf"(?:{_DOTTED}|(?:\d{{1,3}}[A-Za-z]?|[IVXL]{{1,7}}|[A-Z])(?:{_IN_BRACKETS})*)"
_TYPED = regex.compile(
    rf"(?P<label>(?i:{english.CLAUSE_WORD}|{english.STEP_WORD}) ?{_NUMBER}[.:]?)(?: [-–—:|])?(?: (?=[^\p{{Ll}}])|$)"
    rf"|(?P<label>{_DOTTED}[.)]?|{_IN_BRACKETS}|(?:\d{{1,3}}|[A-Za-z]|[ivxl]{{2,6}}|[IVXL]{{2,6}})[.)]"
    r"|\d{1,2}(?= \p{Lu}))(?: [-–—|])? (?=\S)(?!\d{3}[-.]\d{4}\b)"  # "(217) 555-0134" is a telephone number.
)
_NETWORK_ADDRESS = regex.compile(r"(?=[\d.]*?(?:\.0\b|\d{3}))\d+(?:\.\d+){3}\b")  # No clause is numbered 0 or 168.
_REFERENCE = regex.compile(
    rf"(?<!\w)(?P<word>(?i:{english.REFERRING_WORD})) ?"
    rf"(?P<number>(?:{_DOTTED}(?:\.?[a-z](?!\w))?|{_NUMBER}|{_IN_BRACKETS})(?: ?{_IN_BRACKETS})*)(?![\w-]|\.\d)"
    rf"(?:,? (?i:paragraph|para\.?|item) (?P<within>\d{{1,3}}|{_IN_BRACKETS})(?!\w|\.\d))?"
)
_BARE_REFERENCE = regex.compile(rf"(?<![\w.\p{{Sc}}])(?:{_DOTTED}|\d{{1,3}})(?: ?{_IN_BRACKETS})*(?![\w%]|\.\d)")
_OF_ANOTHER = regex.compile(english.OF_ANOTHER_DOCUMENT)
_WORD = regex.compile(r"\p{L}{3,}|§")


class Count(NamedTuple):
    """One way to read a label. "(i)" has two: the ninth letter and the first numeral."""

    style: str  # the label of the first in its sequence: "(a)", "1.1"
    within: tuple[str, ...]  # the parts before the last
    value: int

    def follows(self, other: "Count") -> bool:
        return self == other._replace(value=other.value + 1)


class TypedLabel(NamedTuple):
    label: str
    length: int  # with the space or dash after it


class ClauseReference(NamedTuple):
    start: int
    end: int
    parts: tuple[str, ...]
    word: str  # "clause" or "article". Empty for a bare "7.2(b)".


def letters(number: int) -> str:
    """After z comes aa, and then bb, as in Word."""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    return chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)


def roman(number: int) -> str:
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    written = ""
    for sign, value in (*_ROMAN, *_SMALL_ROMAN):
        times, number = divmod(number, value)
        written += sign * times
    return written


_ROMAN_VALUES = {roman(number): number for number in range(1, 90)}


def parts_of(label: str) -> tuple[str, ...]:
    """Equal for "7.2(b)", "7.2 b" and "Clause 7.2.B"."""
    return tuple(part[0].lower().lstrip("0") or "0" for part in _PART.finditer(label))


def key_of(label: str) -> tuple[str, ...]:
    """Equal for "Article VII" and "article 7" too."""
    first, *rest = parts_of(label) or ("",)
    return (str(_ROMAN_VALUES.get(first, first)), *rest) if first else ()


def counts_of(label: str) -> list[Count]:
    if not (found := list(_PART.finditer(label))):
        return []
    last = found[-1]
    values = {"1": int(last[0])} if last[0].isdecimal() else {}
    if (folded := last[0].lower()) in _ROMAN_VALUES:
        values["i"] = _ROMAN_VALUES[folded]
    if folded.isalpha() and len(set(folded)) == 1:
        values["a"] = ord(folded[0]) - ord("a") + 1 + 26 * (len(folded) - 1)
    before, after = _PART.sub("1", label[: last.start()]).lower(), label[last.end() :].rstrip(".:")
    return [
        Count(before + (first.upper() if last[0].isupper() else first) + after, parts_of(label)[:-1], value)
        for first, value in values.items()
    ]


def word_of(label: str) -> str:
    """The word that a label opens with, such as "article"."""
    word = _WORD.match(label)
    return word[0].lower() if word and not _PART.fullmatch(word[0]) else ""


def is_whole(label: str) -> bool:
    """True of "7.2" and "Article 7", which are cited as they stand, unlike "(b)"."""
    return len(parts_of(label)) != 1 or bool(word_of(label))


def is_in(clause: str, reference: ClauseReference) -> bool:
    """Whether a clause is the one referred to, or a part of it. "Part 2, Section 7" is also plain "section 7"."""
    pieces = clause.split(", ")
    keys = (key_of(" ".join(pieces[at:])) for at in range(len(pieces)))
    return any(key[: len(reference.parts)] == reference.parts for key in keys)


def named(clause: str) -> str:
    return clause if word_of(clause) else f"clause {clause}"


def typed_label(text: str) -> TypedLabel | None:
    """What may be a label at the start of a text. Only its neighbours can show that it is one."""
    if not (match := _TYPED.match(text)) or _NETWORK_ADDRESS.match(text):
        return None
    word = text[match.end() :].partition(" ")[0].rstrip(".,;:")
    is_unit = word.lower() not in STOP_WORDS and (word in units.SYMBOLS or word in units.NAMES)
    return None if is_unit and match["label"][-1].isdigit() else TypedLabel(match["label"], match.end())


def own_references(text: str) -> Iterator[ClauseReference]:
    """Those that are not to another document, as "section 3 of the Act" is."""
    return (each for each in references_in(text) if not is_of_another_document(text, each))


def is_of_another_document(text: str, reference: ClauseReference) -> bool:
    return bool(_OF_ANOTHER.match(text, reference.end))


def references_in(text: str, *, bare: bool = False) -> Iterator[ClauseReference]:
    """Such as "clause 7.2(b)" and "§ 7.2, paragraph 1". With `bare`, also a "7.2(b)" that has no word before it."""
    worded = list(_REFERENCE.finditer(text))
    for match in worded:
        if not text[match.start("number") - 1].isalpha() or match["number"][0].isdigit():  # "PARTS" is no part S.
            parts = key_of(f"{match['number']} {match['within'] or ''}")
            yield ClauseReference(*match.span(), parts, match["word"].lower())
    for match in _BARE_REFERENCE.finditer(text) if bare and not worded else ():
        if len(parts := key_of(match[0])) > 1:
            yield ClauseReference(*match.span(), parts, "")
