"""Tell the row of a table whose band holds a question's amount, as "10-20 kg" holds 14 kg, from the other rows."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import regex

from sources.language.english import asking as english
from sources.language.terms import terms
from sources.language.value import Value
from sources.language.values import find_values
from wiki.search.hits import Hit

AMOUNTS = ("number", "quantity", "money")
UNIT_IN_A_HEADER = regex.compile(r"\(([^()]+)\)$")
LEAST_BANDS = 2  # One range in a column may be an estimate, and not a case.


class Band(NamedTuple):
    low: float
    high: float
    unit: str

    def holds(self, amount: Value) -> bool:
        return self.low <= float(amount.value) <= self.high


def of_other_bands(question: str, hits: Collection[Hit]) -> set[Hit]:
    """The rows that are for another weight, salary or size of order than the question gives."""
    if not (amounts := _amounts_in(question)):
        return set()
    columns: dict[tuple[object, str], dict[Hit, Band]] = defaultdict(dict)
    for hit in hits:
        for header, band in _bands_in(hit):
            columns[(hit.revision, *hit.section), header][hit] = band
    others: set[Hit] = set()
    for (_, header), bands in columns.items():
        is_named = not set(terms(header)).isdisjoint(terms(question))
        for hit, band in bands.items() if len(bands) >= LEAST_BANDS else ():
            # Only its header says what a bare number measures.
            asked = [amount for amount in amounts if amount.unit == band.unit and (band.unit or is_named)]
            if asked and not any(map(band.holds, asked)):
                others.add(hit)
    return others


def _bands_in(hit: Hit) -> Iterator[tuple[str, Band]]:
    for cell in hit.text.split("; ") if hit.is_row else ():
        header, _, said = cell.rpartition(": ")
        if band := band_in(said, header):
            yield header, band


def band_in(cell: str, header: str = "") -> Band | None:
    """None unless the whole cell is a range, or an amount with a bound."""
    amounts = _amounts_in(cell)
    form = cell.lower().strip(" .")
    for amount in reversed(amounts):
        form = f"{form[: amount.start]}#{form[amount.end :]}"
    amounts = [_with_the_unit_of(header, amount, cell) for amount in amounts]
    if len({amount.unit for amount in amounts}) != 1:
        return None
    first, last, unit = float(amounts[0].value), float(amounts[-1].value), amounts[0].unit
    ends = {
        english.BAND_BETWEEN: (first, last),
        english.BAND_UP_TO: (-math.inf, last),
        english.BAND_UNDER: (-math.inf, math.nextafter(last, -math.inf)),
        english.BAND_FROM: (first, math.inf),
        english.BAND_OVER: (math.nextafter(first, math.inf), math.inf),
    }
    return next((Band(*pair, unit) for pattern, pair in ends.items() if regex.fullmatch(pattern, form)), None)


def _with_the_unit_of(header: str, amount: Value, cell: str) -> Value:
    """Under "Weight (kg)" or "Salary (£)", a bare number has that unit."""
    if amount.unit or not (unit := UNIT_IN_A_HEADER.search(header)):
        return amount
    number = cell[amount.start : amount.end]
    readings = (*_amounts_in(f"{number} {unit[1]}"), *_amounts_in(f"{unit[1]}{number}"))
    return next((each for each in readings if each.unit), amount)


def _amounts_in(text: str) -> list[Value]:
    return [value for value in find_values(text) if value.kind in AMOUNTS]
