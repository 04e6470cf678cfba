"""Match the tables of two revisions: their columns by name or content, and their rows by what identifies them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import regex

from curation.compiler.pairing import Pairable, overlap, pair
from sources.language.english.words import ROW_NUMBER_HEADINGS
from sources.language.frames import Frame
from sources.language.terms import terms, words
from sources.language.typography import spelling

MOSTLY = 0.9
LONG_TABLE = 50  # In a shorter one, 1, 2, 3 may be tiers or days, unless the heading says otherwise.
FEWEST_TO_IDENTIFY = 6  # In a shorter table, any column may be free of repeats by chance.
LONGEST_NAME = 3  # In words. One other word makes so short a name another's: "Ward 1", "Ward 2".
AMOUNT = regex.compile(r"[\p{Sc}%]|^\W*\d+[.,]\d+\W*$")

Cells = tuple[str, ...]


class Row(NamedTuple):
    section: tuple[str, ...]
    columns: tuple[str, ...]
    cells: Cells


class ColumnChange(NamedTuple):
    how: str  # added, removed, renamed, moved or renumbered
    name: str
    former: str = ""  # The name that a renamed one had.


class RowEdit(NamedTuple):
    old: int
    columns: tuple[ColumnChange, ...]  # What happened to the whole table.
    cells: list[tuple[str, str]]  # Those that changed besides, before and after.


@dataclass
class _Table:
    section: tuple[str, ...]
    columns: tuple[str, ...]
    rows: dict[int, Cells] = field(default_factory=dict)  # Spelled plainly, and all of one width.

    @cached_property
    def by_column(self) -> list[Cells]:
        return list(zip(*self.rows.values(), strict=True))

    @cached_property
    def content(self) -> set[str]:
        return {cell for column in self.by_column for cell in column if cell}

    def name(self, column: int) -> str:
        return self.columns[column] or f"column {column + 1}"


def match_rows(
    dropped: Mapping[int, Row], stated: Mapping[int, Row], new: set[int]
) -> tuple[dict[int, RowEdit], set[int]]:
    """For each `new` row that is an edit, the dropped one. Also the dropped rows whose whole table is gone.

    `stated` has every row of the revision, since only a whole table shows what identifies its rows.
    """
    edits: dict[int, RowEdit] = {}
    homeless: set[int] = set()
    tables, waiting = _tables(stated) if dropped else {}, set(new)
    for key, old in _tables(dropped).items():
        if table := tables.get(key) or _successor(old, [t for t in tables.values() if not waiting.isdisjoint(t.rows)]):
            found = _Comparison(old, table).edits(waiting)
            edits |= found
            waiting -= found.keys()
        else:
            homeless |= old.rows.keys()
    return edits, homeless


def _tables(rows: Mapping[int, Row]) -> dict[Hashable, _Table]:
    grouped = defaultdict(list)
    for at, row in rows.items():
        grouped[row.section, row.columns].append(at)
    tables: dict[Hashable, _Table] = {}
    for (section, columns), positions in grouped.items():
        width = max(len(columns), *(len(rows[at].cells) for at in positions))
        cells = {at: _padded(tuple(map(spelling, rows[at].cells)), width) for at in positions}
        tables[section, columns] = _Table(section, _padded(columns, width), cells)
    return tables


def _padded(cells: Cells, width: int) -> Cells:
    return cells + ("",) * (width - len(cells))


def _successor(old: _Table, tables: Sequence[_Table]) -> _Table | None:
    """The table that another has become, under a new heading or with other columns."""

    def likeness(table: _Table) -> float:
        content = len(old.content & table.content) / max(len(old.content), 1)
        columns = overlap(frozenset(filter(None, old.columns)), frozenset(table.columns))
        return 2 * content + columns / 2 + (old.section == table.section) / 2 + (old.columns == table.columns) / 4

    best = max(tables, key=likeness, default=None)
    return best if best and likeness(best) >= 1 else None


class _Comparison:
    """One table in two revisions. A column is known by its position in the new one."""

    def __init__(self, old: _Table, new: _Table) -> None:
        self.old, self.new = old, new
        self.former = _align(old, new)
        self.shared = sorted(self.former, key=self.former.__getitem__)
        self.counters = [column for column in self.shared if self._only_counts_rows(column)]
        self.telling = [column for column in self.shared if column not in self.counters]
        # The dropped rows, with their cells in the new order.
        self.before = {
            at: tuple(cells[self.former[c]] if c in self.former else "" for c in range(len(new.columns)))
            for at, cells in old.rows.items()
        }

    def edits(self, waiting: set[int]) -> dict[int, RowEdit]:
        pairs = self._pairs([at for at in self.new.rows if at in waiting]) if self.shared else {}
        reshaped = tuple(self._column_changes())
        edits = {}
        for new_at, old_at in pairs.items():
            before, after = self.before[old_at], self.new.rows[new_at]
            renumbered = (ColumnChange("renumbered", self.new.name(c)) for c in self.counters if before[c] != after[c])
            cells = [(before[c], after[c]) for c in self.telling if before[c] != after[c]]
            edits[new_at] = RowEdit(old_at, (*reshaped, *renumbered), cells)
        # Rows whose numbers happen to stay are part of the same change as the others.
        whole = max((edit.columns for edit in edits.values()), key=len, default=())
        return {at: edit._replace(columns=whole) if edit.columns else edit for at, edit in edits.items()}

    def _pairs(self, arriving: list[int]) -> dict[int, int]:
        pairs: dict[int, int] = {}
        left = dict(self.before)
        for columns in self._ways_to_match():
            identity: Callable[[Cells], Hashable] = itemgetter(*columns)
            alike = defaultdict(list)
            for at in reversed(left):
                alike[identity(left[at])].append(at)
            for at in arriving:
                if at not in pairs and (same := alike.get(identity(self.new.rows[at]))):
                    pairs[at] = same.pop()
                    del left[pairs[at]]
            if not left or len(pairs) == len(arriving):
                return pairs
        return pairs | self._with_reworded_names(left, [at for at in arriving if at not in pairs])

    def _ways_to_match(self) -> Iterator[list[int]]:
        """Sets of columns in which two rows must agree, from the surest on."""
        yield self.shared
        yield self.telling
        # An amount is what a table says of a row, wherever it stands.
        ordered = sorted(self.telling, key=self._has_amounts)
        prefixes = (ordered[:length] for length in range(1, len(ordered)))
        key = next(filter(self._tell_rows_apart, prefixes), [])
        if key:
            yield key
        # All but one, which may be the row's own name only if something else names it too.
        for column in reversed(key or ordered):
            rest = [other for other in ordered if other != column]
            if (not key and column != ordered[0]) or any(map(self._names_rows, rest)):
                yield rest
            elif self.counters:
                yield [*self.counters, *rest]

    def _with_reworded_names(self, left: dict[int, Cells], arriving: list[int]) -> dict[int, int]:
        column = min(self.telling, key=self._has_amounts)
        old_names, new_names = [row[column] for row in left.values()], [self.new.rows[at][column] for at in arriving]
        found = pair(
            *([Pairable(name, (), Frame((), (), False)) for name in names] for names in (old_names, new_names))
        )
        positions = list(left)
        return {
            arriving[new_at]: positions[old_at]
            for new_at, old_at in found.items()
            if _is_reworded(old_names[old_at], new_names[new_at])
        }

    def _tell_rows_apart(self, columns: list[int]) -> bool:
        return len(set(map(itemgetter(*columns), self.new.rows.values()))) >= MOSTLY * len(self.new.rows)

    def _has_amounts(self, column: int) -> bool:
        return _most(self.new.by_column[column], AMOUNT.search)

    def _has_words(self, column: int) -> bool:
        return _most(self.new.by_column[column], lambda cell: any(map(str.isalpha, cell)))

    def _names_rows(self, column: int) -> bool:
        return len(self.new.rows) >= FEWEST_TO_IDENTIFY and self._has_words(column) and self._tell_rows_apart([column])

    def _only_counts_rows(self, column: int) -> bool:
        numbers = sorted(int(cell) for cell in self.new.by_column[column] if cell.isdecimal() and len(cell) < 10)
        steps = {later - number for number, later in pairwise(numbers)}
        if len(steps) != 1 or 0 in steps or len(numbers) < MOSTLY * len(self.new.rows) - 1:
            return False
        others = [other for other in self.shared if other != column]
        if " ".join(words(self.new.columns[column])) in ROW_NUMBER_HEADINGS:
            return any(map(self._has_words, others))
        is_from_one = numbers[-1] == len(numbers) and any(map(self._has_words, others))
        return len(numbers) >= LONG_TABLE and (is_from_one or any(map(self._names_rows, others)))

    def _column_changes(self) -> Iterator[ColumnChange]:
        old, new = self.old, self.new
        yield from (ColumnChange("added", new.name(c)) for c in range(len(new.columns)) if c not in self.former)
        yield from (
            ColumnChange("removed", old.name(c)) for c in range(len(old.columns)) if c not in self.former.values()
        )
        for column, former in sorted(self.former.items()):
            if spelling(new.columns[column]) != spelling(old.columns[former]):
                yield ColumnChange("renamed", new.name(column), old.name(former))
        yield from (ColumnChange("moved", new.name(column)) for column in _out_of_order(self.shared))


def _align(old: _Table, new: _Table) -> dict[int, int]:
    """For each column that both have, its position in the old table."""
    if old.columns == new.columns:
        return {column: column for column in range(len(new.columns))}
    old_cells, new_cells = ([Counter(filter(None, cells)) for cells in table.by_column] for table in (old, new))

    def likeness(column: int, former: int) -> float:
        name, former_name = spelling(new.columns[column]), spelling(old.columns[former])
        content = (old_cells[former] & new_cells[column]).total() / max(old_cells[former].total(), 1)
        if name and name == former_name:
            return 3 + content
        is_akin = column == former and not set(terms(name)).isdisjoint(terms(former_name))
        return is_akin + (content + 0.01 * (column == former) if content > 0.5 else 0)

    scored = [(likeness(c, f), -c, -f) for c in range(len(new.columns)) for f in range(len(old.columns))]
    aligned: dict[int, int] = {}
    for score, column, former in sorted(scored, reverse=True):
        if score and -column not in aligned and -former not in aligned.values():
            aligned[-column] = -former
    return aligned


def _out_of_order(columns: list[int]) -> list[int]:
    """The fewest that must move for the rest to stand in rising order."""
    runs: list[list[int]] = []
    for column in columns:
        runs.append([*max((run for run in runs if run[-1] < column), key=len, default=[]), column])
    in_order = max(runs, key=len, default=[])
    return sorted(column for column in columns if column not in in_order)


def _is_reworded(old: str, new: str) -> bool:
    before, after = words(old), words(new)
    return set(before) <= set(after) or set(after) <= set(before) or min(len(before), len(after)) > LONGEST_NAME


def _most(cells: Cells, has: Callable[[str], object]) -> bool:
    return 2 * sum(bool(has(cell)) for cell in cells) > len(cells)
