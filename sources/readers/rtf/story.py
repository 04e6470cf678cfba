"""RTF's paragraphs and tables as a tree."""

import re

from striprtf.striprtf import destinations, specialchars

from sources.language.english.looks import NOT_FILLED_IN
from sources.language.labels import counts_of
from sources.readers import word_processors
from sources.readers.rtf import fields
from sources.readers.rtf.definitions import Definitions
from sources.readers.rtf.formatting import Formatting
from sources.readers.rtf.groups import Control, Group
from sources.readers.rtf.tables import RowDefinition, Table
from sources.readers.spans import BLOTTED_OUT, UNMEANT, Look, clean
from sources.readers.tree import NOTE, SKIP, Element, TextNode, skipped, text_as_read
from sources.readers.word_processors import ListPlace, Remarks

_HEADING = re.compile(r"heading ?([1-9])")
_FURNITURE = {f"{kind}{pages}": f"page {kind}" for kind in ("header", "footer") for pages in ("", "l", "r", "f")}
_SHAPES = frozenset({"shp", "shpgrp", "shpinst", "do", "shppict", "pict", "picprop"})
_BACKGROUND_FILL = "fillColor"
_WHITE = str(0xFFFFFF)


class RtfConverter:
    def __init__(self, root: Group) -> None:
        self.root, self.definitions = root, Definitions(root)
        fills = (_shape_settings(page).get(_BACKGROUND_FILL, _WHITE) for page in root.find_all("background"))
        is_behind = (shape.settings.get("shpfblwtxt") for shape in root.find_all("shpinst"))
        self.remarks = Remarks(has_tracked_changes=False, has_backdrop=any(is_behind) or bool({*fills} - {_WHITE}))
        self.furniture: dict[tuple[str, str], Element] = {}
        self.title = ""
        self.count = 1  # the number of the paragraph in hand

    def convert(self) -> Element:
        body = _Story(self, is_body=True).read(self.root, Formatting())
        headers = [element for (reason, _), element in self.furniture.items() if reason != "page footer"]
        footers = [element for (reason, _), element in self.furniture.items() if reason == "page footer"]
        return Element("div", children=[*headers, body, *footers])


