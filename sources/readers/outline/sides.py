"""How far a bare "Don't" reaches. It governs the lines after it, even where the author set it as one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import regex

from sources.document import Block, Kind
from sources.language.english.clauses import BARE_SIDE, NAMES_A_SETTING, SIDE_OR_FREQUENCY
from sources.language.governing import excepts, forbids, has_a_main_verb, heads_a_side, permits, urges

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
        # As a paragraph it governs the whole list, so it stays an item if another lead-in follows.
        is_cut_short = any(_is_another_lead_in(block) for block in blocks[places[-1] + 1 : places[-1] + 2])
        if side.kind is Kind.ITEM and side.level == 1 and not is_cut_short:
            result[at] = replace(side, kind=Kind.PARAGRAPH, level=0)
            continue
        for place in places:
            result[place] = replace(blocks[place], kind=Kind.ITEM, level=blocks[place].level + 1)
    return result


def _is_another_lead_in(block: Block) -> bool:
    is_a_side = heads_a_side(block.text) and not _BARE_SIDE.fullmatch(block.text)
    return block.kind is Kind.ITEM and block.level == 1 and is_a_side


def with_prohibitions_ended(blocks: Sequence[Block]) -> list[Block]:
    """After the list under "Don't", a smaller heading over prose opens a new subject."""
    result = list(blocks)
    for side, rest in _after_forbidden_lists(blocks):
        lifted = 0
        for at, after in pairwise(rest):
            block = blocks[at]
            if block.kind is not Kind.HEADING:
                continue
            if not lifted and blocks[after].kind is Kind.PARAGRAPH and not _names_a_setting(block.text):
                lifted = block.level - side.level
            result[at] = replace(block, level=max(side.level, block.level - lifted))
    return result


def unclear_prohibitions(blocks: Sequence[Block]) -> Iterator[str]:
    """A hold for each later list that may go on forbidding, or may say what to do."""
    for side, rest in _after_forbidden_lists(blocks):
        for opening, first in pairwise(blocks[at] for at in rest):
            text = opening.text
            opens_a_list = first.kind is Kind.ITEM and opening.kind is not Kind.ITEM and not opening.clause
            is_a_label = opening.kind is Kind.HEADING or (not opening.level and text.endswith(":"))
            is_clear = _names_a_setting(text) or any(says(text) for says in (forbids, permits, excepts))
            if opens_a_list and is_a_label and not (is_clear or (urges(text) and opening.kind is not Kind.HEADING)):
                yield f"The list under “{text}” was read as more of “{side.text}”. Check that it is forbidden too."


def _after_forbidden_lists(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[int]]]:
    """Each bare forbidding heading that has a list of its own, with the places from that list to its section's end."""
    read = [at for at, block in enumerate(blocks) if block.kind is not Kind.SKIPPED]
    for index, (at, first) in enumerate(pairwise(read)):
        side = blocks[at]
        has_a_list = side.kind is Kind.HEADING and blocks[first].kind is Kind.ITEM
        if has_a_list and _BARE_SIDE.fullmatch(side.text.removesuffix(":")) and forbids(side.text):
            yield side, list(_within(side, blocks, read[index + 1 :]))


def _within(heading: Block, blocks: Sequence[Block], later: list[int]) -> Iterator[int]:
    return takewhile(lambda at: blocks[at].kind is not Kind.HEADING or blocks[at].level > heading.level, later)


def _names_a_setting(text: str) -> bool:
    return bool(regex.match(NAMES_A_SETTING, text, regex.I))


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
