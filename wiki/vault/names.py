"""File names that Windows, macOS and Obsidian's links all accept."""

import unicodedata
from itertools import count

import regex

FORBIDDEN = regex.compile(r"""[<>:"/\\|?*#^\[\]`$%\p{C}]""")
DEVICE = regex.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *\.|$)", regex.I)
# Obsidian would take such a link for one to an attachment, or drop the ending.
EXTENSION = regex.compile(r"\.(?=[A-Za-z]\w{0,5}$)")
MAX_BYTES = 120  # This leaves room for the vault's own path within Windows' 260 characters.


class NoteNames:
    """Each name is unique in the whole vault, whatever its case, so that a link needs no folder."""

    def __init__(self, *reserved: str) -> None:
        self._taken = {_folded(name) for name in reserved}

    def reserve(self, title: str) -> str:
        """Return a name that no other note has, as near to this title as a file's name can be."""
        name = " ".join(FORBIDDEN.sub(" ", unicodedata.normalize("NFC", title).replace("#", "♯")).split())
        name = name.encode()[:MAX_BYTES].decode(errors="ignore").strip(". ") or "Untitled"
        name = EXTENSION.sub(" ", name)
        name = f"_{name}" if DEVICE.match(name) else name
        options = (name if number == 1 else f"{name} ({number})" for number in count(1))
        free = next(option for option in options if _folded(option) not in self._taken)
        self._taken.add(_folded(free))
        return free


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.upper().casefold())
