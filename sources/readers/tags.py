"""Splits HTML into tags and text in linear time. lxml gives text no line numbers and cuts off deep nesting."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import Literal, NamedTuple

from sources.readers.tree import TextNode, TreeBuilder, skipped

_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[a-zA-Z][^\s/<>]*+)(?P<rest>(?:=\s*+"[^"]{0,20000}+"|=\s*+'[^']{0,20000}+'|[^<>])*+)>"""
    r"|(?P<comment><!--)|<(?:!(?i:doctype)|!\[|\?)[^<>]*+>"
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_RAW_ENDS = {name: re.compile(rf"</{name}\s*+>", re.I) for name in ("script", "style")}
_DATA_SECTION = re.compile(r"<!\[CDATA\[|\]\]>")
_ENTITY = re.compile(r"&(?:#\d{1,8};?|#[xX][\da-fA-F]{1,8};?|[a-zA-Z][a-zA-Z\d]{1,31};?)")
_COMPLETE_ENTITY = re.compile(r"&#?\w{1,31};")


class HtmlToken(NamedTuple):
    kind: Literal["text", "open", "empty", "close", "comment"]
    value: str  # a tag's name, or the text
    offset: int  # in lines from the start
    attributes: dict[str, str]


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda match: unescape(match[0]), text)


def tokenize(source: str, is_markup: Callable[[str, dict[str, str]], bool] | None = None) -> Iterator[HtmlToken]:
    """Tags that `is_markup` turns down stay in the text.

    Scripts are left out, and a style has its "rules" as an attribute.
    """
    start = position = line = 0
    while match := _TAG.search(source, position):
        position = match.end()
        name = (match["name"] or "").lower()
        attributes = _attributes(match["rest"] or "")
        if name and is_markup and not is_markup(name, attributes):
            continue
        if match.start() > start:
            yield HtmlToken("text", source[start : match.start()], line, {})
        line += source.count("\n", start, match.start())
        if match["comment"]:
            end = source.find("-->", position - 2)
            end = len(source) if end < 0 else end
            yield HtmlToken("comment", source[position:end], line, {})
            position = end + 3
        elif match["slash"]:
            yield HtmlToken("close", name, line, {})
        elif (name and match["rest"].endswith(('"/', "'/", " /"))) or match["rest"] == "/":
            yield HtmlToken("empty", name, line, attributes)
        elif name in _RAW_ENDS:
            closing = _RAW_ENDS[name].search(source, position)
            if name == "style":
                rules = source[position : closing.start() if closing else len(source)]
                yield HtmlToken("empty", name, line, attributes | {"rules": _DATA_SECTION.sub("", rules)})
            position = closing.end() if closing else len(source)
        elif name:
            yield HtmlToken("open", name, line, attributes)
        line += source.count("\n", match.start(), position)
        start = position
    if start < len(source):
        yield HtmlToken("text", source[start:], line, {})


def feed(builder: TreeBuilder, token: HtmlToken, number: int) -> None:
    """Adds a token that starts on line `number`."""
    if token.kind == "text":
        for offset, line in enumerate(re.split(r"(?<=\n)", token.value)):
            builder.add(TextNode(decode_entities(line), number + offset))
    elif token.kind == "comment":
        builder.add(skipped(strip_tags(token.value.replace("<!--", " ")), number, "comment"))
    elif token.kind == "close" and token.value != "br":
        builder.close(token.value)
    else:
        element = builder.open(token.value, number, token.attributes)
        if token.kind == "empty":
            builder.close_element(element)


def strip_tags(source: str) -> str:
    return " ".join(decode_entities(token.value) for token in tokenize(source) if token.kind == "text")


def _attributes(source: str) -> dict[str, str]:
    # Only entities with their semicolon, or "?a=1&copy=2" in a link would gain a ©.
    return {
        name.lower(): _COMPLETE_ENTITY.sub(lambda match: decode_entities(match[0]), "".join(values))
        for name, *values in _ATTRIBUTE.findall(source)
    }
