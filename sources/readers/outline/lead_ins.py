"""Put a list under its lead-in, where the author's indents do not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

import regex

from sources.document import Block, Kind
from sources.language.english import clauses as english
from sources.language.english.words import AUXILIARIES
from sources.language.governing import has_a_main_verb, names_nothing, restricts
from sources.language.labels import counts_of
from sources.language.sentences import split_sentences
from sources.language.terms import words
from sources.readers.prose import ends_sentence

_INTRODUCES = regex.compile(english.INTRODUCES_A_LIST, regex.I)
_GOES_ON = regex.compile(r"[;,](?: and| or)?$")
_OBLIGES = regex.compile(r"\b(?:must|shall|should|may)\b")


def with_restarts_nested(blocks: Sequence[Block]) -> list[Block]:
    """Numbers that start again after "3. Scans are run:" are inside clause 3."""
    result = list(blocks)
    for at in _level_lead_ins(result):
        lead, places = result[at], _siblings(result, at)
        if not (lead.label and result[at + 1].label):
            continue
        styles = {count.style for count in counts_of(lead.label) if not count.within}
        numbers = [
            next((count.value for count in counts_of(result[place].label) if count.style in styles), 0)
            for place in (at, *places)
        ]
        length = len(list(takewhile(lambda pair: pair[0] == pair[1], enumerate(numbers[1:], 1))))
        # The number after the lead-in's goes on with the outer list, unless it comes a second time.
        if length > numbers[0] and numbers[length + 1 : length + 2] != [numbers[0] + 1]:
            length = numbers[0]
        _indent(result, places[:length])
    return result


def under_their_lead_ins(blocks: Sequence[Block]) -> list[Block]:
    """It runs once clauses are numbered, so that each is still cited by the number that it shows."""
    result = list(blocks)
    for at in _level_lead_ins(result):
        lead, first = result[at], result[at + 1]
        if lead.kind is Kind.ITEM:
            _indent(result, _completing(result, at))
        elif _is_a_fragment(first) or (not first.label and _INTRODUCES.search(_last_sentence(lead))):
            result[at] = replace(lead, level=first.level - 1)
    for at, block in enumerate(result):
        if block.kind is Kind.PARAGRAPH and not block.level and block.text.endswith(":"):
            for place in _examples(result, at):
                result[place] = replace(result[place], kind=Kind.ITEM, level=1)
    return result


def unclear_lead_ins(blocks: Sequence[Block]) -> Iterator[str]:
    """A hold where only a guess says how far a prohibition or a condition reaches. It is given the reader's blocks."""
    for at in _level_lead_ins(blocks):
        lead, first = blocks[at], blocks[at + 1]
        is_a_guess = lead.kind is Kind.ITEM and not _is_a_fragment(first) and len(_siblings(blocks, at)) > 1
        said = _last_sentence(lead)
        if (
            is_a_guess
            and restricts(said)
            and not regex.fullmatch(english.BARE_SIDE, said, regex.I)
            and _completing(blocks, at)
        ):
            yield f"The items after “{said}” are not indented under it. Check which of them it governs."


def _level_lead_ins(blocks: Sequence[Block]) -> Iterator[int]:
    """The places of the blocks in a list that end with a colon, and that an item follows which is no deeper."""
    for at in range(len(blocks) - 1):
        lead, first = blocks[at], blocks[at + 1]
        is_level = lead.kind in (Kind.ITEM, Kind.PARAGRAPH) and first.kind is Kind.ITEM and first.level == lead.level
        if is_level and lead.text.endswith(":"):
            yield at


def _siblings(blocks: Sequence[Block], at: int) -> list[int]:
    places = []
    for place in range(at + 1, len(blocks)):
        block = blocks[place]
        if block.kind is not Kind.SKIPPED and (block.kind is Kind.HEADING or block.level < blocks[at].level):
            break
        if block.kind is Kind.ITEM and block.level == blocks[at].level:
            places.append(place)
    return places


def _completing(blocks: Sequence[Block], at: int) -> list[int]:
    """The places of the items after a lead-in that are written like the first of them."""
    lead, first = blocks[at], blocks[at + 1]
    said, before = _last_sentence(lead), blocks[at - 1] if at else None
    is_a_form = first.text.endswith(":") or (before and before.level == lead.level and before.text.endswith(":"))
    is_a_sentence = _INTRODUCES.search(said) or not AUXILIARIES.isdisjoint(words(said)) or restricts(said)
    is_a_field = not (is_a_sentence or first.text[0].islower() or said.lower().endswith(("include:", "includes:")))
    if is_a_field or (is_a_form and before and before.kind is Kind.ITEM) or first.text.endswith(":"):
        return []
    if first.label and not _is_a_fragment(first):  # The next step may follow a picture that was left out.
        return []
    if has_a_main_verb(first.text) and not (_is_a_fragment(first) or _INTRODUCES.search(said) or restricts(said)):
        return [at + 1]
    places = [at + 1]
    for place in _siblings(blocks, at)[1:]:
        last, block = blocks[places[-1]].text, blocks[place]
        has_ended = _is_a_fragment(first) and last.endswith(".")
        if not _GOES_ON.search(last) and (has_ended or block.text.endswith(":") or not _are_alike(first, block)):
            break
        places.append(place)
    return places


def _examples(blocks: Sequence[Block], at: int) -> list[int]:
    """The places of the paragraphs after "Examples:", if there are several that are written alike."""
    if not names_nothing(_last_sentence(blocks[at])):
        return []

    def goes_on(place: int) -> bool:
        first, block = blocks[at + 1], blocks[place]
        if block.kind is not Kind.PARAGRAPH or block.level or block.text.endswith((":", "?")):
            return False
        is_alike = _are_alike(first, block) and (_is_a_fragment(first) or _opening(first) == _opening(block))
        return is_alike and not _OBLIGES.search(block.text)

    places = list(takewhile(goes_on, range(at + 1, len(blocks))))
    return places if len(places) > 1 else []


def _opening(block: Block) -> str:
    first = block.text.partition(" ")[0]
    if not first[0].isalnum():
        return first[0]
    return "ing" if first.endswith("ing") else "A" if first == "An" else first


def _is_a_fragment(block: Block) -> bool:
    return block.text[0].islower() or not ends_sentence(block.text)


def _are_alike(a: Block, b: Block) -> bool:
    if a.text[0].islower() or b.text[0].islower():
        return not (a.text[0].isupper() or b.text[0].isupper())
    is_as_whole = has_a_main_verb(a.text) == has_a_main_verb(b.text)
    return _is_a_fragment(a) == _is_a_fragment(b) and (is_as_whole or _opening(a) == _opening(b))


def _last_sentence(block: Block) -> str:
    return block.text[split_sentences(block.text)[-1][0] :]


def _indent(blocks: list[Block], places: Sequence[int]) -> None:
    """What is inside these items goes with them."""
    if not places:
        return
    level = blocks[places[0]].level
    for place in range(places[0], len(blocks)):
        block = blocks[place]
        if block.kind is Kind.SKIPPED:
            continue
        is_inside = block.kind is not Kind.HEADING and block.level >= level + (block.kind is Kind.ITEM)
        if place > places[-1] and not is_inside:
            break
        blocks[place] = replace(block, level=block.level + 1)
