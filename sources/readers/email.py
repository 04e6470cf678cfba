"""Email messages, with their attachments as further parts."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from typing import cast

from sources.document import CELL_SEPARATOR, Block, Document, Doubt, Kind, Mark, Unreadable, damaged_as
from sources.readers import html, read_with, text
from sources.readers.decoding import decode
from sources.readers.flow import flatten
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import clean
from sources.readers.tree import SKIP, Element

_FORWARDED = re.compile(r"(?:fwd?|wg|tr|rv)\s?:", re.I)
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.M)
_QUOTED = "quoted from an earlier message"
_FIRST = (Mark(0, 1),)


def read(data: bytes, options: Options) -> Document:
    if b"\0" in data[:100] or data.startswith(b"\xef\xbb\xbf") or b"\n" not in data:  # saved again by an editor
        data = decode(data).encode()
    with damaged_as("email"):
        message = cast(EmailMessage, message_from_bytes(data.lstrip(), policy=policy.default))
        leaves = list(_leaves(message))
    subject, parts, notes, doubts = _header(message, "Subject"), Parts(), list[str](), list[Doubt]()
    parts.add("headers", "", _envelope(message, subject))
    for leaf in leaves:
        name = clean(leaf.get_filename() or "")
        if leaf.get_content_type() in ("text/plain", "text/html") and not name and not leaf.is_attachment():
            parts.add("message", "line", _body(leaf, options, keep_quotes=bool(_FORWARDED.match(subject))))
        elif leaf.get_content_maintype() != "image" or leaf.is_attachment():  # the others are logos, mostly
            name = name or f"attachment{mimetypes.guess_extension(leaf.get_content_type()) or ''}"
            _attach(name, _content(leaf), options.inside(), parts, notes, doubts)
    return Document(
        tuple(parts.blocks), "line", subject, notes=tuple(notes), parts=tuple(parts.parts), doubts=tuple(doubts)
    )


def _header(message: EmailMessage, name: str) -> str:
    try:
        value = str(message.get(name, ""))
    except (ValueError, IndexError, AttributeError, TypeError):  # the parser's ways of failing on a broken address
        value = next(raw for key, raw in message.raw_items() if key.lower() == name.lower())
    return clean(value.encode(errors="surrogateescape").decode(errors="replace"))


def _envelope(message: EmailMessage, subject: str) -> list[Block]:
    fields = {name: value for name in ("From", "To", "Cc", "Date") if (value := _header(message, name))}
    with suppress(KeyError, ValueError, OverflowError):
        fields["Date"] = f"{parsedate_to_datetime(fields['Date']):%Y-%m-%d %H:%M}"
    # As a row, which never conflicts with that of another message.
    cells = tuple(fields.values())
    row = Block(Kind.ROW, CELL_SEPARATOR.join(cells), cells=cells, columns=tuple(fields), marks=_FIRST)
    return [block for block in (Block(Kind.HEADING, subject, 1, marks=_FIRST), row) if block.text]


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Each part that holds content. Of alternatives it takes one, and HTML keeps tables that plain text loses."""
    if part.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise Unreadable("The message is encrypted, and needs a password or key. Save a decrypted copy.")
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        if not part.get_content_subtype().endswith("-signature"):
            yield part
        return
    choices = [list(_leaves(cast(EmailMessage, child))) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        written = [
            c for c in choices if any(p.get_content_subtype() in ("plain", "html") and _content(p).strip() for p in c)
        ]
        choices = written[-1:] or choices
    for choice in choices:
        yield from choice


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # a message inside the message
        return b"".join(inner.as_bytes() for inner in cast(list[EmailMessage], part.get_payload()))
    return cast(bytes, part.get_payload(decode=True) or b"")


def _body(part: EmailMessage, options: Options, *, keep_quotes: bool) -> tuple[Block, ...]:
    """What a reply quotes is set aside: it is often just what the reply corrects."""
    source = decode(_content(part), part.get_content_charset() or "")
    if part.get_content_subtype() == "html":
        root = html.parse(source, options).root
        for node in [] if keep_quotes else root.descendants():
            if isinstance(node, Element) and node.tag == "blockquote" and _cites(node):
                node.children = [Element(SKIP, node.number, {"reason": _QUOTED}, node.children)]
        return flatten(root, options)
    lines = source.split("\n")
    if keep_quotes:
        return text.to_blocks(_QUOTE_MARKS.sub("", source), options)
    own = text.to_blocks("\n".join("" if line.startswith(">") else line for line in lines), options)
    quoted = text.to_blocks(
        "\n".join(_QUOTE_MARKS.sub("", line) if line.startswith(">") else "" for line in lines), options
    )
    aside = (replace(block, kind=Kind.SKIPPED, reason=_QUOTED) for block in quoted)
    return tuple(sorted((*own, *aside), key=lambda block: block.marks[0].number))


def _cites(quote: Element) -> bool:
    return quote.attributes.get("type") == "cite" or "gmail_quote" in quote.attributes.get("class", "")


def _attach(name: str, content: bytes, options: Options, parts: Parts, notes: list[str], doubts: list[Doubt]) -> None:
    try:
        document = read_with(name, content, options)
    except Unreadable as cause:
        notes.append(f"The attachment {name} was left out: {cause.brief}")
        return
    notes += (f"In {name}: {note}" for note in document.notes)
    doubts += document.doubts
    if document.members:
        for member in document.members:
            if member.content is not None:
                _attach(f"{name}/{member.name}", member.content, options.inside(), parts, notes, doubts)
        return
    heading = Block(Kind.HEADING, name, 2, marks=next((block.marks[:1] for block in document.blocks), _FIRST))
    blocks = (replace(b, level=b.level + 2) if b.kind == Kind.HEADING else b for b in document.blocks)
    parts.add(name, document.unit, [heading, *blocks], document.parts)
