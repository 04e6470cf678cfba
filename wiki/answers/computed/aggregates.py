"""The operations on a table's rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from statistics import median
from typing import Any, NamedTuple

from sources.language.english.numbers import counted
from sources.language.english.scales import CREDIT, DEBIT
from tenants.errors import Refusal
from wiki.answers.computed.cells import MeasuringUnit, as_json, shown
from wiki.answers.computed.days import period_of
from wiki.answers.computed.filtering import readable, select
from wiki.answers.computed.overlaps import Overlap, find_overlap, without_copies, without_views
from wiki.answers.computed.query import Calculation, Query
from wiki.answers.computed.results import MAX_NAMES_IN_TEXT, Input, Result, listed
from wiki.answers.computed.sides import side_in, sides_to_net
from wiki.answers.computed.tables import ClaimTable, Place, TableColumn, TableRow, commonest_unit
from wiki.answers.computed.vocabulary import as_label

_REDUCERS: dict[Calculation, Callable[[list[Any]], Any]] = {
    Calculation.SUM: lambda numbers: sum(numbers, Decimal(0)),
    Calculation.MEAN: lambda numbers: sum(numbers) / len(numbers),
    Calculation.MEDIAN: median,
    Calculation.MINIMUM: min,
    Calculation.MAXIMUM: max,
}
_MERGED = "An amount that is merged over several rows was counted once."
_ARITHMETIC = (Calculation.SUM, Calculation.MEAN, Calculation.MEDIAN)


class Figure(NamedTuple):
    value: Any
    text: str
    rows: list[TableRow]  # the deciding ones first


def aggregate(query: Query, table: ClaimTable, today: date) -> Result:
    table, views = without_views(table)
    notes = [f"Left out: {place.full_name}, which only repeats some of these rows." for place in views]
    result = _Aggregation(query, table, today, notes).run()
    if overlap := find_overlap(table):
        return _each_apart(query, table, today, overlap, result)
    if len(once := without_copies(table)) < len(table.rows):
        other = _Aggregation(query, ClaimTable([column.name for column in table.columns], once), today).run()
        if other.value != result.value:
            copies = counted(len(table.rows) - len(once), "row")
            text = f"There is no single result: another table repeats {copies}, with the same {table.label.name}."
            text += f"\nIf each counts once: {other.text}\nIf every copy counts: {result.text}"
            return replace(result, value=None, text=text, outcomes=[other.value, result.value])
    return result


def _each_apart(query: Query, table: ClaimTable, today: date, overlap: Overlap, together: Result) -> Result:
    """One result for each part of a table whose parts must not be taken together."""
    results: dict[Place, Result] = {}
    for place in table.places[:MAX_NAMES_IN_TEXT]:
        with suppress(Refusal):
            results[place] = _Aggregation(query, table.at([place]), today).run()
    if not results:
        raise Refusal(f"{overlap.reason}, and neither gives a result alone.")
    first, *others = results.values()
    # Equal sums of two different things are no sum of both.
    may_agree = overlap.are_versions or query.operation != Calculation.SUM or first.value == together.value
    if may_agree and len(table.places) <= MAX_NAMES_IN_TEXT and all(other.value == first.value for other in others):
        text = f"{first.text} {overlap.reason}, and were not added together."
        return replace(first, text=text, considered=together.considered)
    inputs = [result.inputs[0] for result in results.values() if result.inputs]
    reason = f"There is no single result, because {overlap.reason}.{' [1]' * bool(inputs)}"
    lines = [f"{place.full_name}: {r.text.splitlines()[0].removesuffix(' [1]')}" for place, r in results.items()]
    text = "\n".join([reason, *lines, "Name the one that you mean."])
    outcomes = [result.value for result in results.values()]
    return replace(together, value=None, text=text, inputs=[*inputs, *together.inputs], outcomes=outcomes)


class _Aggregation:
    def __init__(self, query: Query, table: ClaimTable, today: date, notes: Sequence[str] = ()) -> None:
        self.query, self.table, self.today = query, table, today
        self.label = table.column(query.label) if query.label else table.label
        self.column = table.column(query.column) if query.column else self.label
        self.notes: list[str] = []
        self.remarks = list(notes)  # Unlike the notes, these cast no doubt on the result.
        self.is_measured = query.operation in _REDUCERS or (query.operation == Calculation.LIST and bool(query.rank))
        self.unit = MeasuringUnit()
        self.sides: tuple[str, ...] = ()  # The marks of the positive and the negative amounts.
        self.netted_by: TableColumn | None = None

    def run(self) -> Result:
        query, table = self.query, self.table
        if self.is_measured and self.column.type not in ("number", "number" if self._adds else "date"):
            raise Refusal(f"{self.column.name} does not hold numbers, so it has no {query.rank or query.operation}.")
        rows = select(table, query.filters, self.notes)
        if query.column:
            rows = readable(rows, self.column, self.notes)
        if self.is_measured:
            self._find_sides(rows)
        figure = self._by_unit(rows) if self.is_measured and self.column.type == "number" else self._figure(rows)
        if scale := self.is_measured and self.column.scale:
            self.remarks.append(f"The table's figures are {scale}, and the result is written in full.")
        if self.sides and self.sides[1]:
            self.remarks.append(f"Amounts marked {self.sides[1]} count as negative.")
        if table.totals:
            self.notes.append(f"Left out: {counted(len(table.totals), 'row')} of totals.")
        places = listed(list(dict.fromkeys(place.name for place in table.places)), "; ")
        basis = f"From {len(figure.rows):,} of {counted(len(table.rows), 'row')} in {places}."
        conditions = f" where {' and '.join(map(str, query.filters))}" if query.filters else ""
        details = " ".join([basis, *self.notes, *self.remarks])
        text = f"{self._title}{conditions}: {figure.text}.{' [1]' * bool(figure.rows)}\n{details}"
        label, at = self.label.at, self.column.at if query.column else None
        inputs = [Input(row.claim, row.cells[label], None if at is None else row.cells[at]) for row in figure.rows]
        return Result(figure.value, text, inputs, considered=[row.claim for row in table.rows])

    def _find_sides(self, rows: list[TableRow]) -> None:
        self.sides = self.column.sides
        by = self.table.column(self.query.group_by) if self.query.group_by else None
        if self._adds and (marks := sides_to_net(self.column, rows)) and marks is not by:
            has_debits = any(side_in(marks, row) == DEBIT for row in rows)
            has_credits = any(side_in(marks, row) == CREDIT for row in rows)
            self.netted_by = marks
            self.sides = (DEBIT if has_debits and has_credits else "", CREDIT if has_credits else DEBIT)

    @property
    def _adds(self) -> bool:
        return self.query.operation in _ARITHMETIC

    @property
    def _title(self) -> str:
        query, name = self.query, self.column.bare_name if self.is_measured else self.column.name
        title = {
            Calculation.COUNT: "number of rows",
            Calculation.COUNT_DISTINCT: f"number of different values of {name}",
            Calculation.SHARE: "share of rows",
            Calculation.SUM: f"sum of {name}",
            Calculation.LIST: f"{self.label.name} with the {query.rank} {name}" if query.rank else name,
            Calculation.DISTINCT: f"values of {name}",
            Calculation.CURRENT: f"{name} on {self.today}",
        }.get(query.operation, f"{query.operation} {name}")
        if group := query.period or query.group_by:
            title = f"{group} with the {query.rank} {title}" if query.rank else f"{title} by {group}"
        return title[:1].upper() + title[1:]

    def _by_unit(self, rows: list[TableRow]) -> Figure:
        amounts = [amount for row in rows if (amount := self.column.amount(row))]
        used = {amount.unit for amount in amounts}
        if len({unit.base for unit in used} - {""}) > 1:
            parts = defaultdict(list)
            for row, amount in zip(rows, amounts, strict=True):
                parts[amount.unit.base].append(row)
            if not self.query.rank and self.query.group_by and self._each_group_has_one(parts.values()):
                figures = [self._by_unit(part) for part in parts.values()]
                return Figure([v for f in figures for v in f.value], "; ".join(f.text for f in figures), rows)
            each = "; ".join(self._by_unit(part).text for part in parts.values())
            return Figure(None, f"no single result, because the units differ. For each unit: {each}", rows)
        self.unit = commonest_unit(amounts)
        if len({unit.factor for unit in used if unit.base}) > 1:
            self.notes.append(f"Amounts were converted to {self.unit.name}.")
        if self.unit.base and MeasuringUnit() in used:
            self.notes.append(f"Amounts with no unit were taken to be in {self.unit.name}.")
        return self._figure(rows)

    def _each_group_has_one(self, parts: Iterable[list[TableRow]]) -> bool:
        names = [as_label(name) for part in parts for name in self._groups(part)]
        return len(names) == len(set(names))

    def _figure(self, rows: list[TableRow]) -> Figure:
        query = self.query
        if query.group_by:
            return self._grouped(rows)
        if query.operation == Calculation.CURRENT:
            return self._current(rows)
        if query.operation == Calculation.LIST and query.rank:
            return self._ranked([(row.cells[self.label.at], self._measure(row), [row]) for row in rows])
        if query.operation in (Calculation.LIST, Calculation.DISTINCT):
            names = [row.cells[self.column.at] for row in rows] if query.operation == "list" else self._distinct(rows)
            return Figure(names, listed(names), rows)
        measure = self._reduce(rows)
        text = self._shown(measure)
        if query.operation in (Calculation.MINIMUM, Calculation.MAXIMUM):
            rows = sorted(rows, key=lambda row: self._measure(row) != measure)
            text += f" ({rows[0].cells[self.label.at]})"
        elif query.operation == Calculation.COUNT and query.label and len(names := self._distinct(rows)) < len(rows):
            self.notes.append(f"They have {counted(len(names), 'different value')} of {self.label.name}.")
        return Figure(_json(measure), text, rows)

    def _measure(self, row: TableRow) -> Any:
        if self.column.type == "date":
            return self.column.date(row)
        is_negative = self.netted_by and side_in(self.netted_by, row) == self.sides[1]
        return (amount := self.column.amount(row)) and amount.to(self.unit) * (-1 if is_negative else 1)

    def _shown(self, measure: Any) -> str:
        if not isinstance(measure, Decimal):
            return str(measure.iso)
        side = self.sides[measure < 0] if self.sides and measure else ""
        return f"{shown(abs(measure), self.unit)} {side}" if side else shown(measure, self.unit)

    def _reduce(self, rows: list[TableRow]) -> Any:
        operation = self.query.operation
        if operation == Calculation.COUNT:
            return Decimal(len(rows))
        if operation == Calculation.COUNT_DISTINCT:
            return Decimal(len(self._distinct(rows)))
        if operation == Calculation.SHARE:
            self.unit = MeasuringUnit("%")
            return round(Decimal(100 * len(rows)) / (len(self.table.rows) or 1), 2)
        if not rows and (operation != Calculation.SUM or self.notes):
            raise Refusal(f"No row with a usable {self.column.name} passes the filters.")
        return _REDUCERS[operation]([self._measure(row) for row in self._once_each(rows)])

    def _once_each(self, rows: list[TableRow]) -> list[TableRow]:
        """One row for each cell of the column, since a merged cell stands in several."""
        if not self._adds or not any(row.merged for row in rows):
            return rows
        if _MERGED not in self.remarks and any(row.origin(self.column.at) != row.claim for row in rows):
            self.remarks.append(_MERGED)
        return list({(row.place, row.origin(self.column.at)): row for row in rows}.values())

    def _distinct(self, rows: Sequence[TableRow]) -> list[str]:
        spellings: dict[str, str] = {}
        for cell in dict.fromkeys([row.cells[self.column.at] for row in rows]):
            spellings.setdefault(as_label(cell), cell)
        return list(spellings.values())

    def _groups(self, rows: list[TableRow]) -> dict[str, list[TableRow]]:
        by, period = self.table.column(self.query.group_by), self.query.period
        if period and by.type != "date":
            raise Refusal(f"{by.name} does not hold dates, so it cannot be grouped by {period}.")
        groups, spellings = defaultdict(list), dict[str, str]()
        for row in readable(rows, by, self.notes):
            name = row.cells[by.at]
            if by.type == "date" and (span := by.date(row)):
                name = period_of(span.first, period) if period else span.iso
                if period and name != period_of(span.last, period):
                    raise Refusal(f"{by.name} is not exact enough to be grouped by {period}.")
            groups[spellings.setdefault(as_label(name), name)].append(row)
        return dict(sorted(groups.items())) if by.type == "date" else groups

    def _grouped(self, rows: list[TableRow]) -> Figure:
        groups = [(name, self._reduce(found), found) for name, found in self._groups(rows).items()]
        if sum(len(self._once_each(found)) for *_, found in groups) > len(self._once_each(rows)):
            self.remarks.append("Where groups share it, it stands in each of them.")
        if self.query.rank:
            return self._ranked(groups)
        values = [{"name": name, "value": _json(measure)} for name, measure, _ in groups]
        text = listed([f"{name}: {self._shown(measure)}" for name, measure, _ in groups], "; ")
        return Figure(values, text, [row for *_, found in groups for row in found])

    def _ranked(self, entries: list[tuple[str, Any, list[TableRow]]]) -> Figure:
        if not entries:
            raise Refusal("No row passes the filters.")
        entries.sort(key=lambda entry: entry[1], reverse=self.query.rank == "highest")
        limit = min(self.query.limit or 1, len(entries))
        best = entries[:limit] + [entry for entry in entries[limit:] if entry[1] == entries[limit - 1][1]]
        if len(best) > limit:
            self.notes.append("Ties are all given.")
        names = [name for name, *_ in best]
        text = listed([f"{name} ({self._shown(measure)})" for name, measure, _ in best])
        is_one = len(set(names)) == 1 and self.query.limit <= 1
        return Figure(names[0] if is_one else names, text, [row for *_, found in entries for row in found])

    def _current(self, rows: list[TableRow]) -> Figure:
        by = self.table.column(self.query.dated_by)
        if by.type != "date":
            raise Refusal(f"{by.name} does not hold dates.")
        dated = [(span, row) for row in rows if (span := by.date(row)) and span.first <= self.today]
        if not dated or self.notes or len(readable(rows, by, [])) < len(rows):
            raise Refusal(f"No row is known to apply on {self.today}.")
        dated.sort(key=lambda pair: pair[0], reverse=True)
        since, latest = dated[0]
        rivals = {row.cells[self.column.at] for span, row in dated if span == since}
        texts = [column.at for column in self.table.of_type("text") if column is self.label is not self.column]
        if len(rivals) > 1 or any(len({as_label(row.cells[at]) for row in rows}) > 1 for at in texts):
            raise Refusal(f"Several rows apply on {self.today}. Add a filter.")
        cell = latest.cells[self.column.at]
        amount = self.column.amount(latest) if self.column.type == "number" else None
        return Figure(as_json(amount.number) if amount else cell, f"{cell}, since {since.iso}", [r for _, r in dated])


def _json(measure: Any) -> Any:
    return as_json(measure) if isinstance(measure, Decimal) else measure.iso
