"""A sheet as its file stores it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sources.readers.spans import Look
from sources.readers.workbook.number_formats import GENERAL, Stored

LAST_COLUMN = 16_384
NARROWEST_COLUMN = 0.7  # In characters. A narrower one shows none.
BLACK, WHITE = "000000", "FFFFFF"
Address = tuple[int, int]  # A row and a column, each from 1.


class Style(NamedTuple):
    number_format: str = GENERAL
    look: Look = Look.PLAIN
    font: str = ""
    is_bold: bool = False
    ink: str = BLACK  # A colour is six capital hex digits, or else any name that its format has for it.
    fill: str = ""


class Run(NamedTuple):
    """A piece of a cell's text that has a style of its own."""

    text: str
    style: Style


class SheetCell(NamedTuple):
    value: Stored | str | list[Run]
    style: Style


class Area(NamedTuple):
    """Its last row and column are inside it."""

    top: int
    left: int
    bottom: int
    right: int

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


@dataclass
class Sheet:
    name: str
    is_hidden: bool = False
    rows: dict[int, dict[int, SheetCell]] = field(default_factory=dict)  # The filled cells, by row and column.
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    squeezed_columns: set[int] = field(default_factory=set)  # Narrower than `NARROWEST_COLUMN`.
    merged: list[Area] = field(default_factory=list)
    styled_headers: list[Area] = field(default_factory=list)  # A table's style fills these.
    conditional: list[Area] = field(default_factory=list)  # A rule may fill these, or colour their text.
    furniture: list[tuple[str, str]] = field(default_factory=list)  # Such as "page header", each with its text.
    # The formulas whose saved result is 0 or missing, in A1 notation. One that cannot be read is empty.
    doubtful_formulas: dict[Address, str] = field(default_factory=dict)
    has_results: bool = False  # Some other formula has a result, which shows that a program has calculated it.

    def get(self, address: Address) -> SheetCell:
        return self.rows.get(address[0], {}).get(address[1]) or SheetCell("", Style())

    def put(self, row: int, column: int, cell: SheetCell) -> None:
        self.rows.setdefault(row, {})[column] = cell

    def hide_squeezed_columns(self) -> None:
        """Dragging a column shut hides it, unless it is an indent, whose text runs on into the cells beside it."""
        spanning = {(area.top, area.left) for area in self.merged if area.left < area.right}
        balance: Counter[int] = Counter()  # Its cells that are cut off, less those that run on.
        for row, cells in self.rows.items() if self.squeezed_columns else ():
            for column in self.squeezed_columns.intersection(cells):
                runs_on = isinstance(cells[column].value, str | list) and column + 1 not in cells
                balance[column] += -1 if runs_on or (row, column) in spanning else 1
        self.hidden_columns.update(column for column, surplus in balance.items() if surplus >= 0)


class Workbook(NamedTuple):
    sheets: Sequence[Sheet]
    from_1904: bool = False  # Its days count from 1904, as those of early Macs did.
    is_calculated: bool | None = None  # Whether its formulas' results can be trusted, if the file says.
