"""Run a query over all the claims in force."""

from dataclasses import replace
from functools import partial

from tenants.errors import Refusal
from wiki.answers.computed.aggregates import aggregate
from wiki.answers.computed.catalogue import table_for
from wiki.answers.computed.filtering import Untrusted
from wiki.answers.computed.guesses import Guesses, Unresolved, agreed
from wiki.answers.computed.mentions import mentions
from wiki.answers.computed.query import Calculation, Query
from wiki.answers.computed.results import MAX_ROWS, Computation, Input, Result
from wiki.answers.computed.spellings import OpenCell, guessed_cells
from wiki.answers.computed.stated import stated
from wiki.answers.computed.tables import ClaimTable
from wiki.answers.computed.timing import time
from wiki.answers.computed.waiting import additions_wait
from wiki.clocks import Moment
from wiki.models import Claim, Hold, Relation

UNREVIEWED = "Changes that are waiting for review could alter this."


def execute(query: Query, moment: Moment, *, table: ClaimTable | None = None) -> Computation:
    """Run a query, or refuse it if it has no sure result. A caller that has loaded its table may pass it in."""
    moment = replace(moment, valid_on=query.on or moment.valid_on)
    table = None if query.phrases else table or table_for(query, moment)
    try:
        result = agreed(partial(_work_out, query, moment, table))
    except (Unresolved, Untrusted) as doubt:
        result = Result(None, f"{doubt} [1]" if doubt.inputs else str(doubt), doubt.inputs)
    inputs: dict[int, Input] = {}
    for found in result.inputs:
        inputs.setdefault(found.claim, found)
    held = Hold.objects.filter(moment.holds, claim__any=[*inputs, *result.considered])
    unreviewed = held.exists() or additions_wait(query, table, moment)
    shown = list(inputs.values())[:MAX_ROWS]
    anchors = dict(Claim.objects.filter(pk__in=[found.claim for found in shown]).values_list("pk", "anchor"))
    return Computation(
        value=result.value,
        text=f"{result.text}\n{UNREVIEWED}" if unreviewed else result.text,
        claims=list(inputs),
        query=query.to_json(),
        rows=[{"anchor": anchors[claim], "label": label, "value": value} for claim, label, value in shown],
        unreviewed=unreviewed,
        outcomes=result.outcomes,
        valid_on=moment.valid_on,
    )


def _work_out(query: Query, moment: Moment, table: ClaimTable | None, guesses: Guesses) -> Result:
    if table:
        result = aggregate(query, _under(guesses, table, query), moment.valid_on)
        if Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES, claim__any=result.considered).exists():
            raise Refusal("A row of the table is disputed.")
        return result
    if query.operation in (Calculation.COUNT_MENTIONS, Calculation.LIST_MENTIONS):
        return mentions(query, moment)
    if query.operation == Calculation.STATED:
        return stated(query, moment, guesses)
    return time(query, moment, guesses)


def _under(guesses: Guesses, table: ClaimTable, query: Query) -> ClaimTable:
    """The table as these guesses read it: each open cell in a column that the query uses gets one meaning."""
    names = (query.column, query.group_by, query.dated_by, *(found.column for found in query.filters))
    used = {table.column(name).at for name in names if name}
    if not any(isinstance(row.cells[at], OpenCell) for at in used for row in table.rows):
        return table
    label = table.label.at
    rows = [
        row._replace(cells=guessed_cells(row.cells, used, guesses, row.claim, row.cells[label])) for row in table.rows
    ]
    return ClaimTable([column.name for column in table.columns], rows, table.totals)
