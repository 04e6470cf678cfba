"""Check that each value, date and address of a line is in the claims that it cites.

Trail reads units and months only in English. In other languages it still reads the figures, and compares those.
"""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from sources.language.value import Value
from sources.language.values import find_values

_FIGURE = re.compile(r"\d+(?:[.,]\d+|[\xa0\u202f' ]\d{3}(?!\d))*")
_THOUSANDS = re.compile(r"[.,\xa0\u202f' ](?=\d{3}(?!\d))")
_BARE = ("number", "ordinal")
# "One of", "both" and "the first" are as often grammar as values, so such words are left to the verifier.
_GRAMMATICAL = ("1", "2")


class Stated:
    """The values in a text."""

    def __init__(self, text: str) -> None:
        text = "".join(str(unicodedata.decimal(character, character)) for character in text)
        self.values = [(value, text[value.start : value.end]) for value in find_values(text)]
        for value, written in self.values:
            text = text[: value.start] + "\0" * len(written) + text[value.end :]
        self.loose = _figures(text)  # such as the 256 of "AES-256"
        self.bare = self.loose.union(*(_numbers(*each) for each in self.values if _lacks_a_unit(each[0])))
        self.numbers = self.bare.union(*(_numbers(*each) for each in self.values))

    def holds(self, value: Value, written: str) -> bool:
        if any(_is_same(value, written, *each) for each in self.values):
            return True
        if value.kind in ("contact", "weekday"):
            return False
        # A value with a unit may match a figure whose unit could not be read, unless the text has others of its kind.
        if value.unit and self.has_unit(value.unit):
            return False
        among = self.numbers if _lacks_a_unit(value) else self.bare
        numbers = _figures(written) or _numbers(value, written)
        return bool(numbers) and (numbers <= among or (value.kind in _BARE and value.value in among))

    def has_unit(self, unit: str) -> bool:
        return any(value.unit == unit for value, _ in self.values)


def unfounded(line: str, quotes: Sequence[str], question: str = "") -> list[str]:
    """The values of a line that its quotes lack. It may set a value of the question's against one of theirs."""
    said, quoted = Stated(line), Stated("\n".join(quotes))
    missing = [each for each in said.values if not quoted.holds(*each) and not _is_grammar(*each, quoted)]
    asked = Stated(question)
    rivals = {(value.kind, value.unit) for value, written in said.values if quoted.holds(value, written)}
    unexplained = [
        written
        for value, written in missing
        if not (asked.holds(value, written) and (value.kind, value.unit) in rivals)
    ]
    return [*unexplained, *sorted(said.loose - quoted.numbers - asked.loose)]


def _is_same(value: Value, written: str, other: Value, other_written: str) -> bool:
    if (value.kind, value.unit) != (other.kind, other.unit):
        return False
    if value.kind == "date":  # "March 2025" and "3 March" are in "3 March 2025".
        lacks_a_year = value.value.startswith("--")
        return other.value.endswith(value.value[1:]) if lacks_a_year else other.value.startswith(value.value)
    if value.value == other.value or not value.unit:
        return value.value == other.value
    low, high = sorted([Decimal(value.value), Decimal(other.value)])
    return low * 1000 == high and _figures(written) == _figures(other_written) and _is_grouped(written, other_written)


def _is_grouped(*spellings: str) -> bool:
    """True of "1.000 Euro" with "€1,000", and false of "5 mg" with "5 g"."""
    return all(_THOUSANDS.search(written) for written in spellings) and any("." in written for written in spellings)


def _is_grammar(value: Value, written: str, quoted: Stated) -> bool:
    """A writer may put "once a year" for "annually", unless the quotes name a period of their own."""
    if _figures(written):
        return False
    if value.kind in _BARE:
        return value.value in _GRAMMATICAL
    return bool(value.unit) and _numbers(value, written) <= {"1"} and not quoted.has_unit(value.unit)


def _lacks_a_unit(value: Value) -> bool:
    return value.kind in _BARE or (value.kind == "date" and value.value.isdecimal())


def _figures(text: str) -> set[str]:
    plain = (_THOUSANDS.sub("", figure).replace(",", ".") for figure in _FIGURE.findall(text))
    return {figure.lstrip("0") or "0" for figure in plain}


def _numbers(value: Value, written: str) -> set[str]:
    """The numbers by which another language might give a value: 15 for "fifteen days", and 14 for "2pm"."""
    if value.kind in _BARE:
        return _figures(written) | {value.value}
    if value.kind in ("date", "time"):
        return _figures(written) | _figures(value.value)
    without_unit = re.sub(r"[\s-]+(?:[a-z]+ )?[a-z]+$", "", written, count=1) if value.unit else ""
    spelled = (found.value for text in (without_unit, written.rpartition(" ")[0]) for found in find_values(text))
    return _figures(written) or set(spelled)
