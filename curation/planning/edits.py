"""Find the new statements that are edits of dropped claims, and say how grave each edit is."""

from curation.compiler.conflicts import changed_values
from curation.compiler.fingerprints import spelled_quote, spelled_text, targets
from curation.compiler.pairing import Pairable, pair
from curation.compiler.statements import Statement
from curation.operations import Reaffirm, Replace, Reword
from wiki.models import Wording


def edits_of(dropped: list[Wording], new: dict[int, Statement], title: str) -> list[Reaffirm | Reword | Replace]:
    if not dropped:
        return []
    positions = list(new)
    old_sentences = [Pairable(old.quote, tuple(old.section), old.frame) for old in dropped]
    new_sentences = [Pairable(statement.quote, statement.section, statement.frame) for statement in new.values()]
    pairs = sorted(pair(old_sentences, new_sentences).items())
    return [_edit(dropped[old_at], positions[new_at], new[positions[new_at]], title) for new_at, old_at in pairs]


def _edit(old: Wording, at: int, statement: Statement, title: str) -> Reaffirm | Reword | Replace:
    if _is_unchanged(old, statement, title):
        return Reaffirm(statement=at, claim=old.claim_id)
    if changes := tuple(changed_values(old.frame, statement.frame)):
        return Replace(statement=at, claim=old.claim_id, changes=changes)
    return Reword(statement=at, claim=old.claim_id)


def _is_unchanged(old: Wording, new: Statement, title: str) -> bool:
    """Its fingerprint differs only because a newer compiler made it, or by a subject that the compiler supplies."""
    if new.parts or (tuple(old.section), old.title) != (new.section, title):
        return False
    if spelled_quote(old.quote, new.shape) != spelled_quote(new.quote, new.shape):
        return False
    if targets(old.layout["links"]) != targets(new.links):
        return False
    shorter, longer = sorted((spelled_text(each.text, each.quote, new.shape) for each in (old, new)), key=len)
    has_another_subject = old.frame.subject != new.frame.subject and old.frame.tokens == new.frame.tokens
    return shorter == longer or (has_another_subject and longer.endswith(shorter))
