"""Have a model judge revisions' new statements. It can add a question for an editor, and never clear one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from django.conf import settings
from django.db.models import Exists, OuterRef, Q

from curation.annotations.models import AnnotatedRevision, JudgedPair, JudgedStatement
from curation.llm import comparing
from curation.llm.comparing import Neighbours, Pair
from curation.llm.rounds import in_rounds
from curation.llm.sections import packs_of
from curation.models import Candidate
from curation.models import Status as CandidateStatus
from curation.planning.desk import Desk
from curation.planning.extracts import compile_all, extract_of
from curation.planning.judged import settled_pairs
from curation.planning.related import Related, Said, related
from sources.models import Revision, Status
from tenants.llm import calling, pausing
from tenants.llm.faults import Fault
from tenants.llm.setup import Model, compile_model
from tenants.scope import tenant_scope
from wiki import clocks
from wiki.pages.claims import with_citations

STATEMENTS_A_JOB = 2000
MOST_UNPUBLISHED = 30  # revisions that await review, and whose statements new ones are compared with too


def judging_model() -> Model | None:
    """The one that can judge now, if any."""
    model = compile_model() if settings.MODEL_JUDGING else None
    return None if model and pausing.reason() else model


def next_revisions() -> list[AnnotatedRevision]:
    """A job's worth of those that are not judged. Those that wait to be published come first."""
    unjudged = AnnotatedRevision.objects.filter(is_judged=False)
    has_a_say = Exists(clocks.still_stated().filter(revision=OuterRef("revision"))) | _awaits_review("revision")
    unjudged.exclude(Q(revision__status=Status.COMPILING) | has_a_say).update(is_judged=True)
    waiting = unjudged.filter(revision__status=Status.COMPILING)
    due = (waiting if waiting.exists() else unjudged).select_related("revision__source").order_by("revision")
    taken, count = [], 0
    for each in due.iterator(chunk_size=50):
        taken.append(each)
        if (count := count + len(each.stored_outcomes)) >= STATEMENTS_A_JOB:
            break
    return sorted(taken, key=lambda each: (each.revision.source.name, each.revision.number))


def judge(annotated: Sequence[AnnotatedRevision], model: Model) -> bool:
    """False if a pause has put some of it off. All that was judged is stored, also when this is `Unfinished`."""
    stated = _statements_of(annotated)
    with tenant_scope(model.tenant_id):
        new = _unjudged(stated)
        neighbours = _neighbours(new, [*stated, *_unpublished(besides=[each.revision_id for each in annotated])])
    packs = [pack for _, own in groupby(new, key=lambda said: said.revision) for pack in _packs(list(own))]
    # Statements that are alone in the wiki have nothing to conflict with.
    alone = [said for pack in packs if not any(map(neighbours.get, pack)) for said in pack]
    _store([(alone, [])], model)
    left = len(new) - len(alone)
    asked = [pack for pack in packs if any(map(neighbours.get, pack))]
    for results in in_rounds(model, asked, lambda pack: comparing.request_for(pack, neighbours)):
        _store([(pack, None if isinstance(result, Fault) else result) for pack, result in results], model)
        left -= sum(len(pack) for pack, _ in results)
    return not left


def judge_reported(claims: Sequence[Sequence[int]], model: Model) -> None:
    """Pairs of claims that an answer found at odds. These calls do not see the question, which anyone could word."""
    with tenant_scope(model.tenant_id):
        rows = with_citations(clocks.still_stated().filter(claim__any={claim for pair in claims for claim in pair}))
        said = {row.claim_id: Said.published(row) for row in rows.defer(None).order_by("-id")}
        settled = settled_pairs(said)
    neighbours = defaultdict(list)
    for one, other in map(sorted, claims):
        if one in said and other in said and frozenset((one, other)) not in settled:
            neighbours[said[other]].append(Related(said[one], 1))
    requests = [comparing.request_for([each], neighbours) for each in neighbours]
    found = [pair for result in calling.call_all(model, requests) if isinstance(result, list) for pair in result]
    _store([([], found)], model)


