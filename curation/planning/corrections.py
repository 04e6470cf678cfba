"""Which corrections stand in whose place.

A corrected claim keeps its evidence, since its source still says it, and later editions are compared with it as ever.
Its correction has a row of evidence beside each of its rows, and supersedes it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from curation.compiler.precedence import Outcome
from curation.compiler.statements import Statement
from curation.models import Changeset, Decision, Status
from curation.operations import Correct, Edit, Reaffirm, Replace, Reword, Rival
from curation.planning import matching
from sources.dating import Period
from sources.language.stakes import stakes
from wiki.clocks import still_stated
from wiki.models import Evidence, Wording


class StandIn(NamedTuple):
    """A correction, on some of the days of a claim whose place it has."""

    claim: int
    place: int
    source: int  # The editor's text.
    period: Period
    prevails: bool  # Otherwise the place is of a later edition, which disputes it or is true as well.


def stand_ins(claims: Collection[int] | None = None) -> list[StandIn]:
    """Those in which one of these claims is on either side, or all."""
    if claims is not None and not claims:
        return []
    rows = Evidence.objects.filter(closed_at=None, stands_for__isnull=False)
    if claims:
        rows = rows.filter(Q(claim__any=claims) | Q(stands_for__claim__any=claims))
    columns = ("claim", "stands_for__claim", "source", "stands_for__valid_from", "stands_for__valid_to")
    found = list(rows.order_by("id").values_list(*columns))
    decided = matching.pair_decisions({claim for claim, *_ in found}) if found else {}
    winners = {pair: each.claim_id for pair, each in decided.items() if each.verdict == Decision.Verdict.PREVAILS}
    return [
        StandIn(claim, place, source, Period(start, end), winners.get(frozenset((claim, place))) == claim)
        for claim, place, source, start, end in found
    ]


def corrected_claims() -> set[int]:
    """No reader sees these, so they conflict with nothing."""
    if not (places := {each.place for each in stand_ins() if each.prevails}):
        return places
    standing = Evidence.objects.filter(closed_at=None)
    uncorrected = standing.filter(~Exists(standing.filter(stands_for=OuterRef("pk"))), stands_for=None)
    return places - set(uncorrected.filter(claim__any=places).values_list("claim", flat=True))


def corrections_of(claims: Collection[int]) -> dict[int, list[int]]:
    """For those of these claims whose place has corrections, the claims of those."""
    found: dict[int, dict[int, None]] = defaultdict(dict)
    for each in stand_ins(claims):
        if each.place in claims and each.claim != each.place:
            found[each.place][each.claim] = None
    return {place: list(corrections) for place, corrections in found.items()}


def places_of(claim: int) -> set[int]:
    return {each.place for each in stand_ins([claim]) if each.claim == claim}


def correcting(claim: int) -> Correct | None:
    """The operation that corrects a claim now. If another editor has come first, it meets that one's correction."""
    earlier = [each.claim for each in stand_ins([claim]) if each.place == claim and each.prevails]
    if earlier:
        return Correct(statement=0, claim=earlier[0], rivals=(Rival(earlier[0], Outcome.WINS, "wording"),))
    return Correct(statement=0, claim=claim) if still_stated().filter(claim=claim).exists() else None


def is_made(correction: Changeset) -> bool:
    return correction.candidates.filter(status=Status.APPROVED, undone_by=None).exists()


def behind_corrections(edits: Sequence[Edit], dropped: Sequence[Wording], new: Mapping[int, Statement]) -> list[Edit]:
    """For a file that is read again. Where its words are as they were, it says nothing new against a correction."""
    quotes = {wording.claim_id: wording.quote for wording in dropped}
    hidden = {each.place for each in stand_ins(quotes.keys()) if each.prevails}
    return [
        Reaffirm(statement=edit.statement, claim=edit.claim)
        if edit.claim in hidden and _has_the_words(new[edit.statement], quotes[edit.claim])
        else edit
        for edit in edits
    ]


def _has_the_words(statement: Statement, quote: str) -> bool:
    """An earlier reader may have left a clause's number in its quote."""
    return quote.split() in (statement.quote.split(), f"{statement.label} {statement.quote}".split())


def against_corrections(edits: Sequence[Edit], dropped: Sequence[Wording], new: Mapping[int, Statement]) -> list[Edit]:
    """An edition that changes a corrected claim disputes the correction, unless it adopts its words."""
    old = {wording.claim_id: wording for wording in dropped}
    changing = [e for e in edits if isinstance(e, Replace) or not _has_same_words(old[e.claim], new[e.statement])]
    if not (corrections := corrections_of({edit.claim for edit in changing})):
        return list(edits)
    wanted = {claim for claims in corrections.values() for claim in claims}
    typed = Wording.objects.filter(claim__any=wanted, evidence__stands_for__isnull=False, evidence__closed_at=None)
    wordings = {wording.claim_id: wording for wording in typed}
    return [
        _against(edit, new[edit.statement], (wordings[claim] for claim in corrections[edit.claim]))
        if isinstance(edit, Reword | Replace) and edit.claim in corrections
        else edit
        for edit in edits
    ]


def _has_same_words(old: Wording, new: Statement) -> bool:
    """A new title or set of columns rewords a claim too, and that is no concern of its correction."""
    before, after = old.named_cells, dict(zip(new.columns, new.cells, strict=False))
    if before and after and list(before) != list(after):
        renamed = [cell for column, cell in after.items() if column not in before]
        return all(after[column] == cell if column in after else cell in renamed for column, cell in before.items())
    return old.quote == new.quote


def _against(edit: Reword | Replace, statement: Statement, corrections: Iterable[Wording]) -> Edit:
    only_says_less = edit.columns and all(change.how in ("removed", "moved") for change in edit.columns)
    if only_says_less or edit.changes == ("heading",):
        return Reword(**vars(edit))  # The words that were corrected stay, so the claim keeps its correction.
    rivals = [
        Rival(each.claim_id, Outcome.DISPUTED, stakes(each.text, statement.text)[0])
        for each in corrections
        if each.fingerprint != statement.fingerprint and each.quote != statement.quote
    ]
    # Not a rewording, which would keep the anchor of the corrected claim and so stay hidden behind the correction.
    changes = edit.changes or ("wording",)
    return Replace(statement=edit.statement, claim=edit.claim, changes=changes, rivals=tuple(rivals))
