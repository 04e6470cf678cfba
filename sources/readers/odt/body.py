"""OpenDocument's paragraphs, lists and tables as a tree."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field, replace

from sources.readers import word_processors
from sources.readers.docx.package import integer
from sources.readers.odt.numbering import Counter
from sources.readers.odt.package import Package
from sources.readers.odt.runs import DRAWINGS, Runs
from sources.readers.odt.styles import Appearance, Styles
from sources.readers.spans import UNMEANT, Look, clean
from sources.readers.tree import NOTE, SKIP, Element, text_as_read
from sources.readers.word_processors import ListPlace, Remarks
from sources.readers.xml import Xml

_INDEXES = ("table-of-content", "alphabetical-index", "illustration-index", "table-index", "user-index", "object-index")
_NOT_TEXT = ("tracked-changes", "forms", "enhanced-geometry", "table-column", "table-columns")
_HAS_BACKDROP = (
    "boolean(.//graphic-properties[@run-through='background']"
    " | .//page-layout-properties[background-image/@href or @background-color[. != '#ffffff' and . != 'transparent']])"
)
_MOST_REPEATS = 100


@dataclass(frozen=True)
class _Place:
    styles: Styles
    appearance: Appearance = field(default_factory=Appearance)
    is_body: bool = True  # Notes, text boxes and page headers take the number of their paragraph.
    level: int = 0  # of lists


class OdtConverter:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.remarks = Remarks(
            has_tracked_changes=package.body.find("tracked-changes/*") is not None,
            has_backdrop=any(part.xpath(_HAS_BACKDROP) for part in (package.content, package.styles)),
        )
        self.controls = {control.get("id"): control for control in package.body.iterfind("forms//*[@id]")}
        self.title = ""
        self.count = 0
        self.headings = Counter()
        self.lists_by_id: dict[str | None, Counter] = {}
        self.lists_by_style: defaultdict[str | None, Counter] = defaultdict(Counter)  # the latest of each

    def convert(self) -> Element:
        root = Element("div")
        self.furniture("header", root)
        self.blocks(self.package.body, _Place(Styles(self.package.styles, self.package.content)), root)
        self.furniture("footer", root)
        return root

    def furniture(self, kind: str, into: Element) -> None:
        place = _Place(Styles(self.package.styles, self.package.styles), is_body=False)
        parts = self.package.styles.iterfind("master-styles/master-page/*")
        shown = (part for part in parts if str(part.tag).startswith(kind) and part.get("display") != "false")
        elements = (self.aside(part, place, f"page {kind}") for part in shown)
        into.children.extend({element.text(): element for element in elements}.values())

    def aside(self, node: Xml, place: _Place, reason: str = "", look: Look = Look.PLAIN) -> Element:
        element = Element(SKIP if reason else "div", max(1, self.count), {"reason": reason})
        self.blocks(node, place, element)
        return Element("div", element.number, children=[element], look=look)

    def blocks(self, node: Xml, place: _Place, into: Element) -> None:
        for child in node:
            self.block(child, place, into)

    def block(self, node: Xml, place: _Place, into: Element) -> None:
        if node.tag in ("p", "h"):
            self.paragraph(node, place, into, None)
        elif node.tag in DRAWINGS:  # One that is placed on the page hangs from no paragraph.
            (holder := node.makeelement("p")).append(deepcopy(node))
            self.paragraph(holder, replace(place, is_body=False), into, None)
        elif node.tag == "list":
            self.list_(node, place, into, None, None)
        elif node.tag == "table":
            into.children.append(self.table(node, place))
        elif node.tag in _INDEXES:
            into.children.extend(self.aside(body, place, "table of contents") for body in node.iterfind("index-body"))
        elif node.tag == "section":
            is_hidden = node.get("display") == "none" or node.get("is-hidden") == "true"
            inside = replace(place, appearance=place.styles.apply(place.appearance, "section", node.get("style-name")))
            into.children.append(self.aside(node, inside, look=Look.HIDDEN if is_hidden else Look.PLAIN))
        elif node.tag not in _NOT_TEXT:
            self.blocks(node, place, into)

    def paragraph(self, node: Xml, place: _Place, into: Element, item: ListPlace | None) -> None:
        self.count += place.is_body
        element, style = Element("p", max(1, self.count)), place.styles.name_of(node)
        runs = Runs(self.package, place.styles, self.controls, self.remarks, element.number)
        runs.read(node, place.styles.apply(place.appearance, "paragraph", node.get("style-name")), element)
        level = min(integer(node.get("outline-level"), 1), 9) if node.tag == "h" else 0
        is_unnumbered = node.get("is-list-header") == "true" or place.styles.of_paragraph(node, "list-style-name") == ""
        if level and not place.level and not is_unnumbered:
            item = self.headings.count(place.styles.outline, level, node.get("start-value"))
        if style == "title" and place.is_body:
            self.title = self.title or clean(text_as_read(element, UNMEANT))
        if place.level and not (item or level):
            element = word_processors.indented(element, place.level)
        else:
            element = word_processors.shape(element, style, level, item)
        shown = Element("div", element.number, children=[element])
        shown.look = Look.PLAIN if node.find(".//hidden-paragraph[@is-hidden='true']") is None else Look.HIDDEN
        for hanging, look in runs.hanging:
            inside = _Place(place.styles, Appearance(is_on_a_colour=hanging.tag != "note-body"), is_body=False)
            aside = self.aside(hanging, inside, "comment" if hanging.tag == "annotation" else "", look)
            shown.children.append(
                Element(NOTE, aside.number, children=[aside]) if hanging.tag == "note-body" else aside
            )
        into.children.append(shown)

    def list_(self, node: Xml, place: _Place, into: Element, counter: Counter | None, style: str | None) -> None:
        first = next(node.iter("p", "h"), node)
        style = style or node.get("style-name") or place.styles.of_paragraph(first, "list-style-name")
        if counter is None:
            continued = self.lists_by_style[style] if node.get("continue-numbering") == "true" else Counter()
            counter = self.lists_by_id.get(node.get("continue-list", ""), continued)
            self.lists_by_id[node.get("id")] = self.lists_by_style[style] = counter
        inside = replace(place, level=place.level + 1)
        for entry in node:
            is_counted = entry.tag != "list-item"
            for child in entry:
                if child.tag == "list":
                    self.list_(child, inside, into, counter, style)
                elif child.tag in ("p", "h") and not is_counted:
                    own = place.styles.lists.get(entry.get("style-override") or style)
                    self.paragraph(child, inside, into, counter.count(own, inside.level, entry.get("start-value")))
                    is_counted = True
                else:
                    self.block(child, inside, into)

    def table(self, node: Xml, place: _Place) -> Element:
        rows = []
        around = place.styles.apply(place.appearance, "table", node.get("style-name"))
        for source in _rows(node):
            row = Element("tr", look=Look.HIDDEN if source.get("visibility") == "collapse" else Look.PLAIN)
            of_row = place.styles.apply(around, "table-row", source.get("style-name"))
            for member in source.iterfind("table-cell"):
                spans = {
                    "colspan": member.get("number-columns-spanned", ""),
                    "rowspan": member.get("number-rows-spanned", ""),
                }
                appearance = place.styles.apply(of_row, "table-cell", member.get("style-name"))
                for _ in range(min(integer(member.get("number-columns-repeated"), 1), _MOST_REPEATS)):
                    is_header = next(source.iterancestors()).tag == "table-header-rows"
                    row.children.append(cell := Element("th" if is_header else "td", max(1, self.count), spans))
                    self.blocks(member, replace(place, appearance=appearance, level=0), cell)
            rows.append(row)
        return word_processors.table_of(rows)


def _rows(node: Xml) -> list[Xml]:
    return [row for child in node for row in ([child] if child.tag == "table-row" else _rows(child))]
