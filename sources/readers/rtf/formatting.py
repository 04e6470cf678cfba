"""The formatting in force at a place in an RTF file. A group starts with a copy of that around it."""

from dataclasses import dataclass, field

from sources.readers.rtf.definitions import Definitions
from sources.readers.rtf.groups import Control
from sources.readers.spans import Look

_OF_TEXT = frozenset("b strike striked v deleted super sub up dn f cf cb chcbpat highlight".split())
_OF_PARAGRAPHS = frozenset("s intbl itap ls ilvl outlinelevel cbpat".split())
_LOOKS = {"strike": Look.STRUCK, "striked": Look.STRUCK, "v": Look.HIDDEN, "super": Look.RAISED, "sub": Look.LOWERED}
_LEAST_SHIFT = 4  # In half points. Less only lines text up.
_USUAL_SHIFT = 6
_LONGEST_SHIFTED = 6  # Longer text is moved for the layout's sake.
_DEEPEST_TABLE = 10


@dataclass
class Formatting:
    text: dict[str, int] = field(default_factory=dict)
    paragraph: dict[str, int] = field(default_factory=dict)
    link: str = ""

    def copy(self) -> "Formatting":
        return Formatting(dict(self.text), dict(self.paragraph), self.link)

    def follow(self, control: Control) -> None:
        word, value = control
        if word == "plain":
            self.text.clear()
        elif word == "pard":
            self.paragraph.clear()
        elif word in ("nosupersub", "super", "sub"):
            self.text |= {"super": 0, "sub": 0, word: value != 0}
        elif word in ("up", "dn"):
            self.text |= {"up": 0, "dn": 0, word: _USUAL_SHIFT if value is None else value}
        elif word in _OF_TEXT:
            self.text[word] = 1 if value is None else value
        elif word in _OF_PARAGRAPHS:
            self.paragraph[word] = 1 if value is None else value

    @property
    def table_depth(self) -> int:
        return min(max(self.paragraph.get("intbl", 0), self.paragraph.get("itap", 0), 0), _DEEPEST_TABLE)

    def look_of(self, text: str, *, follows_text: bool) -> Look:
        look = Look.PLAIN
        for word in self.text.keys() & _LOOKS:
            look |= _LOOKS[word] if self.text[word] else Look.PLAIN
        rise = self.text.get("up", 0) - self.text.get("dn", 0)
        if abs(rise) >= _LEAST_SHIFT and follows_text and len(text.strip()) <= _LONGEST_SHIFTED:
            look |= Look.RAISED if rise > 0 else Look.LOWERED
        return look

    def is_blotted_out(self, definitions: Definitions) -> bool:
        """Text with no colour of its own turns white on dark shading, but not under a highlight."""
        ink = self.text.get("cf")
        shading = ink and (self.text.get("chcbpat") or self.text.get("cb") or self.paragraph.get("cbpat"))
        return definitions.is_lost_on(ink, self.text.get("highlight") or shading or None)

    def is_white_on_white(self, definitions: Definitions) -> bool:
        fills = (*map(self.text.get, ("cb", "chcbpat", "highlight")), self.paragraph.get("cbpat"))
        return definitions.is_white(self.text.get("cf")) and not any(map(definitions.is_a_fill, fills))
