"""What every reader returns: a flat list of blocks of plain text, free of markup."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

CELL_SEPARATOR = " | "


class Unreadable(Exception):
    """The file cannot be read. The message names the cause and is shown to the uploader."""


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    HEADER = "header"  # the row that names a table's columns
    ROW = "row"
    CODE = "code"
    SKIPPED = "skipped"  # kept in the text, never compiled


class Link(NamedTuple):
    label: str
    target: str


class Mark(NamedTuple):
    """From this offset on, the text comes from this line, page or paragraph of the original."""

    offset: int
    number: int


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str  # NFC, one line (code aside); a row's cells joined by CELL_SEPARATOR
    level: int = 0  # of a heading, from 1; otherwise the number of lists that the block is inside
    ordinal: int | None = None  # of an item in a numbered list
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # a row's column names; empty when its table has no header
    links: tuple[Link, ...] = ()
    marks: tuple[Mark, ...] = ()  # offsets count characters of `text`
    reason: str = ""  # why a SKIPPED block is skipped


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    unit: Literal["line", "page", "paragraph", "row"]  # what the marks count
    title: str = ""  # as the file declares it: front matter, <title>, a Title style
    front_matter: tuple[tuple[str, str], ...] = ()  # lower-case key and value; a list repeats its key
    notes: tuple[str, ...] = ()  # what the uploader should know, such as pages that need OCR
