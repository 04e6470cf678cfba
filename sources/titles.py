from pathlib import PurePosixPath

import regex

from sources.details import details_of
from sources.document import Block, Document, Kind
from sources.drafts import is_a_mark, without_mark
from sources.language.english.control import NO_TITLE, ORGANISATION
from sources.language.english.words import DOCUMENT_KINDS, INSTRUMENT_KINDS
from sources.language.governing import heads_a_side
from sources.language.names import is_signpost
from sources.language.terms import words
from sources.limits import MAX_TITLE_LENGTH

SECTION_NUMBER = regex.compile(r"^\d{1,2}(?:\.\d+)*\.? ")
SITE_SEPARATOR = regex.compile(r" [|·•»] ")
BLOCKS_BEFORE_A_TITLE = 3  # A heading that comes later gives way to a title in a control table.


def title_of(document: Document, name: str) -> str:
    """The declared title, first heading or labelled title. If that is a mere "Overview", the file's name."""
    if document.named_by_file and not is_signpost(note := PurePosixPath(name).stem):
        return note[:MAX_TITLE_LENGTH]
    blocks = [block for block in document.blocks if block.kind != Kind.SKIPPED]
    headings = [block for block in blocks if block.kind == Kind.HEADING and not _is_a_stamp(block.text)]
    if len(headings) > 1 and (
        heads_a_side(headings[0].text) or all(block.text.endswith("?") for block in headings[:2])
    ):
        # One of a FAQ's questions is no title, and nor is a "Never" that heads only the first of several lists.
        headings = headings[:1] if headings[0].level < headings[1].level else []
    if document.unit in ("item", "row"):  # the name of a key, a sheet or one table of several is no title for all
        tables = sum(block.kind == Kind.HEADER and bool(block.cells) for block in blocks)
        sheets = {part.name.removeprefix("sheet ") for part in document.parts}
        headings = [block for block in headings if block.text not in sheets and tables < 2 and document.unit == "row"]
    labelled = [detail.value for detail in details_of(document) if detail.name == "title"]
    opening = [block.text for block in headings[:1] if block in blocks[:BLOCKS_BEFORE_A_TITLE]]
    declared = _below_letterhead(headings, blocks, document.title) or document.title
    if headings and headings[0].text in SITE_SEPARATOR.split(declared):
        declared = headings[0].text  # The rest is the name of a web site.
    for title in (declared, *opening, *labelled[:1], *(block.text for block in headings[:1])):
        if title and not is_signpost(SECTION_NUMBER.sub("", title)) and not _is_a_stamp(title):
            return without_mark(title)[:MAX_TITLE_LENGTH]
    return without_mark(title_from_name(name))


def _below_letterhead(headings: list[Block], blocks: list[Block], declared: str) -> str:
    """The title, if the organisation's name stands over it and is set no higher."""
    opening = [block for block in blocks[: BLOCKS_BEFORE_A_TITLE + 1] if block in headings[: BLOCKS_BEFORE_A_TITLE + 1]]
    if not opening or declared not in ("", opening[0].text) or not regex.search(ORGANISATION, opening[0].text, regex.I):
        return ""
    title = next((block for block in opening if (DOCUMENT_KINDS | INSTRUMENT_KINDS) & {*words(block.text)}), None)
    return title.text if title and title.level <= opening[0].level and not title.label else ""


def _is_a_stamp(text: str) -> bool:
    """True of "DRAFT", "Confidential" and "Document control"."""
    return is_a_mark(text) or bool(regex.fullmatch(NO_TITLE, text, regex.I))


def title_from_name(name: str) -> str:
    path = PurePosixPath(name)
    stem = next((part for part in (path.stem, *reversed(path.parent.parts)) if not is_signpost(part)), name)
    stem = regex.sub(r" [0-9a-f]{32}(?:_all)?$", "", stem)  # Notion puts an id after each title.
    title = " ".join(stem.replace("_", " ").replace("-", " ").split()) or name
    title = regex.sub(r"\bfaq\b", "FAQ", title)
    return (title[0].upper() + title[1:])[:MAX_TITLE_LENGTH]
