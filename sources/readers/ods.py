"""OpenDocument spreadsheets."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import Any

import odfdo
from openpyxl.utils.cell import coordinate_to_tuple

from sources.document import Document, damaged_as, password_protected
from sources.readers.grid.values import SPREADSHEET_ERROR
from sources.readers.options import Options
from sources.readers.sizes import check_grid
from sources.readers.spans import Look
from sources.readers.workbook.document import to_document
from sources.readers.workbook.number_formats import GENERAL
from sources.readers.workbook.sheets import LAST_COLUMN, NARROWEST_COLUMN, Area, Run, Sheet, SheetCell, Style, Workbook
from sources.readers.zipped import Zipped

_REFERENCE = re.compile(r"\[\.([$A-Z\d]+)(?::\.([$A-Z\d]+))?\]")
_CORNER = re.compile(r"\.([A-Z]{1,3}\d+)(?=:|$)")
_CALENDAR = {f"number:{part}": code for part, code in zip("year month day hours seconds".split(), "ymdhs", strict=True)}
_BLANKS = {"text:s": " ", "text:tab": " ", "text:line-break": " "}
_CHARACTERS_IN = {"in": 13, "cm": 5.1, "mm": 0.51, "pt": 0.18}
_WIDTH = re.compile(r"(\d*\.?\d+)(in|cm|mm|pt)")
_DEEPEST_STYLE = 20


def read(data: bytes, options: Options) -> Document:
    if b"encryption-data" in (Zipped(data).get("META-INF/manifest.xml") or b""):
        raise password_protected()
    with damaged_as("OpenDocument"):
        document = odfdo.Document(BytesIO(data))
        reader = _Reader(_Styles(document))
        sheets = [reader.sheet(table) for table in document.body.get_elements("table:table")]
        first_day = document.body.get_element("table:calculation-settings/table:null-date")
    from_1904 = first_day is not None and _attribute(first_day, "table:date-value").startswith("1904")
    return to_document(Workbook(sheets, from_1904), options)


def _attribute(element: Any, name: str) -> str:
    return element.get_attribute_string(name) or ""


def _count(element: Any, name: str) -> int:
    return max(1, int(_attribute(element, name) or 1))


class _Styles:
    def __init__(self, document: Any) -> None:
        parts = (document.styles, document.content)
        named = [style for part in parts for style in part.get_elements("//*[@style:name]")]
        self.by_name = {(_attribute(s, "style:family"), _attribute(s, "style:name")): s for s in named}
        self.get = cache(self._get)

    def _get(self, family: str, name: str, outer: Style) -> Style:
        """A style of this name, laid over the style of what it stands in."""
        found: dict[str, str] = {}
        for _ in range(_DEEPEST_STYLE):
            if (style := self.by_name.get((family, name))) is None:
                break
            for element in (style, *style.children):
                found = element.attributes | found
            name = _attribute(style, "style:parent-style-name")
        look = outer.look
        if line := found.get("style:text-line-through-style") or found.get("style:text-line-through-type"):
            look = look & ~Look.STRUCK if line == "none" else look | Look.STRUCK
        if shift := found.get("style:text-position", "").partition(" ")[0]:
            look &= ~(Look.RAISED | Look.LOWERED)
            if shift not in ("0", "0%"):
                look |= Look.LOWERED if shift.startswith(("sub", "-")) else Look.RAISED
        if found.get("table:display") == "false":
            look |= Look.HIDDEN
        ink = found.get("fo:color", outer.ink).lstrip("#").upper()
        fill = found.get("fo:background-color", outer.fill).replace("transparent", "").lstrip("#").upper()
        number_format = self._number_format(found.get("style:data-style-name", "")) or outer.number_format
        font = re.sub(r"(?<=[a-z])1$", "", found.get("style:font-name", outer.font))
        return Style(number_format, look, font, found.get("fo:font-weight") == "bold", ink, fill)

    def is_squeezed(self, name: str) -> bool:
        style = self.by_name.get(("table-column", name))
        widths = (_WIDTH.fullmatch(_attribute(part, "style:column-width")) for part in style.children) if style else ()
        return any(float(width[1]) * _CHARACTERS_IN[width[2]] < NARROWEST_COLUMN for width in widths if width)

    def _number_format(self, name: str) -> str:
        """A number style in Excel's notation, so that one module decides what every workbook shows."""
        if (style := self.by_name.get(("", name))) is None:
            return ""
        sections = []
        for case in style.get_elements("style:map"):
            if (other := self.by_name.get(("", _attribute(case, "style:apply-style-name")))) is not None:
                condition = _attribute(case, "style:condition").removeprefix("value()").replace("!=", "<>")
                sections.append(f"[{condition}]{_section(other)}")
        if style.tag == "number:text-style" and sections:  # Its own part is the fourth, which is for text.
            sections += [sections[-1].partition("]")[2]] * (3 - len(sections))
        return ";".join([*sections, _section(style)])


def _section(style: Any) -> str:
    codes = []
    for part in style.children:
        if part.tag in ("number:number", "number:scientific-number", "number:fraction"):
            codes.append(_figure(part))
        elif part.tag in ("number:text", "number:currency-symbol") and (text := part.text.replace('"', "")):
            codes.append(f'"{text}"'.replace("%", '"%"') if style.tag == "number:percentage-style" else f'"{text}"')
        elif part.tag in ("number:text-content", "number:boolean"):
            codes.append("@")
        else:
            codes.append(_CALENDAR.get(part.tag, ""))
    return ("[h]" if _attribute(style, "number:truncate-on-overflow") == "false" else "") + "".join(codes)


