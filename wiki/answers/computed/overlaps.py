"""Tell the parts of a table that continue each other from those that are about the same things."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from sources.language.english import computing as english
from sources.language.terms import singular, words
from wiki.answers.computed.results import listed
from wiki.answers.computed.tables import ClaimTable, Place, TableRow
from wiki.answers.computed.vocabulary import as_label

_VERSION = re.compile(english.VERSION_MARK)
_PERIOD = re.compile(english.PERIOD_MARK)
_NAMED_THINGS = 3


class Overlap(NamedTuple):
    reason: str
    are_versions: bool


class _Part:
    """The rows that stand in one place."""

    def __init__(self, table: ClaimTable, place: Place, rows: list[TableRow]) -> None:
        self.table, self.place, self.rows = table, place, rows
        path = PurePosixPath(place.source).with_suffix("")
        self.name = re.sub(r"[\W_]+", " ", " ".join([str(path), place.title, *place.section]).lower())
        self.unversioned = _words_without(_VERSION, self.name)

    @cached_property
    def by_label(self) -> dict[str, TableRow]:
        at = self.table.label.at
        return {as_label(row.cells[at]): row for row in self.rows if row.cells[at]}

    @cached_property
    def has_one_row_a_label(self) -> bool:
        return len(self.by_label) == sum(bool(row.cells[self.table.label.at]) for row in self.rows)

    @cached_property
    def has_identifiers(self) -> bool:
        """Whether each row has a label such as "INV-204". Rows that are merely numbered from 1 have none."""
        if not self.has_one_row_a_label or "1" in self.by_label or self.table.label.type != "text":
            return False
        return all(any(map(str.isdigit, label)) for label in self.by_label)

    @cached_property
    def whole_rows(self) -> Counter[tuple[str, ...]]:
        return Counter(tuple(map(as_label, row.cells)) for row in self.rows)

    @cached_property
    def descriptions(self) -> set[tuple[str, ...]]:
        """What each row is about, apart from its figures."""
        places = [column.at for column in self.table.columns if column.type != "number" or column is self.table.label]
        return {tuple(cells[at] for at in places) for cells in self.whole_rows}

    def values(self, at: int) -> set[str]:
        return {cells[at] for cells in self.whole_rows}


def without_views(table: ClaimTable) -> tuple[ClaimTable, list[Place]]:
    """Leave out each part that only shows rows of one called "all", as Notion's X.csv does of X_all.csv."""
    parts = _parts(table)
    wholes = [part for part in parts if not english.WHOLES.isdisjoint(part.unversioned)]
    views = [
        part.place
        for part in parts
        if part not in wholes and any(part.whole_rows <= whole.whole_rows for whole in wholes)
    ]
    return table.at([place for place in table.places if place not in views]), views


def find_overlap(table: ClaimTable) -> Overlap | None:
    """Why the table's parts cannot be taken together. There is no reason if they all continue each other."""
    for one, other in _related(_parts(table)):
        both = f"{one.place.full_name} and {other.place.full_name}"
        if _are_versions(one, other):
            return Overlap(f"{both} are versions of one table", are_versions=True)
        if _are_about_the_same(one, other) and not _are_periods(one, other):
            shared = [row.cells[table.label.at] for key, row in one.by_label.items() if key in other.by_label]
            examples = listed(shared[:_NAMED_THINGS]) + (" and others" if len(shared) > _NAMED_THINGS else "")
            return Overlap(f"{both} both have rows for {examples}", are_versions=False)
    return None


def without_copies(table: ClaimTable) -> list[TableRow]:
    """Rows are separate facts, unless they have one identifier and stand in different places."""
    parts = _parts(table)
    if not parts or not all(part.has_identifiers for part in parts):
        return table.rows
    at, dates = table.label.at, [column.at for column in table.of_type("date")]
    if any(_are_periods(one, other) for one, other in _related(parts)):
        return table.rows
    return list({_identity(row, at, dates): row for row in table.rows}.values())


