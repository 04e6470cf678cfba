"""Word a correction for each place that it stands in, as a later edition or a newer Trail's reading has that place."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from curation.apply import wordings
from curation.compiler.correcting import cells_under, own_words
from curation.compiler.statements import Statement
from curation.operations import Add
from curation.planning.extracts import read_in_place
from curation.planning.parts import Arrival
from sources.document import CELL_SEPARATOR
from sources.language.frames import Frame
from sources.language.governing import forbids
from sources.vectors import embed_missing
from wiki.models import Evidence, Wording
from wiki.store.evidence import Citing
from wiki.store.indexing import searchable_text


def refitted(row: Citing, place: Evidence) -> Citing:
    """The same claim in the editor's same words, under the title, headings, lead-ins and columns of its place."""
    history = Evidence.objects.filter(source=row.source, end=row.end, claim=row.claim)
    rows = list(history.select_related("wording", "stands_for__wording").order_by("recorded_at", "-valid_to", "id"))
    first, places = rows[0], [*(each.place.wording for each in rows if each.stands_for_id), place.wording]
    typed = first.wording
    as_typed = row._replace(wording=typed.pk, start=first.start)
    if typed.is_part:  # A model's claims cannot be read again here.
        return row
    if first.stands_for_id and _surroundings(typed) == _surroundings(place.wording):
        return as_typed
    if _forbids_twice(typed, places[0], place.wording):
        return row
    if not (statement := _read(first, places, place)):
        return as_typed
    revision = copy(first.revision)
    revision.title = place.wording.title
    embed_missing(revision.tenant_id, [searchable_text(revision.title, statement.section, statement.text)])
    (stored,) = wordings.store([(Arrival(Add(statement=0), statement, {}, None), revision)], claim=row.claim)
    if stored.claim != row.claim:  # The correction says these words twice.
        return as_typed
    return row._replace(wording=stored.wording, start=row.end - len(statement.quote.encode()))


def _surroundings(wording: Wording) -> tuple[object, ...]:
    layout = wording.layout
    return wording.title, wording.section, wording.context, layout.get("topic"), layout["lead"], layout["columns"]


def _forbids_twice(typed: Wording, corrected: Wording, place: Wording) -> bool:
    """An editor who supplied the "not" of a heading that Trail had missed must not have it said again."""
    is_newly_forbidden = any(map(forbids, place.context)) and not any(map(forbids, corrected.context))
    return is_newly_forbidden and Frame.of(typed.quote).negations > Frame.of(corrected.quote).negations


def _read(first: Evidence, places: Sequence[Wording], place: Evidence) -> Statement | None:
    """`places` are those that it has had, oldest first. Its quote is still the end of what was typed."""
    typed = first.wording
    corrected = next((each for each in places if each.layout["columns"] == typed.layout["columns"]), places[0])
    words = typed.quote
    for each in (corrected, place.wording):  # Trail 0.1 kept what an editor copied of the claim's context.
        words = own_words(words, text=each.text, quote=each.quote, columns=each.layout["columns"])
    if place.label and not place.wording.quote.startswith(place.label):
        words = words.removeprefix(f"{place.label} ")
    quote = words if typed.quote.endswith(words) else typed.quote
    if corrected.named_cells and place.wording.named_cells:
        words = _under_columns(words, corrected, place.wording)
    earlier_sentences = first.revision.text.encode()[: first.start].decode() if first.stands_for_id else ""
    found = read_in_place(earlier_sentences + words, place).statements
    return replace(found[-1], quote=quote) if found and found[-1].quote == words else None


def _under_columns(words: str, corrected: Wording, place: Wording) -> str:
    cells = [cell.strip() for cell in words.split(CELL_SEPARATOR.strip())]
    if len(cells) != len(corrected.named_cells):  # It is a row in other words.
        return words
    typed = dict(zip(corrected.named_cells, cells, strict=True))
    return CELL_SEPARATOR.join(cells_under(place.named_cells, typed=typed, corrected=corrected.named_cells))
