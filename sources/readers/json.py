"""JSON and JSON Lines. A list of objects is a table, and any other object is a section of named values."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sources.document import Block, Document, Kind, Mark, Unit, Unreadable
from sources.limits import MAX_JSON_DEPTH
from sources.readers import text
from sources.readers.decoding import decode, unfence
from sources.readers.grid.blocks import Grids
from sources.readers.grid.columns import Exact
from sources.readers.grid.layout import GridRow, GridTable
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import clean

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
# Comments and trailing commas, which files that people edit often have.
_LENIENCIES = re.compile(rf"({_STRING})|//.*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|,(?=\s*+[\]}}])")
_SPACE = re.compile(r"\s*+")
_LONGEST_CELL = 500  # longer text is prose, and is read sentence by sentence
_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} deep."


def read(data: bytes, options: Options) -> Document:
    source = unfence(decode(data))
    try:
        values = _parse(source)
    except json.JSONDecodeError:
        try:
            values = _parse(_LENIENCIES.sub(lambda match: match[1] or "\n" * match[0].count("\n"), source))
        except json.JSONDecodeError as error:
            raise Unreadable(f"The file is not valid JSON. Line {error.lineno}: {error.msg}.") from error
    for value in values.values():
        _check_depth(value, 1)
    writer = _JsonWriter(options)
    speller = writer.grids.speller
    speller.all_cells = _strings(values)
    if len(values) == 1:
        writer.value(next(iter(values.values())), "", "", 0)
    else:
        writer.items(values, "", "line", 0)
    parts, notes, doubts = writer.parts, tuple(speller.notes), tuple(speller.doubts)
    return Document(tuple(parts.blocks), "item", notes=notes, parts=tuple(parts.parts), doubts=doubts)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _parse(source: str) -> dict[int, Any]:
    """The file's values, by the line on which each starts. Values on one line count on from it."""
    decoder = json.JSONDecoder(
        parse_int=Exact, parse_float=_decimal, parse_constant=str, object_pairs_hook=_object, strict=False
    )
    values: dict[int, Any] = {}
    position = counted = number = 0
    line = 1
    while (position := position + len(next(_SPACE.finditer(source, position))[0])) < len(source):
        line, counted = line + source.count("\n", counted, position), position
        number = max(line, number + 1)
        try:
            values[number], position = decoder.raw_decode(source, position)
        except RecursionError as error:
            raise Unreadable(_TOO_DEEP) from error
    return values


def _decimal(written: str) -> Exact:
    exponent = written.lower().partition("e")[2]
    return Exact(f"{Decimal(written).normalize():f}" if 0 < len(exponent.lstrip("+-0") or exponent) < 3 else written)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keeps both values of a repeated key."""
    found: dict[str, Any] = {}
    for at, (key, value) in enumerate(pairs, 1):
        found[f"{key} ({at})" if key in found else key] = value
    return found


def _check_depth(value: Any, depth: int) -> None:
    if depth > MAX_JSON_DEPTH and isinstance(value, dict | list):
        raise Unreadable(_TOO_DEEP)
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_depth(inner, depth + 1)


def _cell(value: Any) -> str | None:
    """A value as the text of a cell, or None if it does not fit in one."""
    if isinstance(value, Exact):
        return value
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    if isinstance(value, str):
        return clean(value) if len(value) <= _LONGEST_CELL else None
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        cells = [_cell(item) for item in value]
        joined = ", ".join(filter(None, cells))
        return joined if None not in cells and len(joined) <= _LONGEST_CELL else None
    return None


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields of an object, and those of the objects inside it under names such as "address city"."""
    for key, value in record.items():
        name = clean(f"{prefix} {key}")
        yield from _fields(value, name) if isinstance(value, dict) else [(name, value)]


class _JsonWriter:
    def __init__(self, options: Options) -> None:
        self.options, self.grids, self.parts = options, Grids(options.locale), Parts()

    def value(self, value: Any, name: str, path: str, level: int) -> None:
        """`name` heads the value at this `level`, and `path` is how citations find it."""
        if name:
            self.parts.add(path, "", [Block(Kind.HEADING, name, level, marks=(Mark(0, 1),))])
        if isinstance(value, dict):
            self.section(value, path, level)
        elif isinstance(value, list):
            self.items(dict(enumerate(value, 1)), path, "item", level)
        else:
            blocks = text.to_blocks(value if isinstance(value, str) else _cell(value) or "", self.options)
            self.parts.add(path, "line", (replace(b, level=b.level + level * (b.kind == Kind.HEADING)) for b in blocks))

    def section(self, record: dict[str, Any], path: str, level: int) -> None:
        shapes = {frozenset(value) if isinstance(value, dict) else None for value in record.values()}
        if len(record) > 2 and len(shapes) == 1 and None not in shapes:  # records under their names
            keyed = {at: {"": key} | value for at, (key, value) in enumerate(record.items(), 1)}
            self.items(keyed, path, "item", level)
            return
        cells = {key: cell for key, value in record.items() if (cell := _cell(value)) is not None}
        names = [clean(key) for key in cells]
        plain = self.grids.speller.respell(names, [[cell] for cell in cells.values()])
        for name, [cell] in zip(names, plain, strict=True):
            if cell:
                stated = Block(Kind.PARAGRAPH, f"{name}: {cell}" if name else str(cell), marks=(Mark(0, 1),))
                self.parts.add(f"{path}.{name}".lstrip("."), "", [stated])
        for key, value in record.items():
            if key not in cells and value:
                self.value(value, clean(key) or "Value", f"{path}.{clean(key)}".lstrip("."), level + 1)

    def items(self, items: dict[int, Any], path: str, unit: Unit, level: int) -> None:
        if all(isinstance(item, list) and all(_cell(cell) is not None for cell in item) for item in items.values()):
            grid = (
                GridRow(at, {c: cell for c, v in enumerate(item) if (cell := _cell(v))}) for at, item in items.items()
            )
            self.parts.add(path, unit, self.grids.blocks([self.grids.count(r) for r in grid if r.cells], level + 1))
            return
        columns: dict[str, int] = {}
        rows: list[GridRow] = []
        rest: list[tuple[Any, str, str]] = []
        for number, item in items.items():
            fields = list(_fields(item)) if isinstance(item, dict) else [("", item)]
            cells: dict[int, str] = {}
            for name, value in fields:
                if cell := _cell(value):
                    column = columns.setdefault(name, len(columns))
                    cells[column] = f"{cells[column]}, {cell}" if column in cells else cell
            if cells:
                rows.append(self.grids.count(GridRow(number, cells)))
            label = next(iter(cells.values()), f"Item {number}")[:100]
            where = f"{path}, {unit} {number}".lstrip(", ")
            rest += (
                (v, f"{label} {name}".strip(), f"{where}, {name}".rstrip(", "))
                for name, v in fields
                if _cell(v) is None
            )
        if rows:
            names = {column: name for name, column in columns.items() if name}
            header = self.grids.count(GridRow(rows[0].number, names)) if names else None
            self.parts.add(path, unit, self.grids.table(GridTable(header=header, rows=rows)))
        for value, name, where in rest:
            self.value(value, name, where, level + 1)
