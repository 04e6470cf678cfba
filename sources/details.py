"""The details that a document gives of itself, wherever people put them: in a page's header, a control table or a
line near the title.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from sources.document import Block, Document, Kind
from sources.language.english.control import LABELS, OF_ANOTHER_EDITION

OPENING_BLOCKS = 15  # Further down, a labelled line belongs to a clause and not to the document.
CLOSING_BLOCKS = 20
FURNITURE = ("page header", "page footer", "watermark")
LONGEST_LINE = 200
LONGEST_LONE_VALUE = 24

_LABEL = "|".join(f"(?<{name}>{pattern})" for name, pattern in LABELS.items())
_WHOLE_LABEL = regex.compile(rf"\W*(?:{_LABEL})\W*", regex.I)
# POSIX matching takes the longest label: "Revision date", and not "Revision".
_LABEL_IN_LINE = regex.compile(rf"\b(?:{_LABEL})\b\.?(?<colon> ?[:|])?", regex.I | regex.POSIX)
_SEPARATOR = regex.compile(r" ?[|;·•] ?| [–—/-] ")


class Detail(NamedTuple):
    name: str  # A key of `LABELS`.
    value: str  # It may run on into whatever follows on its line.


def details_of(document: Document) -> list[Detail]:
    """Those in the body come first, since a page's header is more often left over from an earlier edition."""
    body = [block for block in document.blocks if block.kind != Kind.SKIPPED]
    found = [*_in_opening_lines(body[:OPENING_BLOCKS]), *_in_control_tables(body)]
    return found + [detail for block in furniture_of(document) for detail in _in_line(block.text)]


def furniture_of(document: Document) -> list[Block]:
    """Each of its page headers, page footers and watermarks, once."""
    repeated = (block for block in document.blocks if block.reason in FURNITURE and len(block.text) <= LONGEST_LINE)
    return list({block.text: block for block in repeated}.values())


def is_labels_and_values(cells: Sequence[str]) -> bool:
    """True of a form's row that holds several details: "Owner | Finance | Version | 3"."""
    labels = cells[::2]
    are_labels = [bool(label.endswith(":") or _name_of(label)) for label in labels]
    return len(cells) > 2 and not len(cells) % 2 and all(labels) and all(are_labels[1:])


def _name_of(label: str) -> str | None:
    match = _WHOLE_LABEL.fullmatch(label)
    return next(name for name in LABELS if match[name]) if match else None


def _in_opening_lines(blocks: Sequence[Block]) -> Iterator[Detail]:
    lines = [block.text for block in blocks if not block.cells and len(block.text) <= LONGEST_LINE]
    for line, following in pairwise([*lines, ""]):
        if name := _name_of(line):
            yield Detail(name, following)
        elif (details := list(_in_line(line))) and _is_all_details(line, details):
            yield from details


def _is_all_details(line: str, details: Sequence[Detail]) -> bool:
    """False of a sentence that only uses a label's word, such as "Effective 1 May 2025, parking is free."."""
    if len(details) > 1 and (":" in line or _SEPARATOR.search(line) or not line.endswith(".")):
        return True
    for part in _SEPARATOR.split(line):
        label = _LABEL_IN_LINE.match(part.lstrip("([*_ "))
        if label and (label["colon"] or len(part) - label.end() <= LONGEST_LONE_VALUE):
            return True
    return False


def _in_line(line: str) -> Iterator[Detail]:
    for label in _LABEL_IN_LINE.finditer(line):
        name = next(name for name in LABELS if label[name])
        value = line[label.end() :].lstrip(" :|–—-")
        is_labelled = label["colon"] or (name in ("effective", "version") and regex.search(r"^.{0,20}\d", value))
        if is_labelled and not regex.search(OF_ANOTHER_EDITION, line[: label.start()], regex.I):
            yield Detail(name, _SEPARATOR.split(value)[0])


def _in_control_tables(body: Sequence[Block]) -> Iterator[Detail]:
    for is_table, numbered in groupby(enumerate(body), key=lambda each: bool(each[1].cells)):
        places, rows = zip(*numbered, strict=True)
        if is_table and (places[0] < 2 * OPENING_BLOCKS or places[-1] >= len(body) - CLOSING_BLOCKS):
            for table in _split_at_headers(rows):
                yield from _in_table(table, is_opening=places[0] < OPENING_BLOCKS)


def _split_at_headers(rows: Sequence[Block]) -> list[list[tuple[str, ...]]]:
    tables: list[list[tuple[str, ...]]] = []
    for row in rows:
        if row.kind == Kind.HEADER or not tables:
            tables.append([])
        tables[-1].append(row.cells)
    return tables


def _in_table(rows: Sequence[tuple[str, ...]], *, is_opening: bool) -> list[Detail]:
    """A table of contracts may have an effective date too, so most of a control table's labels must be known ones."""
    names = [_name_of(cell) for cell in rows[0]]
    if len(names) > 1 and len(rows) > 1 and names[1] and 2 * sum(map(bool, names)) > len(names):
        return _under_labels(names, rows[1:])
    if len(rows) > CLOSING_BLOCKS:
        return []
    pairs = [pair for row in rows for pair in zip(row[::2], row[1::2], strict=False)]
    beside = [Detail(name, value) for label, value in pairs if (name := _name_of(label))]
    within = [detail for row in rows for cell in row if ":" in cell for detail in _in_line(cell)]
    is_about_the_document = is_opening or (len(beside + within) > 1 and 2 * len(beside + within) > len(pairs))
    return beside + within if is_about_the_document else []


def _under_labels(names: Sequence[str | None], rows: Sequence[tuple[str, ...]]) -> list[Detail]:
    """Several rows are a history, in which the highest version is this one."""
    if "version" not in names and (len(rows) > 1 or not all(names)):
        return []
    editions = [{name: value for name, value in zip(names, row, strict=False) if name} for row in rows]
    numbers = [version_key(edition.get("version", "")) for edition in editions]
    if len(set(numbers)) < len(numbers):  # It is a list of documents, each with its own version.
        return []
    latest = editions[numbers.index(max(numbers))]
    return [] if len(rows) > 1 and "title" in latest else [Detail(*detail) for detail in latest.items()]


def version_key(version: str) -> tuple[int, ...]:
    """It sorts 2.9 before 2.10, and is the same for 2 and 2.0."""
    numbers = [int(digits) for digits in regex.findall(r"[0-9]{1,9}", version)]
    while len(numbers) > 1 and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)
