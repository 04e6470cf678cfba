"""A cell that holds one number, however it is spelled."""

import re
from decimal import Decimal

import regex

from sources.language.english.units import CURRENCY_SIGNS
from sources.readers.grid.customs import Readings

_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％−–’", "0123456789.,-+%--'")
_CURRENCY = "|".join([*map(regex.escape, sorted(CURRENCY_SIGNS, key=len, reverse=True)), r"\p{Sc}"])
_CELL = regex.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>(?:{_CURRENCY}) ?)?(?P<open>\()?(?P<sign>-)?"
    r"(?P<figure>[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,2})?"
    r"(?P<minus>-)?(?P<close>\))?(?P<after> ?[\p{L}\p{Sc}%‰°][\p{L}\p{Sc}/²³. ]{0,15})?(?P<close>\))?"
)
# By decimal mark. The first also takes India's groups of two.
_SPELLINGS = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[ ']\d{3})+)|[1-9]\d*|0|)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+)|[1-9]\d*|0|)(?:,\d+)?"),
}
_IP_ADDRESS = re.compile(r"(?:[12]\d\d\.){3}[12]\d\d")


def read_number(cell: str) -> Readings | None:
    """The cell in plain form, with a point for its decimal mark and with a comma."""
    if len(cell) > 70:
        return None
    if cell.isascii() and cell.isdecimal():
        return cell, cell
    match = _CELL.fullmatch(cell.translate(_FULL_WIDTH))
    if not match or bool(match["open"]) != bool(match["close"]) or _is_identifier(match):
        return None
    number = _plain(match, "."), _plain(match, ",")
    return number if any(number) else None


def _is_identifier(match: regex.Match[str]) -> bool:
    figure = match["figure"]
    telephone = (match["sign"] == "+" and " " in figure) or (match["open"] and figure[0] == "0" and figure.isdecimal())
    # "12E3" is more often a code than a number.
    code = match["exponent"] and figure.isdecimal() and match["exponent"][1].isdecimal()
    return bool(telephone or code or _IP_ADDRESS.fullmatch(figure))


def _plain(match: regex.Match[str], mark: str) -> str | None:
    if not _SPELLINGS[mark].fullmatch(match["figure"]):
        return None
    whole, _, fraction = match["figure"].partition(mark)
    figure = (re.sub(r"\D", "", whole) or "0") + (f".{fraction}" if fraction else "")
    if match["exponent"]:
        if fraction == "" and not whole.isdecimal():
            return None
        figure = f"{Decimal(figure + match['exponent']).normalize():f}"
    sign = "-" if match["open"] or match["minus"] else match["sign"] or ""
    return f"{sign}{match['before'] or ''}{figure}{match['after'] or ''}"
