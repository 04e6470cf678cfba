"""Compare two sentences word by word, and two states of a page claim by claim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import regex
from markdown_it.common.utils import unescapeAll

from tenants.errors import Refusal
from wiki.clocks import Moment
from wiki.models import Page
from wiki.pages import showing
from wiki.pages.html import ANCHOR, WIKI_LINK

# A word with the space after it. A number is one word, and so is each character of a script that has no spaces.
TOKEN = regex.compile(r"(?:\d+(?:[.,:]\d+)*|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+(?:['’]\w+)?|\S)\s*|\s+")
WEB_LINK = regex.compile(r"(?<!\\)\[((?:\\.|[^\]\\])*)\]\([^)\s]*\)")
LINK_IN_A_TABLE = regex.compile(r"\[\[[^|\]\s]+\\\|")  # its bar is escaped
CLAIM_END = regex.compile(rf"(?<!\\){ANCHOR.pattern}")
MARKED_UP = regex.compile(r"[\[\\*&]")
LIST_MARK = regex.compile(r"^- ")
TABLE_RULE = regex.compile(r"[|\s-]*")
ALIKE = 0.4  # below this share of words in common, marking words only adds noise
MAX_TOKENS = 1000  # comparing is quadratic
LOOK_AHEAD = 8


class Run(NamedTuple):
    text: str
    differs: bool


class WordDiff(NamedTuple):
    old: list[Run]
    new: list[Run]


def word_diff(old: str, new: str) -> WordDiff:
    before, after = (TOKEN.findall(old), TOKEN.findall(new)) if old and new else ([], [])
    if not 0 < max(len(before), len(after)) <= MAX_TOKENS or not _are_alike(old, new):
        return WordDiff([Run(old, False)], [Run(new, False)])
    found = WordDiff([], [])
    words = [token.rstrip() for token in before], [token.rstrip() for token in after]
    for verb, a, b, c, d in SequenceMatcher(None, *words, autojunk=False).get_opcodes():
        for runs, text in ((found.old, "".join(before[a:b])), (found.new, "".join(after[c:d]))):
            marked = "" if verb == "equal" else text.rstrip()
            runs.extend(run for run in (Run(marked, True), Run(text[len(marked) :], False)) if run.text)
    return found


def _are_alike(old: str, new: str) -> bool:
    before, after = (
        {token.rstrip() for token in TOKEN.findall(text.casefold()) if token[0].isalnum()} for text in (old, new)
    )
    return 2 * len(before & after) >= ALIKE * (len(before) + len(after))


class Line(NamedTuple):
    section: str
    text: str
    anchor: str  # empty for a heading, a lead-in or a table's header


class Difference(NamedTuple):
    old: Line | None
    new: Line | None

    @property
    def section(self) -> str:
        return next(line.section for line in (self.new, self.old) if line)


@dataclass(frozen=True)
class State:
    """A page at a point: after an event, at a time, or as it applied on a day."""

    markdown: str
    at: datetime | None = None
    valid_on: date | None = None


def state_of(page: Page, point: str) -> State:
    """`point` is an event's number, a timestamp, a date, or empty for today."""
    if regex.fullmatch(r"[0-9]{1,7}", point):
        if not (event := page.events.filter(sequence=int(point)).first()):
            raise Refusal(f"Event {point} is not one of this page's.")
        return State(event.markdown, event.created_at)
    try:
        if "T" in point and (at := datetime.fromisoformat(point)).tzinfo:
            return State(showing.show(page, Moment.at(at)).markdown, at)
        moment = Moment.at(valid_on=date.fromisoformat(point) if point else None)
    except (ValueError, OverflowError):
        raise Refusal("A point is an event's number, a date such as 2025-03-31, or a time with its zone.") from None
    return State(showing.show(page, moment).markdown, valid_on=moment.valid_on)


def compare(before: str, after: str) -> list[Difference]:
    """What was changed, removed or added between two states' Markdown. What only moved or gained a link is left out."""
    plain = cache(_plain)  # most of the text stands in both
    old, new = list(_lines(before, plain)), list(_lines(after, plain))
    stayed = {line.text for line in old} & {line.text for line in new}
    steps = SequenceMatcher(None, [line.text for line in old], [line.text for line in new], autojunk=False)
    found = []
    for _, a, b, c, d in steps.get_opcodes():
        added = [line for line in new[c:d] if line.text not in stayed]
        for line in (line for line in old[a:b] if line.text not in stayed):
            at = next((at for at, other in enumerate(added[:LOOK_AHEAD]) if _are_alike(line.text, other.text)), None)
            if at is None:
                found.append(Difference(line, None))
            else:
                found += [*(Difference(None, other) for other in added[:at]), Difference(line, added[at])]
                added = added[at + 1 :]
        found += [Difference(None, line) for line in added]
    return found


def _lines(markdown: str, plain: Callable[[str], str]) -> Iterator[Line]:
    section = ""
    for row in markdown.split("\n"):
        if row.startswith("#"):
            heading = plain(row.lstrip("#"))
            if row.startswith("# "):
                yield Line("Title", heading, "")
            else:
                section = heading
            continue
        pieces = CLAIM_END.split(row)
        for text, anchor in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            # What follows the last mark of a line is only the end of a table's row, or the name of a page.
            if not TABLE_RULE.fullmatch(text) and (anchor or len(pieces) == 1):
                yield Line(section, plain(LIST_MARK.sub("", text.lstrip()).removeprefix("| ")), anchor)


def _plain(markdown: str) -> str:
    if MARKED_UP.search(markdown) is None:
        return markdown.strip()
    unlinked = LINK_IN_A_TABLE.sub("[[x|", markdown)
    unlinked = WEB_LINK.sub(r"\1", WIKI_LINK.sub(r"\2", unlinked))
    return unescapeAll(unlinked.replace(" *(disputed)*", " (disputed)")).strip()
