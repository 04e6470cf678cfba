"""Take the conditions out of a tagged question: "in the North region", "with an amount over 900"."""

import re
from collections.abc import Sequence

from sources.language.english import computing as english
from wiki.answers.computed.cells import read_amount
from wiki.answers.computed.parsing.tags import NotUnderstood, Tag
from wiki.answers.computed.query import Filter
from wiki.answers.computed.tables import ClaimTable, TableColumn, is_plural
from wiki.answers.computed.vocabulary import kin, roots

_LETTERS = {"cell": "c", "value": "v", "test": "t", "bound": "b", "not": "!", "blank": "_", "and": "&", "or": "|"}
_TYPES = {"text": "T", "number": "N", "date": "D", "yes/no": "Y"}
_OPPOSITES = {"is": "is_not", "above": "at_most", "below": "at_least", "at_least": "below", "at_most": "above"}


def letters(tags: Sequence[Tag]) -> str:
    return "".join(_TYPES[tag.column.type] if tag.column else _LETTERS.get(tag.role, ".") for tag in tags)


def is_own_date(column: TableColumn) -> bool:
    """Whether a column dates the row itself, as an invoice's "Date" or "Invoice date" does, but not its "Due date"."""
    return {*column.words} - {"on", "at"} <= english.OWN_DATES | {*column.table.label.words}


def implied_column(table: ClaimTable, word: str) -> TableColumn:
    """The column that "cheapest" or "before" speaks of, if only one can be meant."""
    found = table.of_type("date" if word == "date" else "number")
    if word == "date" and len(found) > 1:
        found = [column for column in found if is_own_date(column)]
    elif word == "cost":
        found = [column for column in found if column.is_money]
    elif word not in ("", "date"):
        found = [column for column in found if kin(word) & roots(column.words)]
    if len(found) != 1:
        raise NotUnderstood(word)
    return found[0]


