"""A table says once that its figures are thousands. Each row is a claim alone, so its columns' names must say it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

import regex

from sources.document import Block, Division, Kind
from sources.language.english import scales as english
from sources.language.english.units import CURRENCIES, CURRENCY_SIGNS
from sources.language.scales import Scale, gives_only_scales, scale_in
from sources.language.terms import terms
from sources.language.value import any_of
from sources.readers.grid.numbers import read_number
from sources.readers.grid.words import names_dates, names_identifiers

_LONGEST_NOTE = 300
_FARTHEST_NOTE = 3  # In blocks from its table.
_SAMPLE = 50  # Of rows.
_MARGINS = ("page header", "page footer")
_CURRENCY_OF_A_COLUMN = regex.compile(rf" ?\((?:{any_of([*CURRENCY_SIGNS, *CURRENCIES])})\)$")
_YEAR = regex.compile(r"(?:19|20)\d\d")


def with_scales(blocks: Sequence[Block], parts: Sequence[Division]) -> list[Block]:
    """What one sheet or attachment says does not hold for the next."""
    bases = [part.base for part in parts]
    by_part = groupby(blocks, lambda block: bisect_right(bases, block.marks[0].number) if block.marks else 0)
    return [block for _, part in by_part for block in _scaled_part(list(part))]


def _scaled_part(blocks: Sequence[Block]) -> list[Block]:
    if not any(block.cells for block in blocks):
        return list(blocks)
    result = [_as_a_note(block, after) for block, after in zip(blocks, [*blocks[1:], None], strict=True)]
    read = [at for at, block in enumerate(blocks) if block.kind is not Kind.SKIPPED or block.reason in _MARGINS]
    shown = [result[at] for at in read]
    standing: list[tuple[int, str]] = []  # Each note that holds for a whole section, with that section's level.
    levels, done = [0], 0
    for start, end in _tables(shown):
        for block in shown[done:start]:
            if block.kind is Kind.HEADING:
                levels = [*(level for level in levels if level < block.level), block.level]
                standing = [(level, note) for level, note in standing if level < block.level]
            if _is_a_note(block) and _says(english.OF_EVERY_TABLE, block.text):
                standing.append((levels[-2 if block.kind is Kind.HEADING else -1], block.text))
            elif block.kind is Kind.HEADING and _is_a_note(block):
                standing.append((block.level, block.text))
        notes = list(_notes_beside(shown, start, end))
        if shown[start].columns:  # A table with no header may be a form.
            notes += (note for _, note in reversed(standing))
        for at, block in zip(read[start:end], _scaled(shown[start:end], notes), strict=True):
            result[at] = block
        done = end
    return result


def _as_a_note(block: Block, after: Block | None) -> Block:
    """A line right under a sheet's table looks like its last row."""
    is_last = block.kind is Kind.ROW and not (after and after.kind is Kind.ROW)
    if not is_last or sum(map(bool, block.cells)) != 1 or not gives_only_scales(block.cells):
        return block
    return replace(block, kind=Kind.PARAGRAPH, text="".join(block.cells), cells=(), columns=(), merged=())


def _tables(blocks: Sequence[Block]) -> list[tuple[int, int]]:
    """From each first row to after the last. A table goes on over labels, margins and its own repeated header."""
    found: list[tuple[int, int]] = []
    for at, block in enumerate(blocks):
        if block.kind is Kind.ROW:
            start, end = found[-1] if found else (at, 0)
            is_unbroken = end == at or all(each.kind in (Kind.HEADER, Kind.SKIPPED) for each in blocks[end:at])
            if found and is_unbroken and blocks[start].columns == block.columns:
                found[-1] = start, at + 1
            else:
                found.append((at, at + 1))
    return found


def _notes_beside(blocks: Sequence[Block], start: int, end: int) -> Iterator[str]:
    """One that stands between two tables is a caption of the second, unless its words show otherwise."""
    before = [block for block in blocks[max(0, start - _FARTHEST_NOTE - 2) : start] if block.kind is not Kind.HEADER]
    yield from (b.text for b in blocks[max(0, start - 1) : start] if not b.cells and _is_a_note(b))
    above = list(takewhile(lambda block: not block.cells, reversed(before)))
    for block in above[:_FARTHEST_NOTE]:
        if _is_a_note(block) and not (len(above) < len(before) and _says(english.OF_THE_TABLE_ABOVE, block.text)):
            yield block.text
        if block.kind is Kind.HEADING:
            break
    after = blocks[end : end + _FARTHEST_NOTE + 1]
    below = list(takewhile(lambda block: block.kind not in (Kind.HEADING, Kind.HEADER, Kind.ROW), after))
    heads_another = any(block.cells for block in after[len(below) :][:1])
    for block in filter(_is_a_note, below[:_FARTHEST_NOTE]):
        looks_on = heads_another or _says(english.OF_THE_TABLE_BELOW, block.text)
        if not looks_on or _says(english.OF_THE_TABLE_ABOVE, block.text):
            yield block.text


