"""Git's smart HTTP protocol, spoken by dulwich over a guarded session. No git program runs."""

import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import IO, Any

from dulwich.client import AbstractHttpGitClient
from dulwich.object_store import DiskObjectStore, ObjectStoreGraphWalker

from curation.connectors.places.base import Interrupted
from curation.connectors.places.session import Session
from sources.limits import megabytes

MAX_PACK_BYTES = 500 * 2**20
MAX_OBJECT_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_OBJECTS = 1_000_000
OFFSET_DELTA, REFERENCE_DELTA = 6, 7
PIECE = 4096


class Remote(AbstractHttpGitClient):
    def __init__(self, url: str, session: Session, folder: Path) -> None:
        super().__init__(url, thin_packs=False, quiet=True)
        self.session, self.folder = session, folder

    def head_of(self, branch: str) -> tuple[str, bytes]:
        """The branch's name and its last commit. With no name, it is the repository's default branch."""
        wanted: Any = f"refs/heads/{branch}".encode() if branch else b"HEAD"
        found = self.get_refs("", ref_prefix=[wanted])
        if not (commit := found.refs.get(wanted)):
            raise Interrupted(f"The repository has no branch {branch}." if branch else "The repository is empty.")
        return found.symrefs.get(wanted, wanted).decode(errors="replace").removeprefix("refs/heads/"), commit

    def download(self, commit: Any, commits: int) -> DiskObjectStore:
        """A commit and those before it, up to a number."""
        store = DiskObjectStore.init(self.folder / "objects")
        pack, keep, drop = store.add_pack()
        try:
            nothing = ObjectStoreGraphWalker([], lambda _: [], shallow=set())
            self.fetch_pack("", lambda refs, depth=None: [commit], nothing, pack.write, depth=commits)
            _check_sizes(pack)
        except BaseException:
            drop()
            raise
        keep()
        return store

    def _http_request(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        data: bytes | Iterator[bytes] | None = None,
        raise_for_status: bool = True,
    ) -> tuple[Any, Callable[[int], bytes]]:
        content = data if data is None or isinstance(data, bytes) else b"".join(data)
        body = TemporaryFile(dir=self.folder)  # noqa: SIM115 - dulwich closes the response
        reply = self.session.send(url, headers, content=content, into=body, max_bytes=MAX_PACK_BYTES)
        kind = self.session.expect(reply).headers.get("Content-Type", "")
        if not kind.startswith("application/x-git-"):
            raise Interrupted("What answered is not a git repository. Give the address that you would clone.")
        body.seek(0)
        moved_to = reply.url if reply.url != url else ""
        return SimpleNamespace(content_type=kind, redirect_location=moved_to, close=body.close), body.read


def _check_sizes(pack: IO[bytes]) -> None:
    """Dulwich holds each object in memory, and a small pack can unpack to a great deal."""
    pack.seek(8)
    count, total = int.from_bytes(pack.read(4)), 0
    if count > MAX_OBJECTS:
        raise Interrupted("The repository is too large for Trail.")
    for _ in range(count):
        total += (size := _size_of_next_object(pack))
        if size > MAX_OBJECT_BYTES:
            raise Interrupted(f"The repository holds a file of more than {megabytes(MAX_OBJECT_BYTES)}.")
        if total > MAX_UNPACKED_BYTES:
            raise Interrupted("The repository is too large for Trail.")
    pack.seek(0, 2)


def _size_of_next_object(pack: IO[bytes]) -> int:
    bytes_of_pack = iter(lambda: pack.read(1)[0], None)
    first = next(bytes_of_pack)
    kind = first >> 4 & 7
    if first & 0x80:  # The size that it claims. The real one is counted below.
        _number(bytes_of_pack)
    if kind == OFFSET_DELTA:
        _number(bytes_of_pack)
    elif kind == REFERENCE_DELTA:
        pack.read(20)
    inflating, opening, size = zlib.decompressobj(), b"", 0
    while not inflating.eof:
        if size > MAX_OBJECT_BYTES:
            return size
        if not (piece := pack.read(PIECE)):
            raise EOFError
        size += len(inflated := inflating.decompress(piece))
        opening = (opening + inflated[:20])[:20]
    pack.seek(-len(inflating.unused_data), 1)
    if kind not in (OFFSET_DELTA, REFERENCE_DELTA):
        return size
    sizes = iter(opening)  # A delta opens with the sizes of its base and of its result.
    return max(size, _number(sizes), _number(sizes))


def _number(data: Iterator[int]) -> int:
    """Seven bits to a byte, the lowest first."""
    number = 0
    for shift, byte in zip(range(0, 70, 7), data, strict=False):
        number |= (byte & 0x7F) << shift
        if not byte & 0x80:
            break
    return number
