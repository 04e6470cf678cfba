"""Tell the rows that sum up others from the rest, so that nothing is counted twice."""

import re
from collections.abc import Sequence
from decimal import Decimal

from sources.language.english.computing import SURELY_A_TOTAL, TOTAL
from wiki.answers.computed.cells import is_blank, is_untrusted, read_settled
from wiki.answers.computed.tables import TableRow

_HINT = re.compile(r"total|sum|overall|average|\ball\b")
_MAYBE = re.compile(rf"(?:{TOTAL}|all)\b.*|.*\b(?:{TOTAL}):?")
_SURELY = re.compile(SURELY_A_TOTAL)


def split_totals(rows: Sequence[TableRow]) -> tuple[list[TableRow], list[TableRow]]:
    """The ordinary rows and the totals, of rows that stand together and in order."""
    kept: list[TableRow] = []
    totals: list[TableRow] = []
    for row in rows:
        is_suspect = not row.cells[0] or _HINT.search(" ".join(row.cells).lower())
        if is_suspect and _is_total(row, kept, is_last=row is rows[-1]):
            totals.append(row)
        else:
            kept.append(row)
    return kept, totals


def _is_total(row: TableRow, above: Sequence[TableRow], *, is_last: bool) -> bool:
    filled = [cell for cell in row.cells if not is_blank(cell) and not is_untrusted(cell)]
    texts = [cell.lower().strip("*_. ") for cell in filled if not read_settled(cell)]
    if not texts:
        return is_last and len(above) > 1 and _adds_up(row, above, at_least=len(above))
    if _SURELY.fullmatch(texts[0]):
        return True
    # "Total knee replacement" is an ordinary row, and "Total North" is not. Only the figures can tell.
    if not above or not any(_MAYBE.fullmatch(text) for text in texts):
        return False
    is_sparse = sum(map(bool, row.cells)) < min(sum(map(bool, other.cells)) for other in above[-3:])
    says_total = any("total" in text for text in texts)
    if says_total and is_sparse and len(texts) == 1:
        return True
    names_the_row_above = any(cell.lower() in " ".join(texts) for cell in above[-1].cells[:1] if cell)
    return (says_total or is_last) and _adds_up(row, above, at_least=1 if names_the_row_above else 2)


def _adds_up(row: TableRow, above: Sequence[TableRow], *, at_least: int) -> bool:
    """Whether one of its figures is the sum of a run of the rows just above it."""
    for at, cell in enumerate(row.cells):
        if not (stated := read_settled(cell)) or not stated.number:
            continue
        running = Decimal(0)
        for length, other in enumerate(reversed(above), 1):
            if other.origin(at) == other.claim and (amount := read_settled(other.cells[at])):
                running += amount.number
            if running == stated.number and length >= at_least:
                return True
            if abs(running) > 2 * abs(stated.number):
                break
    return False
