"""Excel workbooks from before 2007."""

import struct
from collections.abc import Iterator
from functools import cache
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from sources.document import Document, damaged_as, password_protected
from sources.readers.options import Options
from sources.readers.sizes import check_grid
from sources.readers.spans import Look
from sources.readers.workbook.document import to_document
from sources.readers.workbook.number_formats import ANY_DATE, GENERAL
from sources.readers.workbook.sheets import (
    BLACK,
    NARROWEST_COLUMN,
    Address,
    Area,
    Run,
    Sheet,
    SheetCell,
    Style,
    Workbook,
)

_BOLD = 700
_SOLID = 1
_SHIFTS = {1: Look.RAISED, 2: Look.LOWERED}
_FORMULA, _BEGINNING, _END = 0x0006, 0x0809, 0x000A  # Kinds of record.
_ZERO, _EMPTY_TEXT = bytes(8), b"\x03\0\0\0\0\0\xff\xff"  # Results of a formula.


def read(data: bytes, options: Options) -> Document:
    with damaged_as("Excel"):
        book = _open(data)
        styles, sheets = _Styles(book), list[Sheet]()
        for at in range(book.nsheets):
            sheets.append(_read_sheet(book.sheet_by_index(at), styles))
            book.unload_sheet(at)
            check_grid(sum(len(s.rows) for s in sheets), sum(len(row) for s in sheets for row in s.rows.values()))
        results = [dict(_formulas(book.mem, start)) for start in book._sh_abs_posn]
    if all(result in (_ZERO, _EMPTY_TEXT) for found in results for result in found.values()):
        for sheet, found in zip(sheets, results, strict=True):
            sheet.doubtful_formulas = dict.fromkeys(found, "")
    return to_document(Workbook(sheets, bool(book.datemode)), options)


def _open(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise password_protected() from error
        raise


class _Styles:
    def __init__(self, book: Any) -> None:
        self.book = book
        self.of_cell, self.of_font = cache(self._of_cell), cache(self._of_font)

    def _of_cell(self, number: int) -> Style:
        extended = self.book.xf_list[number]
        found = self.book.format_map.get(extended.format_key)
        # The built-in formats of some countries come with no pattern.
        unnamed = ANY_DATE if found and found.type == xlrd.formatting.FDT else GENERAL
        style = self.of_font(extended.font_index)._replace(number_format=(found and found.format_str) or unnamed)
        pattern, colour = extended.background.fill_pattern, extended.background.pattern_colour_index
        return style._replace(fill=self._colour(colour) if pattern == _SOLID else "pattern" * bool(pattern))

    def _colour(self, number: int) -> str:
        return bytes(self.book.colour_map.get(number) or ()).hex().upper() or BLACK

    def _of_font(self, number: int) -> Style:
        font = self.book.font_list[number]
        look = _SHIFTS.get(font.escapement, Look.PLAIN) | (Look.STRUCK if font.struck_out else Look.PLAIN)
        return Style(GENERAL, look, font.name, font.weight >= _BOLD, self._colour(font.colour_index))


def _read_sheet(source: Any, styles: _Styles) -> Sheet:
    sheet = Sheet(source.name, is_hidden=bool(source.visibility))
    sheet.hidden_rows = {at + 1 for at, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {at + 1 for at, column in source.colinfo_map.items() if column.hidden or not column.width}
    sheet.merged = [Area(top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells]
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value != "":
                style, value = styles.of_cell(cell.xf_index), cell.value
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    value = xlrd.error_text_from_code.get(value, "#VALUE!")
                elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                    value = bool(value)
                elif fonts := source.rich_text_runlist_map.get((row, column)):
                    starts = [(0, style), *((at, styles.of_font(font)) for at, font in fonts), (len(value), style)]
                    value = [Run(value[start:end], own) for (start, own), (end, _) in pairwise(starts)]
                sheet.put(row + 1, column + 1, SheetCell(value, style))
    narrowest = NARROWEST_COLUMN * 256  # A width is stored in 256ths of a character.
    sheet.squeezed_columns = {at + 1 for at, column in source.colinfo_map.items() if column.width < narrowest}
    sheet.hide_squeezed_columns()
    return sheet


def _formulas(stream: bytes, at: int) -> Iterator[tuple[Address, bytes]]:
    """Each formula of the sheet that begins here, with its result. xlrd does not tell those from typed values."""
    depth = 0  # A chart begins and ends within its sheet.
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind == _FORMULA:
            row, column, _, result = struct.unpack_from("<HHH8s", stream, at + 4)
            yield (row + 1, column + 1), result
        depth += (kind == _BEGINNING) - (kind == _END)
        if depth <= 0:
            return
        at += 4 + size