def _scaled(table: Sequence[Block], notes: Sequence[str]) -> Sequence[Block]:
    rows = [block for block in table if block.kind is Kind.ROW]
    names = table[0].columns or ("",) * max(len(row.cells) for row in rows)
    if len(rows) > 1 and table[0].columns and gives_only_scales(rows[0].cells):
        # One scale that stands alone is of the whole table. Several are each of their own column.
        own = dict(enumerate(map(scale_in, rows[0].cells)))
        if len(list(filter(None, own.values()))) > 1 or not rows[0].cells[0]:
            scales, note = {at: scale for at, scale in own.items() if scale}, ""
        else:
            scales, note = _scales(names, rows[1:], rows[0].cells[0]), rows[0].cells[0]
        table = [replace(table[0], kind=Kind.HEADER, cells=(), columns=(), merged=()), *table[1:]]
    elif note := next(iter([names[0]] if scale_in(names[0]) and not _holds_figures(rows, 0) else notes), ""):
        scales = _scales(names, rows, note)
    else:
        return table
    if not scales:
        return table
    scaled = tuple(f"{name} ({scales[at]})".strip() if at in scales else name for at, name in enumerate(names))
    is_money = any(scale.currency for scale in scales.values())
    return [
        replace(block, columns=scaled) if block.kind is Kind.ROW and not _is_excepted(block, note, is_money) else block
        for block in table
    ]


def _scales(names: Sequence[str], rows: Sequence[Block], note: str) -> dict[int, Scale]:
    """The scale of each column that has one. A note may give several: "$ in millions, shares in thousands"."""
    rule, *exceptions = regex.split(english.EXCEPT, note, flags=regex.I)
    clauses = [clause for clause in regex.split(r"[;,] | and (?=.* in )", rule) if scale_in(clause)]
    usual = scale_in(rule)
    if usual and not usual.currency and not any(map(scale_in, names)):
        # Under "in thousands", "($)" says only which currency. Beside "$000", it says that these are single dollars.
        names = [_CURRENCY_OF_A_COLUMN.sub("", name) or name for name in names]
    places = [at for at, name in enumerate(names) if _may_be_scaled(name) and _holds_figures(rows, at)]
    places = [at for at in places if not _is_named(names[at], " ".join(exceptions))]
    named = {at: scale for at in places for c in clauses if _is_named(names[at], c) and (scale := scale_in(c))}
    if not usual:
        return named
    measures = [at for at in places if not _says(english.COUNTS, names[at])]
    others = measures if measures or usual.currency else places
    if named:  # "Revenue in £m" says nothing of the number of branches.
        others = [at for at in others if _says(english.MONEY, names[at]) or _says(r"\d", names[at])]
    return dict.fromkeys(others, usual) | named


def _may_be_scaled(name: str) -> bool:
    if scale_in(name) or names_identifiers(name) or names_dates(name) or _says(english.NEVER_SCALED, name):
        return False
    has_a_unit = _says(r"\((?:\p{L}{1,3}|\p{Sc}|days|hours|years|tonnes|number)\)$", name)
    return not has_a_unit and not _says(english.NEVER_SCALED_COLUMN, name)


def _holds_figures(rows: Sequence[Block], at: int) -> bool:
    cells = [cell for row in rows[:_SAMPLE] for cell in row.cells[at : at + 1] if any(map(str.isalnum, cell))]
    figures = [cell for cell in cells if read_number(cell) and not _says(r"%|\d ?(?![dc]r\b)\p{L}", cell)]
    return 2 * len(figures) >= len(cells) > 0 and (at > 0 or not all(map(_YEAR.fullmatch, figures)))


def _is_excepted(row: Block, note: str, is_money: bool) -> bool:
    """Accounts give earnings per share, and the number of staff, among their millions."""
    label, exceptions = row.cells[0], regex.split(english.EXCEPT, note, flags=regex.I)[1:]
    is_a_count = is_money and _says(english.COUNTED_ROW, label)
    return is_a_count or _says(english.NEVER_SCALED, label) or any(_is_named(label, each) for each in exceptions)


def _is_a_note(block: Block) -> bool:
    return block.kind is not Kind.CODE and len(block.text) <= _LONGEST_NOTE and bool(scale_in(block.text))


def _is_named(name: str, text: str) -> bool:
    own = {term for term in terms(name) if not term.isdecimal()}
    return bool(own) and own <= set(terms(text))


def _says(pattern: str, text: str) -> bool:
    return bool(regex.search(pattern, text, regex.I))
