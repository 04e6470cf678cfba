"""How text appears under OpenDocument's styles, which hold even the formatting that was applied by hand."""

import re
from dataclasses import dataclass

from sources.readers.spans import BLOTTED_OUT, Look
from sources.readers.xml import Xml

_LONGEST_CHAIN = 20
_LEAST_SHIFT = 10  # In hundredths of the text's height. Less only lines text up.
_SHIFT = re.compile(r"(-?\d{1,3})(?:\.\d*)?%")
_NO_FILL = ("", "transparent", "#ffffff")
_BOLD = ("bold", "600", "700", "800", "900")


@dataclass(frozen=True)
class Appearance:
    settings: tuple[tuple[str, str], ...] = ()  # of text, where a later one overrules an earlier one
    is_on_a_colour: bool = False

    def setting(self, name: str) -> str:
        return next((value for key, value in reversed(self.settings) if key == name), "")

    @property
    def look(self) -> Look:
        look, position = Look.PLAIN, self.setting("text-position").partition(" ")[0]
        rise = int(shift[1]) if (shift := _SHIFT.fullmatch(position)) else 0
        if position == "super" or rise >= _LEAST_SHIFT:
            look |= Look.RAISED
        if position == "sub" or rise <= -_LEAST_SHIFT:
            look |= Look.LOWERED
        if self.setting("text-line-through-style") not in ("", "none"):
            look |= Look.STRUCK
        fill = self.setting("background-color").lower()
        if fill not in _NO_FILL and fill == (self.setting("color").lower() or "#000000"):
            look |= BLOTTED_OUT
        return look | Look.HIDDEN if self.setting("display") == "none" else look

    @property
    def is_bold(self) -> bool:
        return self.setting("font-weight") in _BOLD

    @property
    def is_white_on_white(self) -> bool:
        is_white = self.setting("color").lower() == "#ffffff" and self.setting("use-window-font-color") != "true"
        return is_white and not self.is_on_a_colour


class Styles:
    def __init__(self, shared: Xml, own: Xml) -> None:
        """The body and the page headers each have automatic styles of their own, under the same names."""
        nodes = [*shared.iterfind("styles/*"), *own.iterfind("automatic-styles/*")]
        self._styles = {(node.get("family"), node.get("name")): node for node in nodes if node.tag == "style"}
        self._automatic = set(own.iterfind("automatic-styles/style"))
        self.lists = {node.get("name"): node for node in nodes if node.tag == "list-style"}
        self.outline = shared.find("styles/outline-style")
        self._fonts = {face.get("name"): face.get("font-family", "") for face in own.iterfind("font-face-decls/*")}
        self._applied: dict[tuple[Appearance, str, str | None], Appearance] = {}

    def apply(self, outer: Appearance, family: str, name: str | None) -> Appearance:
        if (outer, family, name) not in self._applied:
            settings, fills = dict(outer.settings), {}
            for properties in (each for style in reversed(self._chain(family, name)) for each in style):
                if properties.tag == "text-properties":
                    settings |= self._of_text(properties)
                fill = properties.get("fill-color") if properties.get("fill") == "solid" else None
                if fill := fill or properties.get("background-color"):
                    fills[properties.tag] = fill.lower()
            is_on_a_colour = outer.is_on_a_colour or any(fill not in _NO_FILL for fill in fills.values())
            self._applied[outer, family, name] = Appearance(tuple(settings.items()), is_on_a_colour)
        return self._applied[outer, family, name]

    def name_of(self, paragraph: Xml) -> str:
        """As a person sees it, in lower case."""
        named = (
            style for style in self._chain("paragraph", paragraph.get("style-name")) if style not in self._automatic
        )
        name = next((style.get("display-name") or style.get("name") for style in named), paragraph.get("style-name"))
        return (name or "").replace("_20_", " ").lower()

    def of_paragraph(self, paragraph: Xml, attribute: str) -> str | None:
        values = (style.get(attribute) for style in self._chain("paragraph", paragraph.get("style-name")))
        return next((value for value in values if value is not None), None)

    def _of_text(self, properties: Xml) -> dict[str, str]:
        settings = dict(properties.items())
        if "color" in settings:
            settings.setdefault("use-window-font-color", "false")
        if name := settings.get("font-name"):
            settings["font-family"] = self._fonts.get(name) or name
        if fonts := settings.get("font-family"):
            settings["font-family"] = fonts.partition(",")[0].strip("'\" ")
        return settings

    def _chain(self, family: str, name: str | None) -> list[Xml]:
        chain: list[Xml] = []
        while (family, name) in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[family, name])
            name = chain[-1].get("parent-style-name")
        return chain
