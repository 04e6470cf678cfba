"""Whether a table's first row names its columns, when nothing in its look says so."""

from collections.abc import Sequence

import regex

from sources.language.english.tables import ASKS, COLUMN_NOUNS, FORM_LABELS
from sources.language.scales import gives_only_scales, without_scale
from sources.language.terms import singular, words
from sources.readers.grid.values import is_value

_MOST_WORDS = 5
_YEAR = regex.compile(r"(?:19|20)\d\d(?:[/–-]\d\d)?")
_FIGURE = regex.compile(r"\d[\d.,]*+")


def names_columns(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    first = [without_scale(cell) or cell for cell in first]
    body = [row for row in body if not gives_only_scales(row)]
    if len(first) < 2 or not body or not all(first[1:]) or len(set(first)) < len(first):
        return False
    if not all(map(_could_be_a_name, first)) or any(row[0].endswith(":") for row in body):
        return False
    columns = [[row[at] for row in body if row[at]] for at in range(len(first))]
    if any(cell in below for cell, below in zip(first, columns, strict=True)):
        return False
    known = [_is_a_usual_name(cell) for cell in first]
    typed = [len(below) > 1 and all(map(is_value, below)) and not all(map(_YEAR.fullmatch, below)) for below in columns]
    if any(map(_YEAR.fullmatch, first)):
        are_years = [bool(_YEAR.fullmatch(cell)) for cell in first]
        return sum(are_years) > 1 and all(is_typed for is_typed, year in zip(typed, are_years, strict=True) if year)
    if len(first) > 2:
        return any(typed) or 2 * sum(known) > len(first)
    # Two columns may be a form's labels and values, which are of all kinds.
    if first[0].lower() in FORM_LABELS and " " in first[1]:
        return False
    units = {_FIGURE.sub("", cell).removesuffix("s") for cell in columns[1]}
    is_one_measure = typed[1] and len(units) == 1 and units != {""}
    return is_one_measure or (known[1] and (known[0] or sum(map(_is_a_usual_name, columns[1])) * 2 < len(body)))


def _could_be_a_name(cell: str) -> bool:
    is_a_figure = (is_value(cell) or cell[:1].isdigit()) and not _YEAR.fullmatch(cell)
    return len(cell.split()) <= _MOST_WORDS and not cell.endswith((":", ".")) and not is_a_figure


def _is_a_usual_name(cell: str) -> bool:
    """Its chief word decides: "Notice period", "Period of notice", "Dose (mg)"."""
    said = words(regex.split(r" (?:of|per|for|to|in|required|needed)\b| ?\(", cell)[0])
    return bool(said) and (said[0] in ASKS or singular(said[-1]) in COLUMN_NOUNS)
