"""The Markdown parser's settings, and which angle brackets count as HTML."""

from collections.abc import Container

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline, html_inline, newline

from sources.readers.tree import VOID

_DEEPEST = 40
# One "#" before one word is a tag.
_UNSPACED_HEADING = regex.compile(r"(#{2,6}|#(?=\S+ ))(\p{Lu}[^#]{0,80}[^#.,;:!\s])\s*")
_UNCLOSED = VOID | set("p li dt dd tr td th thead tbody table ul ol div span center font b i u em strong".split())
_FLAGS = frozenset(
    "allowfullscreen async autoplay border checked controls defer disabled download hidden loop markdown muted nowrap "
    "open reversed selected".split()
)
_NEEDS_ATTRIBUTES = frozenset({"link", "source", "input", "base", "area", "param", "track", "meta", "embed"})


def is_html(name: str, attributes: dict[str, str], closed: Container[str]) -> bool:
    """`<software name>` and `<date>` are blanks to fill in. `closed` holds the tags that the file closes."""
    if any(attributes.values()):
        return name in closed or name in _UNCLOSED or name in ("a", "iframe")
    if attributes.keys() - _FLAGS:
        return name in closed and name in _UNCLOSED
    return name in closed or (name in _UNCLOSED and name not in _NEEDS_ATTRIBUTES)


class Parser(MarkdownIt):
    def __init__(self, *, html_blocks: bool) -> None:
        super().__init__("commonmark", {"maxNesting": _DEEPEST + 5, "inline_definitions": True})
        self.enable(["table", "strikethrough"])
        self.block.ruler.before("table", "too_deep", _too_deep)
        self.block.ruler.after("heading", "unspaced_heading", _unspaced_heading)
        self.inline.ruler.at("newline", _counted_newline)
        self.inline.ruler.at("html_inline", _html_without_cdata)
        if not html_blocks:
            self.disable(["html_block", "code"])

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The parser would drop everything past its nesting limit."""
    return state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _unspaced_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Older Markdown took "##Salary" for a heading, and many files still rely on that."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    if not (heading := _UNSPACED_HEADING.fullmatch(line)):
        return False
    marks, text = heading.groups()
    if marks == "#" and start + 1 < end and not state.isEmpty(start + 1):
        return False
    if not silent:
        state.line = start + 1
        state.push("heading_open", f"h{len(marks)}", 1).map = [start, state.line]
        inline = state.push("inline", "", 0)
        inline.content, inline.map, inline.children = text, [start, state.line], []
        state.push("heading_close", f"h{len(marks)}", -1)
    return True


def _html_without_cdata(state: StateInline, silent: bool) -> bool:
    """The parser searches the rest of the text for the end of each CDATA section, which is quadratic."""
    return not state.src.startswith("<![", state.pos) and html_inline(state, silent)


def _counted_newline(state: StateInline, silent: bool) -> bool:
    """Notes each break's position, since line ends inside code, tags and link targets leave no token."""
    if not newline(state, silent):
        return False
    if not silent:
        state.tokens[-1].meta["position"] = state.pos
    return True
