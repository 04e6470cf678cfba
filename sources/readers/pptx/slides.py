"""One slide as a tree: its title, text, tables, charts, diagrams and notes."""

from collections.abc import Iterable, Iterator
from typing import Any

from sources.readers.docx.equations import linear
from sources.readers.looks import reason_to_skip
from sources.readers.options import Options
from sources.readers.pptx.backdrop import Backdrop
from sources.readers.pptx.charts import chart_rows, title_of
from sources.readers.pptx.layout import Box, Layout
from sources.readers.spans import BLOTTED_OUT, UNMEANT, Look, clean
from sources.readers.symbols import as_shown, is_symbolic
from sources.readers.tree import PANEL, SKIP, Element, TextNode, skipped, text_as_read
from sources.readers.xml import Xml, parse_xml

_FURNITURE = {"ftr": "page footer", "dt": "page footer", "hdr": "page header", "sldNum": "page number"}
_TITLES = ("title", "ctrTitle")
_ON = ("1", "true")
_BLACK = (("000000",), ("black",), ("tx1",))


class Slide:
    def __init__(self, slide: Any, number: int, page: Box, options: Options) -> None:
        self.part, self.number, self.layout, self.options = slide.part, number, Layout(slide, page), options
        self.heading = Element("h2" if number > 1 else "h1", number)
        self.holds: list[str] = []
        xml = parse_xml(slide.part.blob)
        self.backdrop = Backdrop(slide, xml, self.layout)
        look = Look.HIDDEN if xml.get("show") in ("0", "false") else Look.PLAIN
        shapes = self.layout.in_reading_order(xml.findall("cSld/spTree/*"))
        visible = [shape for shape in shapes if not self.is_hidden(shape)]
        titles = (shape for shape in xml.iter("sp") if _placeholder(shape) in _TITLES and _plain(shape))
        self.title_shape = next((s for s in titles if not self.is_hidden(s)), self.layout.drawn_title(visible))
        body = list(self.shapes(shapes, look))
        notes = Element("div", number, look=Look.HIDDEN)
        if slide.has_notes_slide:
            for shape in parse_xml(slide.notes_slide.part.blob).iter("sp"):
                if _placeholder(shape) in (None, "body"):
                    notes.children += self.paragraphs(shape, bulleted=False)
        if any(element.tag in ("ul", "ol") for element in body):
            self.heading.tag = "h2"  # It is no cover, so its title does not stand over the other slides.
        self.has_notes = bool(notes.text().strip())
        self.title = clean(text_as_read(self.heading, UNMEANT))
        has_text = any(element.tag != SKIP and element.text().strip() for element in body)
        is_untitled = not self.heading.children and not reason_to_skip(look, options)
        self.is_only_pictures = not has_text and not look and xml.find(".//pic") is not None
        # Without a heading, a slide's text would fall under that of the slide before.
        if is_untitled and number > 1 and (has_text or (self.has_notes and options.with_hidden)):
            self.heading.children.append(TextNode(f"Slide {number}", number))
        content = [Element("div", number, children=[element]) for element in (self.heading, *body, notes)]
        self.element = Element("div", number, children=[*content], look=look)

    def shapes(self, shapes: Iterable[Xml], look: Look) -> Iterator[Element]:
        """`look` is that of the slide or group in which the shapes stand."""
        shapes = list(shapes)
        shown = [each for each in shapes if each is not self.title_shape and not self.is_hidden(each)]
        labels = self.layout.under_labels([each for each in shown if _placeholder(each) not in _FURNITURE])
        headed = {shape for column in labels.values() for shape in column}
        for shape in shapes:
            if shape in headed:
                continue
            if shape in labels:
                yield self.column(shape, labels[shape], look)
            elif self.is_hidden(shape):
                for element in self.shape(shape, Look.HIDDEN):
                    yield Element("div", self.number, children=[element], look=Look.HIDDEN)
            else:
                yield from self.shape(shape, look)

    def column(self, label: Xml, shapes: list[Xml], look: Look) -> Element:
        name = Element("div", children=[*self.paragraphs(label, bulleted=False)])
        parts = [Element("div", self.number, children=[part]) for shape in shapes for part in self.shape(shape, look)]
        return Element(PANEL, self.number, {"label": clean(text_as_read(name, UNMEANT))}, [*parts])

    def is_hidden(self, shape: Xml) -> bool:
        return shape.xpath("string(*/cNvPr/@hidden)") in _ON or self.layout.is_off_the_slide(shape)

    def shape(self, shape: Xml, look: Look) -> Iterator[Element]:
        role, is_read = _placeholder(shape), not reason_to_skip(look, self.options)
        if shape.tag in ("grpSp", "Choice", "Fallback"):
            yield from self.shapes(shape, look)
        elif shape.tag == "AlternateContent":
            yield from self.shapes(shape[:1], look)
        elif shape.tag == "pic":
            yield skipped(shape.xpath("string(*/cNvPr/@descr)"), self.number, "image")
        elif shape.tag == "graphicFrame":
            yield from (found := list(self.graphic(shape)))
            if is_read and not found and shape.xpath(".//chart | .//oleObj[not(@showAsIcon = 1)]"):
                self.holds.append(f"A chart or an embedded object on slide {self.number} was not read.")
        elif shape is self.title_shape and is_read:
            for paragraph in shape.iter("p"):
                self.heading.children += [*self.runs(paragraph), TextNode(" ", self.number)]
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
        for run in paragraph:
            if run.tag == "br":
                yield Element("br")
            elif run.tag == "m":
                yield TextNode(linear(run, _text), self.number)
            elif run.tag == "AlternateContent" and len(run):
                yield from self.runs(run[0])
            elif run.tag in ("r", "fld"):
                look = _look(run) | (Look.HIDDEN if self.backdrop.hides(run) else Look.PLAIN)
                piece = Element("span", self.number, children=[TextNode(_text(run), self.number)], look=look)
                link = self.part.rels.get(run.xpath("string(rPr/hlinkClick/@id)"))
                is_linked = link and link.is_external
                yield Element("a", self.number, {"href": link.target_ref}, [piece]) if is_linked else piece

    def table(self, table: Xml) -> Element:
        has_header = table.xpath("string(tblPr/@firstRow)") in _ON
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
                if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(_ON)
            ]
            rows.append(Element("tr", self.number, children=cells))
        return Element("table", self.number, children=rows)

    def chart(self, chart: Xml) -> Iterator[Element]:
        rows: list[Element | TextNode] = [
            Element("tr", children=[Element("td" if at else "th", children=[TextNode(c, self.number)]) for c in cells])
            for at, cells in enumerate(chart_rows(chart))
        ]
        if rows:
            yield Element("p", self.number, children=[TextNode(title_of(chart.find("chart")), self.number)])
            yield Element("table", self.number, children=rows)


