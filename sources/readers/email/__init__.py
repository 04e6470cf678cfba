"""Email messages, with their attachments as further parts."""

import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from typing import cast

from sources.document import CELL_SEPARATOR, Block, Document, Doubt, Kind, Mark, Unreadable, damaged_as
from sources.readers import read_with
from sources.readers.decoding import decode
from sources.readers.email import bodies
from sources.readers.email.disclaimers import without_disclaimers
from sources.readers.email.history import find_history
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import clean

ENCRYPTED = "The message is encrypted, and needs a password or key. Save a decrypted copy."
_ENCODING = "Content-Transfer-Encoding"
_BODIES = ("text/plain", "text/html", "text/rtf")
_FIRST = (Mark(0, 1),)


@dataclass
class _Remarks:
    notes: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def read(data: bytes, options: Options) -> Document:
    with damaged_as("email"):
        message = parse_mime(data)
    return read_message(message, options)


def parse_mime(data: bytes) -> EmailMessage:
    if b"\0" in data[:100] or data.startswith(b"\xef\xbb\xbf") or b"\n" not in data:  # saved again by an editor
        data = decode(data).encode()
    message = cast(EmailMessage, message_from_bytes(data.lstrip(), policy=policy.default))
    for part in message.walk():
        if (encoding := part.get(_ENCODING, "")) != encoding.strip():  # A space after it would leave the part encoded.
            part.replace_header(_ENCODING, encoding.strip())
    return message


def read_message(message: EmailMessage, options: Options) -> Document:
    with damaged_as("email"):
        leaves = list(_leaves(message))
    subject, parts, remarks = _header(message, "Subject"), Parts(), _Remarks()
    parts.add("headers", "", _envelope(message, subject))
    for leaf in leaves:
        name = clean(leaf.get_filename() or "")
        if leaf.get_content_type() in _BODIES and not name and not leaf.is_attachment():
            body = _body(leaf, message, options)
            parts.add("message", body.unit, list(without_disclaimers(body.blocks)))
            remarks.holds += body.holds
        elif leaf.get_content_maintype() != "image" or leaf.is_attachment():  # the others are logos, mostly
            name = name or f"attachment{mimetypes.guess_extension(leaf.get_content_type()) or ''}"
            _attach(name, _content(leaf), options.inside(), parts, remarks)
    return Document(
        tuple(parts.blocks),
        "line",
        subject,
        notes=tuple(remarks.notes),
        parts=tuple(parts.parts),
        doubts=tuple(remarks.doubts),
        holds=tuple(remarks.holds),
    )


def _header(message: EmailMessage, name: str) -> str:
    try:
        value = str(message.get(name, ""))
    except (ValueError, IndexError, AttributeError, TypeError):  # the parser's ways of failing on a broken address
        value = next(raw for key, raw in message.raw_items() if key.lower() == name.lower())
    return clean(value.encode(errors="surrogateescape").decode(errors="replace"))


def _envelope(message: EmailMessage, subject: str) -> list[Block]:
    fields = {
        name: value for name in ("From", "To", "Cc", "Date", "Sent", "Attachments") if (value := _header(message, name))
    }
    with suppress(KeyError, ValueError, OverflowError):
        fields["Date"] = f"{parsedate_to_datetime(fields['Date']):%Y-%m-%d %H:%M}"
    # As a row, which never conflicts with that of another message.
    cells = tuple(fields.values())
    row = Block(Kind.ROW, CELL_SEPARATOR.join(cells), cells=cells, columns=tuple(fields), marks=_FIRST)
    return [block for block in (Block(Kind.HEADING, subject, 1, marks=_FIRST), row) if block.text]


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Each part that holds content. Of alternatives it takes one, and HTML keeps tables that plain text loses."""
    if part.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise Unreadable(ENCRYPTED)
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


def _body(part: EmailMessage, message: EmailMessage, options: Options) -> Document:
    answers_another = bool(_header(message, "In-Reply-To") or _header(message, "References"))
    finder = partial(find_history, subject=_header(message, "Subject"), answers_another=answers_another)
    if part.get_content_subtype() == "rtf":
        return bodies.read_rich(_content(part), finder, options)
    read_body = bodies.read_html if part.get_content_subtype() == "html" else bodies.read_plain
    return read_body(decode(_content(part), part.get_content_charset() or ""), finder, options)


def _attach(name: str, content: bytes, options: Options, parts: Parts, remarks: _Remarks) -> None:
    try:
        document = read_with(name, content, options)
    except Unreadable as cause:
        remarks.notes.append(f"The attachment {name} was left out: {cause.brief}")
        return
    remarks.holds += (f"In {name}: {hold}" for hold in document.holds)
    remarks.notes += (f"In {name}: {note}" for note in document.notes)
    remarks.doubts += document.doubts
    if document.members:
        for member in document.members:
            if member.content is not None:
                _attach(f"{name}/{member.name}", member.content, options.inside(), parts, remarks)
        return
    heading = Block(Kind.HEADING, name, 2, marks=next((block.marks[:1] for block in document.blocks), _FIRST))
    blocks = (replace(b, level=b.level + 2) if b.kind == Kind.HEADING else b for b in document.blocks)
    parts.add(name, document.unit, [heading, *blocks], document.parts)
