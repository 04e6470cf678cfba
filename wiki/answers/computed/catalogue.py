"""Find tables in the wiki, and load them."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg, JSONBAgg
from django.db.models import Q, QuerySet

from sources.document import CELL_SEPARATOR
from sources.language.english.computing import GROUP_COLUMNS
from sources.language.scales import without_scale
from tenants import sql
from tenants.errors import Refusal
from wiki.answers.computed.query import Query
from wiki.answers.computed.spellings import Files
from wiki.answers.computed.tables import ClaimTable, Place, TableRow
from wiki.answers.computed.totals import split_totals
from wiki.answers.computed.vocabulary import content_words, indexed_forms, plain
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Wording
from wiki.pages.places import of_its_place

MAX_DESCRIBED = 3
MAX_DESCRIBED_COLUMNS = 30
MAX_EXAMPLES = 5
MAX_NAME = 80

Header = tuple[str, ...]

# The word index covers a row's title, heading, column names and cells.
HEADERS_BY_TERMS = """
SELECT layout ->> 'columns', term FROM wiki_posting JOIN wiki_wording ON wiki_wording.id = wording_id
WHERE term = ANY(%s::text[]) AND shape = 'row' GROUP BY 1, 2
"""
_PLACE: tuple[Any, ...] = (
    *map(of_its_place, ("source__name", "wording__title", "wording__section")),
    "wording__layout__columns",
)


class _StoredRow(NamedTuple):
    start: int
    end: int
    claim: int
    cells: list[str]
    merged: list[int] | None
    revision: int


def headers_with(words: Collection[str]) -> dict[Header, set[str]]:
    """The headers of tables that have ever held some of these words, each with those that it held."""
    forms = {word: indexed_forms(word) for word in words}
    found: dict[Header, set[str]] = defaultdict(set)
    if Wording.objects.filter(shape="row").exists():  # or common words' postings would be read for nothing
        for columns, term in sql.rows(HEADERS_BY_TERMS, [sorted(frozenset().union(*forms.values()))]):
            found[_key(json.loads(columns))].update(word for word in forms if term in forms[word])
    return {header: found[header] for header in sorted(found) if header}


def load(header: Header, moment: Moment) -> ClaimTable:
    """Load the rows in force of every table with this header, whatever the case, spacing and order of its columns."""
    spellings = Q(pk__in=[])
    for columns in _rows(moment).values_list("wording__layout__columns", flat=True).distinct():
        if _key(columns) == header:
            spellings |= Q(wording__layout__columns=columns)
    parts = (
        _rows(moment)
        .filter(spellings)
        .values_list(*_PLACE)
        .annotate(starts=ArrayAgg(of_its_place("start")), ends=ArrayAgg(of_its_place("end")), claims=ArrayAgg("claim"))
        .annotate(cells=JSONBAgg("wording__layout__cells"), merged=JSONBAgg("wording__layout__merged"))
        .annotate(revisions=ArrayAgg(of_its_place("revision")))
    )
    names: list[str] = []
    rows, totals = [], []
    files = Files({revision for *_, revisions in parts for revision in revisions})
    for source, title, section, columns, *fields in sorted(parts, key=lambda p: (p[0], min(p[4]))):
        names = names or columns
        stored = sorted(map(_StoredRow, *fields), key=lambda row: row.start)
        # While a change waits, its row is still that of an earlier revision.
        for revision, start in {row.revision: row.start for row in stored}.items():
            files.settle_rows(revision, start, columns, [row.cells for row in stored if row.revision == revision])
        order = None
        if columns != names and len(set(header)) == len(names):
            order = [[*map(plain, columns)].index(plain(name)) for name in names]
        runs = _under_each_header(list({row.claim: row for row in stored}.values()), columns, files)
        places = [Place(source, title, tuple(section), at + (len(runs) > 1)) for at in range(len(runs))]
        parted = [split_totals(_table_rows(run, at, len(names), order)) for run, at in zip(runs, places, strict=True)]
        ordinary = [row for kept, _ in parted for row in kept]
        # A last total may be of all the tables that stand here.
        ordinary, overall = split_totals(ordinary) if len(runs) > 1 else (ordinary, [])
        rows += ordinary
        totals += [*(row for _, summing in parted for row in summing), *overall]
    return ClaimTable(names, rows, totals)


def _under_each_header(rows: list[_StoredRow], columns: Sequence[str], files: Files) -> list[list[_StoredRow]]:
    """Part the rows where their header is written again, as on two sheets that have no names."""
    written = columns[:-1] if columns[-1] in GROUP_COLUMNS else columns
    spellings = (columns, written, [*map(without_scale, written)])
    headers = {CELL_SEPARATOR.join(names).encode() for names in spellings}
    shortest = min(map(len, headers))
    runs = [rows[:1]]
    for above, row in pairwise(rows):
        if above.revision == row.revision and row.start - above.end > shortest:
            between = files.text(row.revision)[above.end : row.start].split(b"\n")
            if headers.intersection(filter(None, between)) and not files.turns_a_page(
                row.revision, above.end, row.start
            ):
                runs.append([])
        runs[-1].append(row)
    return runs


def _table_rows(stored: list[_StoredRow], place: Place, width: int, order: list[int] | None) -> list[TableRow]:
    """`order` gives, for each of the table's columns, its place in these rows."""
    rows: list[TableRow] = []
    for row in stored:
        cells, repeats = row.cells + [""] * (width - len(row.cells)), row.merged or []
        if order:
            cells, repeats = [cells[at] for at in order], [order.index(at) for at in repeats if at < width]
        # The row in which a merged cell begins may have been rejected.
        merged = {at: rows[-1].origin(at) for at in repeats if rows and rows[-1].cells[at : at + 1] == [cells[at]]}
        rows.append(TableRow(row.claim, cells, place, merged or None))
    return rows


