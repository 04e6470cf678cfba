"""Formulas that were saved with no true result. Programs that cannot calculate, such as XlsxWriter, store a 0."""

import ast
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from sources.document import NOT_CALCULATED
from sources.readers.workbook.sheets import Address, Sheet, Workbook

_ARITHMETIC = re.compile(r"[A-Z0-9_.,:()+\-*/ ]{1,2000}")
_RANGE = re.compile(r"([A-Z]{1,3}\d{1,7}):([A-Z]{1,3}\d{1,7})")
_CELL = re.compile(r"[A-Z]{1,3}\d{1,7}")
_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "SUM": lambda numbers: sum(numbers, Decimal(0)),
    "AVERAGE": lambda numbers: sum(numbers, Decimal(0)) / len(numbers),
    "MIN": min,
    "MAX": max,
    "ROUND": lambda numbers: numbers[0].quantize(Decimal(1).scaleb(-numbers[1]), ROUND_HALF_UP),
}
_ROUNDING_ERROR = Decimal("1e-7")  # What is left of the difference between two stored numbers that are equal.
_MOST_CELLS_READ = 2_000_000  # In one sheet. Running totals would otherwise take time quadratic in its length.


class _TooHard(Exception):
    """The formula is more than arithmetic on the numbers of its own sheet."""


def settle_formulas(workbook: Workbook) -> list[str]:
    """Work out the doubtful formulas that are plain arithmetic, and mark the rest. Returns the notes on them."""
    zeros_are_true = workbook.is_calculated
    if zeros_are_true is None:
        zeros_are_true = any(sheet.has_results for sheet in workbook.sheets)
    notes = []
    for sheet in workbook.sheets:
        calculator, is_changed, is_marked = _Calculator(sheet, zeros_are_true=zeros_are_true), False, False
        for row, column in sheet.doubtful_formulas:
            saved, result = sheet.get((row, column)), calculator.result((row, column))
            is_changed |= result is not None and result != saved.value
            is_marked |= result is None
            sheet.put(row, column, saved._replace(value=NOT_CALCULATED if result is None else result))
        opening = f"Some formulas in the sheet “{sheet.name}” have no saved result"
        if is_marked:
            notes.append(f"{opening}, and give no value. Open the file in a spreadsheet, save it and upload it again.")
        elif is_changed:
            notes.append(f"{opening}. Trail worked them out.")
    return notes


class _Calculator:
    def __init__(self, sheet: Sheet, *, zeros_are_true: bool) -> None:
        self.sheet, self.zeros_are_true = sheet, zeros_are_true
        self.known: dict[Address, Decimal | None] = {}
        self.allowance = _MOST_CELLS_READ

    def result(self, address: Address) -> Decimal | None:
        """Even a trusted 0 is checked, because a spreadsheet may save such a file again without calculating it."""
        if address not in self.known:
            # This stands for a formula that is too hard, or that leads back to itself.
            self.known[address] = Decimal(0) if self.zeros_are_true and self.sheet.get(address).value == 0 else None
            formula = self.sheet.doubtful_formulas[address].lstrip("=").replace("$", "").strip().upper()
            with suppress(_TooHard, SyntaxError, ArithmeticError, LookupError, ValueError, RecursionError):
                if _ARITHMETIC.fullmatch(formula):
                    result = self._value(ast.parse(_RANGE.sub(r"\1_\2", formula), mode="eval").body)
                    self.known[address] = result if abs(result) > _ROUNDING_ERROR else Decimal(0)
        return self.known[address]

    def _value(self, node: Any) -> Decimal:
        match node:
            case ast.Constant(value=int() | float() as typed):
                return Decimal(str(typed))
            case ast.BinOp(left=left, op=sign, right=right):
                return _OPERATORS[type(sign)](self._value(left), self._value(right))
            case ast.UnaryOp(op=sign, operand=operand):
                return _OPERATORS[type(sign)](self._value(operand))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _FUNCTIONS[name]([number for argument in arguments for number in self._numbers(argument)])
            case ast.Name(id=name) if _CELL.fullmatch(name):
                row, column = coordinate_to_tuple(name)
                if (number := self._number_at((row, column))) is not None:
                    return number
                if column not in self.sheet.rows.get(row, {}):
                    return Decimal(0)
        raise _TooHard

    def _numbers(self, node: Any) -> list[Decimal]:
        if not isinstance(node, ast.Name) or not _RANGE.fullmatch(area := node.id.replace("_", ":")):
            return [self._value(node)]
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(area))
        size = (bottom - top + 1) * (right - left + 1)
        if top > bottom or left > right or size > self.allowance:
            raise _TooHard
        self.allowance -= size
        cells = (self._number_at((row, at)) for row in range(top, bottom + 1) for at in range(left, right + 1))
        return [number for number in cells if number is not None]

    def _number_at(self, address: Address) -> Decimal | None:
        """There is none in a cell that is empty or holds text."""
        if address in self.sheet.doubtful_formulas:
            if (result := self.result(address)) is None:
                raise _TooHard
            return result
        value = self.sheet.get(address).value
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return Decimal(str(value))
        if isinstance(value, list) or (isinstance(value, str) and not value.startswith("#")):
            return None
        raise _TooHard
