"""What passes between a worker and its reader: JSON and plain bytes, so that a reply can run no code."""

import json
import struct
from collections.abc import Callable, Sequence
from typing import Any

from sources.document import Block, Division, Document, Doubt, Kind, Link, Mark, Member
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
    blocks = [
        (
            b.kind,
            b.text,
            b.level,
            b.ordinal,
            b.cells,
            headers.setdefault(b.columns, len(headers)),
            b.links,
            b.marks,
            b.reason,
        )
        for b in document.blocks
    ]
    members = [(member.name, member.content is not None) for member in document.members]
    contents = [member.content for member in document.members if member.content is not None]
    return vars(document) | {"blocks": blocks, "headers": list(headers), "members": members}, contents


def to_document(fields: dict[str, Any], contents: list[bytes]) -> Document:
    headers, files = [tuple(header) for header in fields["headers"]], iter(contents)
    blocks = tuple(
        Block(
            Kind(kind),
            text,
            level,
            ordinal,
            tuple(cells),
            headers[header],
            tuple(Link(*link) for link in links),
            tuple(Mark(*mark) for mark in marks),
            reason,
        )
        for kind, text, level, ordinal, cells, header, links, marks, reason in fields["blocks"]
    )
    return Document(
        blocks,
        fields["unit"],
        fields["title"],
        tuple((key, value) for key, value in fields["front_matter"]),
        tuple(fields["notes"]),
        tuple(Division(*part) for part in fields["parts"]),
        tuple(Member(name, next(files) if readable else None) for name, readable in fields["members"]),
        fields["named_by_file"],
        tuple(Doubt(kind, column, tuple(cells)) for kind, column, cells in fields["doubts"]),
    )
