"""The text inside one Word paragraph."""

import re
from dataclasses import dataclass, field

from sources.readers.docx.package import PackagePart, is_on, value
from sources.readers.docx.styles import Styles
from sources.readers.tree import SKIP, Element, TextNode, skipped
from sources.readers.xml import Xml

_HYPERLINK_FIELD = re.compile(r'\s*+HYPERLINK\s++(\\l\s++)?"?([^"]++)')
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_SYMBOLS = {"F0B7": "•", "F0B0": "°", "F0B1": "±", "F0A3": "≤", "F0B3": "≥", "F0B4": "×", "F06D": "µ"}
_WINGDINGS = {"F0FC": "✓", "F0FB": "✗", "F0FE": "☑", "F0A8": "☐", "F0E0": "→"}
_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_NOT_TEXT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "del", "moveFrom", "rt"})


def contents(node: Xml) -> list[Xml]:
    """A node's children. Alternatives hold the same content once for each version of Word."""
    return node[:1] if node.tag == "AlternateContent" else list(node)


def is_placeholder(node: Xml) -> bool:
    return node.tag == "sdt" and is_on(value(node, "sdtPr/showingPlcHdr"))


@dataclass
class Runs:
    styles: Styles
    part: PackagePart
    style: str | None
    number: int
    boxes: list[Xml] = field(default_factory=list)
    references: list[tuple[str, str]] = field(default_factory=list)  # kind and id
    _instruction: str = ""
    _link: Element | None = None  # a field's link is a stretch of runs, not their parent

    def read(self, node: Xml, into: Element) -> None:
        for child in contents(node):
            if child.tag in _NOT_TEXT:
                continue
            if child.tag == "r":
                run = self._formatted(child, self._link or into)
                self.read(child, run)
                self._follow_field(child, into)
            elif child.tag in ("hyperlink", "fldSimple"):
                self.read(child, self._add(into, "a", href=self._target(child)))
            elif is_placeholder(child):
                self.read(child, self._add(into, SKIP, reason="placeholder"))
            elif child.tag == "txbxContent":
                self.boxes.append(child)
            elif child.tag in _REFERENCES:
                self.references.append((_REFERENCES[str(child.tag)], child.get("id", "")))
            elif child.tag in ("br", "cr"):
                self._add(into, "br")
            elif child.tag == "docPr":
                into.children.append(skipped(child.get("descr") or child.get("title", ""), self.number, "image"))
            elif child.tag == "den":
                into.children.append(TextNode("/", self.number))
                self.read(child, into)
            elif text := _text(child):
                into.children.append(TextNode(text, self.number))
            else:
                self.read(child, into)

    def _add(self, parent: Element, tag: str, **attributes: str) -> Element:
        parent.children.append(element := Element(tag, self.number, attributes))
        return element

    def _formatted(self, run: Xml, into: Element) -> Element:
        own = {node.tag: node.get("val", "") for node in run.iterfind("rPr/*")}

        def setting(name: str) -> str | None:
            inherited = (self.styles.inherited(style, f"rPr/{name}") for style in (own.get("rStyle"), self.style))
            return own[name] if name in own else next((found for found in inherited if found is not None), None)

        if is_on(setting("vanish")):
            return self._add(into, SKIP, reason="hidden")
        if is_on(setting("strike")) or is_on(setting("dstrike")):
            last = into.children[-1] if into.children else None
            return last if isinstance(last, Element) and last.tag == "del" else self._add(into, "del")
        into = self._add(into, "b") if is_on(setting("b")) else into
        script = {"superscript": "sup", "subscript": "sub"}.get(setting("vertAlign") or "")
        return self._add(into, script) if script else into

    def _follow_field(self, run: Xml, into: Element) -> None:
        for node in run.iterchildren("instrText", "fldChar"):
            if node.tag == "instrText":
                self._instruction = (self._instruction + (node.text or ""))[:4000]
                continue
            target = _field_target(self._instruction) if node.get("fldCharType") == "separate" else ""
            self._link = self._add(into, "a", href=target) if target else None
            self._instruction = ""

    def _target(self, link: Xml) -> str:
        relation = self.part.relations.get(link.get("id", ""))
        fragment = f"#{link.get('anchor')}" if link.get("anchor") else ""
        return (relation.target if relation else _field_target(link.get("instr", ""))) + fragment


def _field_target(instruction: str) -> str:
    match = _HYPERLINK_FIELD.match(instruction)
    return ("#" if match[1] else "") + match[2].strip() if match else ""


def _text(node: Xml) -> str:
    if node.tag == "sym":
        table = _WINGDINGS if node.get("font", "").startswith("Wingdings") else _SYMBOLS
        return table.get(node.get("char", "").upper(), " ")
    return node.text or "" if node.tag == "t" else _CHARACTERS.get(str(node.tag), "")