def _identity(row: TableRow, at: int, dates: Sequence[int]) -> object:
    return (as_label(row.cells[at]), *(row.cells[date] for date in dates)) if row.cells[at] else (row.place, row.claim)


def _parts(table: ClaimTable) -> list[_Part]:
    if len(table.places) < 2:
        return []
    rows = defaultdict(list)
    for row in table.rows:
        rows[row.place].append(row)
    return [_Part(table, place, found) for place, found in rows.items()]


def _related(parts: Sequence[_Part]) -> Iterator[tuple[_Part, _Part]]:
    """The pairs that share a label or a name. Hundreds of files that share neither cost no comparison."""
    having: dict[object, list[int]] = defaultdict(list)
    for at, part in enumerate(parts):
        keys = [*part.by_label, part.unversioned]
        for earlier in sorted({other for key in keys for other in having[key]}):
            yield parts[earlier], part
        for key in keys:
            having[key].append(at)


def _words_without(mark: re.Pattern[str], name: str) -> frozenset[str]:
    return frozenset(mark.sub(" ", name).split())


def _are_versions(one: _Part, other: _Part) -> bool:
    if one.unversioned != other.unversioned:
        return False
    is_saved_twice = one.place.source != other.place.source and one.whole_rows == other.whole_rows
    return is_saved_twice or {*_VERSION.findall(one.name)} != {*_VERSION.findall(other.name)}


def _are_about_the_same(one: _Part, other: _Part) -> bool:
    fewest = min(len(one.rows), len(other.rows))
    shared = one.by_label.keys() & other.by_label.keys()
    # One row in common is chance, unless that is all that either has.
    enough = 1 if len(one.rows) == len(other.rows) == 1 and one.name != other.name else max(2, fewest / 2)
    if len(shared) < enough and one.has_one_row_a_label and other.has_one_row_a_label:
        return False
    identical = (one.whole_rows & other.whole_rows).total()
    if one.has_identifiers and other.has_identifiers and identical == len(shared):
        return False  # These are plain copies, which `without_copies` can count once.
    if identical >= max(2, enough):
        return True
    if one.has_one_row_a_label and other.has_one_row_a_label:
        return not _a_column_parts_them(one, other, shared)
    are_distinct = all(len(part.descriptions) == len(part.rows) for part in (one, other))
    return are_distinct and len(one.descriptions & other.descriptions) >= enough


def _a_column_parts_them(one: _Part, other: _Part, shared: set[str]) -> bool:
    """Whether rows with one label are still different things: they have other dates, numbers or branches."""
    table = one.table
    for column in table.columns:
        if column is table.label or column.type == "number" or column.is_named(english.STATES):
            continue
        ours, theirs = one.values(column.at), other.values(column.at)
        if "" in ours | theirs:
            continue
        if column.type == "date":
            if all(one.by_label[key].cells[column.at] != other.by_label[key].cells[column.at] for key in shared):
                return not _holds_levels(one)
        elif ours.isdisjoint(theirs):
            return True
    return False


def _are_periods(one: _Part, other: _Part) -> bool:
    """Whether they record what was spent or sold in different months or years, which does add up."""
    ours, theirs = ({*_PERIOD.findall(part.name)} for part in (one, other))
    if not ours or not theirs or ours <= theirs or theirs <= ours:
        return False
    if _words_without(_PERIOD, one.name) != _words_without(_PERIOD, other.name):
        return False
    # Two exports of one register, made in different months, repeat its identifiers or most of its rows.
    identical = (one.whole_rows & other.whole_rows).total()
    if (one.has_identifiers and identical) or (identical > 1 and 2 * identical > min(len(one.rows), len(other.rows))):
        return False
    has_a_flow = any(column.is_named(english.FLOWS) for column in one.table.of_type("number"))
    return has_a_flow and not _holds_levels(one)


def _holds_levels(part: _Part) -> bool:
    """Whether its figures say how things stand, as a balance or a headcount does."""
    named = [*words(part.name), *(word for column in part.table.of_type("number") for word in column.words)]
    return not english.LEVELS.isdisjoint(map(singular, named))
