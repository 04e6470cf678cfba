"""A ZIP archive. Its own text lists its files, and each of those becomes a source."""

from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipInfo

from sources.document import Block, Document, Kind, Mark, Member, Unreadable
from sources.limits import MAX_FILE_BYTES, is_litter, megabytes
from sources.readers import notion
from sources.readers.formats import ILLUSTRATIONS, ZIP, identify
from sources.readers.options import Options
from sources.readers.spans import clean
from sources.readers.zipped import Zipped, check_unpacked

_UTF8_NAME = 0x800


def read(data: bytes, options: Options) -> Document:
    unpacking = _Unpacking()
    members = {member.name: member for member in unpacking.members(data, "", options.inside())}
    views = notion.views(members)
    for path in views:
        del members[path]
    pictures = [path for path in members if path.lower().endswith(ILLUSTRATIONS)]
    for path in pictures if len(pictures) < len(members) else []:
        del members[path]
        unpacking.left_out[path] = "It is taken for an illustration. To have it read, upload it by itself."
    left_out = [f"{path} was left out: {cause}" for path, cause in unpacking.left_out.items()]
    if not members:
        raise Unreadable(" ".join(["The archive holds no file that can be read.", *left_out[:3]]))
    listed = [(path, "read as a source of its own") for path in members]
    listed += [(path, "cannot be read") for path in unpacking.left_out]
    listed += [(path, "only repeats the file whose name ends in _all") for path in views]
    blocks = (Block(Kind.SKIPPED, path, marks=(Mark(0, at),), reason=why) for at, (path, why) in enumerate(listed, 1))
    unread = (Member(path, None) for path in unpacking.left_out)
    return Document(tuple(blocks), "entry", notes=tuple(left_out), members=(*members.values(), *unread))


class _Unpacking:
    """Archives inside the archive are opened like folders, and count towards the same limits."""

    def __init__(self) -> None:
        self.left_out: dict[str, str] = {}
        self._count = self._size = 0
        self._seen: set[str] = set()

    def members(self, data: bytes, folder: str, options: Options) -> Iterator[Member]:
        zipped = Zipped(data)
        self._count += len(zipped.members)
        self._size += zipped.size
        check_unpacked(self._count, self._size)
        for entry in sorted(zipped.members, key=lambda entry: entry.filename):
            parts = [clean(part) for part in _name(entry).replace("\\", "/").split("/")]
            parts = [part for part in parts if part not in ("", ".", "..")]
            if not parts or any(map(is_litter, parts)):
                continue
            path = folder + "/".join(parts)
            if path in self._seen:
                self.left_out[f"A second {path}"] = "Two files have this name."
                continue
            self._seen.add(path)
            try:
                if entry.file_size > MAX_FILE_BYTES:
                    raise Unreadable(f"It is larger than {megabytes(MAX_FILE_BYTES)}.")
                nested = identify(path, content := zipped.read(entry)) is ZIP
            except Unreadable as cause:
                self.left_out[path] = cause.brief
                continue
            yield from self.members(content, f"{path}/", options.inside()) if nested else [Member(path, content)]


def _name(entry: ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
