"""The scale in which figures are given: "£000", "(in millions)", "$'000"."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from sources.language.english import scales as english
from sources.language.english import units
from sources.language.value import any_of

_NAMED = {name: base for name, (base, size) in units.NAMES.items() if base in units.CURRENCIES and size == 1}
_NAMED |= english.CURRENCY_NAMES
_FACTORS = {name.removesuffix("s"): factor for factor, name in english.NAMES.items()} | english.SHORT
_SIGN = rf"(?P<currency>(?-i:{any_of(units.CURRENCY_SIGNS)}))"
_CURRENCY = rf"(?:{_SIGN}|(?P<currency>{any_of(_NAMED)}))"
_WORD = rf"(?P<size>{any_of(name.removesuffix('s') for name in english.NAMES.values())})s?"
_ZEROS = r"(?P<size>000(?:[,'’]000)?)(?:['’]?s)?"
_ENDS = r"(?= ?(?:[)\].,;:*]|$)| (?:except|unless|and|[(–—-]))"
_SCALE = regex.compile(
    r"(?<![\w'’]|\d[,.]|(?<!\d{3})\d )(?:in )?(?:"
    rf"{_SIGN}(?: in | ?)(?:{_WORD}|['’‘]?{_ZEROS}|(?P<size>{any_of(english.SHORT)}))"
    rf"|{_CURRENCY},? in {_WORD}"
    rf"|(?<=^|[(\[]|\bin |[,:–—-] )(?:{_WORD}|['’‘]?{_ZEROS}) (?:of )?{_CURRENCY}"
    rf"|(?P<size>[km]){_SIGN}"
    rf"|(?:(?<=^|[(\[]|\bin ){_WORD}|(?:['’‘]|(?<=[(\[]|\bin )|(?=000['’]?s)){_ZEROS})(?: omitted)?{_ENDS}"
    rf")(?![\w'’]|[.,]\d)",
    regex.I,
)


class Scale(NamedTuple):
    factor: int
    currency: str = ""

    def __str__(self) -> str:
        return f"in {english.NAMES[self.factor]}" + (f" of {self.currency}" if self.currency else "")


def scale_in(text: str) -> Scale | None:
    if not (match := _SCALE.search(text)) or regex.search(english.ONLY_ROUNDS, text[: match.start()], regex.I):
        return None
    size, currency = match["size"].lower(), match["currency"] or ""
    factor = _FACTORS.get(size) or 10 ** size.count("0")
    return Scale(factor, units.CURRENCY_SIGNS.get(currency) or _NAMED.get(currency.lower(), ""))


def gives_only_scales(cells: Sequence[str]) -> bool:
    """True of a table's row that has a scale, and no figure."""
    return not any(regex.search(r"[1-9]", cell) for cell in cells) and any(map(scale_in, cells))


def without_scale(name: str) -> str:
    """A column's name alone: "Revenue", from "Revenue (£000)"."""
    return regex.sub(r" ?[(\[][)\]]", "", _SCALE.sub("", name)).strip(" ,")