class Conditions:
    def __init__(self, tags: list[Tag], table: ClaimTable) -> None:
        self.rest, self.table = list(tags), table
        self.filters: list[Filter] = []
        self._last_compared: TableColumn | None = None
        while self._take_cells() or self._take_comparison() or self._take_presence():
            pass
        equalities = [found.column for found in self.filters if found.test == "is"]
        if len(equalities) > len(set(equalities)):
            raise NotUnderstood("two values for one column")
        if self.filters:
            self.rest = [tag for tag in self.rest if tag.role != "and"]

    def _column_at(self, at: int) -> TableColumn | None:
        return self.rest[at].column if 0 <= at < len(self.rest) else None

    def _take(self, start: int, end: int, found: Filter) -> bool:
        # The gap keeps what stood on either side from being read as neighbours.
        self.rest[start:end] = [Tag("gap")]
        self.filters.append(found)
        return True

    def _is_subject(self, at: int) -> bool:
        """In "how many regions", the column is what is asked about, even if a condition on it follows."""
        return at > 0 and self.rest[at - 1].role in ("count", "which", "list", "distinct", "share", "extreme", "group")

    def _take_cells(self) -> bool:
        if (start := letters(self.rest).find("c")) < 0:
            return False
        rest, text, end = self.rest, letters(self.rest), start + 1
        columns, cells = set(rest[start].cells), [rest[start]]
        while (more := re.match(r"[&|]?c", text[end:])) and (shared := columns & {*rest[end + more.end() - 1].cells}):
            columns, end = shared, end + more.end()
            cells.append(rest[end - 1])
        first, negated = start, False
        if first and (rest[first - 1].text == "by" or rest[first - 1].meaning == "is"):
            first -= 1
        if text[:first].endswith("!"):
            first, negated = first - 1, True
        before, after = self._column_at(first - 1), self._column_at(end)
        if before and before in columns and not self._is_subject(first - 1):
            columns, first = {before}, first - 1
            if text[:first].endswith("!") and not negated:
                first, negated = first - 1, True
        elif after and after in columns and not rest[end].after:
            columns = {after}
            end += after is not self.table.label
        if len(columns) != 1 or any("both" in cell.after for cell in cells):
            raise NotUnderstood(cells[0].text)
        (column,) = columns
        if any(column.is_named(english.OPPOSED_COLUMNS.get(word, ())) for word in cells[0].after):
            raise NotUnderstood(cells[0].text)
        values = tuple(cell.cells[column] for cell in cells)
        # In "how many laptops", the cell is also the noun for the rows.
        is_the_noun = not negated and first == start and {*cells[0].after} <= {"the", "all", "of", "our", "is", "are"}
        is_the_noun &= self._is_subject(first) and self._column_at(end) is None
        self._take(first, end, Filter(column.name, "is_not" if negated else "is", values))
        if is_the_noun and rest[first - 1].role != "share" and (is_plural(cells[-1].text) or not cells[0].after):
            rest[first] = Tag("row", "cell", text=cells[-1].text)
        return True

    def _take_comparison(self) -> bool:
        rest, text = self.rest, letters(self.rest)
        matches = (m for m in re.finditer(r"(!?)(t?)(v)", text) if not self._is_a_limit(m.start(3)))
        if not (match := next(matches, None)):
            return False
        start, end, values = match.start(), match.end(), [rest[match.start(3)]]
        stated = rest[match.start(2)] if match[2] else Tag("test", "is")
        test, negated = stated.meaning, bool(match[1])
        if test == "between" and text.startswith("&v", end):
            values, end = [*values, rest[end + 1]], end + 2
        elif test == "is" and text.startswith("v", end) and rest[end].after == ("to",):
            test, values, end = "between", [*values, rest[end]], end + 1
        elif test == "is" and text.startswith("b", end):
            test, end = rest[end].meaning, end + 1
        elif test == "is" and start and rest[start - 1].text == "by" and values[0].meaning:
            test, start = "at_most", start - 1
        elif "to" in values[0].after or ("from" in values[0].after and len(values[0].meaning) > len("2025-03")):
            raise NotUnderstood(values[0].text)
        while test == "is" and re.match(r"[&|]v", text[end:]):
            values, end = [*values, rest[end + 1]], end + 2
        kinds = ["date"] * all(v.meaning for v in values) + ["number"] * all(read_amount(v.text) for v in values)
        if stated.implied:
            kinds = [kind for kind in kinds if (kind == "date") == (stated.implied == "date")]
        elif "in" in values[0].after or (not match[2] and values[0].meaning and "of" not in values[0].after):
            kinds = kinds[:1]
        elif test in ("above", "below"):
            kinds = [kind for kind in kinds if kind == "number"]
        before, after = self._column_at(start - 1), self._column_at(end)
        if after and after.type in kinds and not rest[end].after:
            column, end = after, end + 1
        elif before and before.type in kinds:
            column, start = before, start - (not self._is_measured(start - 1))
            if text[:start].endswith("!") and not negated:
                start, negated = start - 1, True
        elif self._last_compared and self._last_compared.type in kinds and text[:start].endswith("&"):
            column = self._last_compared
        elif kinds and (test != "is" or kinds[0] == "date"):
            column = self._unnamed(kinds[0], stated, values[0])
            self.rest = [
                Tag("gap") if t.column is column and column.type == "date" and not self._is_measured(at) else t
                for at, t in enumerate(rest)
            ]
        else:
            raise NotUnderstood(values[0].text)
        if (test == "between" and (negated or len(values) != 2)) or (negated and test not in _OPPOSITES):
            raise NotUnderstood(values[0].text)
        self._last_compared = column
        written = [value.meaning if column.type == "date" else value.text for value in values]
        if written[0].startswith("--") and len(written[-1]) == len("2025-03") and written[-1][0].isdigit():
            written[0] = written[-1][:4] + written[0][1:]  # "between March and May 2025"
        return self._take(start, end, Filter(column.name, _OPPOSITES[test] if negated else test, tuple(written)))

    def _unnamed(self, kind: str, test: Tag, value: Tag) -> TableColumn:
        if kind == "date":
            named = {tag.column for tag in self.rest if tag.column and tag.column.type == "date"}
            return named.pop() if len(named) == 1 else implied_column(self.table, "date")
        base = amount.unit.base if (amount := read_amount(value.text)) else ""
        if not base or test.implied:
            return implied_column(self.table, test.implied)
        row = self.table.rows[0]
        alike = [c for c in self.table.of_type("number") if (found := c.amount(row)) and found.unit.base == base]
        if len(alike) == 1:
            return alike[0]
        return implied_column(self.table, "cost" if base.isupper() else base)

    def _is_measured(self, at: int) -> bool:
        return at > 0 and self.rest[at - 1].role in ("sum", "average", "extreme", "count", "how much", "current")

    def _is_a_limit(self, at: int) -> bool:
        """Whether a number says how many rows are wanted, as in "top 3" and "which 3 contracts"."""
        roles = [tag.role for tag in self.rest]
        if not at or "extreme" not in roles or self.rest[at].meaning or roles[at - 1] == "test":
            return False
        return roles[at - 1] in ("which", "list", "who") or (roles[at - 1] == "extreme" and not self.rest[at].after)

    def _take_presence(self) -> bool:
        text = letters(self.rest)
        for match in re.finditer(r"(!?)(?:_([TNDY])|([TNDY])(!?)_)|(!?)(Y)|(!)([TND])", text):
            at = next(match.start(group) for group in (2, 3, 6, 8) if match[group])
            column, negated = self._column_at(at), bool(match[1] or match[4] or match[5])
            if column and match[6]:
                answers = english.NO if negated else english.YES
                values = tuple(cell for cell in column.cells if cell.lower() in answers) or (
                    "no" if negated else "yes",
                )
                return self._take(*match.span(), Filter(column.name, "is", values))
            if column:
                return self._take(*match.span(), Filter(column.name, "not_blank" if negated else "blank"))
        return False
