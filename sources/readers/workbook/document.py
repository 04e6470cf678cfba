"""Turns a workbook into a document: what each sheet shows as tables, and what it hides or strikes as skipped text."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import count, pairwise

from openpyxl.utils.cell import get_column_letter

from sources.document import CELL_SEPARATOR, NOT_CALCULATED, Block, Document, Kind, Mark
from sources.readers.grid.blocks import Formatting, Grids
from sources.readers.grid.columns import Exact
from sources.readers.grid.layout import GridRow
from sources.readers.looks import see_blocks, see_cell
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import BLOTTED_OUT, Look, Span, clean
from sources.readers.symbols import as_shown, doubts_about_signs
from sources.readers.workbook.formulas import settle_formulas
from sources.readers.workbook.number_formats import shown, shows_nothing
from sources.readers.workbook.sheets import Run, Sheet, SheetCell, Workbook

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil(?:le)?|hoja|foglio|planilha|blad|ark|лист|工作表)? ?\d{0,3}", re.I)
_WHITE = re.compile(r"(?:F[89A-F]){3}")
_MOST_NAMED = 10  # Of the hidden rows or columns that a note names.


def to_document(workbook: Workbook, options: Options) -> Document:
    grids, parts = Grids(options.locale, from_1904=workbook.from_1904), Parts()
    for sheet in workbook.sheets:
        sheet.name = clean(sheet.name)
    grids.notes += settle_formulas(workbook)
    views = [_View(sheet, grids, options, from_1904=workbook.from_1904) for sheet in workbook.sheets]
    grids.speller.all_cells = (cell for view in views for row in view.rows for cell in row.cells.values())
    holds: list[str] = []
    for view in views:
        name, rows = view.sheet.name, view.rows
        # Once a sheet has a heading, the next needs one too, or its rows would fall under that one.
        titled = bool(rows) and (not _UNNAMED.fullmatch(name) or any(b.kind == Kind.HEADING for b in parts.blocks))
        titled = titled and [*rows[0].cells.values()] != [name]
        heading = [Block(Kind.HEADING, name or "Sheet", 1, marks=(Mark(0, rows[0].number),))] if titled else []
        # The notes on a table quote its cells, so those on a hidden sheet are dropped.
        writer = Grids(options.locale) if view.sheet.is_hidden and not options.with_hidden else grids
        blocks = [*heading, *view.with_asides(writer.blocks(rows, 1 + titled, view.formatting))]
        if blocks:
            margins = ((reason, clean(text)) for reason, text in view.sheet.furniture)
            marks = (Mark(0, blocks[-1].marks[-1].number),)
            blocks += [Block(Kind.SKIPPED, text, marks=marks, reason=reason) for reason, text in margins if text]
        if view.sheet.is_hidden:
            blocks = see_blocks(blocks, Look.HIDDEN, options)
        if not options.with_hidden:
            grids.notes += view.notes()
            holds += view.holds()
        parts.add(name if name.lower().startswith("sheet") else f"sheet {name}", "row", blocks)
    return Document(
        tuple(parts.blocks),
        "row",
        notes=tuple(grids.notes),
        parts=tuple(parts.parts),
        doubts=tuple(grids.speller.doubts),
        holds=(*holds, *doubts_about_signs(parts.blocks)),
    )


class _View:
    """One sheet as a person sees it. It takes the sheet's cells, so that a large one is not held twice."""

    def __init__(self, sheet: Sheet, grids: Grids, options: Options, *, from_1904: bool) -> None:
        self.sheet, self.options, self.from_1904 = sheet, options, from_1904
        self.hidden = set() if options.with_hidden else sheet.hidden_columns
        used = {column for cells in sheet.rows.values() for column in cells}
        self.last_column = max(used, default=0)
        self.left_out = sorted(used & self.hidden)
        # Columns close up over a hidden one, which would otherwise look like the gap between two tables.
        visible = (column for column in range(1, self.last_column + len(self.hidden) + 2) if column not in self.hidden)
        self.place_of = dict(zip(visible, count(1), strict=False))
        self.white: list[str] = []  # The cells whose text is white on white,
        self.perhaps_white: list[str] = []  # and those where a rule decides whether it is.
        self.asides: dict[int, list[Block]] = {}
        self.formatting = Formatting(set(), {}, _bold_labels(sheet))
        self._move_merged_into_view()
        texts = {number: self._read_row(number, sheet.rows.pop(number)) for number in sorted(sheet.rows)}
        texts = {number: cells for number, cells in texts.items() if cells}
        self._repeat_merged(texts)
        self.rows = [grids.count(GridRow(number, cells)) for number, cells in texts.items()]

    def _move_merged_into_view(self) -> None:
        """A merged cell is stored in its first column, and still shows when only that is hidden."""
        for at, area in enumerate(self.sheet.merged):
            cells = self.sheet.rows.get(area.top, {})
            if area.left in self.hidden and area.left in cells:
                left = next(column for column in count(area.left) if column not in self.hidden)
                if left <= area.right:
                    cells[left] = cells.pop(area.left)
                    self.sheet.merged[at] = area._replace(left=left)

    def _read_row(self, number: int, cells: dict[int, SheetCell]) -> dict[int, str]:
        texts: dict[int, str] = {}
        skipped: dict[str, list[str]] = defaultdict(list)
        for column, cell in sorted(cells.items()):
            text, asides = self._read_cell(number, column, cell)
            if text:
                texts[self.place_of[column]] = text
            for aside in asides:
                skipped[aside.reason].append(aside.text)
        if skipped:
            self.asides[number] = [
                Block(Kind.SKIPPED, CELL_SEPARATOR.join(found), marks=(Mark(0, number),), reason=reason)
                for reason, found in skipped.items()
            ]
        return texts

    def _read_cell(self, number: int, column: int, cell: SheetCell) -> tuple[str, list[Block]]:
        value, style = cell
        look = Look.HIDDEN if column in self.hidden else Look.PLAIN
        if shows_nothing("" if isinstance(value, list) else value, style.number_format):
            look |= Look.HIDDEN
        is_exact = not isinstance(value, str | list) or value == NOT_CALCULATED
        if isinstance(value, list):
            runs = [Run(as_shown(text, own.font), own) for text, own in value]
        elif isinstance(value, str):
            runs = [Run(as_shown(value, style.font), style)]
        else:
            runs = [Run(shown(value, style.number_format, from_1904=self.from_1904), style)]
        looks = [look | run.style.look | self._against_fill(run, style.fill, number, column) for run in runs]
        if len(runs) == 1 and not looks[0] and runs[0].text.isascii():
            text, asides = clean(runs[0].text), list[Block]()
        else:
            spans = [Span(run.text, number, look=own) for run, own in zip(runs, looks, strict=True)]
            text, asides = see_cell(spans, self.options)
        return Exact(text) if is_exact else text, asides

    def _against_fill(self, run: Run, fill: str, number: int, column: int) -> Look:
        if not _WHITE.fullmatch(run.style.ink):
            return BLOTTED_OUT if run.style.ink == fill else Look.PLAIN
        if (fill and not _WHITE.fullmatch(fill)) or not run.text.strip():
            return Look.PLAIN
        if not fill and any(area.holds(number, column) for area in self.sheet.styled_headers):
            return Look.PLAIN
        is_unsure = any(area.holds(number, column) for area in self.sheet.conditional)
        (self.perhaps_white if is_unsure else self.white).append(f"{get_column_letter(column)}{number}")
        return Look.PLAIN if is_unsure else Look.HIDDEN

    def _repeat_merged(self, texts: dict[int, dict[int, str]]) -> None:
        """A cell that is merged over rows is stated of each."""
        last = max(texts, default=0)
        for top, left, bottom, right in self.sheet.merged:
            column = self.place_of.get(left, 0)
            if not (text := texts.get(top, {}).get(column)):
                continue
            width = sum(each not in self.hidden for each in range(left, min(right, self.last_column) + 1))
            for number in range(top, min(bottom, last) + 1):
                if number in texts and width > 1:
                    self.formatting.widths[number, column] = width
                if number in texts and number > top:
                    texts[number] = dict(sorted({**texts[number], column: text}.items()))
                    self.formatting.merged_from_above.add((number, column))

    def with_asides(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Put what each row leaves out after that row."""
        waiting = deque(self.asides)
        for block in blocks:
            while waiting and waiting[0] < block.marks[0].number:
                yield from self.asides[waiting.popleft()]
            yield block
        yield from (aside for number in waiting for aside in self.asides[number])

    def notes(self) -> Iterator[str]:
        sheet = f"The sheet “{self.sheet.name}”"
        if self.sheet.is_hidden:
            if self.rows or self.asides:
                yield f"{sheet} is hidden, and was not compiled."
            return
        if letters := _named([get_column_letter(column) for column in self.left_out]):
            yield f"{sheet} has hidden columns ({letters}), which were not compiled."
        if self.white:
            yield f"{sheet} has white text on white ({_named(self.white)}), which was not compiled."

    def holds(self) -> Iterator[str]:
        if self.sheet.is_hidden:
            return
        sheet, advice = f"The sheet “{self.sheet.name}”", "Reject any that should not be published."
        if numbers := _named([str(row.number) for row in self.rows if row.number in self.sheet.hidden_rows]):
            yield f"{sheet} has hidden rows ({numbers}). They may only be filtered, so they were read. {advice}"
        if cells := _named(self.perhaps_white):
            yield f"{sheet} has white text ({cells}). A conditional format may show it, so it was read. {advice}"


def _bold_labels(sheet: Sheet) -> set[int]:
    labels = set()
    for number, below in pairwise(sorted(sheet.rows)):
        if len(sheet.rows[number]) == 1 and len(sheet.rows[below]) > 1:
            ((column, (value, style)),) = sheet.rows[number].items()
            is_first = column <= min(sheet.rows[below])
            if is_first and isinstance(value, str) and style.is_bold and not sheet.get((below, column)).style.is_bold:
                labels.add(number)
    return labels


def _named(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else "")