def _awaits_review(revision: str) -> Exists:
    live = Candidate.objects.filter(status__in=[CandidateStatus.PENDING, CandidateStatus.APPROVED], applied_at=None)
    return Exists(live.filter(changeset__revision=OuterRef(revision)))


def _statements_of(annotated: Sequence[AnnotatedRevision]) -> list[Said]:
    extracts = compile_all([each.revision for each in annotated])
    return [
        said
        for each, (_, extract) in zip(annotated, extracts, strict=True)
        for statement in each.applied_to(extract).statements
        if statement.annotation and comparing.tells_something(said := Said.stated(statement, each.revision))
    ]


def _unjudged(stated: Sequence[Said]) -> list[Said]:
    """One that was judged and has been out of the wiki since is new again, for the claims that came meanwhile."""
    judged = JudgedStatement.objects.filter(fingerprint__any={said.fingerprint for said in stated})
    is_published = Exists(clocks.still_stated().filter(wording__fingerprint=OuterRef("fingerprint")))
    done = judged.filter(Q(revision__any={said.revision for said in stated}) | is_published)
    seen, new = set(done.values_list("fingerprint", flat=True)), []
    for said in stated:
        if said.fingerprint not in seen:
            seen.add(said.fingerprint)
            new.append(said)
    return new


def _unpublished(*, besides: Collection[int]) -> list[Said]:
    waiting = Revision.objects.filter(_awaits_review("pk"), annotated__isnull=False).exclude(pk__any=besides)
    revisions = waiting.select_related("source").order_by("-id")[:MOST_UNPUBLISHED]
    stated = ((each, revision) for revision in revisions for each in extract_of(revision).statements)
    return [Said.stated(statement, revision) for statement, revision in stated if statement.annotation]


def _neighbours(new: Sequence[Said], unpublished: Sequence[Said]) -> Neighbours:
    """Each is compared with the new ones before it, and not with those after it, so that no pair is paid for twice."""
    turn = {said.fingerprint: at for at, said in enumerate(new)}

    def may_meet(ours: Said, theirs: Said) -> bool:
        return turn.get(theirs.fingerprint, -1) < turn[ours.fingerprint] and comparing.may_meet(ours, theirs)

    if not new:
        return {}
    found = related(new, clocks.still_stated(), most=comparing.MOST_RELATED, unpublished=unpublished, may_meet=may_meet)
    return dict(zip(new, found, strict=True))


def _packs(statements: Sequence[Said]) -> list[list[Said]]:
    return packs_of(([said] for said in statements), lambda said: said.text)


def _store(results: Sequence[tuple[Sequence[Said], list[Pair] | None]], model: Model) -> None:
    pairs = [pair for _, found in results for pair in found or ()]
    revisions = {said.revision for pack, _ in results for said in pack}
    revisions |= {said.revision for pair in pairs for said in (pair.new, pair.other)}
    if not revisions:
        return
    with tenant_scope(model.tenant_id):
        Desk.take()  # so that nothing is kept of a source that is being erased
        kept = set(
            Revision.objects.filter(pk__any=revisions).exclude(status=Status.RETRACTED).values_list("pk", flat=True)
        )
        judged = (
            JudgedStatement(revision_id=said.revision, fingerprint=said.fingerprint, is_believed=found is not None)
            for pack, found in results
            for said in pack
            if said.revision in kept
        )
        JudgedStatement.objects.bulk_create(judged)
        found_pairs = (_row(pair) for pair in pairs if kept >= {pair.new.revision, pair.other.revision})
        JudgedPair.objects.bulk_create(found_pairs, ignore_conflicts=True)


def _row(pair: Pair) -> JudgedPair:
    new, other = pair.new, pair.other
    sources = {"source_id": new.source, "other_source_id": other.source}
    return JudgedPair(fingerprint=new.fingerprint, other=other.fingerprint, verdict=pair.verdict, **sources)
