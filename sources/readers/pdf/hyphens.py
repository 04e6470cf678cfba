"""Tells a hyphen that only breaks a word across lines from one that belongs to it."""

from collections.abc import Iterable

import regex

_WORD = regex.compile(r"\p{L}++(?:-\p{L}++)*+")
_BROKEN = regex.compile(r"(?r)(\p{L}[\p{L}-]*)[-‐]$")
_COMPOUND_STARTS = frozenset("self well non full part long short high low third half cross ex e".split())
# As in "pre- and post-war".
_AFTER_SUSPENDED = frozenset("and or und oder bzw".split())


class Hyphens:
    """With no dictionary for the document's language, its own vocabulary is the evidence."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        broken = False
        for line in lines:
            words = _WORD.findall(line.lower())
            ends_broken = line.endswith(("-", "‐"))
            self._words.update(words[broken : len(words) - ends_broken])
            broken = ends_broken

    def ending(self, line: str, following: str) -> str | None:
        """What stands for the line's last character when the two are joined. None if it is no such hyphen."""
        if line[-1] in "–—" and line[-2:-1].isalnum():
            return line[-1]
        if line[-1] not in "-‐" or not line[-2:-1].isalnum():
            return None
        head, tail = _BROKEN.search(line[-80:]), _WORD.match(following)
        if not head or not tail:
            return "-"
        start, end = head[1].lower(), tail[0].lower()
        if start + end in self._words:
            return ""
        if end in _AFTER_SUSPENDED:
            return "- "
        compound = (
            f"{start}-{end}" in self._words
            or "-" in start
            or start in _COMPOUND_STARTS
            or following[0].isupper() != (len(start) > 1 and head[1].isupper())
            or (min(len(start), len(end)) > 3 and {start, end} <= self._words)
        )
        return "-" if compound else ""
