"""Gives each element of a page the look that its styles give it in a browser."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sources.readers import symbols
from sources.readers.html.sheets import Style, links_to_a_sheet, styles_of
from sources.readers.options import Options
from sources.readers.spans import BLOTTED_OUT, Look
from sources.readers.tree import BLOCKS, CELLS, ROW_GROUPS, Element, TextNode

_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,6})(px|pt|r?em|ex|%)?")
_PIXELS = {"": 1.0, "px": 1.0, "pt": 4 / 3, "em": 16.0, "rem": 16.0, "ex": 8.0, "%": 0.16}
_WHITE = re.compile(r"white|#fff(?:fff)?|rgb\(255, ?255, ?255\)")
_UNSEEN = re.compile(rf"{_WHITE.pattern}|transparent|rgba\([\d, ]+, ?0\)")  # On a white page.
_BLACK = re.compile(r"black|windowtext|#000(?:000)?|rgb\(0, ?0, ?0\)")
_NO_BACKGROUND = re.compile(rf"(?:{_WHITE.pattern}|transparent|none|inherit|initial)?")
_BOLD = ("bold", "bolder", "600", "700", "800", "900")
_SHIFTS = {"super": Look.RAISED, "sub": Look.LOWERED}
_LEAST_SHIFT = 3  # In pixels. Less only lines text up.
_LONGEST_SHIFTED = 6  # Longer text is moved for the layout's sake.
_OFF_THE_PAGE = -999
_ON_ITS_OWN = ("block", "flex", "grid", "list-item", "table-cell")
_TITLE_SIZE = 28  # In pixels.
_NUMBERING = re.compile(r"\b(?:(lower|upper)-(alpha|latin|roman)|decimal)\b")
_COUNTER = re.compile(r"counters?\([^()]*\)")
_NEVER_SHOWN = ("template", "noscript")


class _Inherited(NamedTuple):
    font: str = ""
    colour: str = ""
    fill: str = ""  # The nearest background. It is empty if that is not known.
    is_tiny: bool = False
    has_backdrop: bool = False

    @property
    def look(self) -> Look:
        if self.is_tiny or (_UNSEEN.fullmatch(self.colour) and not self.has_backdrop):
            return Look.HIDDEN
        is_black_on_black = _BLACK.fullmatch(self.colour) and _BLACK.fullmatch(self.fill)
        return BLOTTED_OUT if is_black_on_black else Look.PLAIN


def apply(root: Element, options: Options, linked_sheet: Callable[[str], str] | None) -> list[str]:
    """Returns the holds for what could not be interpreted."""
    styles, holds = styles_of(root, linked_sheet), []

    def visit(element: Element, inherited: _Inherited) -> None:
        style = styles.get(element, {})
        inherited = _inherit(inherited, element, style)
        _give_look(element, style, options)
        _give_numbering(element, style)
        for at, child in enumerate(element.children):
            if isinstance(child, Element):
                if child.tag not in BLOCKS and at and child in styles:
                    child.look |= _moved(child, styles[child], element.children[at - 1], styles)
                visit(child, inherited)
            elif child.text.strip():
                shown = child._replace(text=symbols.as_shown(child.text, inherited.font))
                if shown.text.count(symbols.UNKNOWN) > child.text.count(symbols.UNKNOWN):
                    holds.append(symbols.UNKNOWN_SIGNS)
                look = inherited.look
                element.children[at] = Element("span", child.number, {}, [shown], look) if look else shown
        _keep_apart(element, style)

    # A stylesheet that is not at hand may put any colour behind the text.
    visit(root, _Inherited(has_backdrop=not linked_sheet and any(map(links_to_a_sheet, root.elements()))))
    return holds


def _inherit(inherited: _Inherited, element: Element, style: Style) -> _Inherited:
    attributes = element.attributes
    if not (style or attributes):
        return inherited
    fonts = style.get("font-family") or attributes.get("face")
    colour = style.get("color") or attributes.get("color", "").lower()
    backdrops = [style.get(name, "") for name in ("background", "background-image")]
    backdrops += [attributes.get(name, "").lower() for name in ("bgcolor", "background")]
    is_laid_over = style.get("position") in ("absolute", "fixed")
    size = _pixels(style.get("font-size", ""))
    own_fill = next(filter(None, backdrops), "")
    is_a_highlight = own_fill and element.tag in ("span", "font", "mark")
    if is_a_highlight and not (colour or inherited.colour or inherited.has_backdrop):
        colour = "black"
    return _Inherited(
        fonts.partition(",")[0].strip("'\" ") if fonts else inherited.font,
        colour or inherited.colour,
        own_fill or ("" if is_laid_over else inherited.fill),
        size is not None and size <= 1 if "font-size" in style else inherited.is_tiny,
        inherited.has_backdrop or is_laid_over or not all(map(_NO_BACKGROUND.fullmatch, backdrops)),
    )


def _give_look(element: Element, style: Style, options: Options) -> None:
    is_removed = style.get("display") == "none" or "hidden" in element.attributes or element.tag in _NEVER_SHOWN
    # A page that hides all of itself does so until its script has run.
    if (is_removed or _is_invisible(style)) and element.tag not in ("#root", "html", "body", "main"):
        element.look |= Look.PLAIN if element.contains("main") else Look.HIDDEN
    if is_removed and element.tag in CELLS and not options.with_hidden:
        element.tag = "div"  # The cells after it move up.
    if "line-through" in style.get("text-decoration", ""):
        element.look |= Look.STRUCK
    if element.tag not in BLOCKS:
        element.look |= _SHIFTS.get(style.get("vertical-align", ""), Look.PLAIN)
    size = style.get("font-size", "")
    if size.endswith(("pt", "px")) and (_pixels(size) or 0) >= _TITLE_SIZE and element.tag in ("p", "span", "font"):
        element.bold = True  # Large type makes a heading as bold type does.
    elif (weight := style.get("font-weight", "inherit")) != "inherit":
        element.bold = weight in _BOLD
        if element.tag in ("span", "font", "b", "strong"):
            element.tag = "b" if element.bold else "span"


def _give_numbering(element: Element, style: Style) -> None:
    """A style may letter a list, or write a counter of its own before each item."""
    if element.tag not in ("ol", "ul", "li"):
        return
    counters = _COUNTER.findall(style.get("marker", ""))
    if numbering := _NUMBERING.search(f"{counters[-1]} decimal" if counters else style.get("list-style", "")):
        first = {"roman": "i", None: "1"}.get(numbering[2], "a")
        element.attributes["type"] = first.upper() if numbering[1] == "upper" else first
        element.tag = "ol" if element.tag == "ul" else element.tag


def _keep_apart(element: Element, style: Style) -> None:
    """A style may put pieces on lines or in boxes of their own, with no space between them in the source."""
    display, space = style.get("display", ""), TextNode(" ", element.number)
    if display.endswith(("flex", "grid")) and element.tag not in ("table", "tr", *ROW_GROUPS):
        element.children = [node for child in element.children for node in _spaced(child)]
    if display in _ON_ITS_OWN and element.tag not in BLOCKS and element.children:
        element.children = [space, *element.children, space._replace(number=element.children[-1].number)]


def _spaced(node: Element | TextNode) -> list[Element | TextNode]:
    return [TextNode(" ", node.number), node] if isinstance(node, Element) else [node]


def _is_invisible(style: Style) -> bool:
    if not style:
        return False
    fades_in = style.keys() & {"transition", "animation", "transform"}
    offsets = (style.get("text-indent", ""), *(style.get(side, "") for side in ("left", "top") if "position" in style))
    return (
        style.get("visibility") in ("hidden", "collapse")
        or (_pixels(style.get("opacity", "")) == 0 and not fades_in)
        or any((_pixels(offset) or 0) <= _OFF_THE_PAGE for offset in offsets)
    )


def _moved(element: Element, style: Style, before: Element | TextNode, styles: dict[Element, Style]) -> Look:
    """Converters raise an exponent by a distance, or align small text with the top of the line."""
    rise = _rise(style)
    if abs(rise) < _LEAST_SHIFT or len(element.text().strip()) > _LONGEST_SHIFTED:
        return Look.PLAIN
    if isinstance(before, Element) and rise == _rise(styles.get(before, {})):
        return before.look & (Look.RAISED | Look.LOWERED)
    return Look.RAISED if rise > 0 else Look.LOWERED


def _rise(style: Style) -> float:
    alignment, size = style.get("vertical-align", ""), style.get("font-size", "")
    is_smaller = "small" in size or (size.endswith(("%", "em")) and (_pixels(size) or 16) < 14)
    if alignment in ("top", "text-top") and is_smaller:
        return _LEAST_SHIFT
    if style.get("position") == "relative" and style.keys() & {"top", "bottom"}:
        return -(_pixels(style.get("top", "")) or 0) or _pixels(style.get("bottom", "")) or 0
    return _pixels(alignment) or 0


def _pixels(length: str) -> float | None:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _PIXELS[match[2] or ""] if match else None
