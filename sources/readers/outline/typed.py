"""Take the numbers that an author typed for labels. "2.5 Million people" and "A. Smith" stand in no sequence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from sources.document import Block, Kind
from sources.language.english import calendar
from sources.language.english.words import STOP_WORDS
from sources.language.labels import Count, TypedLabel, counts_of, parts_of, typed_label, word_of
from sources.readers.outline.blocks import cut

FEWEST_BARE_NUMBERS = 3  # "1 Scope", "2 Terms", "3 Fees"
FEWEST_CLAUSE_WORDS = 5
LARGEST_LONE_NUMBER = 99  # "Section 508 training" is about a law.
_ENDS_A_CLAUSE = regex.compile(r"(?:[.;:,]|[;,] (?:and|or))$")


def take_typed_labels(blocks: Sequence[Block]) -> list[Block]:
    typed = {at: found for at, block in enumerate(blocks) if (found := _candidate(block))}
    labels = {at: typed[at].label if at in typed else b.label for at, b in enumerate(blocks) if at in typed or b.label}
    evidence = _Evidence(blocks, labels)
    result, depth = [], 0
    for at, block in enumerate(blocks):
        if block.kind == Kind.HEADING:
            depth = block.level
        if at in typed and evidence.shows_a_label(at, block.text[typed[at].length :]):
            block = _labelled(block, typed[at], depth)
        result.append(_as_clause(block) if block.kind == Kind.HEADING and block.label else block)
    return result


def _candidate(block: Block) -> TypedLabel | None:
    # Contracts are often laid out as a table, with the numbers in a column of their own.
    is_laid_out = len(block.cells) == 2 and not block.columns and len(block.cells[1].split()) >= FEWEST_CLAUSE_WORDS
    if block.label or not (block.kind in (Kind.PARAGRAPH, Kind.HEADING) or (block.kind == Kind.ROW and is_laid_out)):
        return None
    found = typed_label(block.text)
    if found and block.kind == Kind.ROW:
        return found if found.label == block.cells[0] and _ENDS_A_CLAUSE.search(block.text) else None
    return found


def _labelled(block: Block, typed: TypedLabel, depth: int) -> Block:
    if block.kind == Kind.HEADING:
        return replace(block, label=typed.label)
    if typed.length == len(block.text):
        return replace(block, kind=Kind.HEADING, level=depth + 1, label=typed.label)
    ordinal = min((count.value for count in counts_of(typed.label)), default=None)
    clause = replace(cut(block, typed.length), cells=(), merged=())
    return replace(clause, kind=Kind.ITEM, level=block.level + 1, ordinal=ordinal, label=typed.label)


def _as_clause(heading: Block) -> Block:
    """Contracts set whole clauses in the style of a subheading, to have them numbered."""
    text = heading.text.removeprefix(heading.label).lstrip()
    is_subordinate = len(parts_of(heading.label)) > 1 or heading.label.startswith("(")
    is_a_title = all(word[0].isupper() for word in text.split() if word.lower() not in STOP_WORDS)
    if is_subordinate and not is_a_title and len(text.split()) >= FEWEST_CLAUSE_WORDS and _ENDS_A_CLAUSE.search(text):
        paragraph = replace(heading, kind=Kind.PARAGRAPH, level=0)
        return _labelled(paragraph, TypedLabel(heading.label, len(heading.text) - len(text)), 0)
    return heading


class _Evidence:
    """How each label, sure or not, stands to the others of its document."""

    def __init__(self, blocks: Sequence[Block], labels: dict[int, str]) -> None:
        self.blocks, self.labels = blocks, labels
        self.paths = {parts_of(label) for label in labels.values()}
        self.in_sequence: set[int] = set()
        sequences: dict[tuple[str, tuple[str, ...]], list[tuple[int, Count]]] = defaultdict(list)
        for at, label in labels.items():
            for count in counts_of(label):
                sequences[count.style, count.within].append((at, count))
        for sequence in sequences.values():
            for (first, count), (second, following) in pairwise(sequence):
                # Two people's initials may be neighbours in the alphabet.
                is_rooted = count.style != "A" or count.value == 1 or first in self.in_sequence
                if following.follows(count) and is_rooted:
                    self.in_sequence |= {first, second}
        # "1 Bedroom flats" and "2 Bedroom flats" count one thing.
        bare = [blocks[at].text.split() for at in self.in_sequence if self._is_bare_heading(at)]
        counted = {words[1][:4].lower() for words in bare if words[1:] and words[1].lower() not in calendar.MONTHS}
        self.has_bare_numbers = len(counted) >= max(FEWEST_BARE_NUMBERS, 0.8 * len(bare))

    def shows_a_label(self, at: int, rest: str) -> bool:
        label, is_heading = self.labels[at], self.blocks[at].kind == Kind.HEADING
        parts, counts = parts_of(label), counts_of(label)
        has_child = (*parts, "1") in self.paths
        if label.isdecimal():
            is_title = is_heading or not _ENDS_A_CLAUSE.search(rest)
            return (has_child and is_title) or (is_heading and self.has_bare_numbers and at in self.in_sequence)
        if word_of(label):
            is_plain = is_heading and all(count.value <= LARGEST_LONE_NUMBER for count in counts)
            return is_plain or has_child or at in self.in_sequence
        if len(parts) > 1:
            has_parent = parts[:-1] in self.paths
            if rest[0].islower() or rest[0].isdigit():
                return has_parent and at in self.in_sequence
            return has_parent or has_child or at in self.in_sequence or len(parts) > 2
        is_unmistakable = label.endswith(")") or label[0].isdigit()
        return at in self.in_sequence or (is_unmistakable and (is_heading or any(c.value == 1 for c in counts)))

    def _is_bare_heading(self, at: int) -> bool:
        return self.labels[at].isdecimal() and self.blocks[at].kind == Kind.HEADING
