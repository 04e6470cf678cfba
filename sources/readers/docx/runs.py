"""The text inside one Word paragraph."""

from dataclasses import dataclass, field

from sources.language.english.looks import NOT_FILLED_IN
from sources.readers.docx import equations
from sources.readers.docx.appearance import Appearance
from sources.readers.docx.forms import is_placeholder, shown_by_field
from sources.readers.docx.package import PackagePart
from sources.readers.docx.remarks import remark_on
from sources.readers.docx.styles import Styles
from sources.readers.spans import UNMEANT, Look
from sources.readers.tree import SKIP, Element, TextNode, skipped
from sources.readers.word_processors import Remarks, field_target, sign, sign_of_field, with_look
from sources.readers.xml import Xml

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_NOT_TEXT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "del", "moveFrom", "rt", "ffData"})


def contents(node: Xml) -> list[Xml]:
    """A node's children. Alternatives hold the same content once for each version of Word."""
    return node[:1] if node.tag == "AlternateContent" else list(node)


@dataclass
class Runs:
    styles: Styles
    part: PackagePart
    style: str | None
    number: int
    remarks: Remarks
    # What is written after the paragraph is as hidden or as struck as the run that it hangs from.
    boxes: list[tuple[Xml, Look]] = field(default_factory=list)  # text boxes, and the references of diagrams
    references: list[tuple[str, str, Look]] = field(default_factory=list)  # with kind and id
    _instruction: str = ""
    _link: Element | None = None  # a field's link is a stretch of runs, not their parent
    _is_field_read: bool = False  # the field in hand has been read from its data, so its text would repeat it
    _appearance: Appearance | None = None
    _look: Look = Look.PLAIN

    def read(self, node: Xml, into: Element) -> None:
        for child in contents(node):
            if child.tag in _NOT_TEXT:
                continue
            if child.tag == "r":
                run = self._formatted(child, self._link or into)
                if not self._is_field_read:
                    self.read(child, run)
                self._follow_field(child, run, into)
            elif child.tag == "fldSimple" and (shown := sign_of_field(child.get("instr", ""))):
                self._write(shown, into)
            elif child.tag in ("hyperlink", "fldSimple"):
                self.read(child, self._add(into, "a", href=self._target(child)))
            elif is_placeholder(child):
                self._placeholder(child, into)
            elif child.tag in ("txbxContent", "relIds"):
                self.boxes.append((child, self._look & UNMEANT))
            elif child.tag in _REFERENCES:
                self.references.append((_REFERENCES[str(child.tag)], child.get("id", ""), self._look & UNMEANT))
            elif child.tag in ("br", "cr"):
                self._add(into, "br")
            elif child.tag == "docPr":
                into.children.append(skipped(child.get("descr") or child.get("title", ""), self.number, "image"))
            elif child.tag == "oMath":
                equation = equations.linear(child, lambda run: self._text_in_equation(run, into))
                self._write(f"{equation} " if node.tag == "oMathPara" else equation, into)
            elif text := self._text(child):
                self._write(text, into)
            else:
                if not self._look & UNMEANT:
                    remark_on(child, self.remarks)
                self.read(child, into)

    def _add(self, parent: Element, tag: str, **attributes: str) -> Element:
        parent.children.append(element := Element(tag, self.number, attributes))
        return element

    def _write(self, text: str, into: Element) -> None:
        into.children.append(TextNode(text, self.number))

    def _formatted(self, run: Xml, into: Element) -> Element:
        self._appearance = appearance = Appearance(run, self.style, self.styles)
        self._look = appearance.look
        if appearance.is_white_on_white and run.findtext("t", "").strip():
            self._look |= self.remarks.look_of_white_text()
        into = with_look(into, self._look)
        return self._add(into, "b") if appearance.is_bold else into

    def _text(self, node: Xml) -> str:
        if node.tag == "sym":
            return sign(f"0x{node.get('char', '')}", node.get("font", ""))
        if node.tag == "t":
            return self._appearance.as_shown(node.text or "") if self._appearance else node.text or ""
        return _CHARACTERS.get(str(node.tag), "")

    def _text_in_equation(self, run: Xml, into: Element) -> str:
        self._appearance = Appearance(run, self.style, self.styles)
        text = "".join(map(self._text, run))
        if look := self._appearance.look & UNMEANT:
            into.children.append(Element("span", self.number, children=[TextNode(text, self.number)], look=look))
        return "" if look else text

    def _placeholder(self, control: Xml, into: Element) -> None:
        """Without a word in its place, "Risk:" would introduce the next paragraph."""
        if into.children:
            self._write(NOT_FILLED_IN, into)
        self.read(control, self._add(into, SKIP, reason="placeholder"))

    def _follow_field(self, run: Xml, formatted: Element, into: Element) -> None:
        for node in run.iterchildren("instrText", "fldChar"):
            if node.tag == "instrText":
                self._instruction = (self._instruction + (node.text or ""))[:4000]
                continue
            stage = node.get("fldCharType")
            shown = shown_by_field(node) if stage == "begin" else sign_of_field(self._instruction)
            if shown is not None:
                self._write(shown or NOT_FILLED_IN, formatted)
            self._is_field_read = stage != "end" and (self._is_field_read or shown is not None)
            target = field_target(self._instruction) if stage == "separate" else ""
            self._link = self._add(into, "a", href=target) if target else None
            self._instruction = ""

    def _target(self, link: Xml) -> str:
        relation = self.part.relations.get(link.get("id", ""))
        fragment = f"#{link.get('anchor')}" if link.get("anchor") else ""
        return (relation.target if relation else field_target(link.get("instr", ""))) + fragment
