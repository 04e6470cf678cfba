"""Whether a document is marked as a draft, or as withdrawn."""

import regex

from sources.dating import values_of
from sources.details import OPENING_BLOCKS, details_of, furniture_of
from sources.document import Document, Kind
from sources.language.english.control import AFTER_UNAPPROVED, STANDING_KINDS, UNAPPROVED, UNAPPROVED_STATUS, WITHDRAWN
from sources.language.english.looks import TICKED

LINES_BY_THE_TITLE = OPENING_BLOCKS // 3

_MARK = rf"(?:{UNAPPROVED}){AFTER_UNAPPROVED}"
_ALONE = regex.compile(rf"(?:^\W*|[|·•(\[,:] ?| [–—-] )(?:{_MARK})(?:\W*$| ?[|·•)\],:.]| [–—-] )", regex.I)
_OPENS = regex.compile(rf"(?:\W*|.*\[{TICKED}\] )(?:{UNAPPROVED}|{UNAPPROVED_STATUS})\b", regex.I)
_WITHDRAWN = regex.compile(rf"(?:\W*|.*\[{TICKED}\] )({WITHDRAWN})(?:\W*$| (?:by|on|[–—(\[-]))", regex.I)
_SAYS_SO = regex.compile(r"\W*this (?:\w+ )?is (?:still |only )?a draft(?:[.,;]| and| for| only|$)", regex.I)
_IN_TITLE = regex.compile(
    rf" ?[(\[](?:{_MARK})[)\]]|^(?:{UNAPPROVED})(?::| [–—-]) |(?:[:,]| [–—-]) (?:{_MARK})$"
    rf"|^draft (?=.*\b(?:{STANDING_KINDS})$)|(?<=\b(?:{STANDING_KINDS})) draft$"
    r"|(?-i:^DRAFT (?=.*\p{Ll})|(?<=\p{Ll}.*) DRAFT$)",
    regex.I,
)


def mark_in(document: Document) -> str:
    """Where it is marked, such as "watermark". It is empty if it is not."""
    statuses = [detail.value for detail in details_of(document) if detail.name in ("status", "version")]
    if any(_OPENS.match(status) or _ALONE.search(status) for status in statuses):
        return "status"
    is_flagged = "true" in map(str.lower, values_of(["draft"], document.front_matter))
    if is_flagged or any(map(_OPENS.match, values_of(["status"], document.front_matter))):
        return "front matter"
    for block in furniture_of(document):
        if _ALONE.search(block.text) or regex.search(r"\bD ?R ?A ?F ?T\b", block.text):
            return block.reason
    if any(_IN_TITLE.search(title) for title in titles_in(document)):
        return "title"
    opening = [block for block in document.blocks if block.kind != Kind.SKIPPED][:LINES_BY_THE_TITLE]
    # A plain "Draft" after the title may head a section about drafts.
    lines = (block.text for at, block in enumerate(opening) if not (at and block.level and block.text == "Draft"))
    return "first lines" if any(is_a_mark(line) or _SAYS_SO.match(line) for line in lines) else ""


def withdrawal_in(document: Document) -> str:
    """The word with which its status or a stamp says that it no longer applies, such as "superseded"."""
    statuses = [detail.value for detail in details_of(document) if detail.name == "status"]
    statuses += values_of(["status"], document.front_matter)
    opening = [block for block in document.blocks if block.kind != Kind.SKIPPED][:LINES_BY_THE_TITLE]
    stamps = [block.text for block in (*furniture_of(document), *opening) if not block.cells]
    # A form may have the field "Superseded by", and leave it empty.
    marks = (*statuses, *(stamp for stamp in stamps if not regex.search(r"\b(?:by|on)\b", stamp, regex.I)))
    return next((found[1].lower() for found in map(_WITHDRAWN.match, marks) if found), "")


def is_a_mark(line: str) -> bool:
    """True of "DRAFT" and "Draft for comment - do not circulate", but not of "Draft: Leave Policy"."""
    first, *rest = regex.split(r"[:,.] | [–—-] ", line.strip("*[]()!. "))
    is_a_warning = all(regex.match(rf"{UNAPPROVED}|(?:do )?not\b|for\b|confidential|v?\d", x, regex.I) for x in rest)
    return bool(regex.fullmatch(_MARK, first, regex.I)) and is_a_warning


def titles_in(document: Document) -> list[str]:
    heading = next((block.text for block in document.blocks if block.kind == Kind.HEADING), "")
    return [title for title in (document.title, heading) if title]


def without_mark(title: str) -> str:
    return _IN_TITLE.sub("", title).strip() or title
