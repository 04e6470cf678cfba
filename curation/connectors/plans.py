"""What a sync means to do. It needs no database, since `trail sync --url` runs where there is none."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from curation.connectors.places.base import Interrupted, Listing, Place
from sources.digests import sha256
from tenants.errors import Refusal

MAX_COMPARED = 100  # files that came, and that went, before only exact copies count as renamed
MANY = 0.5
FEW = 3


@dataclass
class Plan:
    """By the sources' names."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # or back again, or adopted
    renamed: dict[str, str] = field(default_factory=dict)  # the new name by the old
    removed: list[str] = field(default_factory=list)
    restricted: list[str] = field(default_factory=list)  # since the last sync, at their origin
    unlisted: list[str] = field(default_factory=list)  # left out of the listing, but still there
    foreign: list[str] = field(default_factory=list)  # other text, under the name of a source from elsewhere
    unchanged: list[str] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    known: int = 0

    @property
    def removes_too_much(self) -> bool:
        """As when a drive is not mounted, a copy is half made, or an account has lost its rights."""
        return bool(self.removed) and (
            len(self.removed) == self.known or len(self.removed) > max(FEW, MANY * self.known)
        )


class Contents(NamedTuple):
    """What the listed files hold, by name."""

    sha256: Callable[[str], str]
    lines: Callable[[str], set[int]]


def contents_of(place: Place, listing: Listing) -> Contents:
    def read(name: str) -> bytes:
        try:
            return place.fetch(listing.files[name], {"is_lost": True}).editions[-1].content
        except Interrupted:
            raise
        except (OSError, Refusal):  # It fails again when it is taken, and is reported then.
            return b""

    return Contents(lambda name: listing.files[name].sha256 or sha256(read(name)), lambda name: lines_of(read(name)))


def lines_of(content: bytes) -> set[int]:
    return {zlib.crc32(line.strip()) for line in content.splitlines() if line.strip()}
