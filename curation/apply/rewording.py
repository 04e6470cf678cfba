"""Keep a correction in step with what it corrects, when a newer Trail reads that differently."""

from dataclasses import replace

from curation.apply import wordings
from curation.compiler.correcting import own_words
from curation.operations import Reaffirm
from curation.planning.extracts import read_in_place
from curation.planning.parts import Arrival
from sources.language.frames import Frame
from sources.models import Revision
from wiki.models import Evidence, Wording
from wiki.store.evidence import Citing


def as_if_typed_now(row: Citing, place: Evidence) -> Citing:
    """The same claim and the editor's same words, with the context or the columns of their place."""
    typed, corrected = Wording.objects.get(pk=row.wording), place.wording
    # An editor who supplied the "not" of a heading that Trail had missed must not have it said twice.
    if corrected.context and Frame.of(typed.quote).negations > Frame.of(corrected.quote).negations:
        return row
    words = own_words(typed.quote, text=corrected.text, quote=corrected.quote, columns=corrected.layout["columns"])
    if place.label and not corrected.quote.startswith(place.label):
        words = words.removeprefix(f"{place.label} ")
    statements = read_in_place(words, place).statements
    if len(statements) != 1 or statements[0].quote != words:
        return row
    quote = words if typed.quote.endswith(words) else typed.quote
    statement = replace(statements[0], quote=quote, fingerprint=typed.fingerprint)
    arrival = Arrival(Reaffirm(statement=0, claim=row.claim), statement, {}, row.claim)
    (stored,) = wordings.store([(arrival, Revision.objects.get(pk=row.revision))])
    if stored.claim != row.claim:
        return row
    return row._replace(wording=stored.wording, start=row.end - len(quote.encode()))
