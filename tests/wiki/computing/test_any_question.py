"""Whatever is asked, the parser either reads it or declines: it never fails."""

import random
from contextlib import suppress
from datetime import date

from sources.language.english.computing import PHRASES
from tenants.errors import Refusal
from wiki.answers.computed.aggregates import aggregate
from wiki.answers.computed.parsing import prose, tabular
from wiki.answers.computed.parsing.tags import NotUnderstood, Words
from wiki.answers.computed.query import Query
from wiki.answers.computed.tables import ClaimTable, Place, TableRow

TODAY = date(2025, 6, 1)
OPENINGS = "how many,which,what is the,list,who,when did,how many days between,did,how much,what is".split(",")
NOUNS = "orders,order,region,North,cost,date,paid,notes,3,0,$5,2 kg,2024,March,1 May 2024,next month,in,of,to".split(
    ","
)
CELLS = [
    ["A-1", "North", "$5", "2024-05-01", "yes", "", ""],
    ["A-2", "", "7 EUR", "2024", "no", "", "x"],
    ["A-3", "South", "n/a", "", "", "", ""],
]


def test_no_question_breaks_the_parser_or_the_operations():
    place, chance, computed = Place("orders.csv", "Orders", ()), random.Random(7), 0
    rows = [TableRow(at, cells, place) for at, cells in enumerate(CELLS)]
    table = ClaimTable(["Order", "Region", "Cost", "Date", "Paid", "Notes", ""], rows)
    for _ in range(4000):
        parts = (chance.choice(NOUNS if chance.random() < 0.6 else [*PHRASES]) for _ in range(chance.randint(1, 5)))
        question = " ".join([chance.choice(OPENINGS), *parts])
        with suppress(Refusal, NotUnderstood):
            list(prose.readings(question))
            words = Words(question, TODAY)
            for query in tabular.readings(words, words.against(table), table):
                assert Query.from_json(query.to_json()) == query, question
                computed += bool(aggregate(query, table, TODAY).text)
    assert computed > 20
