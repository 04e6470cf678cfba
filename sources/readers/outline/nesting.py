"""Nest clauses as their numbers say, and work out how each is cited: "(b)" under "7.2" is "7.2(b)"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sources.document import Block, Kind
from sources.language.english import clauses as english
from sources.language.governing import opens_with_a_condition, qualifies
from sources.language.labels import Count, counts_of, is_whole, key_of, parts_of, word_of
from sources.readers.outline.blocks import sections
from sources.readers.prose import could_be_heading, ends_sentence

FARTHEST_NEIGHBOUR = 12  # With more blocks between them, two clauses do not show whose those blocks are.
DEEPEST = 12


@dataclass
class _OpenClause:
    block: Block  # as its reader gave it
    count: Count
    level: int
    outer: str  # the clause that it is in
    clause: str
    paragraphs_due: int  # how many it takes in after its colon, when no later number shows where it ends
    paragraphs: int = 0
    has_bullets: bool = False

    @property
    def leads_on(self) -> bool:
        text = self.block.text
        return text.endswith(":") or (opens_with_a_condition(text) and not ends_sentence(text))


def nest_clauses(blocks: Sequence[Block]) -> list[Block]:
    if not any(block.label for block in blocks):
        return list(blocks)
    title = _title(blocks)
    above: list[Block] = []
    result = []
    for heading, below in sections(blocks):
        if heading:
            above = [outer for outer in above if outer.level < heading.level]
            outer = above[-1].clause if above else ""
            is_cited = heading.label and heading is not title and word_of(heading.label) != english.STEP_WORD
            above.append(replace(heading, clause=_cited(heading.label, outer, dots=True) if is_cited else outer))
            result.append(above[-1])
        result += _with_titles_as_headings(_Section(below, above).nested(), heading)
    return result


def _title(blocks: Sequence[Block]) -> Block | None:
    """The number of a document in a series is no part of its clauses' numbers."""
    headings = [block for block in blocks if block.kind == Kind.HEADING]
    outermost = [heading for heading in headings if heading.level == 1]
    return headings[0] if outermost and outermost == headings[:1] else None


def _cited(label: str, outer: str, *, dots: bool) -> str:
    """Without `dots`, the first paragraph of 7.2 is 7.2(1), since there may be a heading 7.2.1 as well."""
    own = label.rstrip(".:")
    if is_whole(label):
        own = own if "(" in own else own.rstrip(")")
        # The sections of each article may start again at 1.
        repeats_outer = len(parts_of(own)) > 1 and key_of(own)[:1] == key_of(outer)[:1]
        is_within = word_of(outer) not in ("", word_of(own)) and not repeats_outer
        return f"{outer}, {own}" if is_within else own
    part = own.strip("()[]")
    is_plain = part == own and not part.islower()
    if not outer:
        return part if is_plain else f"({part})"
    return f"{outer}.{part}" if is_plain and dots and not outer.endswith(")") else f"{outer}({part})"


