"""What lies behind a slide's text. White text is hidden only where that is surely white."""

from functools import cached_property
from typing import Any

from sources.readers.pptx.layout import Layout
from sources.readers.xml import Xml, parse_xml

_WHITE = (["FFFFFF"], ["ffffff"], ["bg1"], ["white"])
_FILLS = "*[self::solidFill or self::gradFill or self::blipFill or self::pattFill or self::grpFill]"
_PAINTED = f"self::pic or self::graphicFrame or self::grpSp or self::AlternateContent or style or spPr/{_FILLS}"


class Backdrop:
    def __init__(self, slide: Any, xml: Xml, layout: Layout) -> None:
        self._slide, self._xml, self._layout = slide, xml, layout

    def hides(self, run: Xml) -> bool:
        if run.xpath("rPr/solidFill//@val") not in _WHITE or run.xpath("rPr/highlight | rPr/ln/solidFill"):
            return False
        shape = next(iter(run.xpath("ancestor::*[parent::spTree]")), None)
        if shape is None or not (box := self._layout.box(shape)) or not self._is_blank:
            return False
        is_an_unfilled_cell = run.xpath("ancestor::tc/tcPr/noFill") and not shape.xpath(f".//tblPr/{_FILLS}")
        if shape.xpath(_PAINTED) and not is_an_unfilled_cell:
            return False
        others = (self._layout.box(each) for each in shape.xpath(f"preceding-sibling::*[{_PAINTED}]"))
        return all(other and not other.meets(box) for other in others)

    @cached_property
    def _is_blank(self) -> bool:
        """Whether the slide's background is white, and its layout and master paint nothing on it."""
        layout = self._slide.slide_layout
        templates = [parse_xml(each.part.blob) for each in (layout, layout.slide_master)]
        if any(each.xpath(f"cSld/spTree/*[{_PAINTED}]") for each in templates):
            return False
        levels = [self._xml, *templates]
        if any(each.xpath("(clrMap | */overrideClrMapping)[@bg1 != 'lt1']") for each in levels):
            return False
        backgrounds = (found for each in levels for found in each.iterfind("cSld/bg"))
        background = next(backgrounds, None)
        return background is None or background.xpath("(bgPr/solidFill | bgRef[@idx = 1001])//@val") in _WHITE
