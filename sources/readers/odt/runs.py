"""The text inside one OpenDocument paragraph."""

from dataclasses import dataclass, field

from sources.language.english.looks import NOT_FILLED_IN
from sources.readers import symbols, word_processors
from sources.readers.html.mathematics import write_in_line
from sources.readers.odt import forms
from sources.readers.odt.package import Package
from sources.readers.odt.styles import Appearance, Styles
from sources.readers.spans import UNMEANT, Look
from sources.readers.tree import Element, TextNode, skipped
from sources.readers.word_processors import Remarks
from sources.readers.xml import Xml

DRAWINGS = frozenset("frame g custom-shape rect ellipse circle polygon path line connector caption".split())
_NOT_TEXT = frozenset({"number", "ruby-text", "script", "event-listeners", "label", "param", "list-item"})


@dataclass
class Runs:
    package: Package
    styles: Styles
    controls: dict[str | None, Xml]
    remarks: Remarks
    number: int
    # Notes, comments and text boxes. Each is as hidden or as struck as the text that it hangs from.
    hanging: list[tuple[Xml, Look]] = field(default_factory=list)

    def read(self, node: Xml, appearance: Appearance, into: Element) -> None:
        self._write(node.text, appearance, into)
        for child in node:
            self._read_child(child, appearance, into)
            self._write(child.tail, appearance, into)

    def _read_child(self, node: Xml, appearance: Appearance, into: Element) -> None:
        unmeant = appearance.look & UNMEANT
        if node.tag in ("span", "a"):
            if node.tag == "a":
                into.children.append(into := Element("a", self.number, {"href": node.get("href", "")}))
            self.read(node, self.styles.apply(appearance, "text", node.get("style-name")), into)
        elif node.tag in ("s", "tab"):
            self._write(" ", appearance, into)
        elif node.tag == "line-break":
            into.children.append(Element("br", self.number))
        elif node.tag == "note":
            self.hanging += ((body, unmeant) for body in node.iterfind("note-body"))
        elif node.tag == "annotation":
            self.hanging.append((node, unmeant))
        elif node.tag in DRAWINGS:
            self._drawing(node, appearance, into)
        elif node.tag == "placeholder" or node.get("showing-place-holder") == "true":
            # Without a word in its place, "Risk:" would introduce the next paragraph.
            self._write(NOT_FILLED_IN if into.children else "", appearance, into)
            into.children.append(skipped("".join(map(str, node.itertext())), self.number, "placeholder"))
        elif node.tag == "hidden-text" and node.get("is-hidden") == "true":
            text = TextNode(node.get("string-value", ""), self.number)
            into.children.append(Element("span", self.number, children=[text], look=Look.HIDDEN))
        elif (shown := self._shown_by_form(node)) is not None:
            self._write(shown or NOT_FILLED_IN, Appearance() if not unmeant else appearance, into)
        elif node.tag not in _NOT_TEXT and node.get("display") != "none":
            self.read(node, appearance, into)

    def _shown_by_form(self, node: Xml) -> str | None:
        if node.tag != "control":
            return forms.shown_by_field(node) if node.tag in ("fieldmark", "fieldmark-start") else None
        control = self.controls.get(node.get("control"))
        shown = None if control is None else forms.shown_by_control(control)
        return f"{shown} {control.get('label', '')}" if shown and control is not None else shown

    def _write(self, text: str | None, appearance: Appearance, into: Element) -> None:
        if not text:
            return
        look = appearance.look
        if appearance.is_white_on_white and text.strip():
            look |= self.remarks.look_of_white_text()
        node = TextNode(symbols.as_shown(text, appearance.setting("font-family")), self.number)
        bold = Element("b", self.number, children=[node]) if appearance.is_bold else None
        word_processors.with_look(into, look).children.append(bold or node)

    def _drawing(self, node: Xml, appearance: Appearance, into: Element) -> None:
        unmeant = appearance.look & UNMEANT
        if node.find("p") is not None or node.find("list") is not None:
            self.hanging.append((node, unmeant))
        for part in node:
            if part.tag in DRAWINGS:
                self._drawing(part, appearance, into)
            elif part.tag == "text-box":
                self.hanging.append((part, unmeant))
            elif part.tag == "table":
                self.hanging.append((node, unmeant))
            elif part.tag in ("title", "desc"):
                into.children.append(skipped(part.text or "", self.number, "image"))
            elif part.tag in ("object", "object-ole") and not unmeant:
                self._object(self.package.embedded(part), into)

    def _object(self, content: Xml, into: Element) -> None:
        if (formula := next(content.iter("math"), None)) is not None:
            into.children.append(holder := Element("span", self.number, children=[self._as_element(formula)]))
            write_in_line(holder)
        elif content.find(".//body/chart") is not None:
            self.remarks.notes.append(word_processors.CHARTS)
        else:
            self.remarks.holds.append(word_processors.EMBEDDED_OBJECT)

    def _as_element(self, node: Xml) -> Element:
        children: list[Element | TextNode] = [*map(self._as_element, node)] or [TextNode(node.text or "", self.number)]
        return Element(str(node.tag), self.number, dict(node.items()), children)
