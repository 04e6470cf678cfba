"""Fonts of symbols, whose characters a PDF often reports as the codes that were typed to get them."""

import re
from functools import lru_cache

from sources.readers import symbols

_DECORATION = re.compile(r"^[A-Z]{6}\+|[-,](?:Regular|Bold|Italic|Identity)\S*$")
# Symbol has none of these, so they are codes. Its other characters may already be what they show.
_SYMBOL_CODE = re.compile("[A-Za-z£³´¹»¥¸\uf020-\uf0ff]")
# LibreOffice draws all such fonts with its own, and keeps their codes. These are the usual ones of Wingdings.
_WINGDINGS_CODES = frozenset("\uf06f\uf0a7\uf0a8\uf0d8\uf076\uf0fb\uf0fc\uf0fd\uf0feûüýþ¨§")
_SHADOWED_SQUARES = frozenset("qr\uf071\uf072")  # In Wingdings. They are bullets more often than boxes.


def as_shown(text: str, font: str) -> str:
    family = _family(font)
    if family == "OpenSymbol":
        family = "Wingdings" if text in _WINGDINGS_CODES else "Symbol"
    if family == "ZapfDingbats" or not symbols.is_symbolic(family):
        return text
    if "symbol" in family.lower():
        return _SYMBOL_CODE.sub(lambda code: symbols.as_shown(code[0], family), text)
    return "❑" if family == "Wingdings" and text in _SHADOWED_SQUARES else symbols.as_shown(text, family)


@lru_cache(maxsize=256)
def _family(font: str) -> str:
    return _DECORATION.sub("", font)
