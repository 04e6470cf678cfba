"""Read a cell as an amount or a date."""

import re
from decimal import Decimal
from typing import NamedTuple

from sources.document import NOT_CALCULATED
from sources.language.dates import find_dates
from sources.language.english import units
from sources.language.english.computing import BLANKS
from sources.language.english.scales import CREDIT, DEBIT
from sources.language.quantities import find_quantities
from sources.readers.grid.values import SPREADSHEET_ERROR
from wiki.answers.computed.days import DaySpan

_PLAIN_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,12})?")
_QUARTER = re.compile(r"Q([1-4])[ /-]?(?:of )?(\d{4})|(\d{4})[ /-]?Q([1-4])", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"(?:[T ,]+(?:at )?\d\d?:\d\d.{0,15})?")
_AFTER_THE_NUMBER = re.compile(r".*\d[\s-]*(\D+)")
_THREE_DECIMALS = re.compile(r"(?<![\d.,])\d{1,3}\.\d{3}(?![\d.,])")
_SIDE = re.compile(rf"(.*[\d)€]) ?({DEBIT}|{CREDIT})\.?", re.IGNORECASE)
_ONE = Decimal(1)


class MeasuringUnit(NamedTuple):
    base: str = ""  # amounts can be added when they share it
    factor: Decimal = _ONE
    name: str = ""


class Measurement(NamedTuple):
    number: Decimal
    unit: MeasuringUnit = MeasuringUnit()

    def to(self, unit: MeasuringUnit) -> Decimal:
        if not self.unit.base or self.unit.factor == unit.factor:
            return self.number
        return self.number * self.unit.factor / unit.factor


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def is_untrusted(cell: str) -> bool:
    """Whether a figure belongs here, and the spreadsheet failed to give it."""
    return cell == NOT_CALCULATED or bool(SPREADSHEET_ERROR.fullmatch(cell))


def read_unit(written: str) -> MeasuringUnit | None:
    found = units.SYMBOLS.get(written) or units.NAMES.get(written.lower())
    if not found and written.upper() in units.CURRENCIES:
        found = written.upper(), _ONE
    if not found:
        return None
    return MeasuringUnit(*found, found[0] if found[0] in units.CURRENCIES and found[1] == 1 else written)


def side_of(cell: str) -> str:
    """The side of an account that an amount is marked with, as in "300 CR"."""
    return marked[2].capitalize() if (marked := _SIDE.fullmatch(cell)) else ""


def read_amount(cell: str) -> Measurement | None:
    """Read a cell that is one amount and nothing else. "10-20" and "about 40" give None."""
    if _PLAIN_NUMBER.fullmatch(cell):
        return Measurement(Decimal(cell))
    if marked := _SIDE.fullmatch(cell):  # Only its column shows which side is the negative one.
        return read_amount(marked[1])
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        inside = read_amount(cell.strip("()"))
        return inside and inside._replace(number=-inside.number)
    cell = re.sub(r"^\+|^(\D{1,3})-(?=\d)", lambda sign: f"-{sign[1]}" if sign[1] else "", cell)
    found = find_quantities(cell) if len(cell) < 60 else []
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(cell)) or found[0].kind == "ordinal":
        return None
    total, base = Decimal(found[0].value), found[0].unit
    if not base:
        return Measurement(total)
    written = _AFTER_THE_NUMBER.fullmatch(cell)
    unit = read_unit(written[1] if written else cell.split()[-1])
    if not unit or unit.base != base or base in units.CURRENCIES:
        unit = MeasuringUnit(base, _ONE, base)
    return Measurement(total / unit.factor, unit)


def read_settled(cell: str) -> Measurement | None:
    """Like `read_amount`, for a cell in which a point is known to be the decimal mark, even in "1.234 €"."""
    return read_amount(cell if _PLAIN_NUMBER.fullmatch(cell) else _THREE_DECIMALS.sub(r"\g<0>0", cell))


def read_date(cell: str, day_first: bool | None = None) -> DaySpan | None:
    if span := DaySpan.of(cell):
        return span
    if quarter := _QUARTER.fullmatch(cell):
        return DaySpan.of(f"{quarter[2] or quarter[3]}-Q{quarter[1] or quarter[4]}")
    found = find_dates(cell, day_first=day_first) if len(cell) < 60 else []
    if len(found) != 1 or found[0].start or found[0].unit or not _TIME_OF_DAY.fullmatch(cell, found[0].end):
        return None
    return DaySpan.of(found[0].value)


def as_json(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


def shown(number: Decimal, unit: MeasuringUnit) -> str:
    whole = number == number.to_integral_value()
    is_money = unit.base in units.CURRENCIES
    digits = f"{number:,.0f}" if whole else f"{number:,.2f}" if is_money else f"{number:,.6f}".rstrip("0").rstrip(".")
    if is_money and abs(number) < 1 and number != round(number, 2):
        digits = f"{number:.6f}".rstrip("0")
    return digits + ("%" if unit.base == "%" else f" {unit.name}".rstrip())