class _Story:
    """The body, or a note, text box or page header, which takes the number of its paragraph."""

    def __init__(self, file: RtfConverter, *, is_body: bool = False, is_on_a_shape: bool = False) -> None:
        self.file, self.definitions, self.remarks = file, file.definitions, file.remarks
        self.is_body, self.is_on_a_shape = is_body, is_on_a_shape
        self.root = Element("div", file.count)
        self.tables: list[Table] = []  # those that are open, the outermost first
        self.row = RowDefinition()
        self.ordinals: dict[tuple[int, int], int] = {}  # the last, by list and level
        self.paragraph = Element("p", file.count)
        self.marker: str | None = None  # the bullet or number of the paragraph in hand
        self.after: list[Element] = []  # notes and boxes that hang from it
        self.latest = Formatting()  # that of its text

    def read(self, group: Group, formatting: Formatting) -> Element:
        self.walk(group, formatting)
        if self.paragraph.children or self.after:
            self.end_paragraph(self.latest, self.latest.table_depth)
        self.holder_at(0)
        return self.root

    def walk(self, group: Group, formatting: Formatting) -> None:
        for item in group.items:
            if isinstance(item, Group):
                self.group(item, formatting.copy())
            elif isinstance(item, Control):
                self.control(item, formatting)
            else:
                self.write(self.definitions.as_shown(item, formatting.text.get("f")), formatting)

    def control(self, control: Control, formatting: Formatting) -> None:
        match control.word:
            case "par" | "sect" if not formatting.text.get("deleted"):
                self.end_paragraph(formatting, formatting.table_depth)
            case "cell" | "nestcell":
                self.end_paragraph(formatting, 1 if control.word == "cell" else max(2, formatting.table_depth))
                self.tables[-1].end_cell()
            case "row" | "nestrow":
                self.holder_at(1 if control.word == "row" else max(2, len(self.tables)))
                self.tables[-1].end_row(self.row)
            case "trowd":
                self.row = RowDefinition()
            case "line" if self.paragraph.children:
                self.paragraph.children.append(Element("br", self.paragraph.number))
            case "revised" | "deleted":
                self.remarks.notes[:] = [word_processors.TRACKED_CHANGES]
                formatting.follow(control)
            case word if word in specialchars:
                self.write("-" if word == "_" else specialchars[word], formatting)
            case _:
                formatting.follow(control)
                self.row.follow(control)

    def group(self, group: Group, formatting: Formatting) -> None:
        match name := group.name:
            case "listtext" | "pntext":
                (marker := _Story(self.file)).walk(group, Formatting())
                self.marker = clean(marker.paragraph.text())
            case "field":
                self.field(group, formatting)
            case "mmath" | "moMath" | "moMathPara":
                self.write(fields.equation(group, self.definitions), formatting)
            case "footnote" | "shptxt" | "dptxbxtext" | "annotation":
                self.hang(group, formatting)
            case _ if name in _FURNITURE:
                story = _Story(self.file).read(group, Formatting())
                self.add_furniture(_FURNITURE[name], story)
            case _ if name in _SHAPES:
                self.shape(group, formatting)
            case "object" if not formatting.look_of("", follows_text=False) & UNMEANT:
                is_an_equation = any("Equation" in each.text() for each in group.find_all("objclass"))
                self.remarks.holds.append(
                    word_processors.OLD_EQUATION if is_an_equation else word_processors.EMBEDDED_OBJECT
                )
            case "nonshppict":  # It repeats a picture, for older programs.
                pass
            case "nesttableprops":
                outer = self.row
                self.walk(group, formatting)
                self.row = outer
            case "upr":  # It has its text twice, the second time in Unicode.
                for unicode in group.find_all("ud"):
                    self.walk(unicode, formatting)
            case _ if not group.is_optional and name not in destinations:
                self.walk(group, formatting)

    def write(self, text: str, formatting: Formatting) -> None:
        if formatting.text.get("deleted"):
            return
        self.latest, number = formatting, self.paragraph.number
        look = formatting.look_of(text, follows_text=bool(self.paragraph.children))
        if formatting.is_blotted_out(self.definitions):
            look |= BLOTTED_OUT
        if text.strip() and formatting.is_white_on_white(self.definitions) and not self.may_be_coloured(formatting):
            look |= self.remarks.look_of_white_text()
        into = self.paragraph
        if formatting.link:
            last = into.children[-1] if into.children else None
            if not (isinstance(last, Element) and last.attributes.get("href") == formatting.link):
                into.children.append(last := Element("a", number, {"href": formatting.link}))
            into = last
        node = TextNode(text, number)
        bold = Element("b", number, children=[node]) if formatting.text.get("b") else None
        word_processors.with_look(into, look).children.append(bold or node)

    def may_be_coloured(self, formatting: Formatting) -> bool:
        if formatting.table_depth == 1:
            at = len(self.tables[0].cells) if self.tables else 0
            return self.is_on_a_shape or self.definitions.is_a_fill(self.row.cell(at).get("clcbpat"))
        return self.is_on_a_shape or formatting.table_depth > 1  # An inner row is defined only after its text.

    def field(self, field: Group, formatting: Formatting) -> None:
        instruction = "".join(each.text(self.definitions.encoding) for each in field.find_all("fldinst")[:1])
        shown = word_processors.sign_of_field(instruction) or fields.shown_by_form(field, self.definitions)
        if shown is None:
            formatting.link = word_processors.field_target(instruction) or formatting.link
            self.walk(field, formatting)
        else:
            self.write(shown or NOT_FILLED_IN, formatting)

    def hang(self, group: Group, formatting: Formatting) -> None:
        """What is written after the paragraph is as hidden or as struck as the text that it hangs from."""
        if formatting.text.get("deleted"):
            return
        story = _Story(self.file, is_on_a_shape=group.name in ("shptxt", "dptxbxtext")).read(group, Formatting())
        story.look = formatting.look_of("", follows_text=False) & UNMEANT
        story.tag = NOTE if group.name == "footnote" else "div"
        self.after.append(_set_aside(story, "comment") if group.name == "annotation" else story)

    def shape(self, shape: Group, formatting: Formatting) -> None:
        settings = _shape_settings(shape) if shape.name in ("shpinst", "picprop") else {}
        if description := settings.get("wzDescription"):
            self.after.append(skipped(description, self.paragraph.number, "image"))
        if lettering := settings.get("gtextUNICODE"):
            art = Element("p", self.paragraph.number, children=[TextNode(lettering, self.paragraph.number)])
            if self.is_body:
                self.after.append(art)
            else:
                art.look = Look.WATERMARK
                self.file.furniture["watermark", lettering] = art
        for inner in shape.groups():
            self.group(inner, formatting)

    def add_furniture(self, reason: str, story: Element) -> None:
        self.file.furniture.setdefault((reason, story.text()), _set_aside(story, reason))

    def end_paragraph(self, formatting: Formatting, table_depth: int) -> None:
        settings = formatting.paragraph
        style = self.definitions.styles.get(settings.get("s", 0), "")
        level = int(named[1]) if (named := _HEADING.fullmatch(style)) else settings.get("outlinelevel", 9) + 1
        if style == "title" and self.is_body:
            self.file.title = self.file.title or clean(text_as_read(self.paragraph, UNMEANT))
        shaped = word_processors.shape(self.paragraph, style, level if 0 < level <= 9 else 0, self.place(settings))
        self.holder_at(table_depth).children += [shaped, *self.after]
        self.file.count += self.is_body
        self.paragraph, self.marker, self.after = Element("p", self.file.count), None, []

    def place(self, settings: dict[str, int]) -> ListPlace | None:
        """Each item brings the number that it shows, for programs that cannot count."""
        if self.marker == "" or not (self.marker or settings.get("ls")):
            return None
        key = (settings.get("ls", 0), min(max(settings.get("ilvl", 0), 0), 8))
        if self.marker in (None, "o") or not (values := [count.value for count in counts_of(self.marker or "")]):
            return ListPlace(key[1] + 1, None)
        following = self.ordinals.get(key, 0) + 1
        self.ordinals[key] = following if following in values else min(values)  # "(i)" is the first or the ninth.
        return ListPlace(key[1] + 1, self.ordinals[key], self.marker or "")

    def holder_at(self, table_depth: int) -> Element:
        """Open or end tables until so many are open. Returns what a paragraph then goes into."""
        while len(self.tables) > table_depth:
            table = self.tables.pop().finish()
            (self.tables[-1].cell if self.tables else self.root).children.append(table)
        self.tables += (Table() for _ in range(table_depth - len(self.tables)))
        return self.tables[-1].cell if self.tables else self.root


def _set_aside(story: Element, reason: str) -> Element:
    return Element("div", story.number, children=[Element(SKIP, story.number, {"reason": reason}, [story])])


def _shape_settings(shape: Group) -> dict[str, str]:
    pairs = (setting.groups() for setting in shape.find_all("sp"))
    return {pair[0].text().strip(): pair[1].text().strip() for pair in pairs if len(pair) > 1}
