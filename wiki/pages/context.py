"""Show claims away from their source, so that each keeps what governs it and no lead-in is said twice."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sources.language.governing import led_into
from sources.language.labels import ClauseReference, is_in
from wiki.models import Evidence


class Line(NamedTuple):
    row: int  # The position of its claim, or of the first claim that it governs.
    text: str
    depth: int = 0
    number: str = ""
    is_context: bool = False


def with_context_once(rows: Sequence[Evidence]) -> list[Line]:
    """Claims that share context are brought together, at the place of the first of them."""
    families: list[list[int]] = []
    for at, row in enumerate(rows):
        if family := next((each for each in families if any(_are_kin(rows[other], row) for other in each)), None):
            family.append(at)
        else:
            families.append([at])
    return [line for family in families for line in _lines(sorted(family, key=lambda at: rows[at].place.start), rows)]


def clause_referred_to(reference: ClauseReference, row: Evidence, rows: Sequence[Evidence]) -> list[Evidence]:
    """Those of `rows`, in their order, that a reference in `row` means. None if its source has two such clauses."""
    own = [each for each in rows if each.place.source_id == row.place.source_id]
    runs = [list(run) for is_meant, run in groupby(own, lambda each: is_in(each.clause, reference)) if is_meant]
    if len(runs) != 1 or row in runs[0]:
        return []
    starts_again = any(a.clause == b.clause and a.wording.section != b.wording.section for a, b in pairwise(runs[0]))
    return [] if starts_again and runs[0][0].label else runs[0]


def governs(lead: Evidence, row: Evidence) -> bool:
    """A correction governs what the claim in its place did."""
    return any(piece in _says(lead) for piece in row.wording.context[len(lead.wording.context) :])


def _says(row: Evidence) -> str:
    return f"{row.wording.own_words} {row.place.wording.own_words}" if row.stands_for_id else row.wording.own_words


def _are_kin(a: Evidence, b: Evidence) -> bool:
    if (a.place.source_id, a.wording.section) != (b.place.source_id, b.wording.section):
        return False
    if any(_unsaid_context(row) != row.wording.context for row in (a, b)):
        return False
    share_a_lead = bool(a.wording.context) and a.wording.context[:1] == b.wording.context[:1]
    return share_a_lead or governs(a, b) or governs(b, a) or (a.ordinal is not None and b.ordinal is not None)


def _lines(family: list[int], rows: Sequence[Evidence]) -> Iterator[Line]:
    topic = max((rows[at].wording.layout.get("topic", "") for at in family), key=len)
    topics = [topic] if topic else []
    if len(family) == 1:
        row = rows[family[0]]
        whole = led_into([*topics, *_unsaid_context(row), row.wording.own_words])
        yield Line(family[0], whole, number="" if row.ordinal is None else row.number)
        return
    above: list[tuple[str, int]] = []  # What governs the next line, outermost first, each with the depth of its line.
    for at in family:
        row, context = rows[at], [*topics, *rows[at].wording.context]
        kept = 0
        while kept < min(len(context), len(above)) and context[kept] in above[kept][0]:
            kept += 1
        del above[kept:]
        if missing := context[kept:]:
            yield Line(at, led_into([*missing, ""]).strip(), _depth(above), is_context=True)
            above += [(piece, _depth(above)) for piece in missing]
        yield Line(at, row.wording.own_words, _depth(above), row.number if row.start == row.block else "")
        above.append((_says(row), _depth(above)))


def _unsaid_context(row: Evidence) -> tuple[str, ...]:
    """A model works the context into its own wording."""
    layout = row.wording.layout
    return () if "about" in layout and "own_from" not in layout else row.wording.context


def _depth(above: Sequence[tuple[str, int]]) -> int:
    return above[-1][1] + 1 if above else 0
