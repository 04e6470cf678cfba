"""Tell an error page or a sign-in page that is served as a success from a new edition."""

from typing import NamedTuple
from urllib.parse import urlsplit

import regex

from sources.digests import digest, sha256
from sources.document import Document, Kind
from sources.language.english.error_pages import ERROR_SENTENCE, ERROR_TITLE, SIGN_IN_PATH
from sources.language.terms import words

SHORT = 150  # words. A longer page may well be about errors, or about signing in
VERY_SHORT = 60
SUBSTANTIAL = 40
PASSWORD_FIELD = regex.compile(rb"""<input\b[^<>]{0,500}\btype\s*=\s*["']?password""", regex.I)
TITLE_PARTS = regex.compile(r"\s+[-–—|·•:]+\s+|:\s+")


class Outline(NamedTuple):
    """Enough of a text to judge the next by. Furniture, such as a footer's clock, is left out."""

    digest: str
    heading: str
    words: int
    is_web_page: bool
    signs: list[str]  # of an error page, which an editor has then overruled


def outline(document: Document, content: bytes, *, is_web_page: bool) -> Outline:
    blocks = [block for block in document.blocks if block.kind != Kind.SKIPPED]
    heading = next((block.text for block in blocks if block.kind == Kind.HEADING), "")
    members = [(member.name, sha256(member.content or b"")) for member in document.members]
    said = digest(document.title, document.front_matter, [(b.kind, b.ordinal, b.text) for b in blocks], members)
    length = sum(len(words(block.text)) for block in blocks)
    text = " ".join(block.text for block in blocks).replace("’", "'") if length < VERY_SHORT else ""
    titles = [title for title in (document.title, heading, "" if heading else text) if _names_an_error(title)]
    signs = {
        "it has no text": not blocks and not members,
        f"it is headed “{titles[0] if titles else ''}”": bool(titles) and length < SHORT,
        "it asks for a password": is_web_page and length < SHORT and bool(PASSWORD_FIELD.search(content)),
        "it only says that it cannot be shown": bool(regex.search(ERROR_SENTENCE, text, regex.I)),
    }
    return Outline(said, heading or document.title, length, is_web_page, [sign for sign in signs if signs[sign]])


def doubt(new: Outline, good: Outline | None, *, asked: str, reached: str) -> str:
    """Why this may not be the document, or "". What is compared with the last good text works in any language."""
    if signs := [sign for sign in new.signs if not good or sign not in good.signs]:
        return signs[0]
    before, after = urlsplit(asked).path.rstrip("/"), urlsplit(reached).path.rstrip("/")
    is_another = not good or words(new.heading) != words(good.heading)
    if is_another and before != after:
        if regex.search(SIGN_IN_PATH, after, regex.I) and not regex.search(SIGN_IN_PATH, before, regex.I):
            return f"it redirects to {after}"
        is_an_index = regex.fullmatch(rf"{regex.escape(after)}/(?:index|default|home)(?:\.\w+)?", before, regex.I)
        if before.startswith(f"{after}/") and not is_an_index:
            return f"it redirects to {after or 'the home page'}"
    if good and new.is_web_page and not good.is_web_page:
        return "it is a web page, where there was a file"
    if good and good.words >= SUBSTANTIAL and new.words < good.words * (0.5 if is_another else 0.1):
        return f"it has {new.words:,} words, where there were {good.words:,}"
    return ""


def _names_an_error(title: str) -> bool:
    parts = (part.strip(" .!…?") for part in TITLE_PARTS.split(title.replace("’", "'")))
    return any(part and regex.fullmatch(ERROR_TITLE, part, regex.I) for part in parts)
