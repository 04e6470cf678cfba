"""What a reader needs to know besides the file's bytes."""

from dataclasses import dataclass, replace

from sources.document import Unreadable
from sources.limits import MAX_NESTING


@dataclass(frozen=True)
class Options:
    locale: str = ""  # settles what 03/04/2025 and 1.234 mean, where the file does not
    depth: int = 0  # how many archives and messages the file is inside
    with_hidden: bool = False  # an editor has asked for what the author hid

    def inside(self) -> "Options":
        """The options for a file within this one."""
        if self.depth >= MAX_NESTING:
            raise Unreadable(f"Archives and messages are nested more than {MAX_NESTING} deep.")
        return replace(self, depth=self.depth + 1)
