"""A table: the rows in force that have the same columns, from whichever sources and pages."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from sources.language.english import computing as english
from sources.language.english.scales import CREDIT, DEBIT
from sources.language.english.units import CURRENCIES
from sources.language.scales import scale_in, without_scale
from sources.language.terms import singular, words
from tenants.errors import Refusal
from wiki.answers.computed.cells import (
    Measurement,
    MeasuringUnit,
    is_blank,
    is_untrusted,
    read_amount,
    read_date,
    read_settled,
    read_unit,
    side_of,
)
from wiki.answers.computed.days import DaySpan
from wiki.answers.computed.vocabulary import content_words, plain, roots

SAMPLE = 200  # different cells that decide a column's type
_BRACKETED = re.compile(r"\s*[(\[]([^)\]]*)[)\]]")
_OWN_SCALE = re.compile(r"\d ?(?:[kmb]n?|thousand|[mb]illion)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Place:
    """Where some of a table's rows stand."""

    source: str
    title: str
    section: tuple[str, ...]
    number: int = 0  # from 1, if several tables with these columns stand there

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys([self.title, *self.section[-1:]]))

    @property
    def full_name(self) -> str:
        """Tells it from other places, which may have its title."""
        return ", ".join([self.source, *self.section[-1:], *([f"table {self.number}"] if self.number else [])])

    @cached_property
    def words(self) -> list[str]:
        return words(" ".join([self.source, self.title, *self.section]))

    @cached_property
    def roots(self) -> frozenset[str]:
        return roots(self.words)

    def is_named_with(self, phrase: Sequence[str]) -> bool:
        return f" {' '.join(phrase)} " in f" {' '.join(self.words)} "

    def is_called(self, name: str) -> bool:
        return roots(content_words(name)) <= self.roots

    @cached_property
    def listed(self) -> frozenset[str]:
        """What its rows may be: "Contracts" and "Contract register" list contracts; "Elm Clinic" lists no clinics."""
        names = [*reversed(self.section), self.title]
        # The innermost heading that names many things decides, as "Opening hours" does under "Clinics".
        nearest = next(filter(None, map(_things_listed, names)), [])
        by_file = [] if self.section and nearest else _things_listed(PurePosixPath(self.source).stem.replace("_", " "))
        return roots([*nearest, *by_file])


class TableRow(NamedTuple):
    claim: int
    cells: Sequence[str]
    place: Place
    merged: Mapping[int, int] | None = None  # for each cell that repeats a merged one, the claim in which that begins

    def origin(self, at: int) -> int:
        """Equal for the rows that share one cell in this column."""
        return self.merged.get(at, self.claim) if self.merged else self.claim


