"""Mend the indents of lists that CommonMark would not read as their authors meant them."""

import re
from dataclasses import dataclass

_MARKER = re.compile(r"(?:(?P<opens>[-*+]|1[.)])|\d{1,9}[.)]) {1,4}(?=\S)")
_TYPED_BULLET = re.compile(r"^( +)[•◦▪–] +")
_LETTERED = re.compile(r"(?:\(?[a-z]\)|\((?:\d\d?|[ivx]{2,4})\)|[a-z]\.) ")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_ANNOUNCES_CODE = re.compile(r"\b(?:ya?ml|markdown|syntax|snippet|output|diff|config)\b|\w\.(?:ya?ml|md|conf)\b", re.I)
_LOOKS_LIKE_CODE = re.compile(r"[a-z_][\w.-]*:(?: \S+)?$|[a-z_][\w.-]*: [\"'\[{|>]|\S*[=_/{}$\\]\S*$|.* = |.*[{}]$")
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
    lines = source.split("\n")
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
        if not fence and text.rstrip(" *_").endswith(":"):
            margin = items[-1].content if items else 0
            if column < margin + _CODE_INDENT:
                _bring_out_list(lines, at, margin)
        follows_text = bool(text.strip()) and not _FENCE.match(text)
        lines[at] = " " * shift + line if text else line
    return "\n".join(lines)


def _bring_out_list(lines: list[str], lead_in: int, margin: int) -> None:
    """A list that is indented so far under its lead-in would be code, or would run on as part of that sentence."""
    run: dict[int, str] = {}
    for at in range(lead_in + 1, len(lines)):
        if not (text := lines[at].lstrip(" \t")):
            continue
        line = lines[at][: -len(text)].expandtabs(_CODE_INDENT) + text
        line = _TYPED_BULLET.sub(r"\1- ", line)
        text = line.lstrip(" ")
        is_deep = _indent_of(line) >= margin + _CODE_INDENT
        goes_on = at - 1 in run and _MARKER.match(text) and _indent_of(line) >= margin
        if not (is_deep or goes_on):
            break
        if not (run or _MARKER.match(text) or _LETTERED.match(text)):
            return
        run[at] = line
    if not run or (lead_in + 1 not in run and _is_code(lines[lead_in], list(run.values()))):
        return
    excess = _indent_of(next(iter(run.values()))) - margin
    for at, line in run.items():
        lines[at] = " " * max(margin, _indent_of(line) - excess) + line.lstrip(" ")


def _is_code(lead_in: str, lines: list[str]) -> bool:
    """True of YAML and of a diff, whose lines open with dashes too."""
    outermost = [line.lstrip() for line in lines if _indent_of(line) <= _indent_of(lines[0])]
    if _ANNOUNCES_CODE.search(lead_in) or {"-", "+"} <= {text[0] for text in outermost}:
        return True
    said = [_MARKER.sub("", text, 1) if _MARKER.match(text) else text for text in map(str.strip, lines)]
    are_items = all(_MARKER.match(text) or _LETTERED.match(text) for text in outermost)
    return not are_items or 2 * sum(bool(_LOOKS_LIKE_CODE.match(text)) for text in said) >= len(said)


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
