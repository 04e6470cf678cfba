"""The interface that every place has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import regex

from sources.digests import digest
from sources.limits import MAX_FILE_BYTES, is_litter, megabytes
from sources.names import clean_name
from sources.readers import DOCUMENT_EXTENSIONS
from tenants.errors import Refusal

MAX_DEPTH = 200  # of folders
MAX_FILES = 50_000
TOO_LARGE = f"It is larger than {megabytes(MAX_FILE_BYTES)}, the most that one file may hold."

Json = dict[str, Any]


class Interrupted(Refusal):
    """The whole place is out of reach for now, so nothing can be said of any file."""

    def __init__(self, cause: str, *, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait  # seconds, if the service has asked for them


class Unavailable(Interrupted):
    """One request failed or got no answer. If it was for a file, others may still come."""


class OutOfTime(Interrupted):
    """The sync has had its turn, and the next one goes on from there."""


@dataclass(frozen=True)
class Item:
    """A file, as a place lists it."""

    path: str
    version: str  # It changes when the content does. If it is empty, only a fetch can tell.
    key: str = ""  # What the place knows it by. It outlasts an erasure, so it must not give the name away.
    link: str = ""  # Where a person opens it.
    size: int | None = None
    sha256: str = ""  # If that is known without a fetch.
    deleted_on: date | None = None
    handle: Any = None  # Whatever else its place needs to fetch it.


class Edition(NamedTuple):
    content: bytes
    day: date | None = None
    origin: str = ""  # of its day
    until: date | None = None  # The day on which its file was deleted, if it was.


@dataclass(frozen=True)
class Download:
    editions: list[Edition]  # The oldest comes first. There are none if the text has not changed.
    memo: Json = field(default_factory=dict)  # For the next fetch of this file.


@dataclass
class Listing:
    """All that a place holds, by the names of its sources."""

    into: str = ""
    files: dict[str, Item] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # causes
    restricted: dict[str, str] = field(default_factory=dict)  # keys of files and folders that fewer people may read
    empty: list[str] = field(default_factory=list)  # a new note, or a file in the middle of being written
    former: dict[str, Item] = field(default_factory=dict)  # deleted files whose past the place still has
    unsupported: int = 0
    mark: str = ""  # It becomes the cursor's "taken" once every file is in.

    def add(self, item: Item, *, is_restricted: bool = False) -> None:
        if len(self.files) >= MAX_FILES:
            raise Interrupted(f"It holds more than {MAX_FILES:,} files. Connect its folders one by one.")
        if not is_document(item.path):
            self.unsupported += 1
            return
        try:
            name = self._free_name(item)
        except Refusal as error:
            self.failures[printable(item.path)[:200]] = str(error)
            return
        if is_restricted:
            self.restricted[name] = item.key
        elif item.size == 0:
            self.empty.append(name)
        elif item.size and item.size > MAX_FILE_BYTES:
            self.failures[name] = TOO_LARGE
        else:
            self.files[name] = item

    def add_former(self, item: Item) -> None:
        """Call it after all that is there has been added."""
        with suppress(Refusal):  # No source can have had its name.
            name = self.name_of(item.path)
            is_there = name in self.files or name in self.failures or name in self.empty
            if not is_there and len(self.former) < MAX_FILES:
                self.former[name] = item

    def name_of(self, path: str) -> str:
        return clean_name(f"{self.into}/{path}")

    def _free_name(self, item: Item) -> str:
        """Some places let two files have one name. The first keeps it."""
        name = PurePosixPath(self.name_of(item.path))
        if str(name) in self.files or str(name) in self.restricted:
            return clean_name(str(name.with_stem(f"{name.stem} ({digest(item.key)[:8]})")))
        return str(name)


class Place(ABC):
    has_lasting_keys = True  # Otherwise a file that was renamed can be told only by its content.

    @abstractmethod
    def changes(self, cursor: Json, listing: Listing) -> bool:
        """Fill the listing with all that is there. False, and no listing, if nothing has changed since the cursor.

        A listing that may not be whole raises `Interrupted`. What is put in the cursor is kept even then.
        """

    @abstractmethod
    def fetch(self, item: Item, memo: Json) -> Download:
        """`memo` is that of the file's last download. A `Refusal` fails this file alone."""

    def locate(self, key: str, link: str) -> str | None:
        """Ask after a file that the listing lacks. Returns the key that it has now, or None if it has really gone."""
        return None


def is_inside(key: str, top: str, parent_of: Callable[[str], str | None]) -> bool:
    """For a place whose files know their folders. What has been deleted has no parent."""
    above: str | None = key
    for _ in range(MAX_DEPTH):
        if not above or above == top:
            break
        above = parent_of(above)
    return above == top


def is_document(path: str) -> bool:
    file = PurePosixPath(path)
    is_a_drawing = file.name.endswith(".excalidraw.md")
    return file.suffix.lower() in DOCUMENT_EXTENSIONS and not is_a_drawing and not any(map(is_litter, file.parts))


def printable(text: str) -> str:
    return regex.sub(r"[\p{Cc}\p{Cs}]", " ", text)


def as_one_name(title: str) -> str:
    """For a title that may hold a slash, which would make a folder of it."""
    return regex.sub(r"[/\\]", "-", printable(title)).strip() or "untitled"


def as_title(title: str) -> str:
    """For a page, which is no hidden file if it is called ".NET rules"."""
    return f"_{name}" if is_litter(name := as_one_name(title)) else name
