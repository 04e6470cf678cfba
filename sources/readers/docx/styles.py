"""What a paragraph inherits: its style's properties, and its number in a list."""

import re
from collections import defaultdict
from typing import NamedTuple

from sources.readers.docx.package import Package, integer, is_on, value
from sources.readers.xml import Xml

_HEADING = re.compile(r"heading ?([1-9])")
_LIST_STYLE = re.compile(r"list (?:bullet|number|continue) ([2-9])")
_LONGEST_CHAIN = 20


class ListPlace(NamedTuple):
    level: int
    ordinal: int | None


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {
            style.get("styleId"): style for part in package.related("styles") for style in part.root.iter("style")
        }
        self._inherited: dict[tuple[str | None, str, str], str | None] = {}
        defaults = (name for name, style in self._styles.items() if is_on(style.get("default")))
        self.default = next((name for name in defaults if self._styles[name].get("type") == "paragraph"), None)

    def name(self, style: str | None) -> str:
        return (value(self._styles.get(style), "name") or style or "").lower()

    def inherited(self, style: str | None, path: str, attribute: str = "val") -> str | None:
        if (style, path, attribute) not in self._inherited:
            values = (value(node, path, attribute) for node in self._chain(style))
            self._inherited[style, path, attribute] = next((found for found in values if found is not None), None)
        return self._inherited[style, path, attribute]

    def of_paragraph(self, paragraph: Xml, path: str) -> str | None:
        own = value(paragraph, f"pPr/{path}")
        return self.inherited(value(paragraph, "pPr/pStyle"), f"pPr/{path}") if own is None else own

    def heading_level(self, paragraph: Xml) -> int:
        if named := _HEADING.fullmatch(self.name(value(paragraph, "pPr/pStyle"))):
            return int(named[1])
        level = integer(self.of_paragraph(paragraph, "outlineLvl"), 9) + 1
        return level if level <= 9 else 0

    def marks_first_row(self, style: str | None) -> bool:
        return any(node.find("tblStylePr[@type='firstRow']") is not None for node in self._chain(style))

    def shades_cells(self, style: str | None) -> bool:
        return any(node.find(".//shd") is not None for node in self._chain(style))

    def _chain(self, style: str | None) -> list[Xml]:
        chain: list[Xml] = []
        while style and style in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[style])
            style = value(chain[-1], "basedOn")
        return chain


class Numbering:
    """Word stores no numbers: they come from counting the paragraphs of each list in order."""

    def __init__(self, package: Package, styles: Styles) -> None:
        roots = [part.root for part in package.related("numbering")]
        self._styles = styles
        self._lists = {node.get("numId"): node for root in roots for node in root.iter("num")}
        self._abstracts = {node.get("abstractNumId"): node for root in roots for node in root.iter("abstractNum")}
        self._counters: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def count(self, paragraph: Xml) -> ListPlace | None:
        identifier = self._styles.of_paragraph(paragraph, "numPr/numId")
        if not identifier or identifier == "0":
            return None
        depth = min(integer(self._styles.of_paragraph(paragraph, "numPr/ilvl"), 0), 8)
        level = depth + 1 if depth else self.styled_level(paragraph)
        instance = self._lists.get(identifier)
        family = value(instance, "abstractNumId")
        override, abstract = f"lvlOverride[@ilvl='{depth}']", self._abstracts.get(family)
        if link := value(abstract, "numStyleLink"):
            linked = self._lists.get(self._styles.inherited(link, "pPr/numPr/numId"))
            abstract = self._abstracts.get(value(linked, "abstractNumId"))

        def setting(name: str) -> str | None:
            return value(instance, f"{override}/lvl/{name}") or value(abstract, f"lvl[@ilvl='{depth}']/{name}")

        counters = self._counters[family]
        for deeper in range(depth + 1, 9):
            counters.pop(deeper, None)
        counters[depth] = counters[depth] + 1 if depth in counters else integer(setting("start"), 1)
        if (identifier, depth) not in self._started:
            self._started.add((identifier, depth))
            counters[depth] = integer(value(instance, f"{override}/startOverride"), counters[depth])
        return ListPlace(level, None if setting("numFmt") in (None, "bullet", "none") else counters[depth])

    def styled_level(self, paragraph: Xml) -> int:
        """A style such as List Bullet 2 is a list of its own that only looks nested."""
        styled = _LIST_STYLE.fullmatch(self._styles.name(value(paragraph, "pPr/pStyle")))
        return int(styled[1]) if styled else 1
