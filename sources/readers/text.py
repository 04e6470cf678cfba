"""Plain text, whose structure shows only in how it is laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sources.document import Block, Document
from sources.language.governing import restricts
from sources.readers.decoding import decode
from sources.readers.logs import entries_of
from sources.readers.looks import with_typed_box
from sources.readers.options import Options
from sources.readers.prose import BlockWriter, Marker, could_be_heading, ends_sentence, is_labelled, list_marker
from sources.readers.spans import Span, code_block, scrub

_HASH_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_RULE = re.compile(r"([-=_*~])(?: ?\1){2,}+")
_SECTION_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2}){0,4})\.? ")
_STAMP = re.compile(r"(?=\S*\d\S*\d)\S{5,40}+(?= )")  # a date, a time or a reference that opens a record
_LONGEST_LABEL = 6  # In words.
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 130


class _TextLine(NamedTuple):
    text: str
    number: int
    indent: int

    def spans(self, start: int = 0) -> list[Span]:
        return [Span(with_typed_box(self.text[start:]), self.number)]


@dataclass
class _TextGroup:
    lines: list[_TextLine]
    marker: Marker | None = None
    heading: int = 0
    after_gap: bool = False
    is_logged: bool = False


def read(data: bytes, options: Options) -> Document:
    return Document(to_blocks(decode(data), options), "line")


def to_blocks(source: str, options: Options) -> tuple[Block, ...]:
    groups = [group for run in _runs(source) for group in _groups(run)]
    writer = BlockWriter(options)
    indents: list[int] = []  # of the open lists
    for index, group in enumerate(groups):
        first = group.lines[0]
        if group.is_logged:  # As code, an entry is one claim, and conflicts with no other entry.
            entry = "\n".join(line.text for line in group.lines)
            writer.add(code_block(entry, [line.number for line in group.lines], 0))
        elif level := group.heading or _evident_heading(groups, index):
            writer.heading(first.spans(), level)
            indents.clear()
        elif group.marker:
            while indents and first.indent < indents[-1] - 1:
                indents.pop()
            if not indents or first.indent > indents[-1] + 1:
                indents.append(first.indent)
            lines = [first.spans(group.marker.length), *(line.spans() for line in group.lines[1:])]
            writer.item(lines, len(indents), group.marker.ordinal, group.marker.label)
        else:
            while indents and first.indent <= indents[-1]:
                indents.pop()
            writer.paragraphs([line.spans() for line in group.lines], len(indents))
    return tuple(writer.blocks)


def _runs(source: str) -> Iterator[list[_TextLine]]:
    """The stretches between blank lines."""
    run: list[_TextLine] = []
    for number, raw in enumerate([*scrub(source).split("\n"), ""], 1):
        if text := " ".join(raw.split()):
            run.append(_TextLine(text, number, len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))))
        elif run:
            yield run
            run = []


def _groups(run: list[_TextLine]) -> list[_TextGroup]:
    for skipped in (0, 1):  # A log may have a line of introduction, or of column names.
        if entries := entries_of([line.text for line in run[skipped:]]):
            logged = (_TextGroup([run[skipped + at] for at in entry], is_logged=True) for entry in entries)
            return [_TextGroup(run[:1], after_gap=True)] * skipped + list(logged)
    width = max(line.indent + len(line.text) for line in run)
    groups: list[_TextGroup] = []
    current: _TextGroup | None = None
    labels = _hanging_labels(run)
    for line in run:
        marker = list_marker(line.text)
        if line in labels:
            groups.append(_TextGroup([line]))
            current = None
        elif _RULE.fullmatch(line.text):
            if current and len(current.lines) == 1 and could_be_heading(current.lines[0].text):
                current.heading = 1 if line.text[0] == "=" else 2
            current = None
        elif hashes := _HASH_HEADING.match(line.text):
            title = line.text[hashes.end() :]
            title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
            groups.append(_TextGroup([line._replace(text=title)], heading=len(hashes[1])))
            current = None
        elif current and _continues(current, line, marker, width):
            current.lines.append(line)
        else:
            current = _TextGroup([line], marker or (Marker(0, None) if labels else None), after_gap=line is run[0])
            groups.append(current)
    return groups


def _hanging_labels(run: list[_TextLine]) -> set[_TextLine]:
    """Short lines such as "Adults" and "Children". What is indented under each is its list, with or without bullets."""
    outer = [line for line in run if line.indent <= run[0].indent + 1]
    labels = {line for line, below in pairwise(run) if below.indent > line.indent + 1 and not below.text[0].islower()}
    if labels != set(outer) or any(list_marker(line.text) or _RULE.fullmatch(line.text) for line in outer):
        return set()
    if not all(could_be_heading(line.text) and len(line.text.split()) <= _LONGEST_LABEL for line in outer):
        return set()
    # One label over a whole paragraph is a heading.
    return labels if len(labels) > 1 or (restricts(run[0].text) and not ends_sentence(run[-1].text)) else set()


def _continues(group: _TextGroup, line: _TextLine, marker: Marker | None, width: int) -> bool:
    last = group.lines[-1]
    # A wrapped line ends because the next word would not have fitted, give or take a ragged margin.
    reach = last.indent + len(last.text) + 1 + len(line.text.split(" ", 1)[0])
    full = _NARROWEST_WRAP <= width <= _WIDEST_WRAP and reach > 0.8 * width
    if marker:
        return not group.marker and (marker.ordinal or 0) > 1 and full and not ends_sentence(last.text)
    if (stamp := _STAMP.match(line.text)) and _shape(stamp[0]) == _shape(group.lines[0].text[: stamp.end()]):
        return False
    if group.marker:
        return line.indent > group.lines[0].indent or line.text[0].islower() or (full and not ends_sentence(last.text))
    if len(group.lines) == 1 and last.text.isupper() and not line.text.isupper() and could_be_heading(last.text):
        return False
    if is_labelled(line.text) and is_labelled(group.lines[0].text) and ends_sentence(last.text):
        return False
    if full or line.text[0].islower() or last.text.endswith((",", "，", "、")):
        return True
    # Narrow text gives no margin to judge by, so only punctuation can end its lines.
    return width < _NARROWEST_WRAP and reach > 0.8 * width and not ends_sentence(last.text) and width > 24


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", text)


def _evident_heading(groups: list[_TextGroup], index: int) -> int:
    """The level of a short line that stands alone above some text; otherwise 0."""
    group = groups[index]
    text = group.lines[0].text
    if index + 1 == len(groups) or len(group.lines) > 1 or not group.after_gap or not could_be_heading(text):
        return 0
    following = groups[index + 1]
    if is_labelled(text) and (index or not following.after_gap or is_labelled(following.lines[0].text)):
        return 0
    numbered = _SECTION_NUMBER.match(text)
    title = text[numbered.end() :] if numbered else text
    words = title.split()
    if group.marker:
        beside_item = following.marker or (index and groups[index - 1].marker)
        if not numbered or ((beside_item or following.lines[0].indent > group.lines[0].indent) and not title.isupper()):
            return 0
    if title[0].islower() or len(words) > 10 or (text.endswith("?") and not following.after_gap):
        return 0
    above_prose = following.marker or ends_sentence(following.lines[-1].text) or len(following.lines) > 1
    if not (title.isupper() or above_prose or (index == 0 and following.after_gap)):
        return 0
    capitalised = all(not word[0].islower() for word in words if len(word) > 3)
    if not capitalised and len(words) > 6:
        return 0
    if numbered:
        return 2 + numbered[1].count(".")
    return 2 if index else 1
