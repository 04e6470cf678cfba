"""Turn a page's Markdown into HTML. Raw HTML and images are off, so a source's text can only be text."""

from collections.abc import Callable

import regex
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline

WIKI_LINK = regex.compile(r"\[\[([^|\]\s]+)\|((?:\\.|[^\]\\])*)\]\]")
ANCHOR = regex.compile(r"\{#(claim-\w+)\}")


def to_html(markdown: str, *, page_url: Callable[[str], str], citation: Callable[[str], SafeString]) -> SafeString:
    """`page_url` is given a slug; `citation` is given an anchor, and returns what stands in its place."""

    def own_syntax(state: StateInline, silent: bool) -> bool:
        if match := WIKI_LINK.match(state.src, state.pos, state.posMax):
            html = format_html('<a href="{}">{}</a>', page_url(match[1]), unescapeAll(match[2]))
        elif match := ANCHOR.match(state.src, state.pos, state.posMax):
            html = citation(match[1])
        else:
            return False
        if not silent:
            state.push("html_inline", "", 0).content = html
        state.pos = match.end()
        return True

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.inline.ruler.before("link", "own_syntax", own_syntax)
    return mark_safe(parser.render(markdown))
