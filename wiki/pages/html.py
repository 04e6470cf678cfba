"""Turn a page's Markdown into HTML. Raw HTML and images are off, so a source's text can only be text."""

from collections.abc import Callable
from typing import NamedTuple

import regex
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

WIKI_LINK = regex.compile(r"\[\[([^|\]\s]+)\|((?:\\.|[^\]\\])*)\]\]")
ANCHOR = regex.compile(r"\{#(claim-\w+)\}")
# Pages hold none of these, and the parser would try each at every line or sign.
UNUSED = ["image", "autolink", "html_inline", "html_block", "fence", "blockquote", "hr", "reference", "lheading"]


class Rendered(NamedTuple):
    html: SafeString
    sections: dict[str, str]  # the main headings, by their ids


def to_html(markdown: str, *, page_url: Callable[[str], str], citation: Callable[[str], SafeString]) -> Rendered:
    """`page_url` is given a slug; `citation` is given an anchor, and returns what stands in its place."""

    def own_syntax(state: StateInline, silent: bool) -> bool:
        if state.src[state.pos] not in "[{":
            return False
        if match := WIKI_LINK.match(state.src, state.pos, state.posMax):
            html = format_html('<a href="{}">{}</a>', page_url(match[1]), label := unescapeAll(match[2]))
        elif match := ANCHOR.match(state.src, state.pos, state.posMax):
            html, label = citation(match[1]), ""
        else:
            return False
        if not silent:
            token = state.push("html_inline", "", 0)
            token.content, token.meta = html, {"label": label}
        state.pos = match.end()
        return True

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(UNUSED)
    parser.inline.ruler.before("link", "own_syntax", own_syntax)
    tokens = parser.parse(markdown)
    sections = _name_sections(tokens)
    return Rendered(mark_safe(parser.renderer.render(tokens, parser.options, {})), sections)


def _name_sections(tokens: list[Token]) -> dict[str, str]:
    sections: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if (token.type, token.tag) == ("heading_open", "h2"):
            title = "".join(part.meta.get("label", part.content) for part in tokens[at + 1].children or ())
            name = f"section-{slugify(title, allow_unicode=True)}"
            token.attrs["id"] = name = f"{name}-{len(sections)}" if name in sections else name
            sections[name] = title
    return sections
