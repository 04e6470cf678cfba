"""Cut a document into the sections that a model reads, and pack them into requests."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from curation.compiler.statements import Shape, Statement
from sources.digests import digest
from sources.language.typography import without_numbering
from tenants.llm.requests import tokens_in

Item = TypeVar("Item")

MOST_ROWS = 40  # A longer table holds records, which are computed on and need no reading.
MAX_SHOWN, MAX_HEADING = 1500, 200  # characters of one statement, and of its place
TOKENS_A_NUMBER = 8  # What a statement costs beyond its text, so that short ones do not make a pack without end.
PACK_TOKENS = 3600
SHORTEST_CUT, CUT_EVERY = 20, 12  # statements


@dataclass(frozen=True)
class Entry:
    """A statement, as a model is shown it."""

    source: str  # its name
    title: str
    statement: Statement
    key: str  # It covers the whole section, so a reading under it is never out of date.

    @property
    def text(self) -> str:
        return self.statement.text[:MAX_SHOWN]


def sections_of(statements: Sequence[Statement], *, source: str, title: str) -> list[list[Entry]]:
    rows = Counter(statement.section for statement in statements if statement.shape == Shape.ROW)
    prose = (each for each in statements if each.shape != Shape.CODE)
    shown = (each for each in prose if each.shape != Shape.ROW or rows[each.section] <= MOST_ROWS)
    sections = []
    for headings, section in groupby(shown, key=lambda statement: statement.section):
        for piece in _pieces(section):
            # Numbers move whenever a section is put in above, and change nothing of what this one is about.
            whole = digest(title, [without_numbering(text) for text in (*headings, *(each.text for each in piece))])
            sections.append([Entry(source, title, each, digest(whole, at)) for at, each in enumerate(piece)])
    return sections


def packs_of(sections: Iterable[Sequence[Item]], text_of: Callable[[Item], str]) -> list[list[Item]]:
    """Neighbouring sections share a request, and none is parted."""
    packs: list[list[Item]] = []
    room = 0
    for section in filter(None, sections):
        size = sum(_size(text_of(item)) for item in section)
        if size > room:
            packs.append([])
            room = PACK_TOKENS
        packs[-1] += section
        room -= size
    return packs


def abridged(statements: Iterable[Statement]) -> Iterator[str]:
    """Their texts, with a lead-in that neighbours share spelled out only once."""
    before = ""
    for statement in statements:
        lead, own = statement.text[: statement.own_from], statement.text[statement.own_from :]
        yield (f"… {own}" if lead and lead == before else statement.text)[:MAX_SHOWN]
        before = lead


def _pieces(section: Iterable[Statement]) -> Iterator[list[Statement]]:
    """A long section is cut at points that its words choose, so that an edit moves no cut but its own."""
    piece: list[Statement] = []
    size = 0
    for statement in section:
        is_a_border = len(piece) >= SHORTEST_CUT and zlib.crc32(statement.quote.encode()) % CUT_EVERY == 0
        if is_a_border or size + _size(statement.text) > PACK_TOKENS:
            yield piece
            piece, size = [], 0
        piece.append(statement)
        size += _size(statement.text)
    yield piece


def _size(text: str) -> int:
    return tokens_in(text[:MAX_SHOWN]) + TOKENS_A_NUMBER
