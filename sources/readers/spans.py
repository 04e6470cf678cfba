"""Styled pieces of a source's text, and the clean block that they add up to."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import groupby
from typing import NamedTuple

import regex

from sources.document import Block, Kind, Link, Mark

_JUNK = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufdd0-\ufdef\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U000e007f]"
    # Joiners spell words in Persian and Indic scripts and build emoji; beside Latin text they are noise.
    r"|(?<![^\x00-\u058f\u200b-\u200d])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\u058f\u200b-\u200d])"
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fc\uff01-\uff60]{2}")
_UNSAFE_TARGET = re.compile(r"(?:javascript|vbscript|data):", re.I)


@dataclass(frozen=True, eq=False)
class Anchor:
    """Compared by identity, so that two neighbouring links to one target stay two."""

    target: str


class Look(Flag):
    """How text appears in its file. `looks` decides what each means."""

    PLAIN = 0
    RAISED = auto()
    LOWERED = auto()
    STRUCK = auto()
    HIDDEN = auto()  # Someone who opens the file does not see it.
    QUOTED = auto()  # It is the history under a reply.
    SIDEBAR = auto()
    WATERMARK = auto()
    BAR = auto()  # A bar shows in its place.


UNMEANT = Look.STRUCK | Look.HIDDEN | Look.QUOTED | Look.WATERMARK  # Such text is not what the document says.

BLOTTED_OUT = Look.HIDDEN | Look.BAR  # It has the colour of its own highlight or shading, such as black on black.


class Span(NamedTuple):
    text: str
    number: int
    bold: bool = False
    anchor: Anchor | None = None
    look: Look = Look.PLAIN


def scrub(text: str) -> str:
    """Removes what cannot be seen or stored, and leaves whitespace alone."""
    return text if text.isascii() and text.isprintable() else _nfc(_JUNK.sub("", text).translate(_LIGATURES))


def clean(text: str) -> str:
    return " ".join(scrub(text).split())


def plain(spans: Iterable[Span]) -> str:
    return clean("".join(span.text for span in spans))


def unwrap(lines: Iterable[Sequence[Span]]) -> list[Span]:
    """Joins wrapped lines with a space, except in scripts that are written without spaces."""
    spans: list[Span] = []
    for line in filter(None, lines):
        if spans and not _UNSPACED.match(spans[-1].text[-1:] + line[0].text[:1]):
            spans.append(spans[-1]._replace(text=" "))
        spans.extend(line)
    return spans


def make_block(
    kind: Kind, spans: Sequence[Span], *, level: int = 0, ordinal: int | None = None, reason: str = ""
) -> Block | None:
    """Join spans into a block. There is none if they hold nothing to read."""
    pieces: list[str] = []
    marks: list[Mark] = []
    length, spaced = 0, False
    for number, group in groupby(spans, lambda span: span.number):
        raw = scrub("".join(span.text for span in group))
        spaced = spaced or raw[:1].isspace()
        if words := " ".join(raw.split()):
            gap = " " if spaced and pieces else ""
            if not marks or marks[-1].number != number:
                marks.append(Mark(length + len(gap), number))
            pieces.append(gap + words)
            length += len(pieces[-1])
            spaced = raw[-1].isspace()
    if not (text := _nfc("".join(pieces))):
        return None
    inside = tuple(mark for mark in marks if mark.offset < len(text))
    # A label that opens with a combining mark has fused with the letter before it.
    links = tuple(link for link in _links(spans) if not unicodedata.combining(link.label[0]) or link.label in text)
    return Block(kind, text, level, ordinal, links=links, marks=inside, reason=reason)


def code_block(text: str, numbers: Sequence[int], level: int) -> Block | None:
    """`numbers` says where each line comes from."""
    lines = [line.rstrip() for line in re.sub(r"[\v\f\r\x85\u2028\u2029]", " ", scrub(text)).rstrip().split("\n")]
    start = next((index for index, line in enumerate(lines) if line), None)
    if start is None:
        return None
    marks: list[Mark] = []
    offset = 0
    for index, line in enumerate(lines[start:], start):
        if line and (not marks or marks[-1].number != numbers[index]):
            marks.append(Mark(offset, numbers[index]))
        offset += len(line) + 1
    return Block(Kind.CODE, "\n".join(lines[start:]), level, marks=tuple(marks))


def _links(spans: Sequence[Span]) -> tuple[Link, ...]:
    links = []
    for anchor, group in groupby(spans, lambda span: span.anchor):
        if anchor and (target := clean(anchor.target)) and not _UNSAFE_TARGET.match(target.replace(" ", "")):
            links.append(Link(plain(group), target))
    return tuple(link for link in links if link.label)


def _nfc(text: str) -> str:
    if text.isascii():
        return text
    # Normalising sorts each run of combining marks, in time quadratic in its length.
    return unicodedata.normalize("NFC", regex.sub(r"(\p{M}{30})\p{M}+", r"\1", text))