def _placeholder(shape: Xml) -> str | None:
    placeholder = shape.find("*/nvPr/ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _plain(shape: Xml) -> str:
    return clean("".join(node.text or "" if node.tag == "t" else " " for node in shape.iter("t", "br", "p")))


def _text(run: Xml) -> str:
    """A run has one font for letters, and another for the signs that were inserted as symbols."""
    letters, signs = (run.xpath(f"string(rPr/{kind}/@typeface)") for kind in ("latin", "sym"))
    text = run.findtext("t", "")
    if not is_symbolic(signs):
        return as_shown(text, letters)
    return "".join(as_shown(each, signs if "\uf000" <= each <= "\uf0ff" else letters) for each in text)


def _look(run: Xml) -> Look:
    look = Look.PLAIN if run.xpath("string(rPr/@strike)") in ("", "noStrike") else Look.STRUCK
    if (shift := run.xpath("string(rPr/@baseline)")) not in ("", "0", "0%"):
        look |= Look.LOWERED if shift.startswith("-") else Look.RAISED
    return look | BLOTTED_OUT if _is_blotted_out(run) else look


def _is_blotted_out(run: Xml) -> bool:
    """Whether it has the colour of its highlight, or else of its own shape or cell."""
    own, highlight = _colour(run, "rPr/solidFill"), _colour(run, "rPr/highlight")
    if highlight:
        return highlight == (own or _BLACK[0])
    return bool(own) and own == _colour(run, "../../../*[self::spPr or self::tcPr]/solidFill")


def _colour(run: Xml, path: str) -> tuple[str, ...]:
    """Its name or code, and then any shading of it."""
    colour = tuple(value.lower() for value in run.xpath(f"{path}//@val"))
    return _BLACK[0] if colour in _BLACK else colour
