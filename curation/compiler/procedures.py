"""Tell a sequence of actions from a list of rules. Both are numbered, but only rules can be taken one at a time."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import regex

from curation.compiler.units import opens_an_order
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.english.words import STOP_WORDS
from sources.language.labels import is_whole, word_of
from sources.language.terms import words

MOST_FOREIGN_STEPS = 12
_NAMES_STEPS = regex.compile(english.NAMES_STEPS, regex.I)
_NAMES_A_PROCEDURE = regex.compile(english.NAMES_A_PROCEDURE, regex.I)
_NAMES_RULES = regex.compile(english.NAMES_RULES, regex.I)
_CHOICE = regex.compile(english.OFFERS_A_CHOICE, regex.I)
_SEQUENCE = regex.compile(rf"^{english.SEQUENCE_OPENING}|\bthen\b", regex.I)
_STANDING_ORDER = regex.compile(english.STANDING_ORDER, regex.I)


def steps_among(blocks: Sequence[Block], heading: str) -> set[int]:
    """The positions of the blocks that are steps of a procedure. `heading` is the nearest one above them."""
    found = set()
    for positions in _numbered_lists(blocks):
        items = [blocks[at] for at in positions]
        if _are_steps(items, _introduction(blocks, positions[0]), heading):
            found.update(positions)
    return found


def _numbered_lists(blocks: Sequence[Block]) -> Iterator[list[int]]:
    open_lists: dict[int, list[int]] = {}
    for at, block in enumerate(blocks):
        if block.kind != Kind.ITEM:
            continue
        for level, positions in list(open_lists.items()):
            restarts = level == block.level and (block.ordinal or 0) <= (blocks[positions[-1]].ordinal or 0)
            if level > block.level or restarts:
                yield open_lists.pop(level)
        if block.ordinal is not None:
            open_lists.setdefault(block.level, []).append(at)
    yield from open_lists.values()


def _introduction(blocks: Sequence[Block], first: int) -> str:
    """The last sentence before a list, unless that belongs to another list."""
    before = blocks[first - 1] if first else None
    if not before or before.kind not in (Kind.PARAGRAPH, Kind.ITEM) or before.level >= blocks[first].level:
        return ""
    return before.text.rpartition(". ")[2]


def _are_steps(items: list[Block], introduction: str, heading: str) -> bool:
    if word_of(items[0].label) == english.STEP_WORD:
        return True
    texts = [item.text for item in items]
    nearest = introduction if introduction.endswith(":") else heading
    # "If the printer does not work:" forbids nothing.
    if (governing.forbids(nearest) and not governing.opens_with_a_condition(nearest)) or _CHOICE.search(introduction):
        return False
    orders = fmean(map(opens_an_order, texts))
    stating = fmean(governing.has_a_main_verb(text.partition(". ")[0]) and not opens_an_order(text) for text in texts)
    is_in_sequence = any(map(_SEQUENCE.search, texts))
    if _NAMES_STEPS.search(introduction) or _NAMES_STEPS.search(heading):
        return stating <= 0.5 or is_in_sequence
    if _NAMES_RULES.search(introduction) or fmean(bool(_STANDING_ORDER.search(text)) for text in texts) > 0.3:
        return False
    if _NAMES_A_PROCEDURE.search(introduction) or _NAMES_A_PROCEDURE.search(heading):
        return not _NAMES_RULES.search(heading) and stating < 0.5 and (orders > 0 or len(items) > 1)
    if governing.opens_with_a_condition(nearest):
        return orders > 0.5
    if _NAMES_RULES.search(heading) or is_whole(items[0].label):
        return orders > 0.5 and is_in_sequence
    return orders > 0.5 or (is_in_sequence and not stating) or _are_foreign(texts)


def _are_foreign(texts: list[str]) -> bool:
    """In another language nothing shows which it is, and a short list of sentences is safer whole."""
    found = [word for text in texts for word in words(text) if len(word) > 2 or not word.isascii()]
    are_sentences = all(text.endswith((".", "。")) for text in texts) and len(found) > 3 * len(texts)
    return are_sentences and len(texts) <= MOST_FOREIGN_STEPS and fmean(word in STOP_WORDS for word in found) < 0.03
