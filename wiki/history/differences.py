"""Compare two states of a page, claim by claim."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from difflib import SequenceMatcher, unified_diff
from typing import NamedTuple, assert_never

from tenants.errors import Refusal
from wiki.clocks import Moment
from wiki.history.word_diffs import are_alike
from wiki.models import Event, Page
from wiki.pages import showing
from wiki.pages.markdown import MarkdownWriter
from wiki.pages.parsing import parse_page
from wiki.pages.tree import (
    DISPUTED,
    ClaimText,
    ItemList,
    PageBlock,
    PageRow,
    PageTable,
    PageTree,
    Paragraph,
    Section,
    plain_text,
)

LOOK_AHEAD = 8  # A removed line is paired with the first like it among this many added ones.


@dataclass(frozen=True)
class PageState:
    """A page after an event, at a time, or as it applied on a day."""

    tree: PageTree
    name: str = ""
    at: datetime | None = None
    valid_on: date | None = None


class PageLine(NamedTuple):
    section: str
    text: str
    anchor: str = ""  # A title, a lead-in or a table's header has none.


class Difference(NamedTuple):
    old: PageLine | None
    new: PageLine | None

    @property
    def section(self) -> str:
        return next(line.section for line in (self.new, self.old) if line)


@dataclass(frozen=True)
class PageDiff:
    before: PageState
    after: PageState

    @property
    def added(self) -> list[str]:
        return _anchors_only_in(self.after.tree, self.before.tree)

    @property
    def removed(self) -> list[str]:
        return _anchors_only_in(self.before.tree, self.after.tree)

    @property
    def differences(self) -> list[Difference]:
        """The lines that were changed, removed or added. What only moved or gained a link is left out."""
        old, new = list(_lines(self.before.tree.blocks)), list(_lines(self.after.tree.blocks))
        old_texts, new_texts = [line.text for line in old], [line.text for line in new]
        stayed = set(old_texts) & set(new_texts)
        matcher = SequenceMatcher(None, old_texts, new_texts, autojunk=False)
        found: list[Difference] = []
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            removed = [line for line in old[old_start:old_end] if line.text not in stayed]
            added = [line for line in new[new_start:new_end] if line.text not in stayed]
            found += paired(removed, added)
        return found

    @property
    def unified(self) -> str:
        """The change as a patch of the page's Markdown, for programs."""
        old, new = _ClaimALine().lines(self.before.tree), _ClaimALine().lines(self.after.tree)
        return "\n".join(unified_diff(old, new, self.before.name, self.after.name, lineterm="", n=1))


def state_after(event: Event | None) -> PageState:
    if event is None:
        return PageState(PageTree(), "nothing")
    return PageState(parse_page(event.markdown), f"event {event.sequence}", at=event.created_at)


def state_of(page: Page, point: str) -> PageState:
    """`point` is an event's number, a time with its zone, a date, or empty for today."""
    if re.fullmatch(r"[0-9]{1,7}", point):
        if not (event := page.events.filter(sequence=int(point)).first()):
            raise Refusal(f"Event {point} is not one of this page's.")
        return state_after(event)
    moment = _moment_of(point)
    # The page goes the way that an event's does, or the two could divide the same text into different sentences.
    tree = parse_page(showing.show(page, moment).markdown)
    return PageState(tree, point, at=moment.as_of, valid_on=moment.valid_on)


def _moment_of(point: str) -> Moment:
    try:
        if "T" in point and (at := datetime.fromisoformat(point)).tzinfo:
            return Moment.at(at)
        return Moment.at(valid_on=date.fromisoformat(point) if point else None)
    except (ValueError, OverflowError):
        raise Refusal("A point is an event's number, a date such as 2025-03-31, or a time with its zone.") from None


def _anchors_only_in(tree: PageTree, other: PageTree) -> list[str]:
    shared = set(other.anchors)
    return [anchor for anchor in tree.anchors if anchor not in shared]


def paired(removed: list[PageLine], added: list[PageLine]) -> Iterator[Difference]:
    """Keep the order of both sides, and put a line beside the one that it probably became."""
    for line in removed:
        at = next((at for at, other in enumerate(added[:LOOK_AHEAD]) if are_alike(line.text, other.text)), None)
        if at is None:
            yield Difference(line, None)
        else:
            yield from (Difference(None, other) for other in added[:at])
            yield Difference(line, added[at])
            added = added[at + 1 :]
    yield from (Difference(None, line) for line in added)


def _lines(blocks: Iterable[PageBlock], section: str = "") -> Iterator[PageLine]:
    for block in blocks:
        match block:
            case Section(level=1):
                yield PageLine("Title", plain_text(block.heading))
                yield from _lines(block.blocks)
            case Section():
                yield from _lines(block.blocks, plain_text(block.heading))
            case Paragraph():
                yield from _sentence_lines(block, section)
            case ItemList():
                for item in block.items:
                    # An item's number is part of what it says.
                    label = item.label if item.ordinal is None else f"{item.ordinal}."
                    number = f"{label} " if label else ""
                    yield from _sentence_lines(item.opening, section, number)
                    yield from _lines(item.blocks, section)
            case PageTable():
                if any(block.columns):
                    yield PageLine(section, " | ".join(block.columns))
                yield from (_claim_line(section, " | ".join(map(plain_text, row.cells)), row) for row in block.rows)
            case _:
                assert_never(block)


def _sentence_lines(paragraph: Paragraph, section: str, number: str = "") -> Iterator[PageLine]:
    for sentence in paragraph.sentences:
        text, number = number + plain_text(sentence.phrase), ""
        yield _claim_line(section, text, sentence) if isinstance(sentence, ClaimText) else PageLine(section, text)


def _claim_line(section: str, text: str, claim: ClaimText | PageRow) -> PageLine:
    return PageLine(section, f"{text} {DISPUTED}" if claim.is_disputed else text, claim.anchor)


class _ClaimALine(MarkdownWriter):
    """Writes each claim on a line of its own, so that a changed sentence does not mark its whole paragraph."""

    def lines(self, tree: PageTree) -> list[str]:
        return [line.strip() for line in self.page(tree).split("\n") if line.strip()]

    def paragraph(self, paragraph: Paragraph, depth: int) -> str:
        return "\n".join(map(self.sentence, paragraph.sentences))
