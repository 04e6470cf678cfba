"""What passes between a worker and its reader: JSON and plain bytes, so that a reply can run no code."""

import json
import struct
from collections.abc import Callable, Sequence
from typing import Any

from sources.document import Document
from sources.limits import MAX_READING_BYTES

Message = tuple[dict[str, Any], list[bytes]]
_LENGTH = struct.Struct(">Q")


def send(write: Callable[[bytes], object], fields: dict[str, Any], contents: Sequence[bytes] = ()) -> None:
    head = json.dumps([fields, [len(content) for content in contents]]).encode()
    for data in (_LENGTH.pack(len(head)), head, *contents):
        write(data)


def receive(read: Callable[[int], bytes]) -> Message:
    allowance = MAX_READING_BYTES

    def take(size: int) -> bytes:
        nonlocal allowance
        allowance -= size
        if size < 0 or allowance < 0 or len(data := read(size)) < size:
            raise EOFError
        return data

    fields, sizes = json.loads(take(*_LENGTH.unpack(take(_LENGTH.size))))
    return fields, [take(size) for size in sizes]


def from_document(document: Document) -> Message:
    headers: dict[tuple[str, ...], int] = {}  # sent once a table, not once a row
    blocks = [vars(block) | {"columns": headers.setdefault(block.columns, len(headers))} for block in document.blocks]
    members = [(member.name, member.content is not None) for member in document.members]
    contents = [member.content for member in document.members if member.content is not None]
    return vars(document) | {"blocks": blocks, "headers": list(headers), "members": members}, contents


def to_document(fields: dict[str, Any], contents: list[bytes]) -> Document:
    """Every value is checked against its type, since a file may have subverted the reader."""
    for block in fields["blocks"]:
        block["columns"] = fields["headers"][block["columns"]]
    files = iter(contents)
    members = [(name, next(files) if is_readable else None) for name, is_readable in fields["members"]]
    return Document.from_json(fields | {"members": members})
