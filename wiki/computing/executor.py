"""Run a query over all the claims in force."""

from dataclasses import replace

from tenants.errors import Refusal
from wiki.clocks import Moment
from wiki.computing.aggregates import aggregate
from wiki.computing.catalogue import table_for
from wiki.computing.mentions import mentions
from wiki.computing.query import Operation, Query
from wiki.computing.results import MAX_ROWS, Computation, Input
from wiki.computing.stated import stated
from wiki.computing.tables import Table
from wiki.computing.timing import time
from wiki.models import Claim, Hold, Relation

UNREVIEWED = "Changes that are waiting for review could alter this."
_ON_PHRASES = {Operation.COUNT_MENTIONS: mentions, Operation.LIST_MENTIONS: mentions, Operation.STATED: stated}


def execute(
    query: Query, moment: Moment, *, unreviewed_changes: bool = False, table: Table | None = None
) -> Computation:
    """Refuses a query that has no sure result. `table` saves loading the query's table again."""
    moment = replace(moment, valid_on=query.on or moment.valid_on)
    if query.phrases:
        result = _ON_PHRASES.get(query.operation, time)(query, moment)
    else:
        result = aggregate(query, table or table_for(query, moment), moment.valid_on)
        if Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES, claim__any=result.considered).exists():
            raise Refusal("A row of the table is disputed.")
    inputs: dict[int, Input] = {}
    for found in result.inputs:
        inputs.setdefault(found.claim, found)
    held = Hold.objects.filter(moment.holds, claim__any=[*inputs, *result.considered])
    unreviewed = unreviewed_changes or held.exists()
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
