"""Claims that repeat another claim's words as their context: the items under an item, and a rule's exceptions.

Their wordings keep the source's words, with which later editions are compared. Readers get a correction's instead.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy

from django.db.models import Exists, OuterRef, Q, QuerySet

from sources.language.governing import led_into
from sources.language.sentences import split_sentences
from wiki.clocks import Moment
from wiki.models import Evidence, Relation, Wording


def governed_by(leads: Iterable[Evidence], among: QuerySet[Evidence]) -> list[Evidence]:
    """In the order of their text."""
    if not (places := [lead.place for lead in leads if lead.place.wording.shape != "row"]):
        return []
    sources = {place.source_id for place in places}
    near = among.filter(
        Q(source__any=sources) | Q(stands_for__source__any=sources),
        wording__section__in=[place.wording.section for place in places],
        wording__layout__has_key="context",
    )
    rows = near.select_related("claim", "wording", "stands_for").defer("wording__stored_frame").order_by("start", "id")
    return [row for row in rows if any(_repeated(place, row) for place in places)]


def put_under_corrections(rows: Sequence[Evidence], moment: Moment) -> None:
    """Give each row whose context has been corrected a wording that says so. It is only for showing."""
    if not (rows := [row for row in rows if row.wording.context]):
        return
    prevails = Relation.objects.filter(
        moment.holds_of_claims,
        kind=Relation.Kind.SUPERSEDES,
        claim=OuterRef("claim"),
        other=OuterRef("stands_for__claim"),
    )
    standing = Evidence.objects.filter(moment.holds_of_claims, Exists(prevails), stands_for__isnull=False)
    corrections = standing.filter(stands_for__source__any={row.place.source_id for row in rows})
    typed: dict[Evidence, dict[str, None]] = defaultdict(dict)
    for each in corrections.select_related("wording", "stands_for__wording").order_by("start", "id"):
        typed[each.place][each.wording.quote] = None
    for row in rows:
        changes = {
            piece: _in_place_of(piece, place.wording.quote, " ".join(sentences))
            for place, sentences in typed.items()
            for piece in _repeated(place, row)
        }
        if changes:
            row.wording = _with_context(row.wording, changes)


def _repeated(place: Evidence, row: Evidence) -> list[str]:
    """Those pieces of a row's context that are another row's words, or one of its sentences."""
    lead, own = place.wording, row.wording
    if place.source_id != row.place.source_id or lead.section != own.section or place.claim_id == row.place.claim_id:
        return []
    if place.revision_id == row.place.revision_id and place.start > row.place.start:
        return []
    headings = (lead.title, *lead.section)
    above, pieces = ([p for p in each.context if not any(h.endswith(p) for h in headings)] for each in (lead, own))
    if pieces[: len(above)] != above:
        return []
    own_words = {lead.own_words, *(lead.quote[start:end] for start, end in split_sentences(lead.quote))}
    return [piece for piece in pieces[len(above) :] if piece in own_words]


def _in_place_of(piece: str, corrected: str, typed: str) -> str:
    """The editor's words, less the sentences around the piece that they have left as they were."""
    before, found, after = corrected.partition(piece)
    if not found:
        return typed
    if piece != corrected and piece in typed:
        return piece
    return typed.removeprefix(before).removesuffix(after)


def _with_context(wording: Wording, changes: dict[str, str]) -> Wording:
    context = list(dict.fromkeys(changes.get(piece, piece) for piece in wording.context))
    own_words, opening = wording.own_words, wording.text.removesuffix(wording.own_words)
    for old, new in changes.items():
        opening = opening.replace(led_into([old, ""]), led_into([new, ""]))
    if "about" in wording.layout and "own_from" not in wording.layout:  # A model worked the old words into its own.
        own_words, opening = wording.quote, led_into([*context, ""])
    shown = copy(wording)
    shown.text, shown.layout = opening + own_words, wording.layout | {"context": context, "own_from": len(opening)}
    return shown
