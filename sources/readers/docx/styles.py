"""What a paragraph inherits: its style's properties, and its number in a list."""

import re

from sources.readers.docx.package import Package, integer, is_on, value
from sources.readers.xml import Xml

_HEADING = re.compile(r"heading ?([1-9])")
_LONGEST_CHAIN = 20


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
