"""Footnotes that only a mark ties to their text. Where they stand, they would seem to be about the last heading."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import regex

from sources.document import Block, Kind
from sources.readers.looks import exponent

_MARK = r"[⁰¹²³⁴-⁹]{1,3}+|\[\d{1,3}\]|[*†‡]{1,3}+"
_OPENING = regex.compile(rf"(?:{_MARK})(?= ?[\p{{L}}\d\p{{Sc}}“\"])")
_REFERENCE = regex.compile(rf"(?<=[^\s*])(?:{_MARK})(?![\p{{L}}\d])|(?<= )\[\d{{1,3}}\]")
_AFTER_A_WORD = regex.compile(r"(?r)(?:\p{L}{3}|[^\w\s])$")  # And so not the exponent of m² or 10³.

_Reference = tuple[int, bool]  # The place of its block, and whether it follows a word.


def with_notes_in_place(blocks: Sequence[Block]) -> list[Block]:
    references: dict[str, list[_Reference]] = defaultdict(list)
    homes: dict[int, int] = {}  # For each note, the block that refers to it.
    shared: list[int] = []  # The notes that several sections refer to.
    sections: list[int] = []  # For each block, the place of its heading.
    listed, has_text = _closing_list(blocks), False
    if not listed and not any(block.kind is Kind.PARAGRAPH and _OPENING.match(block.text) for block in blocks):
        return list(blocks)
    for at, block in enumerate(blocks):
        sections.append(at if block.kind is Kind.HEADING or not at else sections[-1])
        if block.kind in (Kind.SKIPPED, Kind.CODE):
            continue
        opening = _OPENING.match(block.text) if block.kind is Kind.PARAGRAPH else None
        is_listed = at in listed and all(exponent(str(number + 1)) in references for number in range(len(listed)))
        if not (opening or is_listed):
            has_text = block.kind is not Kind.HEADING
            for match in _REFERENCE.finditer(block.text):
                references[match[0]].append((at, bool(_AFTER_A_WORD.search(block.text, 0, match.start()))))
            continue
        found = references.pop(opening[0], []) if opening else references[exponent(str(block.ordinal))]
        places = [place for place, follows_a_word in found if follows_a_word] or [place for place, _ in found]
        # Notes that open their section have a heading of their own.
        if has_text and places and sections[places[0]] != sections[at]:
            if sections[places[0]] == sections[places[-1]]:
                homes[at] = places[-1]
            else:
                shared.append(at)
    return _moved(blocks, homes, shared) if homes or shared else list(blocks)


def _closing_list(blocks: Sequence[Block]) -> list[int]:
    """The places of the items numbered from 1 that end a document, unless something introduces them."""
    places: list[int] = []
    for at in reversed(range(len(blocks))):
        if blocks[at].kind is Kind.ITEM and blocks[at].label[:1].isdigit():
            places.insert(0, at)
        elif blocks[at].kind is not Kind.SKIPPED:
            is_from_one = [blocks[place].ordinal for place in places] == list(range(1, len(places) + 1))
            return places if is_from_one and not blocks[at].text.endswith(":") else []
    return []


def _moved(blocks: Sequence[Block], homes: dict[int, int], shared: list[int]) -> list[Block]:
    """A note follows the paragraph, list or table that refers to it. A shared one goes before the first section."""
    headings = [at for at, block in enumerate(blocks) if block.kind is Kind.HEADING]
    has_title = all(blocks[at].level > blocks[headings[0]].level for at in headings[1:]) and len(headings) > 1
    before: dict[int, list[Block]] = defaultdict(list)
    for at in sorted([*homes, *shared]):
        note = replace(blocks[at], kind=Kind.PARAGRAPH, level=0, ordinal=None, label="", clause="")
        if at in homes:
            ends = (end for end in range(homes[at] + 1, at) if not _goes_on(blocks[end - 1], blocks[end]))
            before[next(ends, at)].append(note)
        else:
            before[headings[has_title]].append(note)
    gone = {*homes, *shared}
    return [each for at, block in enumerate(blocks) for each in (*before[at], *([] if at in gone else [block]))]


def _goes_on(above: Block, block: Block) -> bool:
    is_inside = block.level > 0 or block.kind in (Kind.ROW, Kind.SKIPPED) or above.text.endswith(":")
    return is_inside and block.kind is not Kind.HEADING
