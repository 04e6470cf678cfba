"""What every reader returns: a flat list of blocks of plain text, free of markup."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from sources.serialising import Serialisable

CELL_SEPARATOR = " | "
NOT_CALCULATED = "not calculated"  # What stands in a cell for a formula that has no result to trust.
HIDDEN = "hidden"  # The reason of a skipped block that its author hid.
OWN_DATE = "date of a letter or memo"  # The reason of the skipped block that gives it.

# What marks count. A part that is cited by its name alone has none.
Unit = Literal["line", "page", "paragraph", "row", "slide", "second", "item", "entry", ""]


class Unreadable(Exception):
    """The file cannot be read. The message names the cause and is shown to the uploader."""

    advice = ""  # how the message ends, which a note on one file among many leaves out

    @property
    def brief(self) -> str:
        return str(self).removesuffix(self.advice)


def damaged(format_name: str) -> Unreadable:
    return Unreadable(f"The file is damaged, or is not the {format_name} file that its name promises.")


def password_protected() -> Unreadable:
    return Unreadable("The file is protected by a password. Save a copy without one and upload that.")


@contextmanager
def damaged_as(format_name: str) -> Iterator[None]:
    """For calls to a library that has no one error for a broken file."""
    try:
        yield
    except (Unreadable, MemoryError):
        raise
    except RecursionError as error:
        raise Unreadable("The file's structure is nested too deeply to be read.") from error
    except Exception as error:
        raise damaged(format_name) from error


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


class Division(NamedTuple):
    """A sheet, chapter or attachment. Its marks count on from `base`."""

    base: int
    name: str
    unit: Unit


class Member(NamedTuple):
    """A file in an archive."""

    name: str
    content: bytes | None  # None if it cannot be read


class Doubt(NamedTuple):
    """A column whose dates or numbers can be read in two ways, for all that its file shows."""

    kind: str  # "dates" or "numbers"
    column: str  # its name, or else its place from 1
    as_written: tuple[str, ...] = ()  # the numbers that were left open. Beside them, a respelled 1.234 looks the same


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
    merged: tuple[int, ...] = ()  # the places in `cells`, from 0, that only repeat a cell merged from the row above
    label: str = ""  # the number that an item or heading shows: "7.2", "(b)". Only a heading has it in `text` too
    clause: str = ""  # how the numbered part that the block is in is cited: "7.2(b)". `readers.outline` works it out
    envelope: str = ""  # whom its letter is from and to, where that matters: "From Ada Byron:"

    def as_heading(self, level: int, label: str) -> "Block":
        opening = f"{label} " if label else ""
        marks = tuple(Mark(mark.offset and mark.offset + len(opening), mark.number) for mark in self.marks)
        heading = replace(self, kind=Kind.HEADING, level=level, ordinal=None, label=label)
        return replace(heading, text=opening + self.text, marks=marks)


@dataclass(frozen=True)
class Document(Serialisable):
    blocks: tuple[Block, ...]
    unit: Unit
    title: str = ""  # as the file declares it: front matter, <title>, a Title style
    front_matter: tuple[tuple[str, str], ...] = ()  # lower-case key and value; a list repeats its key
    notes: tuple[str, ...] = ()  # what the uploader should know, such as pages that need OCR
    parts: tuple[Division, ...] = ()
    members: tuple[Member, ...] = ()
    named_by_file: bool = False  # its headings are not its title
    doubts: tuple[Doubt, ...] = ()
    holds: tuple[str, ...] = ()  # notes on what could not be interpreted, each of which holds the source for review


def place(number: int, unit: str, parts: Sequence[Sequence[Any]]) -> str:
    """What a mark's number means to a person: "page 3", "sheet Fees, row 40", "12:05"."""
    name = ""
    if at := bisect_right(parts, number, key=lambda part: part[0]):
        base, name, unit = parts[at - 1]
        number -= base
    if unit == "second":
        hours, minutes, seconds = number // 3600, number // 60 % 60, number % 60
        within = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    else:
        within = f"{unit} {number}" if unit else ""
    return ", ".join(filter(None, (name, within)))
