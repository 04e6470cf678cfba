"""Publish new sources together, as an import needs. What replaces, contradicts or must wait takes its turn alone."""

from collections.abc import Sequence
from itertools import groupby

from curation import matching, policy, queue
from curation.apply import door
from curation.compiler.precedence import Origin, Support
from curation.compiler.statements import Extract
from curation.desk import Desk
from curation.models import Candidate, Changeset, Compilation, Kind, Status
from curation.operations import Action, Operation
from curation.planning import stated_on
from curation.proposals import draft
from sources.dating import first_period
from sources.language.terms import name_key
from sources.models import Revision
from sources.models import Status as RevisionStatus


def take_in_all(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> None:
    """The wiki ends as it would from `queue.take_in` on each, with fewer events on the pages that they share."""
    # In runs, or a new source could be published before an earlier upload that it contradicts.
    for _, run in groupby(compiled, key=lambda each: each[0].revision.number == 1):
        _take_in_run(list(run), desk)


def _take_in_run(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> None:
    desk.extracts.update((compilation.revision_id, extract) for compilation, extract in compiled)
    newcomers = _uncontested(_newcomers(compiled), desk)
    candidates = _approved([_additions(compilation.revision, desk) for compilation in newcomers], desk)
    published = {candidate.changeset.revision_id or 0 for candidate in candidates}
    if candidates:
        Revision.objects.filter(pk__any=published).update(status=RevisionStatus.COMPILED)
        Compilation.objects.bulk_create(each for each in newcomers if each.revision_id in published)
        _save(candidates)
        door.apply_together(candidates, desk)
        queue.settle(desk)
    for compilation, extract in compiled:
        if compilation.revision_id not in published:
            queue.take_in(compilation, extract, desk)


def _newcomers(compiled: Sequence[tuple[Compilation, Extract]]) -> list[Compilation]:
    """First revisions of sources about which nothing has been proposed, so that all they can do is add."""
    firsts = [
        compilation
        for compilation, extract in compiled
        if compilation.revision.number == 1 and compilation.revision.compile
        if len(extract.statements) <= door.BATCH and not any(statement.parts for statement in extract.statements)
    ]
    # Read again under the lock, since a source's settings may have changed while it was being compiled.
    untouched = Revision.objects.filter(
        pk__any=[each.revision_id for each in firsts], status=RevisionStatus.COMPILING, source__changesets=None
    )
    ids = set(untouched.values_list("pk", flat=True))
    return [compilation for compilation in firsts if compilation.revision_id in ids]


def _uncontested(newcomers: list[Compilation], desk: Desk) -> list[Compilation]:
    """Those that conflict with nothing that is published, nor with one another."""
    ours = [side for compilation in newcomers for side in _sides(compilation, desk)]
    theirs = matching.sides_of(matching.neighbours(ours))
    contested = {side.supports[0].origin.source for side, *_ in matching.conflicts(ours, ours + theirs)}
    return [compilation for compilation in newcomers if compilation.revision.source_id not in contested]


def _sides(compilation: Compilation, desk: Desk) -> list[matching.Side]:
    revision, source = compilation.revision, compilation.revision.source
    window = first_period(revision.effective_on)
    origin = Origin(
        source.pk, name_key(revision.title), source.authority, source.amends_id, name_key(compilation.amends)
    )
    return [
        matching.Side(None, s.fingerprint, s.frame, [Support(origin, window & s.period, stated_on(s, revision))])
        for s in desk.statements(revision)
    ]


def _additions(revision: Revision, desk: Desk) -> Candidate:
    statements, window = desk.statements(revision), first_period(revision.effective_on)
    operations = [Operation(Action.ADD, at) for at, statement in enumerate(statements) if window & statement.period]
    changeset = queue.changeset_for(revision)
    return draft(changeset, Kind.ADD, operations, statements) if operations else Candidate(changeset=changeset)


def _approved(candidates: list[Candidate], desk: Desk) -> list[Candidate]:
    candidates = [candidate for candidate in candidates if candidate.payload]
    judge = policy.Judge(policy.current_policy(), candidates)
    for candidate in candidates:
        if (ruling := judge.ruling(candidate, ())).publishes:
            candidate.status, candidate.reason = Status.APPROVED, ruling.reason
            candidate.decided_by, candidate.decided_at = ruling.by, desk.at
    return [candidate for candidate in candidates if candidate.status == Status.APPROVED]


def _save(candidates: list[Candidate]) -> None:
    changesets = [candidate.changeset for candidate in candidates]
    queue.join_imports(changesets)
    Changeset.objects.bulk_create(changesets)
    Candidate.objects.bulk_create(candidates)
