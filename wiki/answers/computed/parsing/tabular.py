"""Read a question about a table. What its conditions leave must have one of a few known shapes."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from sources.language.english import computing as english
from sources.language.english.logic import PAST_TENSE
from wiki.answers.computed.cells import read_amount
from wiki.answers.computed.parsing.conditions import Conditions, implied_column, is_own_date
from wiki.answers.computed.parsing.tags import NotUnderstood, Tag, Words
from wiki.answers.computed.query import Calculation, Filter, Query
from wiki.answers.computed.tables import ClaimTable, TableColumn, is_plural
from wiki.answers.computed.vocabulary import root

# A shape is written with a letter for each tag. Columns are t (text), n (number) and d (date); r is the rows' noun.
_LETTERS = {
    "which": "Q",
    "who": "W",
    "when": "T",
    "list": "L",
    "count": "H",
    "how much": "M",
    "share": "P",
    "sum": "S",
    "average": "A",
    "distinct": "D",
    "extreme": "X",
    "current": "C",
    "group": "G",
    "period": "p",
    "value": "k",
    "row": "r",
    "place": "r",
}
_RANKS = {"high": "highest", "low": "lowest"}


def asks_of_a_table(words: Words) -> bool:
    """Whether a question could be about a table. Its words alone decide, so that most questions cost no query."""
    tags = [tag for tag in words.tags if tag.role != "filler"]
    if not tags or words.unknown & english.ASKS_FOR_PROSE:
        return False
    if any(tag.role in english.ASKS_OF_A_TABLE for tag in tags):
        return True
    if tags[0].role == "who":
        return len(words.unknown) <= 4
    names_many = any(is_plural(tag.text or tag.meaning) for tag in tags[1:4])
    return tags[0].role == "which" and (names_many or any(tag.role == "value" and tag.meaning for tag in tags))


def readings(words: Words, tags: list[Tag], table: ClaimTable) -> list[Query]:
    """Every query that the question could be. It is answered only if they agree."""
    return _Interpretation(words, tags, table).queries()


class _Interpretation:
    def __init__(self, words: Words, tags: list[Tag], table: ClaimTable) -> None:
        self.words, self.table = words, table
        conditions = Conditions(tags, table)
        name = " ".join(tag.meaning for tag in tags if tag.role == "place")
        self.base = Query(Calculation.COUNT, name, label=table.label.name, filters=tuple(conditions.filters))
        self.tags = [tag for tag in conditions.rest if tag.role != "gap"]
        self.grouping: dict[str, Any] = {}
        if not any(tag.role in ("column", "place", "cell", "row") for tag in tags):
            raise NotUnderstood("nothing names the table")
        self._take_grouping()

    @property
    def shape(self) -> str:
        return "".join(self._letter(tag) for tag in self.tags)

    def _letter(self, tag: Tag) -> str:
        if tag.column:
            return "r" if self._names_the_rows(tag.column) else tag.column.type[0]
        return _LETTERS.get(tag.role, "?")

    def _names_the_rows(self, column: TableColumn) -> bool:
        is_in_the_title = column.words and all(root(column.words[0]) in place.roots for place in self.table.places)
        if column is not self.table.label or column.type == "date":
            return False
        is_entity = column.is_named(english.ENTITIES) or column.at > 0
        return bool(is_in_the_title) or not is_entity or len(column.cells) == len(self.table.rows)

    def _tag(self, letters: str) -> Tag:
        """The first tag with one of these letters, or an empty one."""
        return next((tag for tag in self.tags if self._letter(tag) in letters), Tag(""))

    def _is(self, pattern: str, *, rows: bool = False) -> bool:
        return bool(re.fullmatch(pattern, self.shape if rows else self.shape.replace("r", "")))

    def _query(self, operation: Calculation, column: TableColumn | None = None, **more: Any) -> Query:
        gives_rows = operation in (Calculation.LIST, Calculation.DISTINCT) and not {"t", "W"} & {*self.shape}
        if (
            gives_rows
            or operation in (Calculation.COUNT, Calculation.SHARE)
            or (column is self.table.label and "t" not in self.shape)
        ):
            self._check_that_its_name_is_of_the_rows()
        return replace(self.base, operation=operation, column=column.name if column else "", **self.grouping | more)

    def _take_grouping(self) -> None:
        if not (match := re.search(r"G[tdpr]|G(?=[SA]?n|H)", self.shape)):
            return
        start, end = match.span()
        by = self.tags[end - 1]
        if "X" in self.shape and match[0] in ("G", "Gd") and self.tags[start].text == "by":
            end = start + 1
        elif by.role == "period":
            dates = [tag for tag in self.tags if self._letter(tag) == "d"]
            column = dates[0].column if dates else None
            self.grouping = {"group_by": (column or implied_column(self.table, "date")).name, "period": by.meaning}
            self.tags = [Tag("row") if tag.column is column is not None else tag for tag in self.tags]
        elif match[0] == "Gr" and "A" in self.shape and self.tags[start].text == "per":
            pass
        elif by.column:
            self.grouping = {"group_by": by.column.name}
            self.tags = [Tag("row") if tag.column is by.column else tag for tag in self.tags]
        else:
            return
        del self.tags[start:end]

    def queries(self) -> list[Query]:
        if "X" in self.shape:
            return self._extremes()
        column = self._tag("tnd").column
        if self._is(r"[QL]?S?HS?") and "r" in self.shape:
            self._check_that_rows_are_meant()
            if self._counts_merged_labels():
                return [self._query(Calculation.COUNT_DISTINCT, self.table.label)]
            return [self._query(Calculation.COUNT)]
        if self._is(r"[QL]?S?H(?:Dr|D?t|Dn|Dd)r*S?", rows=True):
            return [self._query(Calculation.COUNT_DISTINCT, column or self.table.label)]
        if self._is(r"[QL]?S?Hd") and "rd" in self.shape and column and column.words[0].endswith("ed"):
            return [self._query(Calculation.COUNT, filters=(*self.base.filters, Filter(column.name, "not_blank")))]
        if self._is(r"[QL]?S?Hd") and column and is_plural(self._tag("d").text) and self.grouping:
            return [self._query(Calculation.COUNT)]
        if self._is(r"[QLM]?(?:SH?n?S?|H?n?S)|HnS|Hn?Sn?") and (column or "H" not in self.shape):
            return [self._query(Calculation.SUM, column or implied_column(self.table, "cost"))]
        if column and self._is(r"Q?Hn|Mn|Qn") and self._means_a_sum(column):
            return [self._query(Calculation.SUM, column)]
        if self._is(r"[QLM]?(?:AH?n?|H?n?A)") and (column or "H" not in self.shape):
            return [self._query(Calculation(self._tag("A").meaning), column or implied_column(self.table, "cost"))]
        if self.grouping:
            raise NotUnderstood(self.shape)
        if self._is(r"QPr+", rows=True) and len(self.base.filters) == 1:
            return [self._query(Calculation.SHARE)]
        if column and self._is(r"[QM]C?n|[QW]C?t") and (current := self._current(column)):
            return [current]
        return self._lists(column)

    def _counts_merged_labels(self) -> bool:
        """Whether the things to count are named by merged cells: one contract over two rows is one contract."""
        noun, label = self._tag("r"), self.table.label
        if all(row.origin(label.at) == row.claim for row in self.table.rows):
            return False
        are_identifiers = all(any(map(str.isdigit, cell)) for cell in label.cells)
        return bool(noun.column) or (noun.role == "place" and are_identifiers)

    def _check_that_rows_are_meant(self) -> None:
        """Refuse to count rows that hold a quantity: one row of "Widget | 40" is not one widget."""
        noun, label = self._tag("r"), self.table.label
        if noun.column or noun.text in ("rows", "entries", "records"):
            return
        tallies = english.STOCKS if noun.meaning == "cell" or noun.text == "items" else english.TALLIES
        names_a_row = len(label.cells) == len(self.table.rows) and label.name in (f.column for f in self.base.filters)
        if names_a_row or any(column.is_named(tallies) for column in self.table.of_type("number")):
            raise NotUnderstood(noun.text)

    def _check_that_its_name_is_of_the_rows(self) -> None:
        """Refuse to count rows as what the table is named for: the opening hours of two clinics are not six clinics."""
        nouns = [tag for tag in self.tags if self._letter(tag) == "r"]
        if nouns and all(tag.role == "place" for tag in nouns):
            said = {root(tag.meaning) for tag in nouns}
            if not all(said & place.listed for place in self.table.within(self.base.table).places):
                raise NotUnderstood(nouns[0].text)

    def _means_a_sum(self, column: TableColumn) -> bool:
        """Whether "how many" asks for a sum, as in "how many units were sold" but not "how many days do staff have"."""
        said = set(self.words.folded)
        if "Q" in self.shape and "H" not in self.shape:
            return "total" in column.words and "total" in said
        if (
            "rH" in self.shape
            or "Hr" in self.shape
            or column.is_named(("price", "rate", "age", "limit", "each", "per"))
        ):
            return False
        is_a_count = "H" in self.shape and not column.unit.base
        return bool(said & PAST_TENSE) or (is_a_count and bool("there" in said or self.base.filters or self.grouping))

    def _current(self, column: TableColumn) -> Query | None:
        dates = self.table.of_type("date")
        if len(dates) != 1:
            return None
        by, filters = dates[0], self.base.filters
        takes_effect = by.is_named(english.EFFECTIVE_DATES)
        if "C" in self.shape and (takes_effect or by.words == ["date"]):
            return self._query(Calculation.CURRENT, column, dated_by=by.name)
        days = [f for f in filters if f.column == by.name and f.test == "is" and len(f.values[0]) == len("2025-03-15")]
        if takes_effect and len(days) == 1 and len(days[0].values) == 1:
            rest, on = tuple(f for f in filters if f not in days), date.fromisoformat(days[0].values[0])
            return self._query(Calculation.CURRENT, column, dated_by=by.name, filters=rest, on=on)
        return None

    def _lists(self, column: TableColumn | None) -> list[Query]:
        noun = self._tag("t") if column else self._tag("r")
        is_asked_for = "L" in self.shape or (is_plural(noun.text) and not {"a", "an"} & {*noun.after})
        if self._is(r"[QL]L?D?r*tr*", rows=True) and is_asked_for:
            return [self._query(Calculation.DISTINCT, column)]
        # "What are the fees?" asks for more than the names of the rows.
        names_a_row = any(found.column == self.table.label.name and found.test == "is" for found in self.base.filters)
        is_chosen = ("L" in self.shape or bool(self.base.filters)) and not names_a_row
        if self._is(r"[QL]L?D?r+", rows=True) and is_chosen and (is_asked_for or not noun.after):
            return [
                self._query(Calculation.DISTINCT, self.table.label)
                if "D" in self.shape
                else self._query(Calculation.LIST)
            ]
        if self.shape == "W" and is_chosen and self._people is self.table.label:
            return [self._query(Calculation.LIST)]
        raise NotUnderstood(self.shape)

    @property
    def _people(self) -> TableColumn:
        found = [column for column in self.table.of_type("text") if column.is_named(english.ROLES)]
        if not found or (len(found) > 1 and self.table.label not in found):
            raise NotUnderstood("who")
        return found[0] if len(found) == 1 else self.table.label

    def _extremes(self) -> list[Query]:
        extreme, shape = self._tag("X"), self.shape
        limit = read_amount(self._tag("k").text) if "k" in shape else None
        if "k" in shape and (not limit or limit.unit.base or limit.number % 1 or limit.number < 1):
            raise NotUnderstood(shape)
        ranking: dict[str, Any] = {"rank": _RANKS[extreme.meaning], "limit": int(limit.number) if limit else 0}
        grouped = re.fullmatch(r"[QL]?(?:k?[tpd]r*X|Xk?[tp]|WX)r*(?:H?r+|(?P<how>[SA])r*H?r*n?r*)", shape)
        commonest = re.fullmatch(r"Qk?(?:Xt|tX)r*", shape) and extreme.text.split()[-1] not in ("most", "least")
        counts = extreme.implied == "many" or "H" in shape
        if not self.grouping and ((grouped and (grouped["how"] or counts)) or (commonest and counts)):
            by = self._tag("tpd")
            column = self._people if "W" in shape else by.column or implied_column(self.table, "date")
            ranking |= {"group_by": column.name, "period": by.meaning}
            if not grouped or not grouped["how"]:
                return [self._query(Calculation.COUNT, **ranking)]
            measure = self._tag("n").column or implied_column(self.table, "cost")
            return [self._query(Calculation(self._tag("A").meaning or "sum"), measure, **ranking)]
        column, rank = self._measure(extreme)
        ranking["rank"] = rank
        # "The highest amount of the contracts" is an amount, and "the highest value contract" is a contract.
        follows = re.search(r"X[nd]r", shape)
        is_a_row = follows and not self.tags[follows.end() - 1].after
        can_be_when = "T" not in shape or column.type == "date"
        if not is_a_row and (self._is(r"[QM]?Xr*H?[nd]r*|Tr*(?:Xr*d?|dr*X)r*", rows=True)) and can_be_when:
            return [self._query(Calculation.MAXIMUM if rank == "highest" else Calculation.MINIMUM, column)]
        if self.grouping or not self._is(r"[QWL]?k?t?(?:Xk?t?H?[nd]?|[nd]X)") or shape.count("t") > 1:
            raise NotUnderstood(shape)
        named = self._people if "W" in shape else self._tag("t").column or self.table.label
        if not ({"r", "t", "W"} & {*shape}) or (re.search(r"Xk?t$", shape) and not extreme.implied):
            raise NotUnderstood(shape)
        if is_plural(self._tag("rt").text) and re.match(r"[QL]?X[rt]", shape) and not limit:
            raise NotUnderstood("how many of the top")
        queries = [self._query(Calculation.LIST, column, label=named.name, **ranking)]
        # Of a region with many rows, "highest sales" may mean its best row or its total.
        if column.type == "number" and not self._names_the_rows(named) and not re.match(r"Qt[^X]*X.*r", shape):
            queries.append(self._query(Calculation.SUM, column, group_by=named.name, **ranking))
        return queries

    def _measure(self, extreme: Tag) -> tuple[TableColumn, str]:
        rank, named, implied = _RANKS[extreme.meaning], self._tag("nd").column, extreme.implied
        dates = self.table.of_type("date")
        if implied == "age" and not any(column.is_named(["age"]) for column in self.table.columns):
            of_people = self.table.label.is_named(english.ROLES)
            born = [c for c in dates if (c.is_named(("birth", "born")) if of_people else is_own_date(c))]
            if not named and len(born) != 1:
                raise NotUnderstood(extreme.text)
            named, implied, rank = named or born[0], "date", _RANKS["low" if extreme.meaning == "high" else "high"]
        if not named:
            if implied == "many":
                raise NotUnderstood(extreme.text)
            named = implied_column(self.table, implied or "cost")
            if named.type == "date" and not is_own_date(named):
                raise NotUnderstood(extreme.text)
        if (named.type == "date") != (implied == "date") and (implied or named.type != "date"):
            raise NotUnderstood(extreme.text)
        return named, rank