def _figure(number: Any) -> str:
    if number.tag != "number:number":
        return GENERAL
    least = min(int(_attribute(number, "number:min-integer-digits") or 0), 30)
    places = _attribute(number, "number:min-decimal-places") or _attribute(number, "number:decimal-places") or "0"
    inside = {int(_attribute(text, "number:position")): text.text for text in number.children}
    digits = ""
    for at in reversed(range(min(max(least, max(inside, default=0) + 1), 30))):
        digits += ("0" if at < least else "#") + (f'"{inside[at]}"' if at in inside else "")
    grouping = "#," if _attribute(number, "number:grouping") == "true" else ""
    scale = "," if _attribute(number, "number:display-factor") else ""
    return f"{grouping}{digits}.{'0' * min(int(places), 30)}".rstrip(".") + scale


class _Reader:
    """Repeated rows and cells are spread out only if they are filled: a sheet may end in a million empty ones."""

    def __init__(self, styles: _Styles) -> None:
        self.styles = styles
        self.rows = self.cells = 0

    def sheet(self, table: Any) -> Sheet:
        look = self.styles.get("table", _attribute(table, "table:style-name"), Style()).look
        sheet = Sheet(_attribute(table, "table:name"), is_hidden=Look.HIDDEN in look)
        defaults: list[str] = []  # The style of each column's cells.
        for column in _within(table, "table:table-column"):
            repeats = min(_count(column, "table:number-columns-repeated"), LAST_COLUMN - len(defaults))
            covered = range(len(defaults) + 1, len(defaults) + repeats + 1)
            if _is_hidden(column):
                sheet.hidden_columns.update(covered)
            elif self.styles.is_squeezed(_attribute(column, "table:style-name")):
                sheet.squeezed_columns.update(covered)
            defaults += [_attribute(column, "table:default-cell-style-name")] * repeats
        for rule in table.get_elements("*/calcext:conditional-format"):
            for area in _attribute(rule, "calcext:target-range-address").split():
                corners = [coordinate_to_tuple(corner) for corner in _CORNER.findall(area)]
                sheet.conditional += [Area(*corners[0], *corners[-1])] if corners else []
        number = 1
        for row in _within(table, "table:table-row"):
            repeats = _count(row, "table:number-rows-repeated")
            if cells := self._row(sheet, row, number, defaults):
                self.rows, self.cells = self.rows + repeats, self.cells + repeats * len(cells)
                check_grid(self.rows, self.cells)
                sheet.rows |= {at: dict(cells) for at in range(number, number + repeats)}
                sheet.hidden_rows.update(range(number, number + repeats) if _is_hidden(row) else ())
            number += repeats
        sheet.hide_squeezed_columns()
        return sheet

    def _row(self, sheet: Sheet, row: Any, number: int, defaults: list[str]) -> dict[int, SheetCell]:
        cells: dict[int, SheetCell] = {}
        end = 1
        for cell in row.children:
            column, end = end, end + _count(cell, "table:number-columns-repeated")
            formula = _attribute(cell, "table:formula")
            is_filled = formula or _attribute(cell, "office:value-type") or cell.children
            if cell.tag != "table:table-cell" or not is_filled:
                continue
            own = _attribute(cell, "table:style-name") or _attribute(row, "table:default-cell-style-name")
            for at in range(column, min(end, LAST_COLUMN + 1)):
                style = self.styles.get("table-cell", own or "".join(defaults[at - 1 : at]), Style())
                cells[at] = SheetCell(self._value(cell, style), style)
            value = cells[column].value if column in cells else ""
            if formula and (value == 0 or not (value or _attribute(cell, "office:value-type") or cell.children)):
                if value is not False:
                    sheet.doubtful_formulas[number, column] = _in_a1_notation(formula)
            elif formula and value:
                sheet.has_results = True
            height, width = (_count(cell, f"table:number-{way}-spanned") for way in ("rows", "columns"))
            if height > 1 or width > 1:
                sheet.merged.append(Area(number, column, number + height - 1, column + width - 1))
        return cells

    def _value(self, cell: Any, style: Style) -> Any:
        kind = _attribute(cell, "office:value-type")
        if kind in ("", "string", "void"):
            paragraphs = cell.get_elements("text:p")
            runs = [run for paragraph in paragraphs for run in (*self._runs(paragraph, style), Run(" ", style))][:-1]
            return "".join(run.text for run in runs) if all(run.style == style for run in runs) else runs
        value = cell.get_value()
        if value in (0, 1):  # An error, or a truth value from Excel, may be stored as one of these.
            text = cell.text_recursive.strip()
            if text in ("TRUE", "FALSE"):
                return bool(value)
            if SPREADSHEET_ERROR.fullmatch(text):
                return text
        if kind == "time" and not style.number_format.startswith("[h]") and not value.days:
            return (datetime.min + value).time()
        return value

    def _runs(self, element: Any, style: Style) -> Iterator[Run]:
        yield Run(_BLANKS.get(element.tag) or element.text or "", style)
        for child in [] if element.tag in _BLANKS else element.children:
            yield from self._runs(child, self.styles.get("text", _attribute(child, "text:style-name"), style))
            yield Run(child.tail or "", style)


def _within(parent: Any, tag: str) -> Iterator[Any]:
    """The rows or the columns of a table, which may stand in groups."""
    for child in parent.children:
        if child.tag == tag:
            yield child
        elif child.tag.endswith(("-group", "-rows", "-columns")):
            yield from _within(child, tag)


def _is_hidden(line: Any) -> bool:
    return _attribute(line, "table:visibility") in ("collapse", "filter")


def _in_a1_notation(formula: str) -> str:
    in_a1 = _REFERENCE.sub(lambda found: ":".join(filter(None, found.groups())), formula.partition("=")[2])
    return in_a1.replace(";", ",")
