"""Word's paragraphs and tables as a tree."""

from sources.readers.docx.forms import draw_boxes, is_placeholder
from sources.readers.docx.inserts import diagram, inserted_file
from sources.readers.docx.numbering import Numbering
from sources.readers.docx.package import Package, PackagePart, integer, is_on, value
from sources.readers.docx.remarks import remarks_on
from sources.readers.docx.runs import Runs, contents
from sources.readers.docx.styles import Styles
from sources.readers.options import Options
from sources.readers.spans import UNMEANT, Look, clean
from sources.readers.tree import NOTE, SKIP, Element, TextNode, text_as_read
from sources.readers.word_processors import shape, table_of
from sources.readers.xml import Xml

_DEEPEST = 12


class DocxConverter:
    def __init__(self, package: Package, options: Options) -> None:
        self.package, self.options, self.remarks = package, options, remarks_on(package)
        self.styles = Styles(package)
        self.numbering = Numbering(package, self.styles)
        self.notes = {
            (kind, node.get("id", "")): (node, part)
            for kind in ("footnote", "endnote", "comment")
            for part in package.related(f"{kind}s")
            for node in part.root.iter(kind)
        }
        self.title = ""
        self.count = 0
        self.depth = 0  # inside notes, text boxes and page furniture, which take the number of their paragraph

    def convert(self) -> Element:
        root = Element("div")
        draw_boxes(self.package.document.root)
        self.furniture("header", root)
        self.blocks(self.package.document.root, self.package.document, root)
        self.furniture("footer", root)
        return root

    def furniture(self, kind: str, into: Element) -> None:
        elements = (self.aside(part.root, part, f"page {kind}") for part in self.package.related(kind))
        into.children.extend({element.text(): element for element in elements}.values())
        marks = (mark.get("string", "") for part in self.package.related(kind) for mark in part.root.iter("textpath"))
        for mark in dict.fromkeys(marks):
            into.children.append(Element("p", children=[TextNode(mark, max(1, self.count))], look=Look.WATERMARK))

    def aside(self, node: Xml, part: PackagePart, reason: str = "", look: Look = Look.PLAIN) -> Element:
        element = Element(SKIP if reason else "div", max(1, self.count), {"reason": reason})
        self.depth += 1
        if node.tag == "relIds":
            element.children.append(diagram(self.package, part, node, element.number))
        elif self.depth < _DEEPEST:
            self.blocks(node, part, element)
        else:
            element.children.extend(TextNode(f"{text.text or ''} ", element.number) for text in node.iter("t"))
        self.depth -= 1
        return Element("div", element.number, children=[element], look=look)

    def blocks(self, node: Xml, part: PackagePart, into: Element) -> None:
        carried: list[Element | TextNode] = []
        for child in contents(node):
            if child.tag == "p":
                carried = self.paragraph(child, part, into, carried)
            elif child.tag == "tbl":
                into.children.append(self.table(child, part))
            elif child.tag == "altChunk":
                self.count += not self.depth
                file = self.package.target(part, child.get("id", ""))
                into.children.append(inserted_file(*file, max(1, self.count), self.options, self.remarks))
            elif is_placeholder(child):
                self.count += not self.depth
                into.children.append(self.aside(child, part, "placeholder"))
            elif child.tag not in ("del", "moveFrom"):
                self.blocks(child, part, into)
        into.children.append(Element("p", self.count, children=carried))

    def paragraph(
        self, node: Xml, part: PackagePart, into: Element, carried: list[Element | TextNode]
    ) -> list[Element | TextNode]:
        """Returns the text that runs on into the next paragraph, when a tracked change deleted this one's end."""
        self.count += not self.depth
        style = value(node, "pPr/pStyle")
        element = Element("p", max(1, self.count), children=carried)
        runs = Runs(self.styles, part, style, element.number, self.remarks)
        runs.read(node, element)
        runs_on = node.find("pPr/rPr/del") is not None or node.find("pPr/rPr/moveFrom") is not None
        if not runs_on:
            into.children.append(self.shaped(element, node, self.styles.name(style)))
        into.children.extend(self.aside(box, part, look=look) for box, look in runs.boxes)
        for kind, identifier, look in runs.references:
            if note := self.notes.pop((kind, identifier), None):
                aside = self.aside(*note, reason="comment" if kind == "comment" else "", look=look)
                into.children.append(aside if kind == "comment" else Element(NOTE, aside.number, children=[aside]))
        return element.children if runs_on else []

    def shaped(self, element: Element, node: Xml, style: str) -> Element:
        place = self.numbering.count(node)
        if style == "title" and not self.depth:
            self.title = self.title or clean(text_as_read(element, UNMEANT))
        return shape(element, style, self.styles.heading_level(node), place)

    def table(self, node: Xml, part: PackagePart) -> Element:
        rows: list[Element] = []
        above: dict[int, Element] = {}
        for source in _members(node, "tr"):
            if source.find("trPr/del") is not None:
                continue
            column = min(integer(value(source, "trPr/gridBefore"), 0), 63)
            row = Element("tr", children=[Element("td") for _ in range(column)])
            tag = "th" if is_on(value(source, "trPr/tblHeader")) else "td"
            for member in _members(source, "tc"):
                width = integer(value(member, "tcPr/gridSpan"), 1)
                if value(member, "tcPr/vMerge") in ("", "continue") and column in above:
                    cell = above[column]
                    cell.attributes["rowspan"] = str(cell.integer("rowspan", 1) + 1)
                else:
                    cell = above[column] = Element(tag, max(1, self.count), {"colspan": str(width)})
                    row.children.append(cell)
                self.blocks(member, part, cell)
                column += width
            rows.append(row)
        # Word ticks "header row" on every new table, so the tick alone does not make one.
        is_ticked = is_on(value(node, "tblPr/tblLook", "firstRow") or "1")
        is_styled = self.styles.marks_first_row(value(node, "tblPr/tblStyle"))
        return table_of(rows, may_have_header=is_ticked, styles_first_row=is_styled)


def _members(node: Xml, tag: str) -> list[Xml]:
    """Rows and cells may be wrapped in content controls."""
    return [member for child in node for member in ([child] if child.tag == tag else _members(child, tag))]
