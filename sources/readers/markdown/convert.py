"""Builds one tree from Markdown and the HTML inside it, since either may open what the other continues."""

import re
from collections.abc import Sequence
from textwrap import dedent
from typing import Any

from markdown_it.token import Token

from sources.readers import tags
from sources.readers.looks import with_typed_box
from sources.readers.markdown import footnotes
from sources.readers.markdown.dialect import Parser, is_html
from sources.readers.markdown.indenting import with_lists_nested
from sources.readers.markdown.placeholders import Placeholders
from sources.readers.markdown.repair import repair
from sources.readers.tree import BLOCKS, WRAP, Element, TextNode, TreeBuilder, skipped

_PARSER = Parser(html_blocks=True)
_INSIDE_HTML = Parser(html_blocks=False)
_CLOSING_TAG = re.compile(r"</([a-zA-Z][^\s/<>]*+)\s*+>")
_BLOCK_SYNTAX = re.compile(r"^[ \t]*+(?:#{1,6} |[-*+] |\d{1,3}\. |```|\||> )", re.M)
_DEEPEST_REPARSE = 8


def to_tree(source: str) -> Element:
    converter = _MarkdownConverter(source)
    converter.blocks(_PARSER, with_lists_nested(converter.hidden.text), 0)
    converter.finish()
    footnotes.gather(converter.builder.root)
    return converter.builder.root


class _MarkdownConverter:
    def __init__(self, source: str) -> None:
        self.hidden = Placeholders(source)
        self.closed = {name.lower() for name in _CLOSING_TAG.findall(source)}
        self.builder = TreeBuilder()
        self.environment: dict[str, Any] = {}
        self.opened_by_html: set[Element] = set()
        self.definitions: list[tuple[Element, str]] = []
        self.targets: set[str] = set()
        self.depth = 0

    def finish(self) -> None:
        """A link definition that nothing uses is often prose or a comment, so only used ones vanish."""
        for element, target in self.definitions:
            if target in self.targets:
                element.children.clear()

    def blocks(self, parser: Parser, source: str, first: int) -> None:
        opened: list[Element] = []
        line = first
        self.depth += 1
        for token in parser.parse(source, self.environment):
            line = first + token.map[0] if token.map else line
            number = self.hidden.number(line)
            if token.nesting > 0:
                opened.append(self.builder.open(token.tag, number, _attributes(token, opened)))
            elif token.nesting < 0:
                self.builder.close_element(opened.pop())
            elif token.type == "inline":
                children = token.children or []
                if children and children[0].type == "text" and not token.content.startswith("\\"):
                    children[0].content = with_typed_box(children[0].content)
                self.inline(children, token.content, line)
            elif token.type == "html_block":
                self.html(token.content, line, block=True)
            elif token.type == "code_block" and self.in_html() and self.depth < _DEEPEST_REPARSE:
                self.blocks(parser, dedent(token.content), line)
            elif token.type in ("code_block", "fence"):
                self.code(token.content, self.hidden.number(line + (token.type == "fence")))
            elif token.type == "definition":
                self.definition(token.meta, number)
            else:
                self.builder.add(Element("hr", number))
        self.depth -= 1

    def in_html(self) -> bool:
        """Indentation inside an HTML element is tidiness, not code."""
        return any(element in self.opened_by_html and element.tag in BLOCKS for element in self.builder.stack)

    def code(self, text: str, number: int) -> None:
        lines = self.hidden.as_written(text).split("\n")
        children: list[Element | TextNode] = [TextNode(f"{line}\n", number + index) for index, line in enumerate(lines)]
        self.builder.add(Element("pre", number, children=children))

    def definition(self, meta: dict[str, Any], number: int) -> None:
        comment = meta["url"] in ("#", "")
        text = meta["title"] if comment else f"{meta['label']}: {meta['url']} {meta['title']}"
        element = skipped(self.hidden.as_text(text), number, "comment" if comment else "link definition")
        self.builder.add(element)
        if not comment:
            self.definitions.append((element, meta["url"]))

    def inline(self, tokens: Sequence[Token], source: str, line: int) -> None:
        opened: list[Element] = []
        position, counted = 0, line
        for token in tokens:
            number = self.hidden.number(line)
            if token.type in ("softbreak", "hardbreak"):
                self.builder.add(Element("br" if token.type == "hardbreak" else WRAP, number))
                line += 1
                if end := token.meta.get("position"):
                    line = counted = counted + source.count("\n", position, end)
                    position = end
            elif token.nesting > 0:
                target = str(token.attrs.get("href", ""))
                self.targets.add(target)
                opened.append(self.builder.open(token.tag, number, {"href": self.hidden.as_target(target)}))
            elif token.nesting < 0:
                self.builder.close_element(opened.pop())
            elif token.type == "html_inline":
                self.html(token.content, line, block=False)
                line += token.content.count("\n")
            elif token.type == "image":
                self.targets.add(str(token.attrs["src"]))
                alt = "".join(child.content or " " * child.type.endswith("break") for child in token.children or [])
                self.builder.add(skipped(self.hidden.as_text(alt), number, "image"))
            elif token.type == "code_inline":
                self.builder.add(TextNode(self.hidden.as_written(token.content), number))
            else:
                self.text(token.content, number)

    def text(self, text: str, number: int) -> None:
        for piece in repair(text):
            nodes = list(self.hidden.as_nodes(piece.text, number))
            if piece.is_image:
                nodes = [skipped(self.hidden.as_text(piece.text), number, "image")]
            elif piece.target:
                nodes = [Element("a", number, {"href": self.hidden.as_target(piece.target)}, nodes)]
            for node in nodes:
                self.builder.add(node)

    def html(self, source: str, first: int, *, block: bool) -> None:
        for token in tags.tokenize(source, lambda name, attributes: is_html(name, attributes, self.closed)):
            line = first + token.offset
            number = self.hidden.number(line)
            if token.kind == "comment":
                tags.feed(self.builder, token._replace(value=self.hidden.as_text(token.value)), number)
            elif token.kind != "text":
                for name, value in token.attributes.items():
                    token.attributes[name] = (self.hidden.as_target if name == "href" else self.hidden.as_text)(value)
                tags.feed(self.builder, token, number)
                if token.kind == "open" and self.builder.stack[-1].tag == token.value:
                    self.opened_by_html.add(self.builder.stack[-1])
            elif not block or self.builder.inside("pre", "code"):
                tags.feed(self.builder, token._replace(value=self.hidden.as_written(token.value)), number)
            elif _BLOCK_SYNTAX.search(token.value, token.value.find("\n") + 1 or len(token.value)):
                self.blocks(_INSIDE_HTML, dedent(token.value), line)
            else:
                (parsed,) = _INSIDE_HTML.parseInline(token.value, self.environment)
                children = parsed.children or []
                for child in children:
                    # In HTML a line end is only a space, and a <br> beside one must not count twice.
                    child.type = "softbreak" if child.type == "hardbreak" else child.type
                self.inline(children, token.value, line)


def _attributes(token: Token, opened: list[Element]) -> dict[str, str]:
    """An item keeps the number that it was given, unless the author numbered every item alike."""
    if token.type == "list_item_open" and token.info:
        repeated = opened[-1].children and int(token.info) in (1, opened[-1].integer("start", 1))
        return {} if repeated else {"value": token.info}
    return {name: str(value) for name, value in token.attrs.items()}
