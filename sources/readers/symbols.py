"""Fonts that draw other signs in the places of letters. In Symbol, "m" shows as µ, so 50 µg is stored as "50 mg"."""

import re
from collections.abc import Iterable

from sources.document import Block, Kind
from sources.readers.spans import UNMEANT
from sources.readers.tree import Element, text_as_read

UNKNOWN = "\ufffd"
UNKNOWN_SIGNS = f"Trail cannot tell what some signs show. Look for {UNKNOWN} or an empty square in the claims."
_NOT_SHOWN = re.compile(f"[{UNKNOWN}\uf020-\uf0ff]")
_PRIVATE = range(0xF020, 0xF100)  # Office stores a sign either as its code in the font, or at that place in this range.
# People who type these in the Symbol font mean them, whatever it draws.
_MEANT_AS_TYPED = "µ×÷"


def _from(code: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, code))


_SYMBOL = {
    **_from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"),
    **_from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
    **_from(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
}
_WINGDINGS = {
    **_from(0x21, "✎✂✁👓🔔📖🕯☎✆✉✉📪📫📬📭📁📂📄📄📄🗄⌛⌨🖱🖲💻🖴💾💾✇✍✍✌👌👍👎☜☞☝☟🖐☺😐☹💣☠⚐⚐✈☼💧❄"),
    **_from(0x6C, "●○■☐☐☐☐◆◆◆❖◆☒"),
    **_from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from(0x9E, "·•▪○○○◉◎○▪☐✦✦★✶✴✹✵"),
    **_from(0xD5, "⌫⌦◄➢▲▼"),
    **_from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    **_from(0xFB, "✗✓☒☑"),
}
_WINGDINGS_2 = {0x2A: "☐", 0x30: "☐", 0x35: "☐", 0xA3: "☐", **_from(0x4F, "✗✓☒☑☒☒"), **_from(0x95, "·•●●○")}
_WINGDINGS_3 = {**_from(0x21, "←→↑↓"), **_from(0x66, "←→↑↓"), **_from(0x70, "▲▼△▽◄►◁▷"), **_from(0x7C, "◄►")}
_WEBDINGS = {**_from(0x33, "◄►▲▼"), 0x3C: "■", 0x3D: "●", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"}
_FONTS = {
    **dict.fromkeys(("symbol", "symbolmt", "symbolps", "standardsymbolsps", "standardsymbolsl"), _SYMBOL),
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": _WINGDINGS_3,
    "webdings": _WEBDINGS,
    **{name: {} for name in ("mtextra", "marlett", "zapfdingbats", "monotypesorts", "bookshelfsymbol7")},
}


def is_symbolic(font: str) -> bool:
    return _key(font) in _FONTS


def as_shown(text: str, font: str) -> str:
    """The signs that a font shows for this text. One that Trail does not know is `UNKNOWN`."""
    if (signs := _FONTS.get(_key(font))) is None:
        return text
    return "".join(_shown(character, signs) for character in text)


def doubts_about_signs(blocks: Iterable[Block]) -> tuple[str, ...]:
    """A hold, if a sign in what is read is unknown, or is from a font that is."""
    texts = (block.text for block in blocks if block.kind is not Kind.SKIPPED)
    return (UNKNOWN_SIGNS,) if any(map(_NOT_SHOWN.search, texts)) else ()


def doubts_about_boxes(root: Element) -> tuple[str, ...]:
    written = text_as_read(root, UNMEANT)
    if "☑" in written and "☒" in written:
        return ("Some boxes have a tick and others a cross. Both were read as ticked, but a cross may mean no.",)
    return ()


def _shown(character: str, signs: dict[int, str]) -> str:
    code = ord(character)
    if code in _PRIVATE:
        code -= 0xF000
    elif code > 0xFF or character.isspace() or (signs is _SYMBOL and character in _MEANT_AS_TYPED):
        return character
    return " " if code == 0x20 else signs.get(code, UNKNOWN)


def _key(font: str) -> str:
    return font.lower().replace(" ", "").removesuffix("-regular")
