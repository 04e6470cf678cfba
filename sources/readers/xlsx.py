"""Excel workbooks, each sheet a grid of the values that Excel last calculated."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from typing import Any

import regex
from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from sources.document import Block, Document, Kind, Mark, damaged_as
from sources.readers.grid.blocks import Grids
from sources.readers.grid.columns import Exact
from sources.readers.grid.layout import GridRow
from sources.readers.grid.values import is_value
from sources.readers.looks import see_blocks
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import Look, clean
from sources.readers.zipped import Zipped

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil(?:le)?|hoja|foglio|planilha|blad|ark|лист|工作表)? ?\d{0,3}", re.I)
# openpyxl's streaming mode, which alone keeps memory small, reports neither of these.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_UNCALCULATED = re.compile(rb'(?<!t="str")><f[ >][^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
_CURRENCY = regex.compile(r"\[\$([^\]-]+)|(?<!\[)(\p{Sc})")
_UNIT = re.compile(r'[0#](?:\\? )?" ?([^\d"]{1,12})"')


def read(data: bytes, options: Options) -> Document:
    zipped, grids, parts = Zipped(data), Grids(options.locale), Parts()
    with damaged_as("Excel"), warnings.catch_warnings(action="ignore"):  # about features that hold no text
        workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = [(sheet, _read_sheet(sheet, zipped, grids)) for sheet in workbook.worksheets]
    grids.speller.all_cells = (cell for _, rows in sheets for row in rows for cell in row.cells.values())
    for sheet, rows in sheets:
        name = clean(sheet.title)
        # Once a sheet has a heading, the next needs one too, or its rows would fall under that one.
        titled = bool(rows) and (not _UNNAMED.fullmatch(name) or any(b.kind == Kind.HEADING for b in parts.blocks))
        titled = titled and [*rows[0].cells.values()] != [name]
        heading = [Block(Kind.HEADING, name or "Sheet", 1, marks=(Mark(0, rows[0].number),))] if titled else []
        blocks = [*heading, *grids.blocks(rows, level=1 + titled)]
        if rows and sheet.sheet_state != "visible":
            grids.notes.append(f"The sheet “{name}” is hidden, and was not compiled.")
            blocks = see_blocks(blocks, Look.HIDDEN, options)
        parts.add(name if name.lower().startswith("sheet") else f"sheet {name}", "row", blocks)
    notes, doubts = tuple(grids.notes), tuple(grids.speller.doubts)
    return Document(tuple(parts.blocks), "row", notes=notes, parts=tuple(parts.parts), doubts=doubts)


def _read_sheet(sheet: Any, zipped: Zipped, grids: Grids) -> list[GridRow]:
    xml = zipped.get(sheet._worksheet_path) or b""
    merged = [reference.decode() for reference in _MERGED.findall(xml)]
    if b"</f>" in xml and _UNCALCULATED.search(xml):
        grids.notes.append(
            f"Some formulas in the sheet “{clean(sheet.title)}” have no saved result, and were read as empty. "
            "Open the file in a spreadsheet, save it and upload it again."
        )
    del xml
    rows = {row.number: grids.count(row) for row in _rows(sheet)}
    for reference in merged:
        left, top, _, bottom = (edge or 0 for edge in range_boundaries(reference))
        # A label that spans rows belongs to each. An amount does not, or it would be counted again.
        if top in rows and (label := rows[top].cells.get(left)) and (not is_value(label) or label[4:5] == "-"):
            for number in range(top + 1, min(bottom, top + len(rows)) + 1):
                if number in rows:
                    rows[number] = GridRow(number, dict(sorted({left: label, **rows[number].cells}.items())))
    return list(rows.values())


def _rows(sheet: Any) -> Iterator[GridRow]:
    sheet.reset_dimensions()  # programs often declare the wrong size
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if filled := {cell.column: text for cell in cells if cell.value is not None and (text := _text(cell))}:
            yield GridRow(number, filled)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return Exact(_number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), cell.number_format or ""))
    if isinstance(value, datetime):
        return Exact(f"{value.date()} {_clock(value.time())}".removesuffix(" 00:00"))
    if isinstance(value, date):
        return Exact(value.isoformat())
    if isinstance(value, time):
        return Exact(_clock(value))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return Exact(f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00"))
    return clean(unescape(str(value)))


def _clock(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")


def _number(value: Decimal, number_format: str) -> str:
    """With the format's sign, unit and zeros, but never rounded by it: sums must agree with the sheet's own."""
    before, after, width, places = _decoration(number_format)
    whole, _, fraction = f"{abs(value * 100 if after == '%' else value).normalize():f}".partition(".")
    fraction = fraction.ljust(places, "0")
    return f"{'-' * (value < 0)}{before}{whole.zfill(width)}{'.' * bool(fraction)}{fraction}{after}"


@lru_cache(maxsize=256)
def _decoration(number_format: str) -> tuple[str, str, int, int]:
    """What stands before and after the figure, its least width, and its least number of decimals."""
    positive = number_format.partition(";")[0]
    bare = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", positive)
    places = len(match[1]) if (match := re.search(r"\.(0+)(?![0#]*E)", bare)) else 0
    width = len(bare) if set(bare) == {"0"} else 0
    if "%" in bare:
        return "", "%", width, places
    if currency := _CURRENCY.search(re.sub(r"[_*].", "", positive)):
        sign = clean(currency[1] or currency[2])
        return sign + " " * sign.isalpha(), "", width, places
    # A trailing comma shows thousands, and the unit then speaks of those.
    unit = None if bare.rstrip().endswith(",") else _UNIT.search(positive)
    return "", f" {clean(unit[1])}".rstrip() if unit else "", width, places
