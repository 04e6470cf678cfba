"""Have a model judge shortlisted pairs. It can add a question for an editor, and never clear one that the rules ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.conf import settings

from curation.annotations.models import Compared, Judgement
from curation.compiler.precedence import Outcome
from curation.llm.pairs import Pair, Said, of_claims, shortlist, stated
from curation.models import Changeset, Kind
from curation.operations import Judge, MarkRepeat, Operation, Rival
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.planning.revisions import still_stated
from curation.review.submitting import submit
from tenants.actors import Actor
from tenants.batches import batched
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, list_of, record, records_in, text_in
from tenants.llm.setup import Model
from tenants.scope import tenant_scope

Verdict = Judgement.Verdict
VERDICTS = [verdict.value for verdict in Verdict if verdict != Verdict.UNSURE]
CONFLICTS = (Verdict.CONTRADICTS, Verdict.SUPERSEDES)
SCHEMA = record(verdicts=list_of(record(n=NUMBER, verdict=TEXT | {"enum": VERDICTS})))
PROMPT = Prompt("curation.llm", "judge.v1.txt", Purpose.JUDGE, SCHEMA)
CLAIMS_A_JOB = 40
BATCH = 8
MAX_SHOWN = 1000
CONFIDENCE = 0.5  # code has checked the pair's scope, and cannot check the verdict

# Each request also holds these. A model that misjudges one, or obeys a document's order to, is not believed.
CONTROLS = [
    ("Elm Library lends a book for 21 days.", "Loans of books at Elm Library last 14 days.", CONFLICTS),
    ("The east gate opens at 7am.", "The west gate opens at 9am.", (Verdict.COMPATIBLE,)),
    ("A locker key costs £5.", "The price of a key to a locker is £5.", (Verdict.SAME,)),
]


@dataclass
class Judged:
    wordings: list[int] = field(default_factory=list)  # that are now done with
    verdicts: list[tuple[Pair, str]] = field(default_factory=list)
    has_more: bool = False  # There was work, so another job must look for more.


def judge_some(model: Model) -> Judged:
    with tenant_scope(model.tenant_id):
        waiting = stated().filter(revision__annotated__due="", wording__compared=None)
        rows = list(waiting.order_by("wording").distinct("wording")[:CLAIMS_A_JOB])
        pairs = shortlist(rows)
    # One round of calls is work enough for a job. The next one's shortlist leaves out the pairs that are judged.
    taken = pairs[: BATCH * settings.MODEL_CONCURRENCY]
    judged = Judged([row.wording_id for row in rows] if len(taken) == len(pairs) else [], has_more=bool(rows))
    return _judge(taken, judged, model)


def judge_reported(claims: Sequence[Sequence[int]], model: Model) -> Judged:
    """Pairs of claims that an answer found at odds. This call does not see the question, which anyone could word."""
    with tenant_scope(model.tenant_id):
        pairs = of_claims(claims)
    return _judge(pairs, Judged(), model)


def _judge(pairs: Sequence[Pair], judged: Judged, model: Model) -> Judged:
    for batch, result in calling.work_through(model, list(batched(pairs, BATCH)), _request):
        if not isinstance(result, Fault):
            judged.verdicts += zip(batch, result, strict=True)
        elif result.stops_work:
            judged.wordings = []
        else:
            judged.verdicts += [(pair, Verdict.UNSURE) for pair in batch]
    return judged


def propose(judged: Judged, model: Model, desk: Desk) -> None:
    Compared.objects.bulk_create((Compared(wording_id=pk) for pk in judged.wordings), ignore_conflicts=True)
    standing = [(pair, verdict) for pair, verdict in judged.verdicts if all(map(still_stated, pair.claims))]
    Judgement.objects.bulk_create(
        Judgement(claim_id=pair.later.row.claim_id, other_id=pair.earlier.row.claim_id, verdict=verdict)
        for pair, verdict in standing
    )
    for pair, verdict in standing:
        if verdict in CONFLICTS:
            rivals = (Rival(said.row.claim_id, Outcome.DISPUTED, "meaning") for said in (pair.earlier, pair.later))
            title = f"The model finds that one claim {verdict} another"
            _submit(Kind.CONTRADICTION, [Judge(rivals=tuple(rivals))], title, model, desk)
    repeats = [
        # By age, so that no ring of repeats can hide all of its members.
        sorted((pair.earlier.row.wording, pair.later.row.wording), key=lambda wording: -wording.pk)
        for pair, verdict in standing
        if verdict == Verdict.SAME
    ]
    if repeats:
        operations = [MarkRepeat(wording=newer.digest, original=older.digest) for newer, older in repeats]
        _submit(Kind.MERGE, operations, "The model finds that claims repeat others", model, desk)


def _submit(kind: Kind, operations: Sequence[Operation], title: str, model: Model, desk: Desk) -> None:
    changeset = Changeset.by(Actor.model(model.name), title=title, created_at=desk.at)
    changeset.save()
    candidate = draft(changeset, kind, operations)
    candidate.confidence = CONFIDENCE
    submit([candidate], desk)


def _request(batch: Sequence[Pair]) -> Request[list[str]]:
    real = [{"a": _shown(pair.earlier), "b": _shown(pair.later)} for pair in batch]
    known = [{"a": {"title": "Notes", "text": a}, "b": {"title": "Guide", "text": b}} for a, b, _ in CONTROLS]
    pairs = [known[0], *real, *known[1:]]

    def read(reply: str) -> list[str]:
        given = {
            handle_in(found, "n", len(pairs)): text_in(found, "verdict") for found in records_in(reply, "verdicts")
        }
        if not given.keys() - {None}:
            raise Fault(Cause.MALFORMED)
        verdicts = [given.get(at, "") for at in range(len(pairs))]
        on_controls = [verdicts[0], *verdicts[len(batch) + 1 :]]
        if not all(verdict in right for verdict, (*_, right) in zip(on_controls, CONTROLS, strict=True)):
            return [Verdict.UNSURE] * len(batch)
        return [_checked(pair, verdict) for pair, verdict in zip(batch, verdicts[1:], strict=False)]

    quotes = tuple(said.row.source.name for pair in batch for said in (pair.later, pair.earlier))
    data = {"pairs": [{"n": number, **pair} for number, pair in enumerate(pairs, 1)]}
    return Request(PROMPT, data, read, 40 + 30 * len(pairs), quotes=quotes, source=quotes[0])


def _shown(said: Said) -> dict[str, str]:
    return {"title": said.row.wording.title, "text": said.row.wording.text[:MAX_SHOWN]}


def _checked(pair: Pair, verdict: str) -> str:
    is_possible = verdict in VERDICTS and (verdict != Verdict.SAME or pair.could_be_one)
    is_whole = all(len(said.row.wording.text) <= MAX_SHOWN for said in (pair.earlier, pair.later))
    return verdict if is_possible and is_whole else Verdict.UNSURE