class _Section:
    """The blocks between two headings."""

    def __init__(self, blocks: list[Block], headings: list[Block]) -> None:
        self.blocks, self.headings = blocks, headings
        self.clause = headings[-1].clause if headings else ""
        self.is_in_a_list = False  # of bullets, which may have numbered lists inside them
        self.open: list[_OpenClause] = []  # The outermost comes first.

    def nested(self) -> list[Block]:
        result = []
        for at, block in enumerate(self.blocks):
            if block.kind == Kind.SKIPPED:
                result.append(block)
            elif block.kind == Kind.ITEM and counts_of(block.label):
                result.append(self._numbered(at, block))
            else:
                result.append(self._unnumbered(at, block))
        return result

    def _numbered(self, at: int, block: Block) -> Block:
        count = self._count(at)
        depth = self._continued(block, count)
        if depth is None:
            depth = self._depth_of_a_first(at, count)
        before = self.open[depth] if depth < len(self.open) and self.open[depth].count.style == count.style else None
        del self.open[min(depth, DEEPEST) :]
        parent = self.open[-1] if self.open else None
        if before:
            level, outer = before.level, before.outer
        elif parent:
            between = max(0, block.level - parent.block.level - 1) if parent.has_bullets else 0
            level, outer = parent.level + between + 1, parent.clause
        else:
            level, outer = block.level if self.is_in_a_list else 1, self._outer(block)
        clause = _cited(block.label, outer, dots=bool(parent) or len(parts_of(outer)) == 1)
        if word_of(block.label) == english.STEP_WORD:
            clause = outer
        self.open.append(_OpenClause(block, count, level, outer, clause, max(1, before.paragraphs if before else 0)))
        return replace(block, level=level, ordinal=count.value, clause=clause)

    def _outer(self, block: Block) -> str:
        """A clause "8." is beside the heading "7.", and not in it."""
        if self.headings and _comes_after(block, self.headings[-1]):
            return self.headings[-2].clause if self.headings[1:] else ""
        return self.clause

    def _count(self, at: int) -> Count:
        """After (h), only the next label tells the letter (i) from the numeral."""
        counts = counts_of(self.blocks[at].label)
        ahead = self._next_numbered(at) if len(counts) > 1 else None
        following = counts_of(self.blocks[ahead].label) if ahead else []

        def likelihood(count: Count) -> tuple[bool, bool, int]:
            is_followed = any(later.follows(count) for later in following)
            return is_followed, any(count.follows(each.count) for each in self.open), -count.value

        return max(counts, key=likelihood)

    def _continued(self, block: Block, count: Count) -> int | None:
        """How many of the open clauses a block is inside, if its number shows that."""
        for depth, each in reversed(list(enumerate(self.open))):
            if count.within and count.within in (key_of(each.clause.rpartition(", ")[2]), key_of(each.block.label)):
                return depth + 1
            if count.follows(each.count) and (count.within or each.block.level == block.level):
                return depth
        return None

    def _depth_of_a_first(self, position: int, count: Count) -> int:
        """For a number that starts a sequence, or jumps in one."""
        block, ahead = self.blocks[position], self._next_numbered(position)
        depth = sum(each.block.level <= block.level for each in self.open)
        for at, each in reversed(list(enumerate(self.open))):
            is_level = each.block.level == block.level or count.within or count.follows(each.count)
            carries_on = {count.style, each.count.style} == {"1", "1)"} and count.value == each.count.value + 1
            if (each.count.style == count.style or carries_on) and is_level:
                return at
        heads_the_next = ahead and parts_of(self.blocks[ahead].label) == (*parts_of(block.label), "1")
        if is_whole(block.label) or heads_the_next:
            return sum(bool(word_of(each.block.label)) for each in self.open[:depth])
        return depth

    def _unnumbered(self, at: int, block: Block) -> Block:
        is_item = block.kind == Kind.ITEM
        indented = sum(block.level - is_item >= each.block.level for each in self.open)
        depth = max(indented, self._introducing(block), self._enclosing(at), self._qualified(block))
        del self.open[depth:]
        if not self.open:
            self.is_in_a_list = block.level > 0
            return replace(block, clause=self.clause) if self.clause else block
        holder = self.open[-1]
        holder.paragraphs += not is_item
        holder.has_bullets = is_item or block.level > holder.block.level
        level = holder.level + max(is_item, block.level - holder.block.level + (is_item and depth > indented))
        if block.kind in (Kind.ROW, Kind.HEADER):
            level = block.level
        return replace(block, level=level, clause=holder.clause)

    def _introducing(self, block: Block) -> int:
        """The depth of the last clause, if this block completes it: "1. If the cost rises:", then a paragraph."""
        if not self.open or not (last := self.open[-1]).leads_on:
            return 0
        if block.kind == Kind.ITEM:
            completes = block.level == last.block.level and (last.has_bullets or not last.paragraphs)
        else:
            completes = last.paragraphs < last.paragraphs_due and not last.has_bullets
        return len(self.open) if completes else 0

    def _qualified(self, block: Block) -> int:
        """The depth of the clause to which this paragraph is an exception. A fragment is part of the clause above."""
        if block.kind != Kind.PARAGRAPH or not qualifies(block.text):
            return 0
        return sum(not each.block.text[:1].islower() for each in self.open)

    def _enclosing(self, at: int) -> int:
        """The depth of the clause that the next number carries on from. What stands between the two is in it."""
        if not self.open or not (ahead := self._next_numbered(at)):
            return 0
        following = self.blocks[ahead]
        for count in counts_of(following.label):
            depth = self._continued(following, count)
            if depth is None:
                continue
            is_sibling = depth < len(self.open) and count.follows(self.open[depth].count)
            # "The rest apply to contractors only:" introduces the next clause, and does not end the last.
            introduces = ahead == at + 1 and self.blocks[at].text.endswith(":")
            return depth + (is_sibling and not introduces)
        return 0

    def _next_numbered(self, at: int) -> int | None:
        ahead = range(at + 1, min(at + 1 + FARTHEST_NEIGHBOUR, len(self.blocks)))
        return next((later for later in ahead if self.blocks[later].label), None)


def _comes_after(block: Block, other: Block) -> bool:
    return any(count.follows(before) for count in counts_of(block.label) for before in counts_of(other.label))


def _with_titles_as_headings(blocks: list[Block], heading: Block | None) -> list[Block]:
    """A title such as "1. Payment" over numbered sentences is a heading, whether or not it is set as one."""
    outermost = {at: block for at, block in enumerate(blocks) if block.kind == Kind.ITEM and block.level == 1}
    titles = {at: block for at, block in outermost.items() if len(parts_of(block.label)) < 2}
    if not titles or not all(block.label and could_be_heading(block.text) for block in titles.values()):
        return blocks
    first = min(titles)
    below = [blocks[at + 1] for at in titles if at + 1 < len(blocks)]
    has_sentences = any(b.label and b.level > 1 and b.text[0].isupper() and ends_sentence(b.text) for b in below)
    if not has_sentences or (first and blocks[first - 1].text.endswith(":")):
        return blocks
    level = heading.level + (not _comes_after(titles[first], heading)) if heading else 2
    result = blocks[:first]
    for at, block in enumerate(blocks[first:], first):
        lifted = replace(block, level=max(int(block.kind == Kind.ITEM), block.level - 1))
        result.append(block.as_heading(level, block.label) if at in titles else lifted)
    return result
