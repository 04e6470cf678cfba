"""Mend the indents of lists that CommonMark would not read as their authors meant them."""

import re
from dataclasses import dataclass

_MARKER = re.compile(r"(?:(?P<opens>[-*+]|1[.)])|\d{1,9}[.)]) {1,4}(?=\S)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
# Straight under its lead-in, a list that is indented so far would run on as part of that sentence.
_DEEP_LIST = re.compile(r"(?<=\n\n)(?P<lead>[^\W\d].*:\n)(?P<items>(?P<indent> {4,})[-*+] .*(?:\n *[-*+] .*)*)")
_VISIBLE_INDENT = 2
_CODE_INDENT = 4


@dataclass
class _OpenItem:
    column: int  # of its marker, as typed
    content: int  # where its text starts, as typed
    shift: int  # the spaces that the lines inside it are given
    is_widened: bool = False


def with_lists_nested(source: str) -> str:
    """Two spaces nest a list under "1.", where CommonMark asks for three. Each line keeps its number."""
    lines = _DEEP_LIST.sub(_brought_out, source).split("\n")
    items: list[_OpenItem] = []
    fence, shift, follows_text = "", 0, False
    for at, line in enumerate(lines):
        text = line.lstrip(" ")
        column, marker = len(line) - len(text), _MARKER.match(text)
        if fence:
            fence = "" if text.startswith(fence) else fence
        elif text.strip() and (marker or not follows_text or text.startswith("#") or _FENCE.match(text)):
            while items and column < items[-1].column + _VISIBLE_INDENT:
                items.pop()
            outer = items[-1] if items else None
            if outer and marker and marker["opens"] and column < outer.content and not outer.is_widened:
                outer.shift, outer.is_widened = outer.shift + outer.content - column, True
            shift = outer.shift if outer else 0
            if marker and column < (outer.content if outer else 0) + _CODE_INDENT:
                items.append(_OpenItem(column, column + marker.end(), shift))
            fence = opening[0] if (opening := _FENCE.match(text)) else ""
        follows_text = bool(text.strip()) and not _FENCE.match(text)
        lines[at] = " " * shift + line if text else line
    return "\n".join(lines)


def _brought_out(found: re.Match[str]) -> str:
    return found["lead"] + re.sub(rf"(?m)^ {{0,{len(found['indent'])}}}", "", found["items"])
