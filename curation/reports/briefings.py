"""The briefing for one revision: what its changeset changes, and which other documents then disagree with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import Q, QuerySet

from curation.compiler.precedence import Outcome
from curation.compiler.statements import Statement
from curation.findings import open_findings
from curation.models import Candidate, Finding, Kind, Status, Summary
from curation.operations import Add, OnClaim, Operation, Publish, Replace, Reword, Withdraw
from curation.planning.candidates import split_statements
from curation.planning.extracts import extract_of
from sources.language.english.numbers import counted
from sources.models import Revision
from tenants.llm.setup import current_endpoint
from wiki.clocks import Moment, still_stated
from wiki.history import editions
from wiki.history.briefings import MAY_BE_OLD, MAY_SAY_OTHERWISE, Alteration, Briefing, Disagreement
from wiki.models import Evidence, Relation
from wiki.pages.claims import with_citations
from wiki.writing.lines import Line

MOST_TOLD = 40
IS_FIRST = "This is the first revision of its source, so there is nothing to compare it with."
NOTHING_CHANGES = "It changes no claim."
NOT_COMPILED = "It has not been compiled into claims."
NONE_KNOWN = "No other document is known to disagree with it. That does not show that none does."

Proposed = list[tuple[Operation, bool]]  # Each with whether it still waits.


def briefing_of(revision: Revision, *, most: int = MOST_TOLD) -> Briefing:
    title = f"{revision.title or revision.source.name}, revision {revision.number}"
    title += f", effective {revision.effective_on}" if revision.effective_on else ""
    every = Candidate.objects.filter(changeset__revision=revision, undone_by=None).exclude(status=Status.OBSOLETE)
    if not every.exists():
        return Briefing(title, {}, [], remarks=[NOT_COMPILED])
    is_first = revision.number == 1
    candidates = list(every.exclude(kind__in=[Kind.REAFFIRM, *([Kind.ADD] if is_first else [])]).order_by("rank", "id"))
    standing = (each for each in candidates if each.status != Status.REJECTED)
    # An undo of one page brings some operations back, and they count once.
    proposed = list({op: each.status == Status.PENDING for each in standing for op in each.operations}.items())
    statements = extract_of(revision).statements if any(isinstance(op, Publish) for op, _ in proposed) else ()
    briefing = Briefing.of(title, () if is_first else _alterations(revision, proposed, statements), most=most)
    found = [*_waiting_disputes(proposed, statements), *_published_disagreements(revision)]
    disagreements = list({each.claim: each for each in reversed(found)}.values())[::-1]
    rejected = sum(len(each.payload) for each in candidates if each.status == Status.REJECTED)
    remarks = [
        IS_FIRST if is_first else "" if briefing.tally or rejected else NOTHING_CHANGES,
        f"Editors rejected {counted(rejected, 'change')}, which this leaves out." if rejected else "",
        f"{len(disagreements):,} claims of other documents disagree." if len(disagreements) > most else "",
        "" if disagreements else NONE_KNOWN,
    ]
    briefing = replace(briefing, disagreements=disagreements[:most], remarks=list(filter(None, remarks)))
    return briefing if is_first else replace(briefing, summary=_summary(revision, briefing))


def _summary(revision: Revision, briefing: Briefing) -> list[Line]:
    """It is shown only while the briefing lists every change that it cites."""
    stored = Summary.objects.filter(revision=revision).exclude(lines=[]).first()
    if not stored or current_endpoint().quotes_only:
        return []
    places = {alteration.key: at for at, alteration in enumerate(briefing.alterations)}
    lines = [Line.from_json(line) for line in stored.lines]
    if not all(stored.changes[at] in places for line in lines for at in line.cites):
        return []
    return [replace(line, cites=tuple(places[stored.changes[at]] for at in line.cites)) for line in lines]


def _alterations(revision: Revision, proposed: Proposed, statements: Sequence[Statement]) -> Iterator[Alteration]:
    changed = {operation.claim for operation, _ in proposed if isinstance(operation, OnClaim)}
    rows = Evidence.objects.filter(source=revision.source_id, claim__any=changed).exclude(revision=revision)
    said = {}
    # The words that the revision met are those of the last earlier upload, if there is one.
    for claim, of, *words in rows.order_by("id").values_list("claim", "revision", "wording__text", "wording__section"):
        if of < revision.pk or claim not in said:
            said[claim] = words
    split = split_statements(operation for operation, _ in proposed)
    for operation, is_waiting in proposed:
        if isinstance(operation, Add) and operation.statement in split:
            continue
        old, section = said.get(operation.claim, ("", ())) if isinstance(operation, OnClaim) else ("", ())
        if isinstance(operation, Withdraw) and old:
            yield Alteration(old, "", "".join(section[-1:]), is_waiting=is_waiting)
        elif isinstance(operation, Add | Reword | Replace):
            new = statements[operation.statement]
            stakes = operation.changes if isinstance(operation, Replace) else ()
            yield Alteration(old, new.text, "".join(new.section[-1:]), stakes, is_waiting=is_waiting)


def _waiting_disputes(proposed: Proposed, statements: Sequence[Statement]) -> list[Disagreement]:
    pairs = [
        (rival.claim, statements[operation.statement].text)
        for operation, is_waiting in proposed
        if is_waiting and isinstance(operation, Publish)
        for rival in operation.rivals
        if rival.outcome == Outcome.DISPUTED
    ]
    theirs = _still_stated({claim for claim, _ in pairs})
    return [editions.disagreement(theirs[claim], ours) for claim, ours in pairs if claim in theirs]


def _published_disagreements(revision: Revision) -> list[Disagreement]:
    """Those that stand today, or that will on the day when the revision takes effect."""
    today = Moment.at().valid_on
    moment = Moment(None, max(today, revision.starts_on or today))
    own = Evidence.objects.filter(moment.holds, revision=revision)
    suspected = list(_suspicions(own))
    disputing = Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES, claim__in=own.values("claim"))
    concerned = {*disputing.values_list("claim", flat=True), *(claim for claim, _, _ in suspected)}
    ours = {row.claim_id: row for row in with_citations(own.filter(claim__any=concerned))} if concerned else {}
    theirs = _still_stated({other for _, other, _ in suspected})
    return (editions.disagreements(ours, moment) if ours else []) + [
        editions.disagreement(theirs[other], ours[claim].wording.text, says)
        for claim, other, says in suspected
        if claim in ours and other in theirs and theirs[other].source_id != revision.source_id
    ]


def _suspicions(own: QuerySet[Evidence]) -> Iterator[tuple[int, int, str]]:
    """From the open findings: a claim that may be one of these, another's, and what is suspected of that one."""
    claims, kinds = own.values("claim"), (Finding.Kind.OLD_VALUE, Finding.Kind.CONTRADICTION)
    findings = open_findings().filter(Q(claim__in=claims) | Q(other__in=claims), kind__in=kinds).order_by("id")
    for kind, first, second in findings.values_list("kind", "claim", "other"):
        if kind == Finding.Kind.OLD_VALUE:
            yield second, first, MAY_BE_OLD
        else:
            yield from ((first, second, MAY_SAY_OTHERWISE), (second, first, MAY_SAY_OTHERWISE))


def _still_stated(claims: set[int]) -> dict[int, Evidence]:
    rows = with_citations(still_stated().filter(claim__any=claims)).order_by("-id") if claims else ()
    return {row.claim_id: row for row in rows}
