"""PowerPoint decks: each slide's title, text, tables, charts, diagrams and notes."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from pptx import Presentation

from sources.document import Document, Unreadable, damaged_as
from sources.limits import MAX_PAGES
from sources.readers.flow import flatten
from sources.readers.options import Options
from sources.readers.spans import Look, clean
from sources.readers.tree import SKIP, Element, TextNode, skipped
from sources.readers.xml import Xml, parse_xml

_FURNITURE = {"ftr": "page footer", "dt": "page footer", "hdr": "page header", "sldNum": "page number"}
_TITLES = ("title", "ctrTitle")


def read(data: bytes, options: Options) -> Document:
    with damaged_as("PowerPoint"):
        slides = list(Presentation(BytesIO(data)).slides)
    if len(slides) > MAX_PAGES:
        raise Unreadable(f"The deck has more than {MAX_PAGES:,} slides. Split it into parts.")
    with damaged_as("PowerPoint"):
        read_slides = [_Slide(slide, number) for number, slide in enumerate(slides, 1)]
    root = Element("div", children=[slide.element for slide in read_slides])
    blank = [str(slide.number) for slide in read_slides if slide.is_only_pictures]
    notes = [f"Text in pictures is not read without OCR, and these slides hold nothing else: {', '.join(blank)}."]
    title = read_slides[0].title if read_slides else ""
    return Document(flatten(root, options), "slide", title=title, notes=tuple(notes * bool(blank)))


class _Slide:
    """python-pptx finds the parts. Their text comes from the XML, as its shapes leave out diagrams and equations."""

    def __init__(self, slide: Any, number: int) -> None:
        self.part, self.number, self.title = slide.part, number, ""
        xml = parse_xml(slide.part.blob)
        body = list(self.shapes(xml.iterfind("cSld/spTree/*")))
        if slide.has_notes_slide:
            for shape in parse_xml(slide.notes_slide.part.blob).iter("sp"):
                if _placeholder(shape) in (None, "body"):
                    body += self.paragraphs(shape, bulleted=False)
        has_text = any(element.tag != SKIP and element.text().strip() for element in body)
        self.is_only_pictures = not has_text and not self.title and xml.find(".//pic") is not None
        # Without a heading, a slide's text would fall under that of the slide before.
        name = self.title or (f"Slide {number}" if has_text and number > 1 else "")
        heading = Element("h2" if number > 1 else "h1", number, children=[TextNode(name, number)])
        content: list[Element | TextNode] = [Element("div", number, children=[element]) for element in (heading, *body)]
        if xml.get("show") in ("0", "false"):
            content = [Element("div", number, children=content, look=Look.HIDDEN)]
        self.element = Element("div", number, children=content)

    def shapes(self, shapes: Iterable[Xml]) -> Iterator[Element]:
        for shape in shapes:
            role = _placeholder(shape)
            if shape.tag in ("grpSp", "Choice", "Fallback"):
                yield from self.shapes(shape)
            elif shape.tag == "AlternateContent":
                yield from self.shapes(shape[:1])
            elif shape.tag == "pic":
                label = shape.find("*/cNvPr")
                yield skipped("" if label is None else label.get("descr", ""), self.number, "image")
            elif shape.tag == "graphicFrame":
                yield from self.graphic(shape)
            elif role in _TITLES and not self.title:
                self.title = _plain(shape)
            elif role in _FURNITURE:
                yield skipped(_plain(shape), self.number, _FURNITURE[role])
            else:
                yield from self.paragraphs(shape, bulleted=role in ("obj", "body"))

    def graphic(self, frame: Xml) -> Iterator[Element]:
        if (table := frame.find(".//tbl")) is not None:
            yield self.table(table)
        elif (chart := frame.find(".//chart")) is not None:
            yield from self.chart(parse_xml(self.part.related_part(chart.get("id")).blob))
        elif (diagram := frame.find(".//relIds")) is not None:
            yield from self.paragraphs(parse_xml(self.part.related_part(diagram.get("dm")).blob), bulleted=True)

    def paragraphs(self, shape: Xml, *, bulleted: bool) -> Iterator[Element]:
        counts: dict[int, int] = {}
        for node in shape.iter("p"):
            element = Element("p", self.number, children=list(self.runs(node)))
            level = int(node.xpath("string(pPr/@lvl)") or 0)
            numbering = node.find("pPr/buAutoNum")
            marked = numbering is not None or node.find("pPr/buChar") is not None
            if element.text().strip() and (marked or (bulleted and node.find("pPr/buNone") is None)):
                counts = {depth: count for depth, count in counts.items() if depth <= level}
                if numbering is not None:
                    counts[level] = counts.get(level, int(numbering.get("startAt", 1)) - 1) + 1
                item = {"aria-level": str(level + 1), "value": str(counts.get(level, ""))}
                listed = Element("li", self.number, item, element.children)
                element = Element("ul" if numbering is None else "ol", self.number, children=[listed])
            yield element

    def runs(self, paragraph: Xml) -> Iterator[Element | TextNode]:
        for node in paragraph.iter("t", "br"):
            run = node.getparent()
            style = None if run is None or node.tag == "br" else run.find("rPr")
            piece: Element | TextNode = Element("br") if node.tag == "br" else TextNode(node.text or "", self.number)
            if style is not None:
                if style.get("strike", "noStrike") != "noStrike":
                    piece = Element("del", self.number, children=[piece])
                if (shift := style.get("baseline", "0")) not in ("0", "0%"):
                    piece = Element("sub" if shift.startswith("-") else "sup", self.number, children=[piece])
                link = self.part.rels.get(style.xpath("string(hlinkClick/@id)"))
                if link and link.is_external:
                    piece = Element("a", self.number, {"href": link.target_ref}, [piece])
            yield piece

    def table(self, table: Xml) -> Element:
        has_header = table.xpath("string(tblPr/@firstRow)") in ("1", "true")
        rows: list[Element | TextNode] = []
        for row in table.iterfind("tr"):
            cells: list[Element | TextNode] = [
                Element(
                    "th" if has_header and not rows else "td",
                    self.number,
                    {"colspan": cell.get("gridSpan", "1"), "rowspan": cell.get("rowSpan", "1")},
                    list(self.paragraphs(cell, bulleted=False)),
                )
                for cell in row.iterfind("tc")
                if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(("1", "true"))
            ]
            rows.append(Element("tr", self.number, children=cells))
        return Element("table", self.number, children=rows)

    def chart(self, chart: Xml) -> Iterator[Element]:
        """Turn a chart into its title and a table of the values that it draws."""
        if (title := chart.find("chart/title")) is not None:
            yield Element("p", self.number, children=[TextNode(_plain(title), self.number)])
        series = list(chart.iter("ser"))
        names = [node.xpath("string(tx//v)") for node in series]
        values = [_points(node, "val|yVal") for node in series]
        labels = {index: label for node in series for index, label in _points(node, "cat|xVal").items()}
        body = [[labels.get(at, ""), *(points.get(at, "") for points in values)] for at in sorted(set().union(*values))]
        rows: list[Element | TextNode] = [
            Element("tr", children=[Element("td" if at else "th", children=[TextNode(c, self.number)]) for c in cells])
            for at, cells in enumerate([["", *names], *body])
        ]
        if body:
            yield Element("table", self.number, children=rows)


def _placeholder(shape: Xml) -> str | None:
    placeholder = shape.find("*/nvPr/ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _plain(shape: Xml) -> str:
    return clean("".join(node.text or "" if node.tag == "t" else " " for node in shape.iter("t", "br", "p")))


def _points(series: Xml, tags: str) -> dict[int, str]:
    points = series.xpath(f"({tags})//pt")
    return {int(point.get("idx", 0)): _short(point.findtext("v", "")) for point in reversed(points)}


def _short(value: str) -> str:
    """Charts store 4.3 as 4.2999999999999998."""
    try:
        return f"{float(value):.15g}" if "." in value and len(value) > 15 else value
    except ValueError:
        return value
