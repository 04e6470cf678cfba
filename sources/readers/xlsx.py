"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.header_footer import HeaderFooter
from openpyxl.xml.constants import REL_NS

from sources.document import Document, damaged_as
from sources.readers.options import Options
from sources.readers.spans import Look
from sources.readers.workbook.document import to_document
from sources.readers.workbook.number_formats import ANY_DATE, GENERAL
from sources.readers.workbook.sheets import (
    BLACK,
    LAST_COLUMN,
    NARROWEST_COLUMN,
    WHITE,
    Area,
    Run,
    Sheet,
    SheetCell,
    Style,
    Workbook,
)
from sources.readers.xml import parse_xml
from sources.readers.zipped import Zipped

_SHIFTS = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
_COLOURS = {"theme 0": WHITE, "theme 1": BLACK, "indexed 64": BLACK, "indexed 65": WHITE}
_PRINT_CODE = re.compile(r"&[A-Z]")  # It stands for bold type, the page's number and the like.
_LOCAL_DATES = {*range(27, 37), *range(50, 59)}  # Built-in formats of East Asia, which openpyxl has no pattern for.


def read(data: bytes, options: Options) -> Document:
    zipped = Zipped(data)
    with damaged_as("Excel"), warnings.catch_warnings(action="ignore"):  # about features that hold no text
        book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True)
        sheets = [_read_sheet(sheet) for sheet in book.worksheets]
    is_calculated = None
    if b"fullCalcOnLoad" in (zipped.get("xl/workbook.xml") or b"") and book.calculation.fullCalcOnLoad:
        is_calculated = False
    elif "xl/calcchain.xml" in zipped.entries:  # Only a program that calculates writes this.
        is_calculated = True
    document = to_document(Workbook(sheets, book.epoch == MAC_EPOCH, is_calculated), options)
    return replace(document, notes=(*document.notes, *_notes_on_the_unread(zipped)))


def _notes_on_the_unread(zipped: Zipped) -> Iterator[str]:
    for path, entry in zipped.entries.items():
        if path.startswith("xl/comments"):
            yield "The comments on cells were not read."
        elif path.startswith("xl/drawings/drawing") and b"<a:t>" in zipped.read(entry):
            yield "The text in boxes and shapes that lie over a sheet was not read."


class _Parser(WorkSheetParser):
    """openpyxl's streaming mode, which alone keeps memory small, drops all that its parser finds besides values."""

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            is_doubtful = element.get("t", "n") == "n" and not cell["value"]
            # The first cell of a shared formula holds it for the others.
            formula = self.parse_formula(element) if is_doubtful or element.find(FORMULA_TAG).get("ref") else ""
            cell["formula"] = (formula if isinstance(formula, str) else "") if is_doubtful else None
        return cell


def _read_sheet(source: Any) -> Sheet:
    sheet = Sheet(source.title, source.sheet_state != "visible")

    @cache
    def style_of(number: int) -> Style:
        cell: Any = ReadOnlyCell(source, 1, 1, None, style_id=number)
        try:
            is_local_date = cell.style_array.numFmtId in _LOCAL_DATES
            style = _style(cell.font, cell.font.name, ANY_DATE if is_local_date else cell.number_format or GENERAL)
            return style._replace(fill=_fill(cell.fill))
        except IndexError:  # Some programs write no styles.
            return Style()

    with source._get_source() as xml:
        parser: Any = _Parser(xml, source._shared_strings, data_only=True, rich_text=True)
        for row, cells in parser.parse():
            if (dimensions := parser.row_dimensions.pop(str(row), None)) and _is_hidden(dimensions, "ht"):
                sheet.hidden_rows.add(row)
            for cell in cells:
                value, formula = cell["value"], cell.get("formula")
                if formula is not None:
                    sheet.doubtful_formulas[row, cell["column"]] = formula
                elif "formula" in cell and value:
                    sheet.has_results = True
                if value is not None or formula is not None:
                    style = style_of(cell["style_id"] or 0)
                    sheet.put(row, cell["column"], SheetCell(_value(value, style), style))
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merged.append(_area(merged.ref))
    for columns in parser.column_dimensions.values():
        covered = range(int(columns["min"]), min(int(columns.get("max", columns["min"])), LAST_COLUMN) + 1)
        if _is_hidden(columns, "width"):
            sheet.hidden_columns.update(covered)
        elif float(columns.get("width") or 1) < NARROWEST_COLUMN:
            sheet.squeezed_columns.update(covered)
    sheet.conditional = [_area(cells.coord) for rules in parser.formatting for cells in rules.sqref.ranges]
    sheet.styled_headers = list(_styled_headers(source)) if parser.tables else []
    margins = getattr(parser, "HeaderFooter", None) or HeaderFooter()
    for kind in ("Header", "Footer"):
        for margin in (getattr(margins, f"{pages}{kind}") for pages in ("first", "odd")):
            parts = (part.text for part in (margin.left, margin.center, margin.right) if part.text) if margin else ()
            sheet.furniture += [(f"page {kind.lower()}", _PRINT_CODE.sub("", part)) for part in parts]
    sheet.hide_squeezed_columns()
    return sheet


def _area(reference: str) -> Area:
    left, top, right, bottom = (edge or 0 for edge in range_boundaries(reference))
    return Area(top, left, bottom, right)


def _styled_headers(source: Any) -> Iterator[Area]:
    archive = source.parent._archive
    for relation in get_dependents(archive, get_rels_path(source._worksheet_path)).find(f"{REL_NS}/table"):
        table = parse_xml(archive.read(relation.target))
        if table.xpath("tableStyleInfo/@name"):
            area = _area(table.get("ref", ""))
            yield area._replace(bottom=area.top)


def _fill(fill: Any) -> str:
    pattern = getattr(fill, "patternType", "gradient")
    return _colour(fill.fgColor) if pattern == "solid" else pattern or ""


def _colour(colour: Any) -> str:
    """Black and white have several names. Text with no colour is black."""
    if colour is None or colour.type == "auto":
        return BLACK
    name = f"{colour.type} {colour.value}"
    if colour.type == "rgb":
        name = colour.value[-6:].upper()
    elif colour.type == "indexed" and name not in _COLOURS and colour.value < len(COLOR_INDEX):
        name = COLOR_INDEX[colour.value][-6:]
    return _COLOURS.get(name, name) + (f" {colour.tint}" if colour.tint else "")


def _is_hidden(dimensions: dict[str, str], size: str) -> bool:
    return dimensions.get("hidden") in ("1", "true") or float(dimensions.get(size) or 1) == 0


def _value(value: Any, style: Style) -> Any:
    if isinstance(value, CellRichText):
        return [
            Run(unescape(run), style)
            if isinstance(run, str)
            else Run(unescape(run.text), _style(run.font, run.font.rFont, GENERAL))
            for run in value
        ]
    return unescape(value or "") if value is None or isinstance(value, str) else value


def _style(font: Any, name: str | None, number_format: str) -> Style:
    look = _SHIFTS.get(font.vertAlign, Look.PLAIN) | (Look.STRUCK if font.strike else Look.PLAIN)
    return Style(number_format, look, name or "", bool(font.b), _colour(font.color))
