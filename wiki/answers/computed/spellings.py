"""Read 03/04/2025 and 1.234 as their file, or else the tenant's locale, means them."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property

from sources.language.scales import without_scale
from sources.language.values import find_values
from sources.models import UNRECORDED, Revision
from sources.readers.grid import customs
from sources.readers.grid.columns import GridColumn, choose, survey
from sources.readers.grid.customs import AMERICAN, DATES, NUMBERS
from sources.readers.grid.days import read_day
from sources.readers.grid.numbers import read_number
from sources.readers.grid.words import names_identifiers
from sources.reading import FORMER_DEFAULT
from tenants import days
from wiki.answers.computed.guesses import Guesses, TwoWays
from wiki.models import Evidence

SHEET_UNITS = ("row", "item")  # of the formats whose readers respell values
UPLOAD_AGAIN = "It was read when no locale had been chosen. Choose one in the settings, and upload the file again."
REWRITE = "Write it so that it has one reading, or have an admin choose the organisation's locale in the settings."

_DATE = re.compile(r"(?<![\d/-])\d\d?([/-])\d\d?\1(?:\d\d)?\d\d(?![\d/-])")
_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d]|[.,]\d)")
_TABULAR_NUMBER = re.compile(r"\d[ '’]\d{3}|\d,\d\d?(?![\d,])|\d-$", re.M)  # 1 250, 749,5 and 40-
_RESPELLED_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|1[0-2])")
_RESPELLED_NUMBER = re.compile(r"(?<![\d.])([1-9]\d{0,2})(\.?)(\d{3})(?![\d.])")


class OpenCell(str):
    """A cell as it stands in the wiki, with its two readings."""

    doubt: TwoWays

    @classmethod
    def of(cls, doubt: TwoWays) -> "OpenCell":
        cell = cls(doubt.written)
        cell.doubt = doubt
        return cell


class Files:
    """The revisions behind some claims. They are loaded when first needed."""

    def __init__(self, revision_ids: Collection[int]) -> None:
        self.ids = revision_ids
        self.shown = cache(self._shown)
        self.text = cache(lambda revision: self.revisions[revision].text.encode())

    @cached_property
    def revisions(self) -> dict[int, Revision]:
        rows = Revision.objects.defer(None).select_related("source").filter(pk__any=self.ids)
        return {row.pk: row for row in rows.only("source__name", "unit", "parts", "doubts", "locale")}

    def _shown(self, revision: int, kind: str) -> int | None:
        return customs.shown_in(kind, self.revisions[revision].text)

    def turns_a_page(self, revision: int, start: int, end: int) -> bool:
        file = self.revisions[revision]
        return file.unit == "page" and file.locate(start) != file.locate(end)

    def _is_respelled(self, revision: int, offset: int) -> bool:
        file = self.revisions[revision]
        if file.unit in SHEET_UNITS:
            return True
        # A message may have a sheet attached.
        return any(unit in SHEET_UNITS for *_, unit in file.parts) and file.unit_at(offset) in SHEET_UNITS

    def settle_rows(self, revision: int, offset: int, names: Sequence[str], rows: Sequence[list[str]]) -> None:
        """Rewrite each cell that would be misread, in rows that stand together. One left open becomes an OpenCell."""
        names = [name or str(at) for at, name in enumerate(names, 1)]
        meant = self._meant_by_sheet if self._is_respelled(revision, offset) else self._meant_by_document
        for at, rewritten in enumerate(meant(revision, names, rows)):
            for row in rows if rewritten else ():
                if at < len(row):
                    row[at] = rewritten.get(row[at], row[at])

    def _meant_by_document(self, revision: int, names: list[str], rows: Sequence[list[str]]) -> list[dict[str, str]]:
        if not _could_be_misread(cell for row in rows for cell in row):
            return []
        cells = [_column(rows, at) for at in range(len(names))]
        # 03/04/2025 is a date even under "Release", which might head a column of versions.
        columns = [survey("" if any(map(_DATE.search, c)) else name, c) for name, c in zip(names, cells, strict=True)]
        choices = choose(columns, lambda kind: self.shown(revision, kind), days.locale())
        return [
            _sure_numbers(column) | {cell: self._cell(revision, column.kind, cell, custom) for cell in column.doubtful}
            for column, (custom, _) in zip(columns, choices, strict=True)
        ]

    def _meant_by_sheet(self, revision: int, names: list[str], rows: Sequence[list[str]]) -> list[dict[str, str]]:
        """What each column's cells mean. The reader has settled all that the file could, so only the locale is left."""
        file, found = self.revisions[revision], []
        for at, name in enumerate(names):
            doubts, meant = [doubt for doubt in file.doubts if doubt[1] in (name, without_scale(name))], {}
            column = _column(rows, at) if doubts or names_identifiers(name) else []
            if _DATE.search("\n".join(column)):
                dates = survey("", column)
                ((custom, _),) = choose([dates], lambda kind: None, days.locale())
                meant = {cell: self._cell(revision, DATES, cell, custom) for cell in dates.doubtful}
            for kind, _, as_written in doubts:
                custom = customs.of_locale(kind, days.locale())
                meant |= {cell: self._cell(revision, kind, cell, custom) for cell in as_written}
                if file.locale == UNRECORDED and custom != customs.of_locale(kind, FORMER_DEFAULT):
                    meant |= _guessed(file.source.name, kind, set(column))
            found.append(meant)
        return found

    def _cell(self, revision: int, kind: str, written: str, custom: int | None) -> str:
        if kind == NUMBERS and custom == AMERICAN:
            return written
        readings = _readings(kind, written)
        if not readings or custom is not None:
            return readings[custom or 0] if readings else written
        return OpenCell.of(TwoWays(self.revisions[revision].source.name, kind, written, readings))

    def settle_row(self, row: Evidence, guesses: Guesses) -> list[str]:
        """The cells of one claim, each with one reading."""
        cells, names = list(row.wording.layout["cells"]), row.wording.layout["columns"]
        table = [cells]
        if _could_be_misread(cells) and not self._is_respelled(row.revision_id, row.start):
            beside = Evidence.objects.filter(revision=row.revision_id, wording__layout__columns=names)
            table += beside.filter(wording__shape="row").values_list("wording__layout__cells", flat=True)
        self.settle_rows(row.revision_id, row.start, names or [""] * len(cells), table)
        return guessed_cells(cells, range(len(cells)), guesses, row.claim_id, row.wording.text)

    def settle_prose(self, row: Evidence, text: str, kind: str, guesses: Guesses) -> str:
        """A claim's text, with the values of one kind written so that they have one reading."""
        revision = row.revision_id

        def settle(written: str, readings: tuple[str, str], around: str) -> str:
            file = self.revisions[revision]
            if kind == NUMBERS and self._is_respelled(revision, row.start):
                if not any(written in cell for *_, as_written in file.doubts for cell in as_written):
                    return readings[AMERICAN]
                custom = customs.of_locale(kind, days.locale())
            else:
                custom = _custom_in_prose(kind, around, lambda: self.shown(revision, kind))
            if custom is None:
                return guesses.read(TwoWays(file.source.name, kind, written, readings), row.claim_id, row.wording.text)
            return readings[custom]

        return _rewritten(text, kind, settle)


