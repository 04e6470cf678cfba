"""Publish new sources together, as an import needs. What replaces or must wait takes its turn alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from curation.apply import door
from curation.compiler.precedence import Origin
from curation.compiler.statements import Extract
from curation.models import Candidate, Changeset, Compilation, Status
from curation.operations import Action, Operation, Rival
from curation.planning import matching, rivals
from curation.planning.candidates import candidates_for
from curation.planning.desk import Desk
from curation.planning.matching import Side
from curation.policy import rulings
from curation.review import queue
from sources.dating import Period, first_period
from sources.language.terms import name_key
from sources.models import Revision
from sources.models import Status as RevisionStatus
from wiki.models import Wording

Compiled = tuple[Compilation, Extract]


def take_in_some(compiled: Sequence[Compiled], desk: Desk) -> list[Revision]:
    """The wiki ends as it would from `queue.take_in` on each, with fewer events on the pages that they share.

    Returns the revisions that there was no time for.
    """
    left: list[Compiled] = []
    # In runs, or a new source could be published before an earlier upload that it contradicts.
    for at, (_, group) in enumerate(groupby(compiled, key=lambda each: each[0].revision.number == 1)):
        run = list(group)
        if left or (at and desk.is_overdue):
            left += run
            continue
        published = _publish_together(run, desk)
        for turn, (compilation, extract) in enumerate(each for each in run if each[0].revision_id not in published):
            if (published or turn) and desk.is_overdue:
                left.append((compilation, extract))
            else:
                queue.take_in(compilation, extract, desk)
    return [compilation.revision for compilation, _ in left]


def _publish_together(compiled: Sequence[Compiled], desk: Desk) -> set[int]:
    """Returns the revisions of which the policy has published something."""
    desk.extracts.update((compilation.revision_id, extract) for compilation, extract in compiled)
    batch = _Batch(_newcomers(compiled), desk)
    published = {candidate.changeset.revision_id or 0 for candidate in batch.approved}
    if not published:
        return published
    Revision.objects.filter(pk__any=published).update(status=RevisionStatus.COMPILED)
    Compilation.objects.bulk_create(each for each, _ in compiled if each.revision_id in published)
    _save(batch.approved)
    door.apply_together(batch.approved, desk, contested=batch.contested())
    batch.name_rivals()
    desk.published.read_near(batch.held)  # at once for all that is planned again
    for changeset in batch.partly_held:
        queue.settle_source(changeset.source_id or 0, desk, also=[changeset.revision_id])
    queue.settle(desk)
    return published


class _Batch:
    """Plans new sources in turn, each against the wiki and what the policy approves of those before it."""

    def __init__(self, newcomers: list[Compilation], desk: Desk) -> None:
        self.desk, self.policy = desk, rulings.current_policy()
        self.approved: list[Candidate] = []
        self.partly_held: list[Changeset] = []
        self.arriving: list[Side] = []
        self.held: list[Side] = []
        self.unsaved: dict[int, str] = {}  # the fingerprint that each stand-in for a claim's id is of
        plans = []
        for each in newcomers:
            revision, additions = each.revision, _additions(each.revision, desk)
            sides = rivals.sides_in(additions, revision, _origin(each), _window(revision), desk)
            plans.append((revision, additions, sides))
        desk.published.read_near(side for *_, sides in plans for side in sides)
        for revision, additions, sides in plans:
            self._plan(revision, rivals.noting(sides, additions, revision, desk), sides)
            if desk.is_overdue:
                break

    def contested(self) -> set[str]:
        """The fingerprints of the arriving statements that conflict with any other."""
        alike = self.desk.published.alike
        merged = filter(None, map(self.desk.published.stating, {side.fingerprint for side in self.arriving}))
        return {s.fingerprint for s in merged if any(matching.about(s, other) for other in alike(s))}

    def name_rivals(self) -> None:
        """Rivals within the batch have their ids only once it is applied."""
        if not (naming := [each for each in self.approved if self._has_unsaved_rivals(each.operations)]):
            return
        wordings = Wording.objects.filter(fingerprint__any=self.unsaved.values()).order_by("-id")
        claim_of = dict(wordings.values_list("fingerprint", "claim"))

        def saved(rival: Rival) -> Rival:
            return rival._replace(claim=claim_of[self.unsaved[rival.claim]]) if rival.claim in self.unsaved else rival

        for each in naming:
            each.payload = [replace(op, rivals=tuple(map(saved, op.rivals))).to_json() for op in each.operations]
        Candidate.objects.bulk_update(naming, ["payload"])

    def _plan(self, revision: Revision, operations: list[Operation], sides: list[Side]) -> None:
        if self.policy.named_pages and self._has_unsaved_rivals(operations):
            return  # the policy must know which pages its rivals are on, so it takes its turn alone
        statements = self.desk.statements(revision)
        drafts = candidates_for(queue.changeset_for(revision), operations, statements)
        approved = _approved(drafts, rulings.Judge(self.policy, drafts), self.desk)
        if not approved:
            return
        self.approved += approved
        if len(approved) < len(drafts):
            self.partly_held.append(approved[0].changeset)
        stated = {statements[each["statement"]].fingerprint for candidate in approved for each in candidate.payload}
        for side in sides:
            if side.fingerprint not in stated:
                self.held.append(side)
            elif side.frame.keys:
                self.arriving.append(side)
                self.desk.published.add(self._claim_of(side), side)

    def _claim_of(self, side: Side) -> int:
        if known := self.desk.published.stating(side.fingerprint):
            return known.claim or 0
        self.unsaved[stand_in := rivals.UNSAVED + len(self.unsaved)] = side.fingerprint
        return stand_in

    def _has_unsaved_rivals(self, operations: list[Operation]) -> bool:
        return any(rival.claim in self.unsaved for operation in operations for rival in operation.rivals)


def _newcomers(compiled: Sequence[Compiled]) -> list[Compilation]:
    """First revisions of sources about which nothing has been proposed, so that all they can do is add."""
    firsts = [
        compilation
        for compilation, extract in compiled
        if compilation.revision.number == 1 and compilation.revision.compile
        if compilation.revision.effective_origin != Revision.DateOrigin.UNRESOLVED  # `take_in` raises a finding for it
        if len(extract.statements) <= door.BATCH and not any(statement.parts for statement in extract.statements)
    ]
    # Read again under the lock, since a source's settings may have changed while it was being compiled.
    untouched = Revision.objects.filter(
        pk__any=[each.revision_id for each in firsts], status=RevisionStatus.COMPILING, source__changesets=None
    )
    ids = set(untouched.values_list("pk", flat=True))
    return [compilation for compilation in firsts if compilation.revision_id in ids]


def _origin(compilation: Compilation) -> Origin:
    title, source = compilation.revision.title, compilation.revision.source
    return Origin(source.pk, name_key(title), source.authority, source.amends_id, name_key(compilation.amends))


def _additions(revision: Revision, desk: Desk) -> list[Operation]:
    statements, window = desk.statements(revision), _window(revision)
    return [Operation(Action.ADD, at) for at, statement in enumerate(statements) if window & statement.period]


def _window(revision: Revision) -> Period:
    return first_period(revision.starts_on)


def _approved(candidates: list[Candidate], judge: rulings.Judge, desk: Desk) -> list[Candidate]:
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
