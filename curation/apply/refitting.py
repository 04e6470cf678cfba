"""Word a correction for each edition that it stands in, under that edition's title, headings, lead-ins and columns."""

from copy import copy
from dataclasses import replace

from curation.apply import wordings
from curation.compiler.correcting import cells_under
from curation.operations import Add
from curation.planning.extracts import read_in_place
from curation.planning.parts import Arrival
from sources.document import CELL_SEPARATOR
from sources.vectors import embed_missing
from wiki.models import Evidence, Wording
from wiki.store.evidence import Citing
from wiki.store.indexing import searchable_text


def refitted(row: Citing, place: Evidence) -> Citing:
    """The row with the wording that suits its place. Its claim and its quote stay."""
    history = Evidence.objects.filter(source=row.source, end=row.end, claim=row.claim)
    rows = list(history.select_related("wording", "stands_for__wording", "stands_for__revision").order_by("id"))
    first = rows[0]
    # An older Trail's correction was not read in a place, and a model's claims cannot be read again here.
    if not first.stands_for_id or first.wording.is_part:
        return row
    # Once a newer Trail has read its place again, `as_if_typed_now` has chosen its wording.
    if any(each.revision.original_id for each in (place, *(earlier.place for earlier in rows))):
        return row
    if _surroundings(first.wording) == _surroundings(place.wording):
        return row._replace(wording=first.wording_id)
    typed, revision = first.wording, copy(first.revision)
    if cells := _cells(typed, [each.place.wording for each in rows], place.wording):
        found = read_in_place(CELL_SEPARATOR.join(cells), place).statements
    else:
        statements = read_in_place(revision.text, place).statements
        found = tuple(each for each in statements if (each.start, each.end) == (row.start, row.end))
    if len(found) != 1:
        return row._replace(wording=typed.pk)
    statement, revision.title = replace(found[0], quote=typed.quote), place.wording.title
    embed_missing(revision.tenant_id, [searchable_text(revision.title, statement.section, statement.text)])
    arrival = Arrival(Add(statement=0), statement, {}, None)
    (stored,) = wordings.store([(arrival, revision)], claim=row.claim)
    return row._replace(wording=stored.wording)


def _surroundings(wording: Wording) -> tuple[object, ...]:
    return wording.title, wording.section, wording.context, wording.layout["lead"], wording.layout["columns"]


def _cells(typed: Wording, places: list[Wording], place: Wording) -> list[str]:
    """A corrected row's cells under other columns. There are none if it is no such row."""
    if typed.layout["columns"] == place.layout["columns"] or not (typed.named_cells and place.named_cells):
        return []
    corrected = next((each for each in places if each.layout["columns"] == typed.layout["columns"]), typed)
    return cells_under(place.named_cells, typed=typed.named_cells, corrected=corrected.named_cells)
