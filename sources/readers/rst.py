"""reStructuredText, Sphinx's included. No directive runs: each is only a container of text."""

import re
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles
from docutils.transforms.references import Substitutions

from sources.document import Document, Unreadable, damaged_as
from sources.limits import MAX_RST_LINE
from sources.readers.decoding import decode
from sources.readers.flow import flatten
from sources.readers.options import Options
from sources.readers.spans import clean
from sources.readers.tree import WRAP, Element, TextNode, skipped

# Docutils' own handling of these reads no file, given the settings below, and keeps nothing for the next document.
_FIRST_NUMBERS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_STANDARD = frozenset("table list-table csv-table replace unicode image figure rubric topic sidebar".split())
_CODE = frozenset("code code-block sourcecode parsed-literal math doctest testcode".split())
_NOT_TEXT = frozenset(
    "include literalinclude raw toctree contents index meta role default-role highlight sectnum date module "
    "currentmodule automodule autoclass autofunction tabularcolumns title".split()
)
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "line_length_limit": MAX_RST_LINE,
}
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?([\w.:+-]{1,60}?) ?::")
_ROLE = re.compile(r":([\w.:+-]{1,60}):`|`:([\w.:+-]{1,60}):")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_TAGS = {
    **dict.fromkeys(("paragraph", "caption", "attribution", "line", "rubric", "title", "subtitle"), "p"),
    **dict.fromkeys(("literal_block", "doctest_block"), "pre"),
    **dict.fromkeys(("definition_list", "field_list", "option_list"), "dl"),
    **dict.fromkeys(("term", "field_name", "option_group"), "dt"),
    **dict.fromkeys(("definition", "field_body", "description"), "dd"),
    **{"bullet_list": "ul", "enumerated_list": "ol", "list_item": "li", "strong": "b", "reference": "a"},
    **{"table": "table", "tgroup": "tbody", "thead": "thead", "tbody": "tbody", "row": "tr", "entry": "td"},
    **{"superscript": "sup", "subscript": "sub"},
}
_UNSEEN = frozenset("substitution_definition footnote_reference colspec pending label".split())


class _Container(rst.Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, lines = self.name.lower(), self.content
        if name in _NOT_TEXT:
            return [nodes.comment("", self.block_text, reason="directive")]
        argued = bool(self.block_text.partition("\n")[0].partition("::")[2].strip())
        start = int(argued)
        while start < len(lines) and _OPTION.match(lines[start]):
            start += 1
        if name in _CODE:
            code = nodes.literal_block("", "\n".join(lines[start if name != "math" else 0 :]))
            code.line = self.content_offset + start + 1
            return [code]
        container = nodes.container()
        if argued and (name.startswith("version") or name == "deprecated"):
            lines[0] = f"{name.removeprefix('version').capitalize()} in version {lines[0]}"
        if start > argued:
            lines = lines[: int(argued)] + lines[start:]
        self.state.nested_parse(lines, self.content_offset, container)
        return [container]


def _label(name: str, raw: str, text: str, *_: Any) -> tuple[list[nodes.Node], list[Any]]:
    """A role such as :ref:`the policy <policy>` is its words."""
    words = utils.unescape(text).lstrip("~!")
    return [nodes.inline(raw, words.rpartition("<")[0].strip() or words if words.endswith(">") else words)], []


def read(data: bytes, options: Options) -> Document:
    source = decode(data)
    for number, line in enumerate(source.split("\n"), 1):
        if len(line.expandtabs()) > MAX_RST_LINE:
            raise Unreadable(f"Line {number} is longer than {MAX_RST_LINE:,} characters. Wrap it.")
    for name in {name.lower() for name in _DIRECTIVE.findall(source)} - _STANDARD:
        directives.register_directive(name, _Container)
    for name in {"".join(names).lower() for names in _ROLE.findall(source)} - {"sub", "sup"}:
        roles.register_local_role(name, _label)  # type: ignore[arg-type]
    settings = frontend.get_default_settings(rst.Parser)
    vars(settings).update(_SETTINGS)
    document = utils.new_document("", settings)
    with damaged_as("reStructuredText"):
        rst.Parser().parse(source, document)
        Substitutions(document).apply()
        root = Element("div", children=[_convert(node, 1, 0) for node in document.children])
    opening = [node for node in document.children[:2] if isinstance(node, nodes.field_list)]
    front = tuple((clean(f.children[0].astext()).lower(), clean(f.children[1].astext())) for n in opening for f in n)
    return Document(flatten(root, options), "line", front_matter=front)


def _convert(node: Any, line: int, depth: int) -> Element:
    tag, line = node.tagname, node.line or line
    if tag in _UNSEEN:
        return Element("span")
    if tag == "comment":
        return Element("div", line, children=[skipped(node.astext(), line, node.get("reason", "comment"))])
    if tag == "image":
        return skipped(node.get("alt", ""), line, "image")
    if tag == "system_message":  # holds the text that could not be parsed
        unparsed = " ".join(child.astext() for child in node.children if child.tagname == "literal_block")
        return Element("div", line, children=[skipped(unparsed, node.get("line") or line, "markup error")])
    element = Element(_TAGS.get(tag, "span" if isinstance(node, nodes.Inline) else "div"), line)
    if tag == "title" and node.parent.tagname == "section":
        element.tag, line = f"h{min(depth, 9)}", max(1, line - 1)  # docutils gives the line of the underline
    element.attributes = {
        "href": node.get("refuri", ""),
        "type": _FIRST_NUMBERS.get(node.get("enumtype", ""), ""),
        "start": str(node.get("start", 1)),
        "colspan": str(node.get("morecols", 0) + 1),
        "rowspan": str(node.get("morerows", 0) + 1),
    }
    for child in node.children:
        if isinstance(child, nodes.Text) and element.tag == "pre":
            element.children += (TextNode(part, line + at) for at, part in enumerate(child.astext().splitlines(True)))
        elif isinstance(child, nodes.Text):
            for at, part in enumerate(child.astext().split("\n")):
                line += bool(at)
                element.children += [*[Element(WRAP)] * bool(at), TextNode(part, line)]
        else:
            element.children.append(_convert(child, line, depth + (tag == "section")))
            line += child.astext().count("\n") * isinstance(child, nodes.Inline)
    return element
