"""How a run of Word's text appears, from its own properties and from its styles."""

import re

from sources.readers import symbols
from sources.readers.docx.package import is_on, value
from sources.readers.docx.styles import Styles
from sources.readers.spans import BLOTTED_OUT, Look
from sources.readers.xml import Xml

_SHIFTS = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
_POSITION = re.compile(r"(-?\d{1,4}(?:\.\d{1,4})?)(pt)?")
_LEAST_SHIFT = 2  # In points. Less only lines text up.
_LONGEST_SHIFTED = 6  # Longer text is moved for the layout's sake.
_NO_FILL = (None, "auto", "FFFFFF", "ffffff")


class Appearance:
    def __init__(self, run: Xml, paragraph_style: str | None, styles: Styles) -> None:
        self._run, self._styles = run, styles
        self._own = {node.tag: node for node in run.iterfind("rPr/*")}
        self._inherits = (value(run, "rPr/rStyle"), paragraph_style or styles.default)

    @property
    def is_bold(self) -> bool:
        return is_on(self._setting("b"))

    @property
    def look(self) -> Look:
        look = _SHIFTS.get(self._setting("vertAlign") or "") or self._moved()
        if is_on(self._setting("strike")) or is_on(self._setting("dstrike")):
            look |= Look.STRUCK
        if self._is_blotted_out():
            look |= BLOTTED_OUT
        return look | Look.HIDDEN if is_on(self._setting("vanish")) else look

    @property
    def is_white_on_white(self) -> bool:
        if (self._setting("color") or "").upper() != "FFFFFF":
            return False
        if self._setting("highlight") not in (None, "none", "white") or self._setting("shd", "fill") not in _NO_FILL:
            return False
        if self._styles.inherited(self._inherits[1], "pPr/shd", "fill") not in _NO_FILL:
            return False
        return not any(map(self._may_be_coloured, self._run.iterancestors()))

    def as_shown(self, text: str) -> str:
        font = self._setting("rFonts", "ascii") or self._setting("rFonts", "hAnsi") or ""
        if symbols.is_symbolic(font) or text.isascii():
            return symbols.as_shown(text, font)
        # Word takes a sign from whichever of a run's fonts has it.
        fonts = (self._setting("rFonts", script) or "" for script in ("hAnsi", "eastAsia", "cs"))
        font = next(filter(symbols.is_symbolic, fonts), "")
        return "".join(symbols.as_shown(each, font) if "\uf000" < each < "\uf100" else each for each in text)

    def _setting(self, name: str, attribute: str = "val") -> str | None:
        if name in self._own and (attribute == "val" or attribute in self._own[name].attrib):
            return self._own[name].get(attribute, "")
        inherited = (self._styles.inherited(style, f"rPr/{name}", attribute) for style in self._inherits)
        return next((found for found in inherited if found is not None), None)

    def _is_blotted_out(self) -> bool:
        """Word turns automatic text white on dark shading, but leaves it black under a highlight."""
        ink, highlight = (self._setting("color") or "auto").lower(), self._setting("highlight")
        if highlight not in (None, "none"):
            return highlight == "black" and ink in ("auto", "000000")
        if ink in _NO_FILL:
            return False
        around = self._run.xpath("ancestor::p[1]/pPr/shd/@fill | ancestor::tc[1]/tcPr/shd/@fill")
        fills = (self._setting("shd", "fill"), *reversed(around))
        return ink == next((fill.lower() for fill in fills if fill and fill != "auto"), None)

    def _moved(self) -> Look:
        """Some authors raise an exponent by hand."""
        if not (position := _POSITION.fullmatch(self._setting("position") or "")):
            return Look.PLAIN
        points, before = float(position[1]) / (1 if position[2] else 2), self._run.getprevious()
        is_short = len(self._run.findtext("t", "").strip()) <= _LONGEST_SHIFTED
        follows_text = before is not None and before.tag == "r" and value(before, "rPr/position") != position[0]
        if abs(points) < _LEAST_SHIFT or not (is_short and follows_text):
            return Look.PLAIN
        return Look.RAISED if points > 0 else Look.LOWERED

    def _may_be_coloured(self, holder: Xml) -> bool:
        if holder.tag == "txbxContent":
            return True
        if holder.tag not in ("p", "tc", "tbl"):
            return False
        if holder.tag == "tbl" and self._styles.shades_cells(value(holder, "tblPr/tblStyle")):
            return True
        shading = holder.find(f"{holder.tag!s}Pr/shd")
        return shading is not None and (shading.get("fill") not in _NO_FILL or shading.get("val") == "solid")
