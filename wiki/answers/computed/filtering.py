"""Choose the rows that pass a query's filters."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from sources.language.english.numbers import counted
from tenants.errors import Refusal
from wiki.answers.computed.cells import is_blank, is_untrusted, read_amount, read_date
from wiki.answers.computed.query import Filter
from wiki.answers.computed.results import Input
from wiki.answers.computed.tables import ClaimTable, TableColumn, TableRow, commonest_unit
from wiki.answers.computed.vocabulary import as_label

_COMPARISONS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}
_MONTH_OF_ANY_YEAR = re.compile(r"--\d\d")

Bounds = tuple[Any, Any]  # the least and the greatest that a value covers: a month covers many days


class Untrusted(Exception):
    """A value that the result depends on is a spreadsheet's error, was never calculated, or has another `cause`."""

    def __init__(self, rows: Sequence[TableRow], column: TableColumn, cause: str = "") -> None:
        label = column.table.label.at
        self.inputs = [Input(row.claim, row.cells[label], row.cells[column.at]) for row in rows]
        cause = cause or (
            f"{column.name} is “{rows[0].cells[column.at]}” in "
            f"{counted(len(rows), 'row')} of {rows[0].place.source}. Open the file in a spreadsheet, "
            "calculate or mend its formulas, and upload it again."
        )
        super().__init__(f"There is no sure result, because {cause}")


def select(table: ClaimTable, filters: Sequence[Filter], notes: list[str]) -> list[TableRow]:
    """Rows that a filter cannot judge are left out, and `notes` says so."""
    rows = table.rows
    # Words first: they may narrow a table of several currencies to one.
    for wanted in sorted(filters, key=lambda found: table.column(found.column).type == "number"):
        column = table.column(wanted.column)
        if wanted.test in ("blank", "not_blank"):
            rows = [row for row in rows if is_blank(row.cells[column.at]) == (wanted.test == "blank")]
        elif column.type in ("number", "date") and wanted.test != "contains":
            rows = _compare(readable(rows, column, notes), column, wanted)
        else:
            rows = _match(rows, column, wanted, notes)
    return rows


def readable(rows: list[TableRow], column: TableColumn, notes: list[str]) -> list[TableRow]:
    """The rows that have a value of the column's type."""
    readers: dict[str, Callable[[TableRow], Any]] = {"number": column.amount, "date": column.date}
    read = readers.get(column.type, lambda row: not is_blank(row.cells[column.at]))
    kept = [row for row in rows if read(row)]
    if len(kept) < len(rows):
        if untrusted := [row for row in rows if is_untrusted(row.cells[column.at])]:
            raise Untrusted(untrusted, column)
        found = dict.fromkeys(row.cells[column.at] for row in rows if not read(row))
        examples = ", ".join(f"“{cell[:30]}”" if cell else "blank" for cell in list(found)[:3])
        notes.append(f"Left out: {counted(len(rows) - len(kept), 'row')} with no usable {column.name} ({examples}).")
    return kept


def _match(rows: list[TableRow], column: TableColumn, wanted: Filter, notes: list[str]) -> list[TableRow]:
    values = set(map(as_label, wanted.values))
    cells = {row.cells[column.at] for row in rows}
    if wanted.test == "contains":
        passing = {cell for cell in cells if any(value in as_label(cell) for value in values)}
    elif wanted.test in ("is", "is_not"):
        passing = {cell for cell in cells if (as_label(cell) in values) == (wanted.test == "is")}
    else:
        raise Refusal(f"{column.name} holds text, so it cannot be tested with “{wanted.test}”.")
    kept = [row for row in rows if row.cells[column.at] in passing]
    if wanted.test == "is_not" and (blanks := sum(is_blank(row.cells[column.at]) for row in kept)):
        notes.append(f"Included: {counted(blanks, 'row')} with no {column.name}.")
    return kept


def _compare(rows: list[TableRow], column: TableColumn, wanted: Filter) -> list[TableRow]:
    found, limits = (_amounts if column.type == "number" else _dates)(rows, column, wanted.values)
    verdicts = {}
    for bounds in set(found):
        first, last = (_passes(value, wanted.test, limits) for value in bounds)
        if first != last or any(bounds[0] < low <= high < bounds[1] for low, high in limits):
            raise Refusal(f"{column.name} is not exact enough to tell whether {wanted}.")
        verdicts[bounds] = first
    return [row for row, bounds in zip(rows, found, strict=True) if verdicts[bounds]]


def _passes(value: Any, test: str, limits: list[Bounds]) -> bool:
    if test == "between":
        return min(limits)[0] <= value <= max(limits)[1]
    if test in _COMPARISONS:
        return _COMPARISONS[test](value, limits[0][test in ("above", "at_most")])
    return any(low <= value <= high for low, high in limits) == (test == "is")


def _amounts(rows: list[TableRow], column: TableColumn, values: Sequence[str]) -> tuple[list[Bounds], list[Bounds]]:
    limits = [amount for value in values if (amount := read_amount(value.strip()))]
    if len(limits) < len(values):
        raise Refusal(f"{column.name} holds numbers, and “{', '.join(values)}” is not one.")
    amounts = [amount for row in rows if (amount := column.amount(row))]
    if len(bases := {amount.unit.base for amount in (*amounts, *limits)} - {""}) > 1:
        raise Refusal(f"Amounts in {' and '.join(sorted(bases))} cannot be compared.")
    unit = commonest_unit(amounts)
    if not unit.base and any(limit.unit.factor != 1 for limit in limits):
        raise Refusal(f"{column.name} states no unit, so it cannot be compared with {values[0]}.")
    return [(n := amount.to(unit), n) for amount in amounts], [(n := limit.to(unit), n) for limit in limits]


def _dates(rows: list[TableRow], column: TableColumn, values: Sequence[str]) -> tuple[list[Bounds], list[Bounds]]:
    spans = [span for row in rows if (span := column.date(row))]
    if any(map(_MONTH_OF_ANY_YEAR.fullmatch, values)):
        years = {span.first.year for span in spans} or {2000}
        if len(years) > 1:
            raise Refusal(f"{column.name} covers several years, so a month needs its year.")
        values = [value.replace("--", f"{min(years):04}-") for value in values]
    limits = [span for value in values if (span := read_date(value.strip()))]
    if len(limits) < len(values):
        raise Refusal(f"{column.name} holds dates. Write one as 2025-03-15, 2025-03, 2025-Q1 or 2025.")
    return [span[:2] for span in spans], [limit[:2] for limit in limits]
