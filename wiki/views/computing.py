"""Put a computed answer on the screen: its marks, and every row behind it."""

from typing import Any, NamedTuple

import regex
from django.http import HttpRequest

from wiki.answers.computed.results import Computation
from wiki.clocks import Moment
from wiki.pages import claims
from wiki.views.parameters import paginate

ROWS_SHOWN = 100
MARK = regex.compile(r" ?\[([1-9]\d?)\]")


class Piece(NamedTuple):
    """A stretch of an answer's text, and the mark that ends it, if one does."""

    text: str
    mark: int = 0
    anchor: str = ""


def pieces_of(text: str, anchors: list[str]) -> list[Piece]:
    pieces, start = [], 0
    for found in MARK.finditer(text):
        if (mark := int(found[1])) <= len(anchors):
            pieces.append(Piece(text[start : found.start()], mark, anchors[mark - 1]))
            start = found.end()
    return [*pieces, Piece(text[start:])]


def inputs_of(computation: Computation, request: HttpRequest, moment: Moment) -> dict[str, Any]:
    """One screenful of inputs. The rows of a table come with all their cells, so that they can be checked."""
    listed = paginate(request, computation.claims, ROWS_SHOWN)
    shown = claims.show(list(listed), Moment(moment.as_of, computation.valid_on))
    cells = [claim.best.wording.named_cells for claim in shown]
    if shown and all(cells) and all(row.keys() == cells[0].keys() for row in cells):
        columns = list(cells[0])
        table = [(claim.anchor, [row[name] for name in columns]) for claim, row in zip(shown, cells, strict=True)]
        return {"listed": listed, "columns": columns, "table": table}
    rows = computation.rows[listed.start_index() - 1 : listed.end_index()] if computation.claims else []
    others = [{"anchor": claim.anchor, "label": claim.text, "value": None} for claim in shown]
    return {"listed": listed, "rows": rows or others}
