"""Find the new statements that are edits of dropped claims, and say how grave each edit is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from curation.compiler.differences import Substitution, Version, at_stake, in_headings, is_split, substitutions
from curation.compiler.fingerprints import spelled_quote, spelled_text, targets
from curation.compiler.governed import is_governed_otherwise, is_only_held_otherwise
from curation.compiler.pairing import Pairable, pair
from curation.compiler.statements import Shape, Statement
from curation.compiler.tables import Row, RowEdit, match_rows
from curation.operations import Edit, Reaffirm, Replace, Reword
from wiki.models import Wording

FEWEST_REPEATS = 3  # A change that is made fewer times is quicker to read among the others than on a card of its own.
MOST_SUBSTITUTIONS = 2  # More, in one claim, are a rewriting.

Repeated = list[tuple[Substitution, ...]]


def edits_of(dropped: list[Wording], new: dict[int, Statement], stated: Sequence[Statement], title: str) -> list[Edit]:
    """`new` has those of the revision's statements that are not published, by their positions in `stated`."""
    if not (dropped and new):
        return []
    before = dict(enumerate(map(_published, dropped)))
    after = {at: _stated(statement, title) for at, statement in new.items()}
    rows, homeless = _match_rows(dropped, new, stated)
    loose = {at: old for at, old in before.items() if old.shape != Shape.ROW or at in homeless}
    pairs = {at: row.old for at, row in rows.items()} | _pair(loose, {at: after[at] for at in new if at not in rows})

    def edit(at: int, old_at: int) -> Edit:
        if _is_unchanged(dropped[old_at], new[at], title):
            return Reaffirm(statement=at, claim=dropped[old_at].claim_id)
        return _edit(dropped[old_at].claim_id, at, before[old_at], after[at], rows.get(at))

    edits = [edit(at, old_at) for at, old_at in pairs.items()]
    repeated = _repeated(edits, rows)
    edits += [edit(at, old_at) for at, old_at in _pair_by_substitution(before, after, pairs, repeated).items()]
    unpaired = {at: after[at] for at in new.keys() - {each.statement for each in edits}}
    for place, (at, old_at) in enumerate(pairs.items()):
        beside = {n: unpaired[n] for n in (at - 1, at + 1) if n in unpaired and new[n].block == new[at].block}
        for other, rest in beside.items():
            if is_split(before[old_at], *((after[at], rest) if at < other else (rest, after[at]))):
                edits[place] = Replace(statement=at, claim=edits[place].claim, split_off=(other,))
    return sorted(_graded_alike(edits, repeated), key=lambda each: each.statement)


def _graded_alike(edits: list[Edit], repeated: Repeated) -> Iterator[Edit]:
    """A substitution that changes a name or a value in one claim does so in all, wherever it stands in them."""
    changes = {edit.substitutions: edit.changes for edit in edits if edit.changes and not edit.columns}
    for edit in edits:
        if edit.columns:
            yield edit
        elif edit.substitutions not in repeated:
            yield edit if len(edit.substitutions) <= MOST_SUBSTITUTIONS else replace(edit, substitutions=())
        elif not edit.changes and (made := edit.substitutions) in changes:
            yield Replace(
                statement=edit.statement,
                claim=edit.claim,
                changes=changes[made],
                substitutions=made,
                is_throughout=True,
            )
        else:
            yield replace(edit, is_throughout=True)


def _repeated(edits: list[Edit], rows: dict[int, RowEdit]) -> Repeated:
    """The substitutions that run through a revision. In a table's cells, many values change alike by chance."""
    counts = Counter(edit.substitutions for edit in edits if 0 < len(edit.substitutions) <= MOST_SUBSTITUTIONS)
    in_cells = Counter(edit.substitutions for edit in edits if edit.statement in rows and rows[edit.statement].cells)
    return [
        made
        for made, count in counts.items()
        if count >= FEWEST_REPEATS and (count > in_cells[made] or 2 * count > in_cells.total())
    ]


def _pair_by_substitution(
    before: dict[int, Version], after: dict[int, Version], pairs: dict[int, int], repeated: Repeated
) -> dict[int, int]:
    """A claim that was little more than a name has nothing left in common with itself once that is replaced."""
    arriving = {after[at].quote: at for at in after.keys() - pairs.keys()}
    found = {}
    for old_at in sorted(before.keys() - pairs.values()):
        for (gone, come), *_ in repeated:
            if gone and (quote := before[old_at].quote.replace(gone, come)) in arriving:
                found[arriving.pop(quote)] = old_at
                break
    return found


def _published(old: Wording) -> Version:
    linked = tuple(targets(old.layout["links"]))
    return Version(
        old.text, old.quote, old.shape, (old.title, *old.section), old.frame, linked, old.own_words, old.context
    )


def _stated(new: Statement, title: str) -> Version:
    linked, own_words = tuple(targets(new.links)), new.text[new.own_from :]
    headings = (title, *new.section)
    return Version(new.text, new.quote, new.shape, headings, new.frame, linked, own_words, new.context, new.label)


def _match_rows(
    dropped: list[Wording], new: dict[int, Statement], stated: Sequence[Statement]
) -> tuple[dict[int, RowEdit], set[int]]:
    old_rows = {
        at: Row(tuple(old.section), tuple(old.layout["columns"]), tuple(old.layout["cells"]))
        for at, old in enumerate(dropped)
        if old.shape == Shape.ROW
    }
    rows = {
        at: Row(each.section, each.columns, each.cells) for at, each in enumerate(stated) if each.shape == Shape.ROW
    }
    return match_rows(old_rows, rows, set(new))


def _pair(old: dict[int, Version], new: dict[int, Version]) -> dict[int, int]:
    def sentences(versions: dict[int, Version]) -> list[Pairable]:
        return [Pairable(each.quote, each.headings[1:], each.frame, each.labelled[0]) for each in versions.values()]

    old_positions, new_positions = list(old), list(new)
    pairs = pair(sentences(old), sentences(new)) if old else {}
    return {new_positions[new_at]: old_positions[old_at] for new_at, old_at in pairs.items()}


def _edit(claim: int, at: int, old: Version, new: Version, row: RowEdit | None) -> Reword | Replace:
    changes = at_stake(old, new, row)
    edit = (Replace if changes else Reword)(statement=at, claim=claim, changes=changes)
    if not (row and row.columns):
        return replace(edit, substitutions=substitutions(old, new))
    is_all = not row.cells and set(old.targets) <= set(new.targets)
    return replace(edit, columns=row.columns, substitutions=in_headings(old, new)) if is_all else edit


def _is_unchanged(old: Wording, new: Statement, title: str) -> bool:
    """Its fingerprint differs only because a newer compiler made it, or by a subject that the compiler supplies.

    A new title has a candidate of its own, and is no change to a claim that reads exactly as before.
    """
    if tuple(old.section) != new.section:
        return False
    if old.title != title and (old.text, old.context) != (new.text, new.context):
        return False
    if spelled_quote(old.quote, new.shape) != spelled_quote(new.quote, new.shape):
        return False
    if targets(old.layout["links"]) != targets(new.links):
        return False
    before, after = _published(old).governed, _stated(new, title).governed
    if is_only_held_otherwise(before, after):
        return True
    if is_governed_otherwise(before, after):
        return False
    shorter, longer = sorted((spelled_text(each.text, each.quote, new.shape) for each in (old, new)), key=len)
    has_another_subject = old.frame.subject != new.frame.subject and old.frame.tokens == new.frame.tokens
    return shorter == longer or (has_another_subject and longer.endswith(shorter))