def settle_question(question: str, kind: str, guesses: Guesses) -> str:
    """The question, with the values of one kind written so that they have one reading."""

    def settle(written: str, readings: tuple[str, str], around: str) -> str:
        custom = _custom_in_prose(kind, around, lambda: customs.shown_in(kind, question))
        if custom is None:
            return guesses.read(TwoWays("the question", kind, written, readings, REWRITE))
        return readings[custom]

    return _rewritten(question, kind, settle)


def _could_be_misread(cells: Iterable[str]) -> bool:
    text = "\n".join(cells)
    return bool(_DATE.search(text) or _NUMBER.search(text) or _TABULAR_NUMBER.search(text))


def _sure_numbers(column: GridColumn) -> dict[str, str]:
    """The plain form of each number that has one reading, and that is spelled as no English sentence would."""
    numbers = column.readings.items() if column.kind == NUMBERS else ()
    return {cell: one or other or cell for cell, (one, other) in numbers if _TABULAR_NUMBER.search(cell)}


def _column(rows: Sequence[list[str]], at: int) -> list[str]:
    return [row[at] if at < len(row) else "" for row in rows]


def _custom_in_prose(kind: str, written: str, shown_in_file: Callable[[], int | None]) -> int | None:
    custom = customs.shown_by_currency([written]) if kind == NUMBERS else None
    if custom is None:
        custom = shown_in_file()
    if custom is None and kind == NUMBERS and "," in written:
        return AMERICAN  # only English sentences are computed from, and there a comma parts the thousands
    return customs.of_locale(kind, days.locale()) if custom is None else custom


def _rewritten(text: str, kind: str, settle: Callable[[str, tuple[str, str], str], str]) -> str:
    """`settle` is given a figure, its readings, and the whole value that it stands in, such as "$1,250"."""
    pattern = _DATE if kind == DATES else _NUMBER
    kinds = ("date",) if kind == DATES else ("number", "quantity", "money")
    for value in reversed(find_values(text) if pattern.search(text) else []):
        figure = pattern.search(text, value.start, value.end) if value.kind in kinds else None
        if figure and (readings := _readings(kind, figure[0])):
            plain = settle(figure[0], readings, text[value.start : value.end])
            if kind == DATES or "," not in figure[0] or plain != readings[AMERICAN]:
                text = text[: figure.start()] + plain + text[figure.end() :]
    return text


def _readings(kind: str, written: str) -> tuple[str, str] | None:
    one, other = (read_day if kind == DATES else read_number)(written) or (None, None)
    return (one, other) if one and other and one != other else None


def _guessed(source: str, kind: str, cells: set[str]) -> dict[str, str]:
    """The cells of a column that was respelled as en-US by default, and that could have meant something else."""
    found: dict[str, str] = {}
    for cell in cells:
        if kind == DATES:
            other = _RESPELLED_DATE.sub(r"\1-\3-\2", cell)
        else:
            other = _RESPELLED_NUMBER.sub(lambda match: f"{match[1]}{'' if match[2] else '.'}{match[3]}", cell)
        if other != cell:
            found[cell] = OpenCell.of(TwoWays(source, kind, cell, (cell, other), UPLOAD_AGAIN))
    return found


def guessed_cells(cells: Sequence[str], wanted: Collection[int], guesses: Guesses, claim: int, label: str) -> list[str]:
    """A row under one reading of its open cells in the wanted columns."""
    return [
        guesses.read(cell.doubt, claim, label) if at in wanted and isinstance(cell, OpenCell) else cell
        for at, cell in enumerate(cells)
    ]
