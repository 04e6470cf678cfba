"""The tables of fonts, colours and styles that open an RTF file."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from striprtf.striprtf import charset_map

from sources.readers import symbols
from sources.readers.rtf.groups import Control, Group, as_text

_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_WHITE = {"red": 255, "green": 255, "blue": 255}


class Font(NamedTuple):
    name: str
    encoding: str


class Definitions:
    def __init__(self, root: Group) -> None:
        settings = root.settings
        named = next((encoding for word, encoding in _CHARACTER_SETS.items() if word in settings), "cp1252")
        self.encoding = _known(f"cp{settings.get('ansicpg')}", named)
        self.default_font = settings.get("deff") or 0
        tables = {group.name: group for group in root.groups()}
        self._fonts = self._read_fonts(tables.get("fonttbl", Group()))
        self._colours = _colours(tables.get("colortbl", Group()))
        self.styles = {
            style.settings.get("s") or 0: style.text(self.encoding).rstrip("; ").partition(",")[0].strip().lower()
            for style in tables.get("stylesheet", Group()).groups()
            if not style.is_optional
        }

    def decode(self, piece: bytearray | list[int], font_number: int | None) -> str:
        return as_text(piece, self._font(font_number).encoding)

    def as_shown(self, piece: bytearray | list[int], font_number: int | None) -> str:
        return symbols.as_shown(self.decode(piece, font_number), self._font(font_number).name)

    def is_white(self, colour: int | None) -> bool:
        return self._colours.get(colour) == _WHITE

    def is_lost_on(self, ink: int | None, fill: int | None) -> bool:
        """Text with no colour of its own is black."""
        return self.is_a_fill(fill) and self._colours[fill] == (self._colours.get(ink) or dict.fromkeys(_WHITE, 0))

    def is_a_fill(self, colour: int | None) -> bool:
        return bool(self._colours.get(colour)) and not self.is_white(colour)

    def _font(self, number: int | None) -> Font:
        return self._fonts.get(self.default_font if number is None else number) or Font("", self.encoding)

    def _read_fonts(self, table: Group) -> dict[int | None, Font]:
        """Some programs give each font a group, and others only list them."""
        listed = [Group()]
        for item in table.items:
            if isinstance(item, Control) and item.word == "f":
                listed.append(Group())
            listed[-1].items.append(item)
        fonts = {}
        for font in (*listed[1:], *table.groups()):
            if "f" in (settings := font.settings):
                name = font.text().partition(";")[0].strip()
                declared = charset_map.get(settings.get("fcharset") or -1) or f"cp{settings.get('cpg')}"
                if settings.get("fcharset") == 0 and self.encoding != "utf-8":
                    declared = "cp1252"
                encoding = "latin-1" if symbols.is_symbolic(name) else _known(declared, self.encoding)
                fonts[settings["f"]] = Font(name, encoding)
        return fonts


def _colours(table: Group) -> dict[int | None, dict[str, int | None]]:
    colours: list[dict[str, int | None]] = [{}]
    for item in table.items:
        if isinstance(item, Control) and item.word in _WHITE:
            colours[-1][item.word] = item.value
        elif isinstance(item, bytearray):
            colours += ({} for _ in range(item.count(b";")))
    return dict(enumerate(colours))


def _known(encoding: str, otherwise: str) -> str:
    with suppress(LookupError):
        return codecs.lookup(encoding).name
    return otherwise
