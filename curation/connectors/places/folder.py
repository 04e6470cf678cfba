"""Finds the files on this machine that `trail ingest` and `trail sync` are pointed at, and names their sources."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from curation.connectors.places.base import (
    TOO_LARGE,
    Download,
    Edition,
    Interrupted,
    Item,
    Json,
    Listing,
    Place,
    is_document,
    printable,
)
from sources.limits import MAX_FILE_BYTES, is_litter
from sources.names import clean_name
from tenants.errors import Refusal, cause_of


class Folder(Place):
    has_lasting_keys = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def changes(self, cursor: Json, listing: Listing) -> bool:
        templates = _obsidian_templates(self.folder)
        for path in _walk(self.folder):
            if path == self.folder:
                raise Interrupted(f"{self.folder} cannot be read.")
            name = f"{listing.into}/{path.relative_to(self.folder).as_posix()}".lstrip("/")
            try:
                name = clean_name(name)
                if path.is_dir() or not path.exists():
                    raise Refusal("It is a folder that cannot be read, or a link that is not followed.")
                if not is_document(path.name) or not path.is_file():
                    listing.unsupported += 1
                elif name in listing.files:
                    raise Refusal("Another file has this name, spelled in other Unicode or with other spaces.")
                elif not path.stat().st_size:
                    listing.empty.append(name)
                elif templates not in path.parents:
                    with path.open("rb") as file:
                        checksum = hashlib.file_digest(file, "sha256").hexdigest()
                    listing.files[name] = Item(name, checksum, sha256=checksum, handle=path)
            except (OSError, Refusal) as error:
                listing.failures[printable(name)] = cause_of(error)
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        with item.handle.open("rb") as file:
            if len(content := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise Refusal(TOO_LARGE)
        return Download([Edition(content)])


def named_files(paths: Iterable[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name, path in chain.from_iterable(map(_files_in, paths)):
        with suppress(Refusal):  # that file then fails alone
            name = clean_name(name)
        if (other := files.setdefault(name, path)) != path and os.path.realpath(other) != os.path.realpath(path):
            raise Refusal(f"{other} and {path} would both be the source '{name}'. Name a folder that holds both.")
    if not files:
        raise Refusal("There are no files there.")
    return files


def _files_in(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_dir():
        yield from (((path if file == path else file.relative_to(path)).as_posix(), file) for file in _walk(path))
    else:
        yield path.name, path


def _walk(folder: Path) -> Iterator[Path]:
    """What cannot be read is yielded too, so that it is reported as failed and not left out unnoticed."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if is_litter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry))
        elif entry.is_symlink() or entry.is_file():
            yield Path(entry)


def _obsidian_templates(folder: Path) -> Path | None:
    """The folder of a vault's templates, which state nothing."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        name = json.loads((folder / ".obsidian" / "templates.json").read_bytes())["folder"].strip("/")
        return folder / name if name else None
    return None
