"""Markup that an author's slip left unparsed. It is shown as it was meant, not quoted as debris."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A link with an escaped bracket or with spaces in its address.
_LINK = re.compile(r"(!?)\[([^\[\]]*+)\]\(((?:[/#\ufdd0]|https?:|\.\.?/)[^()\[\]]*+)\)")
# Bold that is never closed, or that has its space on the wrong side. "2**8" and "2 ** 8" are arithmetic.
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\W\d])|(?<=[^\s*])\*\*(?![\w*(])|^\*\*(?!\*)|(?<= )\*\*$|(?<=[：。，])\*\*")
# Notion writes a related page as its title, and then its address in brackets.
_RELATED_PAGE = re.compile(
    r"(?:(?<=: )|(?<=\), ))([^:()\[\]]{1,200}) \(([^\s()]{0,500}[\da-f]{32}(?:\.md|\.csv|\?pvs=\d+))\)"
)
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=\S)([^=]++)(?<=\S)==(?![\w=])")


class Piece(NamedTuple):
    text: str
    target: str = ""
    is_image: bool = False


def repair(text: str) -> Iterator[Piece]:
    text = _HIGHLIGHT.sub(r"\1", _BOLD.sub("", text))
    text = _RELATED_PAGE.sub(lambda page: f"[{page[1]}]({'' if '://' in page[2] else './'}{page[2]})", text)
    position = 0
    for match in _LINK.finditer(text):
        yield Piece(text[position : match.start()])
        yield Piece(match[2], match[3], bool(match[1]))
        position = match.end()
    yield Piece(text[position:])