class TableColumn:
    def __init__(self, table: "ClaimTable", at: int, name: str) -> None:
        self.table, self.at, self.name = table, at, name
        self.scale = scale_in(name)
        self.bare_name = name = (without_scale(name) or name) if self.scale else name
        self.words = words(_BRACKETED.sub("", name)) or words(name)
        stated = (read_unit(part.strip()) for part in [*_BRACKETED.findall(name), *name.replace("_", " ").split()[-1:]])
        self.unit = next(filter(None, stated), MeasuringUnit())
        if self.scale and self.scale.currency:
            self.unit = MeasuringUnit(self.scale.currency, name=self.scale.currency)
        self._amounts: dict[str, Measurement | None] = {}
        self._dates: dict[str, DaySpan | None] = {}

    def is_named(self, names: Iterable[str]) -> bool:
        return not roots(self.words).isdisjoint(roots(names))

    @cached_property
    def cells(self) -> list[str]:
        """Each different cell that is not blank."""
        return [cell for cell in dict.fromkeys([row.cells[self.at] for row in self.table.rows]) if not is_blank(cell)]

    @cached_property
    def type(self) -> str:
        sample = [cell for cell in self.cells[:SAMPLE] if not is_untrusted(cell)]
        if self.cells and not sample:
            return "number"
        if {cell.lower() for cell in sample} <= english.YES | english.NO:
            return "yes/no" if sample else "text"
        with_digits = [cell for cell in sample if any(map(str.isdigit, cell))]
        years = all(re.fullmatch(r"(?:1[6-9]|2[01])\d\d", cell) for cell in with_digits)
        of_time = self.is_named(english.OWN_DATES) or any(word.endswith("ed") for word in self.words)
        dates = [cell for cell in with_digits if (of_time and years) or not cell.isdecimal()]
        if 2 * sum(bool(read_date(cell, True) or read_date(cell, False)) for cell in dates) >= len(sample):
            return "date"
        is_identifier = self.words[-1:] and self.words[-1] in english.IDENTIFIERS
        is_numeric = 2 * sum(bool(read_amount(cell)) for cell in with_digits) >= len(sample)
        return "number" if is_numeric and not is_identifier else "text"

    @cached_property
    def is_money(self) -> bool:
        first = next(filter(None, map(self.amount, islice(self.table.rows, SAMPLE))), None)
        return self.type == "number" and (self.is_named(english.MONEY) or bool(first and first.unit.base in CURRENCIES))

    def amount(self, row: TableRow) -> Measurement | None:
        cell = row.cells[self.at]
        if cell not in self._amounts:
            self._amounts[cell] = self._read(cell)
        found = self._amounts[cell]
        if found and not found.unit.base and self._units and not is_blank(name := row.cells[self._units.at]):
            return Measurement(found.number, read_unit(name) or MeasuringUnit(plain(name), name=name))
        return found

    def _read(self, cell: str) -> Measurement | None:
        if not (found := read_settled(cell)):
            return None
        number, side = found.number, side_of(cell)
        if side:
            number = abs(number) if side == self.sides[0] else -abs(number)
        elif number and self.sides and all(self.sides):
            return None  # It could be on either side.
        is_a_figure = found.unit.base in ("", *CURRENCIES) and not _OWN_SCALE.search(cell)
        if self.scale and is_a_figure:
            number *= self.scale.factor
        return Measurement(number, found.unit if found.unit.base else self.unit)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """In an account, the marks of the positive and the negative amounts. One side may go unmarked."""
        marked = {cell: side for cell in self.cells if (side := side_of(cell))}
        if not marked:
            return ()
        if len(used := set(marked.values())) == 1:
            has_plain = any((plain := read_settled(c)) and plain.number for c in self.cells if c not in marked)
            return ("", *used) if has_plain else (*used, "")
        signed = {side for cell, side in marked.items() if (amount := read_settled(cell)) and amount.number < 0}
        return (CREDIT, DEBIT) if signed == {DEBIT} else (DEBIT, CREDIT)

    def date(self, row: TableRow) -> DaySpan | None:
        if (cell := row.cells[self.at]) not in self._dates:
            self._dates[cell] = read_date(cell)
        return self._dates[cell]

    @cached_property
    def _units(self) -> "TableColumn | None":
        """The column that gives this one's currency or unit."""
        for other in self.table.columns:
            if other.words[:1] in (["currency"], ["ccy"]) and not self.is_named(english.COUNTED_COLUMNS):
                return other
            # A unit may also be a part of an organisation.
            measures = other.words in (["unit"], ["units"], ["uom"]) and any(map(read_unit, other.cells[:SAMPLE]))
            if measures and not self.is_named(("price", "cost")):
                return other
        return None


class ClaimTable:
    def __init__(self, names: Sequence[str], rows: list[TableRow], totals: Sequence[TableRow] = ()) -> None:
        self.rows, self.totals = rows, totals
        self.columns = [TableColumn(self, at, name) for at, name in enumerate(names)]

    @cached_property
    def places(self) -> list[Place]:
        return list(dict.fromkeys([row.place for row in self.rows]))

    @cached_property
    def label(self) -> TableColumn:
        """The column that names a row."""
        texts = [column for column in self.columns if column.type == "text" and column.cells]
        first = self.columns[0]
        counts_rows = not first.words or first.words in (["id"], ["no"])
        is_the_subject = any(roots(first.words) <= place.roots for place in self.places) and not counts_rows
        if is_the_subject and not first.is_money:
            return first
        named = (column for column in texts if counts_rows and column.is_named(("name", "title")))
        return next(named, texts[0] if texts else first)

    def column(self, name: str) -> TableColumn:
        found = [column for column in self.columns if plain(column.name) == plain(name)]
        found = found or [column for column in self.columns if plain(column.bare_name) == plain(name)]
        if len(found) != 1:
            names = ", ".join(column.name for column in self.columns)
            raise Refusal(f"The table has {len(found) or 'no'} columns called “{name}”. Its columns are: {names}.")
        return found[0]

    def of_type(self, kind: str) -> list[TableColumn]:
        return [column for column in self.columns if column.type == kind]

    def within(self, name: str) -> "ClaimTable":
        """The part that stands under a title, heading or file name with these words."""
        return self.at({place for place in self.places if place.is_called(name)})

    def at(self, places: Collection[Place]) -> "ClaimTable":
        if len(places) == len(self.places):
            return self
        rows, totals = ([row for row in found if row.place in places] for found in (self.rows, self.totals))
        return ClaimTable([column.name for column in self.columns], rows, totals)


def _things_listed(name: str) -> list[str]:
    said = words(name)
    is_a_list = not english.LISTS.isdisjoint(said)
    return [word for word in said if word.isalpha() and (is_a_list or is_plural(word))]


def commonest_unit(amounts: Iterable[Measurement]) -> MeasuringUnit:
    used = Counter(amount.unit for amount in amounts if amount.unit.base)
    return used.most_common(1)[0][0] if used else MeasuringUnit()


def is_plural(word: str) -> bool:
    return singular(word) != word or word in ("people", "staff")
