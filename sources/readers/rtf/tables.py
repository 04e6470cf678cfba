"""RTF has no tables, only rows that follow each other, and cells that say where their right edges are."""

from bisect import bisect_right
from dataclasses import dataclass, field

from sources.readers.rtf.groups import Control
from sources.readers.tree import Element
from sources.readers.word_processors import table_of

_OF_CELLS = frozenset({"cellx", "clvmrg", "clmrg", "clcbpat"})
_SAME_EDGE = 120  # In twentieths of a point. Rows that were sized by hand miss each other by a little.

CellDefinition = dict[str, int]


@dataclass
class RowDefinition:
    cells: list[CellDefinition] = field(default_factory=lambda: [{}])  # The last has yet to be ended by its edge.
    is_header: bool = False

    def follow(self, control: Control) -> None:
        if control.word == "trhdr":
            self.is_header = True
        elif control.word in _OF_CELLS:
            self.cells[-1][control.word] = control.value or 0
            if control.word == "cellx":
                self.cells.append({})

    def cell(self, at: int) -> CellDefinition:
        return self.cells[at] if at < len(self.cells) else {}


class Table:
    def __init__(self) -> None:
        self.cell = Element("td")  # the one that is being written
        self.cells: list[Element] = []
        self._rows: list[tuple[list[Element], RowDefinition]] = []

    def end_cell(self) -> None:
        self.cells.append(self.cell)
        self.cell = Element("td")

    def end_row(self, definition: RowDefinition) -> None:
        if self.cell.text().strip():
            self.end_cell()
        if self.cells:
            self._rows.append((self.cells, definition))
        self.cells = []

    def finish(self) -> Element:
        self.end_row(RowDefinition())
        edges, rows = self._edges(), []
        above: dict[int, Element] = {}
        for cells, definition in self._rows:
            row, column = Element("tr"), 0
            for at, cell in enumerate(cells):
                settings = definition.cell(at)
                width = max(1, bisect_right(edges, settings.get("cellx", 0)) - column)
                if "clmrg" in settings and row.children and isinstance(left := row.children[-1], Element):
                    left.attributes["colspan"] = str(left.integer("colspan", 1) + width)
                    left.children += cell.children
                elif "clvmrg" in settings and column in above:
                    above[column].attributes["rowspan"] = str(above[column].integer("rowspan", 1) + 1)
                    above[column].children += cell.children
                else:
                    cell.tag, cell.attributes = "th" if definition.is_header else "td", {"colspan": str(width)}
                    row.children.append(cell)
                    above[column] = cell
                column += width
            rows.append(row)
        return table_of(rows)

    def _edges(self) -> list[int]:
        """Where each column ends. Rows with equally many cells need no measuring."""
        edges: list[int] = []
        if len({len(cells) for cells, _ in self._rows}) > 1:
            for edge in sorted({cell["cellx"] for _, definition in self._rows for cell in definition.cells[:-1]}):
                if not edges or edge - edges[-1] > _SAME_EDGE:
                    edges.append(edge)
        return edges
