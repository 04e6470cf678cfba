"""The query language. It is flat, so that a small model can write it from `SCHEMA`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import date
from enum import StrEnum
from typing import Any

from tenants.errors import Refusal

MAX_TEXT = 300
MAX_ITEMS = 20
MAX_NUMBER = 100_000


class Calculation(StrEnum):
    COUNT = "count"
    COUNT_DISTINCT = "count_distinct"
    SHARE = "share"
    SUM = "sum"
    MEAN = "mean"
    MEDIAN = "median"
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    LIST = "list"
    DISTINCT = "distinct"
    CURRENT = "current"
    COUNT_MENTIONS = "count_mentions"
    LIST_MENTIONS = "list_mentions"
    WHEN = "when"
    FIRST = "first"
    LAST = "last"
    ORDER = "order"
    IS_BEFORE = "is_before"
    INTERVAL = "interval"
    ELAPSED = "elapsed"
    ADD = "add"
    STATED = "stated"


TESTS = ("is", "is_not", "above", "below", "at_least", "at_most", "between", "contains", "blank", "not_blank")
_OF_DATES = {"above": "after", "below": "before", "at_least": "not before", "at_most": "not after"}
CHOICES: dict[str, tuple[str, ...]] = {
    "period": ("year", "quarter", "month"),
    "rank": ("highest", "lowest"),
    "among": ("sources", "pages", "claims"),
    "match": ("all", "any"),
    "unit": ("days", "business days", "weeks", "months", "years"),
    "occurrence": ("first", "last"),
}

_ROWS = "table label filters"
_GROUPS = f"{_ROWS} group_by period rank limit"
# The fields that an operation needs, and those that it may have besides `on`.
_FIELDS = {
    Calculation.COUNT: ("", _GROUPS),
    Calculation.COUNT_DISTINCT: ("column", _GROUPS),
    Calculation.SHARE: ("filters", _ROWS),
    Calculation.SUM: ("column", _GROUPS),
    Calculation.MEAN: ("column", _GROUPS),
    Calculation.MEDIAN: ("column", _GROUPS),
    Calculation.MINIMUM: ("column", _GROUPS),
    Calculation.MAXIMUM: ("column", _GROUPS),
    Calculation.LIST: ("", f"{_ROWS} column rank limit"),
    Calculation.DISTINCT: ("column", _ROWS),
    Calculation.CURRENT: ("column dated_by", _ROWS),
    Calculation.COUNT_MENTIONS: ("phrases", "among match"),
    Calculation.LIST_MENTIONS: ("phrases", "among match"),
    Calculation.WHEN: ("phrases", "occurrence"),
    Calculation.FIRST: ("phrases", "event"),
    Calculation.LAST: ("phrases", "event"),
    Calculation.ORDER: ("phrases", "event"),
    Calculation.IS_BEFORE: ("phrases", "event"),
    Calculation.INTERVAL: ("phrases", "event unit"),
    Calculation.ELAPSED: ("phrases", "event unit"),
    Calculation.ADD: ("phrases amount", "unit"),
    Calculation.STATED: ("phrases", ""),
}
_PHRASES = {
    Calculation.WHEN: 1,
    Calculation.ADD: 1,
    Calculation.STATED: 1,
    Calculation.IS_BEFORE: 2,
    Calculation.INTERVAL: 2,
    Calculation.ELAPSED: 2,
}


@dataclass(frozen=True)
class Filter:
    column: str
    test: str
    values: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_choice("test", self.test, TESTS)
        wanted = {"blank": 0, "not_blank": 0, "between": 2}.get(self.test, 1)
        takes_more = self.test in ("is", "is_not", "contains")
        if len(self.values) < wanted or (len(self.values) > wanted and not takes_more):
            raise Refusal(f"The test “{self.test}” takes {'at least ' * takes_more}{wanted} of `values`.")

    def __str__(self) -> str:
        is_dated = any(re.match(r"\d{4}-", value) for value in self.values)
        test = (_OF_DATES if is_dated else {}).get(self.test, self.test.replace("_", " "))
        values = (" and " if test == "between" else " or ").join(self.values)
        return f"{self.column} {test if test.startswith(('is', 'contains')) else f'is {test}'} {values}".strip()


@dataclass(frozen=True)
class Query:
    operation: Calculation
    table: str = ""  # words of its title, headings or file name
    column: str = ""
    label: str = ""  # the column that names a row
    filters: tuple[Filter, ...] = ()
    group_by: str = ""
    period: str = ""
    rank: str = ""
    limit: int = 0
    dated_by: str = ""
    phrases: tuple[str, ...] = ()
    event: str = ""  # what befell each of the phrases: "launched"
    among: str = ""
    match: str = ""
    occurrence: str = ""
    unit: str = ""
    amount: int = 0
    on: date | None = None

    def __post_init__(self) -> None:
        needed, optional = (names.split() for names in _FIELDS[self.operation])
        given = [field.name for field in fields(self) if getattr(self, field.name)]
        if missing := [name for name in needed if name not in given]:
            raise Refusal(f"“{self.operation}” needs `{missing[0]}`.")
        if unused := [name for name in given if name not in ("operation", "on", *needed, *optional)]:
            raise Refusal(f"“{self.operation}” takes no `{unused[0]}`.")
        for name in CHOICES.keys() & given:
            _check_choice(name, getattr(self, name), CHOICES[name])
        if len(self.phrases) != (wanted := _PHRASES.get(self.operation, len(self.phrases))):
            raise Refusal(f"“{self.operation}” takes exactly {wanted} of `phrases`.")
        ranked_by = "column" if self.operation == Calculation.LIST else "group_by"
        for name, other in (("period", "group_by"), ("limit", "rank"), ("rank", ranked_by)):
            if name in given and other not in given:
                raise Refusal(f"`{name}` needs `{other}`.")
        if self.limit < 0:
            raise Refusal("`limit` cannot be negative.")

    @property
    def columns(self) -> list[str]:
        named = (self.column, self.label, self.group_by, self.dated_by, *(found.column for found in self.filters))
        return [name for name in named if name]

    def to_json(self) -> dict[str, Any]:
        plain = vars(self) | {
            "operation": self.operation.value,
            "filters": [vars(found) | {"values": list(found.values)} for found in self.filters],
            "phrases": list(self.phrases),
            "on": self.on and self.on.isoformat(),
        }
        return {name: value for name, value in plain.items() if value}

    @classmethod
    def from_json(cls, written: Any) -> "Query":
        given = _object("A query", written, SCHEMA["properties"])
        _check_choice("operation", given.get("operation"), tuple(Calculation))
        read: dict[str, Any] = {}
        for name, value in given.items():
            if name == "filters":
                read[name] = tuple(map(_filter, _list(name, value)))
            elif name == "phrases":
                read[name] = tuple(_text(name, phrase) for phrase in _list(name, value))
            else:
                read[name] = {"limit": _integer, "amount": _integer, "on": _date}.get(name, _text)(name, value)
        return cls(Calculation(read.pop("operation")), **read)


def _filter(written: Any) -> Filter:
    given = _object("A filter", written, ("column", "test", "values"))
    values = (
        str(value) if type(value) in (int, float) else value for value in _list("values", given.get("values", []))
    )
    return Filter(
        _text("column", given.get("column")), given.get("test", "is"), tuple(_text("values", v) for v in values)
    )


def _object(what: str, written: Any, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(written, Mapping):
        raise Refusal(f"{what} must be a JSON object.")
    if unknown := [name for name in written if name not in known]:
        raise Refusal(f"{what} has no field {unknown[0][:40]!r}. Its fields are: {', '.join(known)}.")
    # A model that must fill in every field leaves the unused ones empty.
    return {name: value for name, value in written.items() if value not in (None, "", [])}


def _check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise Refusal(f"`{name}` must be one of: {', '.join(choices)}.")


def _list(name: str, value: Any) -> list[Any]:
    if not isinstance(value, list) or len(value) > MAX_ITEMS:
        raise Refusal(f"`{name}` must be a list of at most {MAX_ITEMS}.")
    return value


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT or not " ".join(value.split()).isprintable():
        raise Refusal(f"`{name}` must be printable text of at most {MAX_TEXT} characters.")
    return value


def _integer(name: str, value: Any) -> int:
    if type(value) is not int or abs(value) > MAX_NUMBER:
        raise Refusal(f"`{name}` must be a whole number of at most {MAX_NUMBER:,}.")
    return value


def _date(name: str, value: Any) -> date:
    try:
        return date.fromisoformat(value)
    except (TypeError, ValueError):
        raise Refusal(f"`{name}` must be a date such as 2025-03-15.") from None


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_FILTER = {
    "type": "object",
    "properties": {"column": _TEXT, "test": _TEXT | {"enum": list(TESTS)}, "values": _TEXTS},
    "required": ["column", "test"],
    "additionalProperties": False,
}
SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {field.name: _TEXT for field in fields(Query)}
    | {name: _TEXT | {"enum": list(choices)} for name, choices in CHOICES.items()}
    | {
        "operation": _TEXT | {"enum": [operation.value for operation in Calculation]},
        "filters": {"type": "array", "items": _FILTER},
        "phrases": _TEXTS,
        "limit": {"type": "integer"},
        "amount": {"type": "integer"},
    },
    "required": ["operation"],
    "additionalProperties": False,
}
