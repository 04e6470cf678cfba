from pathlib import PurePosixPath

import regex

from sources.document import Document, Kind
from sources.language.names import is_signpost
from sources.limits import MAX_TITLE_LENGTH


def title_of(document: Document, name: str) -> str:
    """The declared title or first heading, unless that is a mere "Overview": then the file's name."""
    if document.named_by_file and not is_signpost(note := PurePosixPath(name).stem):
        return note[:MAX_TITLE_LENGTH]
    blocks = [block for block in document.blocks if block.kind != Kind.SKIPPED]
    headings = [block for block in blocks if block.kind == Kind.HEADING]
    if len(headings) > 1 and all(block.text.endswith("?") for block in headings[:2]):
        # One of a FAQ's questions is no title.
        headings = headings[:1] if headings[0].level < headings[1].level else []
    if document.unit in ("item", "row"):  # the name of a key, a sheet or one table of several is no title for all
        tables = sum(block.kind == Kind.HEADER and bool(block.cells) for block in blocks)
        sheets = {part.name.removeprefix("sheet ") for part in document.parts}
        headings = [block for block in headings if block.text not in sheets and tables < 2 and document.unit == "row"]
    for title in (document.title, headings[0].text if headings else ""):
        if title and not is_signpost(title):
            return title[:MAX_TITLE_LENGTH]
    return title_from_name(name)


def title_from_name(name: str) -> str:
    path = PurePosixPath(name)
    stem = next((part for part in (path.stem, *reversed(path.parent.parts)) if not is_signpost(part)), name)
    title = " ".join(stem.replace("_", " ").replace("-", " ").split()) or name
    title = regex.sub(r"\bfaq\b", "FAQ", title)
    return (title[0].upper() + title[1:])[:MAX_TITLE_LENGTH]
