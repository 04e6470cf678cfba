"""Delimited text: CSV and TSV, with whichever separator it was saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sources.document import Document, Unreadable
from sources.limits import MAX_FILE_BYTES
from sources.readers.decoding import decode, unfence
from sources.readers.grid.blocks import Grids
from sources.readers.grid.layout import GridRow
from sources.readers.options import Options
from sources.readers.spans import clean

# In order of preference: commas also occur in numbers and in prose.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.I)
_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet from dropping leading zeros
_SAMPLE_ROWS = 200

csv.field_size_limit(MAX_FILE_BYTES)


def read(data: bytes, options: Options) -> Document:
    text = unfence(decode(data))
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]  # spreadsheets neither show nor count this line
    separator = declared[1] if declared and declared[1] not in '" ' else _separator(text)
    grids = Grids(options.locale)
    rows = [grids.count(row) for row in _rows(text, separator) if row.cells]
    grids.speller.all_cells = (cell for row in rows for cell in row.cells.values())
    blocks = tuple(grids.blocks(rows))
    ragged = [block.marks[0].number for block in blocks if block.columns and not block.columns[-1] and block.cells[-1]]
    if ragged:
        grids.notes.append(
            f"Row {ragged[0]} has more cells than the header. If a value holds “{separator}”, put it in quotes."
        )
    return Document(blocks, "row", notes=tuple(grids.notes), doubts=tuple(grids.speller.doubts))


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells. csv.Sniffer trips on titles and decimal commas."""

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(record) for record in islice(_records(text[:200_000], separator), _SAMPLE_ROWS))
        return max(((count, width > 2) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    lines = [line for line in text[:200_000].split("\n")[:_SAMPLE_ROWS] if line.strip()]
    # A single column of "12,5" is not two columns under one name.
    if (
        best == ","
        and len(lines) > 1
        and "," not in lines[0]
        and all(re.fullmatch(r"-?[\d.]+(,\d+)?", x) for x in lines[1:])
    ):
        return ";"
    return best if fit(best)[0] else ","


def _rows(text: str, separator: str) -> Iterator[GridRow]:
    # A quote that never closes would take the rest of the file as one cell; this line shows whether one did.
    for number, record in enumerate(_records(f"{text}\n\0", separator), 1):
        if record and record[-1].endswith("\n\0"):
            raise Unreadable(f'A quotation mark (") opens in row {number} and never closes. Close or remove it.')
        cells = (clean(match[1] if (match := _AS_TEXT.fullmatch(cell)) else cell) for cell in record)
        yield GridRow(number, {column: cell for column, cell in enumerate(cells) if cell})