def table_for(query: Query, moment: Moment) -> ClaimTable:
    places = _rows(moment).values_list(*_PLACE).distinct()
    named = {_key(columns): columns for *place, columns in places if columns and Place(*place).is_called(query.table)}
    if not named:
        raise Refusal(f"No table is called “{query.table}”." if query.table else "The wiki has no tables.")
    wanted = {*map(plain, query.columns)}
    fitting = [h for h, names in named.items() if wanted <= {*h, *(plain(without_scale(name)) for name in names)}]
    if len(fitting) != 1:
        choices = "; ".join(sorted(", ".join(named[header]) for header in fitting or named)[:MAX_DESCRIBED])
        problem = "Several tables fit: give `table` or `label`" if fitting else "No table has all of those columns"
        raise Refusal(f"{problem}. Columns found: {choices}.")
    return load(fitting[0], moment).within(query.table)


def describe_tables(question: str, moment: Moment) -> list[dict[str, Any]]:
    """The few tables that share most words with a question, at a size that does not grow with the wiki."""
    found = headers_with(content_words(question))
    best = sorted(found, key=lambda header: -len(found[header]))[: 3 * MAX_DESCRIBED]
    described: list[dict[str, Any]] = []
    for header in best:
        if len(described) < MAX_DESCRIBED and (table := load(header, moment)).rows:
            columns = [
                {"name": c.name[:MAX_NAME], "type": c.type, "examples": [e[:MAX_NAME] for e in c.cells[:MAX_EXAMPLES]]}
                for c in table.columns[:MAX_DESCRIBED_COLUMNS]
            ]
            described.append({"table": shared_name(table)[:MAX_NAME], "rows": len(table.rows), "columns": columns})
    return described


def shared_name(table: ClaimTable) -> str:
    """The words of a table's name that hold for all of its parts."""
    words = dict.fromkeys(content_words(table.places[0].name))
    return " ".join(word for word in words if all(place.is_called(word) for place in table.places))


def _rows(moment: Moment) -> QuerySet[Evidence]:
    return in_force(moment).filter(wording__shape="row")


def _key(columns: Sequence[str]) -> Header:
    names = [plain(name) for name in columns]
    return tuple(sorted(names) if len(set(names)) == len(names) else names)
