"""Read an editor's correction as if the source had said it, under the same headings, lead-ins and column names."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import regex

from curation.compiler.extraction import extract
from curation.compiler.setting import Setting
from curation.compiler.statements import Extract
from sources.chunking import Passage, block_starts
from sources.document import CELL_SEPARATOR, Block, Kind
from sources.language.terms import words

MUCH_ALIKE = 0.7


def extract_in_place(typed: str, passage: Passage, start: int, setting: Setting) -> Extract:
    """The statements that `typed` makes in place of the block at byte `start`. Offsets count from its own start."""
    at = list(block_starts(passage.blocks)).index(start)
    block = passage.blocks[at]
    corrected = replace(passage, blocks=(*passage.blocks[:at], _saying(typed, block)))
    statements = (
        replace(each, start=each.start - start, end=each.end - start, block=0, columns=block.columns)
        for each in extract(corrected, setting, as_in=passage).statements
        if each.start >= start
    )
    return Extract(tuple(statements), ())


def own_words(typed: str, *, text: str, quote: str, columns: list[str]) -> str:
    """What an editor typed, less the context that Trail had put around the source's words in `text`."""
    if cells := _named_cells(typed, columns) if columns else _labelled_cells(typed, quote):
        return CELL_SEPARATOR.join(cells)
    context = text.removesuffix(quote) if text.endswith(quote) else ""
    return typed.removeprefix(context) or typed


def altered_lead_in(typed: str, context: Sequence[str]) -> str:
    """The piece of a claim's context that an editor has changed in front of its words, if any.

    The source's would stay in force beside it, over this claim and over its neighbours.
    """
    in_front = [words(part) for part in typed.split(": ")[:-1]]
    for piece in context:
        said = words(piece.rstrip(":").rpartition(": ")[2])
        if said not in in_front and any(SequenceMatcher(None, said, part).ratio() >= MUCH_ALIKE for part in in_front):
            return piece
    return ""


def cells_under(row: dict[str, str], *, typed: dict[str, str], corrected: dict[str, str]) -> list[str]:
    """The cells that an editor typed in place of `corrected`, under the columns of another edition's `row`.

    A renamed column is known by its cell. A new column has the source's cell.
    """
    renamed = {cell: typed[column] for column, cell in corrected.items() if column not in row}
    return [typed.get(column, renamed.get(cell, cell)) for column, cell in row.items()]


def _saying(typed: str, block: Block) -> Block:
    if block.kind != Kind.ROW:
        return replace(block, text=typed, marks=())
    cells = tuple(cell.strip() for cell in typed.split(CELL_SEPARATOR.strip()))
    if len(cells) == len(block.cells):
        return replace(block, text=typed, cells=cells, marks=())
    return replace(block, text=typed, cells=(typed,), columns=(), marks=())


def _labelled_cells(typed: str, quote: str) -> list[str]:
    """The cells of a row with no header that is written as claims show it: "Office: Floor: Level 4"."""
    label, *values = quote.split(CELL_SEPARATOR)
    _, found, rest = typed.partition(f"{label.rstrip(':')}: ")
    return [label, *rest.split("; ", len(values) - 1)] if values and found else []


def _named_cells(typed: str, columns: list[str]) -> list[str]:
    """The cells of a row that is written as claims show it: "City: Denver; Meals: $60"."""
    if not all(columns) or len(set(columns)) != len(columns):
        return []
    names = [column.rstrip(":.") for column in columns]
    pieces = regex.split(r"(?:^|[;:] )(\L<names>)(?::|(?<=\?)) ", typed, names=names) if names else []
    found = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    return [found.get(name, "") for name in names] if len(found) > 1 else []
