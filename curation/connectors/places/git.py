"""A branch of a git repository, and on request its past commits as dated editions."""

import stat
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from dulwich import errors
from dulwich.diff_tree import RenameDetector, tree_changes
from dulwich.object_store import iter_tree_contents, tree_lookup_path
from dulwich.objects import Tree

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
)
from curation.connectors.places.git_remote import Remote
from curation.connectors.places.session import Session, basic
from sources.digests import digest
from sources.limits import MAX_FILE_BYTES
from tenants.errors import Refusal

MAX_COMMITS = 5000
MAX_EDITIONS = 100  # of one file
MAX_BYTES_OF_EDITIONS = 200 * 2**20
MAX_ENTRIES = 1_000_000
COMMIT = "commit"  # as the origin of a date
LARGE_FILE_POINTER = b"version https://git-lfs.github.com/spec/"
DAMAGE = (
    *(errors.GitProtocolError, errors.ChecksumMismatch, errors.FileFormatException, errors.ApplyDeltaError),
    *(zlib.error, EOFError, AssertionError),
)


class Version(NamedTuple):
    blob: bytes
    day: date
    until: date | None  # when the file was next deleted


class Git(Place):
    has_lasting_keys = False

    def __init__(
        self,
        session: Session,
        url: str,
        folder: Path,
        *,
        branch: str,
        path: str,
        history: bool,
        account: str,
        secret: str,
    ) -> None:
        """`folder` is for the clone, which lasts for one sync."""
        if secret:
            session.authorise(url, lambda: basic(account or "x-access-token", secret))
        self.session, self.remote = session, Remote(url, session, folder)
        self.url, self.branch, self.path, self.history = url, branch, path.strip("/"), history
        self.store: Any = None
        self.head = b""
        self.paths: set[bytes] = set()  # of the documents that are there now

    def changes(self, cursor: Json, listing: Listing) -> bool:
        with _explaining_damage():
            self.branch, self.head = self.remote.head_of(self.branch)
            if cursor.get("taken") == self.head.decode():
                return False
            self.store = self.remote.download(self.head, MAX_COMMITS if self.history else 1)
        if not (tree := self._tree_of(self.store[self.head])):
            raise Interrupted(f"The branch {self.branch} has no folder {self.path}.")
        for count, entry in enumerate(iter_tree_contents(self.store, tree, include_trees=True)):
            if count > MAX_ENTRIES:
                raise Interrupted("The repository is too large for Trail.")
            if stat.S_ISREG(entry.mode):  # and not a link or a submodule
                listing.add(self._item(entry.path, entry.sha))
        self.paths = {item.handle for item in listing.files.values()}
        for path, (last, *_) in self._versions.items() if self.history else ():
            if last.until:
                listing.add_former(replace(self._item(path, last.blob), link="", deleted_on=last.until))
        listing.mark = self.head.decode()
        return True

    def fetch(self, item: Item, memo: Json) -> Download:
        content = self._content(item.version.encode())
        if not self.history:
            return Download([Edition(content)])
        last, *past = self._versions[item.handle]
        editions, size = [Edition(content, last.day, COMMIT, last.until)], len(content)
        blobs = [item.version, *(version.blob.decode() for version in past)]
        # A branch that was rewritten no longer has the last version, and then its past is not taken again.
        unseen = blobs.index(memo["blob"]) if memo.get("blob") in blobs else 1 if memo else len(blobs)
        for blob, day, until in past[: max(min(unseen, MAX_EDITIONS) - 1, 0)]:
            with suppress(Refusal):
                editions.append(Edition(self._content(blob), day, COMMIT, until))
                if (size := size + len(editions[-1].content)) > MAX_BYTES_OF_EDITIONS:
                    break
        return Download(editions[::-1], {"blob": item.version})

    def close(self) -> None:
        if self.store is not None:
            self.store.close()

    def _item(self, stored: bytes, blob: bytes) -> Item:
        path = _text(stored)
        size = len(self.store.get_raw(blob)[1]) if is_document(path) else None
        link = self._link(quote(f"{self.path}/".lstrip("/").encode() + stored))
        return Item(path, blob.decode(), key=digest(stored.hex()), link=link, size=size, handle=stored)

    def _link(self, path: str) -> str:
        """Git has no address for a file, so this follows the hosts' customs. GitHub's form works on GitLab too."""
        site, branch = self.url.rstrip("/").removesuffix(".git").rstrip("/"), quote(self.branch)
        if "/_git/" in site:
            return f"{site}?path=/{path}&version=GB{branch}"
        view = {"bitbucket.org": "src", "codeberg.org": "src/branch"}.get(urlsplit(site).hostname or "", "blob")
        return f"{site}/{view}/{branch}/{path}"

    def _content(self, blob: bytes) -> bytes:
        content: bytes = self.store.get_raw(blob)[1]
        if not content:
            raise Refusal("It is empty.")
        if len(content) > MAX_FILE_BYTES:
            raise Refusal(TOO_LARGE)
        if content.startswith(LARGE_FILE_POINTER):
            raise Refusal("It is kept in Git LFS, which Trail does not read.")
        return content

    def _tree_of(self, commit: Any) -> Any:
        """The id of the connected folder, if the commit has it."""
        if not self.path:
            return commit.tree
        with suppress(KeyError, errors.NotTreeError):
            mode, found = tree_lookup_path(self.store.__getitem__, commit.tree, self.path.encode())
            return found if stat.S_ISDIR(mode) else None
        return None

    @cached_property
    def _versions(self) -> dict[bytes, list[Version]]:
        """By its last path, what each file held at the end of each day on which it changed. The newest comes first."""
        versions: dict[bytes, list[Version]] = defaultdict(list)
        followed = {path: path for path in self.paths}  # the last path, by the one that it had then
        deleted_on: dict[bytes, date] = {}
        for day, changes in self._commits():
            earlier = {}
            for change in changes:
                if change.new and (path := followed.pop(change.new.path, None)):
                    is_last_of_its_day = not versions[path] or versions[path][-1].day != day
                    if is_last_of_its_day and day != deleted_on.get(path):
                        versions[path].append(Version(change.new.sha, day, deleted_on.get(path)))
                    if change.old and change.type != "copy" and _is_read_alike(change.old.path, path):
                        earlier[change.old.path] = path
            followed |= earlier
            for old in (change.old for change in changes if change.old and change.type != "copy"):
                if old.path not in followed and stat.S_ISREG(old.mode) and is_document(_text(old.path)):
                    # A file that was later renamed to this path keeps it.
                    path = _with_day(old.path, day) if old.path in followed.values() else old.path
                    followed[old.path], deleted_on[path] = path, day
        return {path: own for path, own in versions.items() if own}

    def _commits(self) -> Iterator[tuple[date, list[Any]]]:
        """The day and the changes of each, newest first. An edition applies from when it was merged."""
        self.store.add_object(nothing := Tree())
        commit, day, renames = self.store[self.head], date.max, RenameDetector(self.store)
        while commit:
            self.session.check_time()
            parent = self.store[commit.parents[0]] if commit.parents and commit.parents[0] in self.store else None
            day = min(day, _day_of(commit))  # A wrong clock must not put an edition after its successor.
            before, after = ((each and self._tree_of(each)) or nothing.id for each in (parent, commit))
            yield day, list(tree_changes(self.store, before, after, rename_detector=renames))
            commit = parent


def _text(path: bytes) -> str:
    return path.decode(errors="surrogateescape")


def _with_day(path: bytes, day: date) -> bytes:
    stem, dot, extension = path.rpartition(b".")
    return stem + f" (until {day})".encode() + dot + extension


def _day_of(commit: Any) -> date:
    """As its committer's calendar had it."""
    with suppress(OverflowError, ValueError, OSError):
        return datetime.fromtimestamp(commit.commit_time + commit.commit_timezone, UTC).date()
    return date.max


def _is_read_alike(one: bytes, other: bytes) -> bool:
    return one.rpartition(b".")[2].lower() == other.rpartition(b".")[2].lower()


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise Interrupted("The repository's reply was empty, cut short or damaged.") from None
