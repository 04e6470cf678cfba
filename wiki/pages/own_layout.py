"""Lay out the claims that are at home on a page, as their sources do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from wiki.models import Evidence
from wiki.pages.canvas import Canvas, remark
from wiki.pages.entries import PageEntry
from wiki.pages.tree import (
    ClaimText,
    Code,
    ListItem,
    PageRow,
    PageTable,
    Paragraph,
    in_lists,
)


def add_own_claims(canvas: Canvas, entries: list[PageEntry]) -> None:
    """Follow the sources' own layout: the same paragraphs, lists and tables, under the same headings."""
    above: tuple[str, ...] = ()
    first_source: dict[int, int] = {}
    for section, found in _by_section(entries).items():
        for depth, heading in enumerate(section):
            if section[: depth + 1] != above[: depth + 1]:
                canvas.add_heading(depth + 2, heading)
        above = section
        # Two sources on one page may state the same claim. The first shows it.
        for entry in found:
            first_source.setdefault(entry.evidence.claim_id, entry.evidence.source_id)
        kept = [entry for entry in found if first_source[entry.evidence.claim_id] == entry.evidence.source_id]
        for (is_row, _), run in groupby(kept, key=_table_of):
            if is_row:
                canvas.blocks.append(table_of(canvas, list(run)))
            else:
                _add_prose(canvas, list(run))


def _add_prose(canvas: Canvas, entries: list[PageEntry]) -> None:
    indented: list[tuple[int, Paragraph | ListItem]] = []
    lead_in, depth = "", 0
    open_leads: list[list[Any]] = []
    # A letter says once who its "I" and "you" are.
    envelopes = dict.fromkeys(entry.form.layout.get("envelope") for entry in entries)
    indented += [(0, remark(envelope)) for envelope in envelopes if envelope]
    blocks = [list(run) for _, run in groupby(entries, key=lambda entry: entry.place.position.paragraph)]
    for block, number in zip(blocks, _numbers([block[0].evidence for block in blocks]), strict=True):
        first, stated = block[0], block[0].form.layout
        if stated["lead"] and (stated["lead"] != lead_in or not stated["level"]):
            indented.append((0, remark(stated["lead"])))
            depth = 0
        lead_in = stated["lead"]
        for level, label, words in (each for each in stated.get("numbered_leads", ()) if each not in open_leads):
            depth = min(level, depth + bool(label))
            indented.append((depth - 1, _numbered(remark(words), label)) if label else (depth, remark(words)))
        open_leads = stated.get("numbered_leads", [])
        paragraph = Paragraph(tuple(_quoted(canvas, entry) for entry in block))
        # A list cannot start two levels deep, as it would if its parent were withdrawn.
        if first.form.shape == "item":
            depth = min(stated["level"], depth + 1)
            indented.append((depth - 1, _numbered(paragraph, number)))
        else:
            depth = min(stated["level"], depth)
            indented.append((depth, paragraph))
    canvas.blocks += in_lists(indented)


def table_of(canvas: Canvas, entries: list[PageEntry]) -> PageTable:
    columns, rows = tuple(entries[0].wording.layout["columns"]), []
    for entry in entries:
        cells = tuple(canvas.phrase(entry, cell) for cell in entry.wording.layout["cells"])
        rows.append(PageRow(cells, canvas.anchor(entry), entry.disputed))
    unnamed = max(len(row.cells) for row in rows) - len(columns)
    return PageTable(columns + ("",) * unnamed, tuple(rows))


def _quoted(canvas: Canvas, entry: PageEntry) -> ClaimText:
    wording = entry.wording
    if wording.shape == "code":
        lines = (line for line in wording.quote.split("\n") if line.strip())
        return ClaimText((Code("\n".join(lines)),), canvas.anchor(entry), entry.disputed)
    return canvas.claim(entry, wording.text if wording.is_part else wording.quote)


def _numbers(rows: Sequence[Evidence]) -> list[str]:
    """A clause that stays from an earlier edition says so, if a later one has given its number to another."""
    newest = {(row.place.source_id, row.clause): row.place.revision_id for row in sorted(rows, key=_revision)}
    return [
        f"former {row.number}"
        if row.label
        and row.ordinal is None
        and row.clause[:1].isdigit()
        and _revision(row) < newest[row.place.source_id, row.clause]
        else row.number
        for row in rows
    ]


def _revision(row: Evidence) -> int:
    return row.place.revision_id


def _numbered(paragraph: Paragraph, number: str) -> ListItem:
    is_plain = number.endswith(".") and number[:-1].removeprefix("-").isdecimal()
    return ListItem(paragraph, int(number[:-1])) if is_plain else ListItem(paragraph, label=number)


def _by_section(entries: Iterable[PageEntry]) -> dict[tuple[str, ...], list[PageEntry]]:
    """Group entries under their headings, in the sources' order. Those under no heading come first."""
    sections = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.position):
        sections[entry.place.section].append(entry)
    return dict(sorted(sections.items(), key=lambda section: bool(section[0])))


def _table_of(entry: PageEntry) -> tuple[bool, tuple[str, ...]]:
    return entry.wording.shape == "row", tuple(entry.wording.layout["columns"])
