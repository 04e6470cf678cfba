"""A bare "Don't" governs the lines after it, even where the author set it as one of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import regex

from sources.document import Block, Kind
from sources.language.english.clauses import BARE_SIDE, SIDE_OR_FREQUENCY
from sources.language.governing import has_a_main_verb, heads_a_side

_BARE_SIDE = regex.compile(BARE_SIDE, regex.I)


def list_under_sides(blocks: Sequence[Block]) -> list[Block]:
    result = list(blocks)
    for at, side in enumerate(blocks):
        if side.kind not in (Kind.PARAGRAPH, Kind.ITEM) or side.label or not _BARE_SIDE.fullmatch(side.text):
            continue
        if not (places := _governed(blocks, at)):
            continue
        # A questionnaire offers "Never" as an answer, and no sentence follows that.
        if regex.fullmatch(SIDE_OR_FREQUENCY, side.text, regex.I) and not blocks[places[0]].text.endswith((".", "!")):
            continue
        if side.kind is Kind.ITEM and side.level == 1:
            result[at] = replace(side, kind=Kind.PARAGRAPH, level=0)
            continue
        for place in places:
            result[place] = replace(blocks[place], kind=Kind.ITEM, level=blocks[place].level + 1)
    return result


def _governed(blocks: Sequence[Block], at: int) -> list[int]:
    """The places of the lines that are set like the one at this place, up to the next side or a remark."""
    side = blocks[at]

    def goes_on(place: int) -> bool:
        block = blocks[place]
        if block.kind is not side.kind or block.level < side.level or _BARE_SIDE.fullmatch(block.text):
            return False
        if block.text.endswith((":", "?")) or heads_a_side(block.text):
            return block.level > side.level
        return block.kind is Kind.ITEM or (block.text.count(" ") > 0 and not has_a_main_verb(block.text))

    later = (place for place in range(at + 1, len(blocks)) if blocks[place].kind is not Kind.SKIPPED)
    places = list(takewhile(goes_on, later))
    return places if places and blocks[places[0]].level == side.level else []
