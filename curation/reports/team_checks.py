"""The team's checks whose answers a changeset would change, found before anyone decides it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curation.compiler.precedence import Outcome
from curation.compiler.statements import Statement
from curation.models import Changeset, Status
from curation.operations import (
    KEEPS_ANCHOR,
    End,
    Move,
    OnClaim,
    Operation,
    Publish,
    Retract,
    Revert,
    Withdraw,
    rivals_of,
)
from curation.planning.extracts import extract_of
from curation.reports.effects import of_retracting
from sources.language.terms import terms
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, TeamCheck
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.store.indexing import searchable_text

CHANGED, REMOVED, DISPUTED, RIVALLED = "changed", "removed", "disputed", "rivalled"
EFFECTS = (CHANGED, REMOVED, DISPUTED, RIVALLED)  # the gravest first


class ThreatenedCheck(NamedTuple):
    check: TeamCheck
    claim: ShownClaim
    effect: str
    new_text: str  # of the statement that does it, if there is one


class Effect(NamedTuple):
    claim: int
    name: str
    new_text: str = ""


def threatened_by(changeset: Changeset) -> list[ThreatenedCheck]:
    """By what waits in it. A check whose claim has already left force has no answer to lose."""
    checks = list(TeamCheck.objects.order_by("id"))
    waiting = list(changeset.candidates.filter(status=Status.PENDING)) if checks else []
    if not waiting:
        return []
    operations = [operation for candidate in waiting for operation in candidate.operations]
    revision = changeset.revision
    publishes = [operation for operation in operations if isinstance(operation, Publish)]
    statements = extract_of(revision).statements if revision and publishes else ()
    shown = {claim.best.claim_id: claim for claim in claims.show([check.claim_id for check in checks], Moment.at())}
    effects = [effect for operation in operations for effect in _effects(operation, changeset, statements, shown)]
    gravest_last = sorted(effects, key=lambda effect: -EFFECTS.index(effect.name))
    by_claim = {effect.claim: effect for effect in gravest_last}
    new = [statements[each.statement] for each in publishes if not isinstance(each, KEEPS_ANCHOR)]
    worded = {each.text: searchable_text(revision.title, each.section, each.text) for each in new} if revision else {}
    new_terms = {text: set(terms(searchable)) for text, searchable in worded.items()}

    found = []
    for check in checks:
        if not (claim := shown.get(check.claim_id)):
            continue
        if effect := by_claim.get(check.claim_id):
            found.append(ThreatenedCheck(check, claim, effect.name, effect.new_text))
        elif rival := _better_match(check.question, claim, new_terms):
            found.append(ThreatenedCheck(check, claim, RIVALLED, rival))
    return found


def _effects(
    operation: Operation, changeset: Changeset, statements: Sequence[Statement], shown: dict[int, ShownClaim]
) -> Iterator[Effect]:
    text = statements[operation.statement].text if isinstance(operation, Publish) else ""
    for rival in rivals_of(operation):
        if rival.outcome != Outcome.LOSES:
            yield Effect(rival.claim, DISPUTED if rival.outcome == Outcome.DISPUTED else CHANGED, text)
    if isinstance(operation, Withdraw):
        stating = shown[operation.claim].evidence if operation.claim in shown else []
        if all(row.source_id == changeset.source_id for row in stating):
            yield Effect(operation.claim, REMOVED)
    elif isinstance(operation, OnClaim) and not isinstance(operation, (Move, *KEEPS_ANCHOR)):
        yield Effect(operation.claim, CHANGED if text or rivals_of(operation) else REMOVED, text)
    elif isinstance(operation, Retract | End) and changeset.source:
        yield from (Effect(claim, REMOVED) for claim in of_retracting(changeset.source).leaving)
    elif isinstance(operation, Revert):
        kept = Evidence.objects.filter(claim__any=shown).exclude(opened_by__any=operation.candidates)
        undone = in_force(Moment.at()).filter(claim__any=shown).exclude(claim__in=kept.values("claim"))
        yield from (Effect(claim, REMOVED) for claim in undone.values_list("claim", flat=True))


def _better_match(question: str, claim: ShownClaim, new_terms: dict[str, set[str]]) -> str:
    """A new statement that has most of the question's words, and no fewer than its right claim has."""
    asked, wording = set(terms(question)), claim.best.wording
    held = len(asked.intersection(terms(searchable_text(wording.title, wording.section, wording.text))))
    best = max(new_terms, key=lambda text: len(asked & new_terms[text]), default="")
    shared = len(asked & new_terms.get(best, set()))
    return best if shared >= held and 2 * shared > len(asked) else ""
