"""Publish new sources together, as an import needs. What replaces or must wait takes its turn alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from curation import matching, policy, queue, rivals
from curation.apply import door
from curation.compiler.precedence import Origin
from curation.compiler.statements import Extract
from curation.desk import Desk
from curation.models import Candidate, Changeset, Compilation, Status
from curation.operations import Action, Operation
from curation.proposals import candidates_for
from sources.dating import first_period
from sources.language.terms import name_key
from sources.models import Revision
from sources.models import Status as RevisionStatus


class _Plan(NamedTuple):
    revision: Revision
    operations: list[Operation]
    conflicts: list[matching.Conflict]  # with published claims, whether or not they are worth an editor's time


def take_in_all(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> None:
    """The wiki ends as it would from `queue.take_in` on each, with fewer events on the pages that they share."""
    # In runs, or a new source could be published before an earlier upload that it contradicts.
    for _, run in groupby(compiled, key=lambda each: each[0].revision.number == 1):
        _take_in_run(list(run), desk)


def _take_in_run(compiled: Sequence[tuple[Compilation, Extract]], desk: Desk) -> None:
    desk.extracts.update((compilation.revision_id, extract) for compilation, extract in compiled)
    plans = _plans(_newcomers(compiled), desk)
    drafts = [_drafts(plan, desk) for plan in plans]
    judge = policy.Judge(policy.current_policy(), [candidate for own in drafts for candidate in own])
    candidates = [candidate for own in drafts for candidate in _approved(own, judge, desk)]
    published = {candidate.changeset.revision_id or 0 for candidate in candidates}
    if candidates:
        Revision.objects.filter(pk__any=published).update(status=RevisionStatus.COMPILED)
        Compilation.objects.bulk_create(each for each, _ in compiled if each.revision_id in published)
        _save(candidates)
        contested = {side.fingerprint for plan in plans for side, *_ in plan.conflicts}
        door.apply_together(candidates, desk, contested=contested)
        for own in drafts:
            if len({candidate.status for candidate in own}) > 1:  # what the policy holds is planned again, and queued
                queue.settle_after(own[0].changeset, desk)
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


def _plans(newcomers: list[Compilation], desk: Desk) -> list[_Plan]:
    """For those whose plans do not depend on which of them comes first."""
    additions = {each.revision: _additions(each.revision, desk) for each in newcomers}
    ours = [
        side
        for each in newcomers
        for side in rivals.sides_in(
            additions[each.revision], each.revision, _origin(each), first_period(each.revision.effective_on), desk
        )
    ]
    theirs, found = matching.published_near(ours), defaultdict(list)
    for conflict in matching.conflicts(ours, ours + theirs):
        found[conflict[0].sole_source].append(conflict)
    times_stated = Counter(side.fingerprint for side in ours)
    plans = []
    for revision, operations in additions.items():
        own = found[revision.source_id]
        if all(other.claim and times_stated[side.fingerprint] == 1 for side, other, _ in own):
            plans.append(_Plan(revision, rivals.noting(own, theirs, operations, revision, desk), own))
    return plans


def _origin(compilation: Compilation) -> Origin:
    title, source = compilation.revision.title, compilation.revision.source
    return Origin(source.pk, name_key(title), source.authority, source.amends_id, name_key(compilation.amends))


def _additions(revision: Revision, desk: Desk) -> list[Operation]:
    statements, window = desk.statements(revision), first_period(revision.effective_on)
    return [Operation(Action.ADD, at) for at, statement in enumerate(statements) if window & statement.period]


def _drafts(plan: _Plan, desk: Desk) -> list[Candidate]:
    return candidates_for(queue.changeset_for(plan.revision), plan.operations, desk.statements(plan.revision))


def _approved(candidates: list[Candidate], judge: policy.Judge, desk: Desk) -> list[Candidate]:
    """Of one source's."""
    held: set[str] = set()
    for candidate in candidates:
        if (ruling := judge.ruling(candidate, held)).publishes:
            candidate.note_verdict(Status.APPROVED, desk.at, by=ruling.by, reason=ruling.reason)
        else:
            held.add(candidate.kind)
    return [candidate for candidate in candidates if candidate.status == Status.APPROVED]


def _save(candidates: list[Candidate]) -> None:
    changesets = list({candidate.changeset.revision_id: candidate.changeset for candidate in candidates}.values())
    queue.join_imports(changesets)
    Changeset.objects.bulk_create(changesets)
    Candidate.objects.bulk_create(candidates)
