"""Check a text against the wiki before it is a source. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from curation.annotations.models import Verdict
from curation.compiler.conflicts import suspicion
from curation.compiler.precedence import Origin, Support
from curation.compiler.statements import Statement
from curation.llm import comparing
from curation.llm.comparing import Neighbours, Pair
from curation.llm.judging import judging_model
from curation.llm.sections import packs_of
from curation.planning import matching
from curation.planning.extracts import compile_afresh
from curation.planning.matching import NO_CLAIM, Side
from curation.planning.published import Published
from curation.planning.related import Related, Said, related
from sources.dating import Period
from sources.document import Unreadable
from sources.language.terms import name_key
from sources.limits import megabytes
from sources.readers import sandbox
from sources.texts import RevisionText
from sources.titles import title_of
from sources.vectors import likeness
from tenants.errors import Refusal
from tenants.llm import calling
from tenants.llm.setup import Model
from tenants.llm.waiting import attended
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.clocks import Moment, in_force
from wiki.pages import claims
from wiki.pages.claims import ShownClaim

MAX_BYTES = 10 * 2**20
MAX_CHARACTERS = 50_000
MAX_STATEMENTS = 300
MOST_CONFLICTS, MOST_RELATED = 10, 3  # for each statement
TOUCHING = 0.3  # the least score of a related claim, since something is always the nearest
NO_SOURCE = -1
NOT_BELIEVED = "The model misjudged statements whose verdicts are known, so it was not believed."
BY_WORDING = (
    "Checked by wording and amounts, with no language model. "
    "A statement with no conflict may still contradict a rule in other words, so read the related ones."
)
BY_A_MODEL = (
    "Checked by wording and amounts, and by a language model against the claims most like each statement. "
    "It can still miss a conflict, so read the related ones."
)


@dataclass(frozen=True)
class Draft:
    title: str
    statements: tuple[Statement, ...]
    amends: str


@dataclass(frozen=True)
class Checked:
    statement: Statement
    conflicts: list[ShownClaim]
    suspected: list[ShownClaim]
    touched: list[ShownClaim]

    @property
    def related(self) -> list[ShownClaim]:
        return [*self.suspected, *self.touched]


@dataclass(frozen=True)
class Report:
    results: list[Checked]
    is_judged: bool  # A model has judged all of it.
    trouble: str = ""  # Why one that is set up has not.

    @property
    def method(self) -> str:
        return BY_A_MODEL if self.is_judged else f"{self.trouble} {BY_WORDING}".strip()


def read(tenant: Tenant, *, text: str = "", file: IO[bytes] | None = None) -> Draft:
    """From pasted Markdown or from a file. It is slow, and needs no transaction."""
    if bool(text.strip()) == (file is not None):
        raise Refusal("Give either some text or a file to check.")
    name, content = (PurePosixPath(file.name).name, file.read(MAX_BYTES + 1)) if file else ("notes.md", text.encode())
    if len(content) > MAX_BYTES:
        raise Refusal(f"A file to check may have at most {megabytes(MAX_BYTES)}.")
    _refuse_if_long(text)
    try:
        document = sandbox.read(name, content, tenant.locale, tenant=tenant.pk, with_hidden=False)
    except Unreadable as cause:
        raise Refusal(str(cause)) from cause
    laid_out = RevisionText.of_document(document, title := title_of(document, name))
    _refuse_if_long(laid_out.whole)
    extract, amends = compile_afresh(laid_out, name)
    if not extract.statements:
        raise Refusal("It has no statements to check. An archive's files must be checked one at a time.")
    if (count := len(extract.statements)) > MAX_STATEMENTS:
        raise Refusal(
            f"It has {count:,} statements, and at most {MAX_STATEMENTS} are checked at once. Check it in parts."
        )
    return Draft(title, extract.statements, amends)


def check(draft: Draft, tenant: int) -> Report:
    """Each statement, beside the claims in force today that it contradicts or touches. Call it outside any scope."""
    said = [Said.drafted(statement, draft.title) for statement in draft.statements]
    with tenant_scope(tenant):
        moment, model = Moment.at(), judging_model()
        neighbours = dict(zip(said, related(said, in_force(moment), most=comparing.MOST_RELATED), strict=True))
    pairs, trouble = _judged(neighbours, model) if model else ([], "")
    with tenant_scope(tenant):
        return Report(
            _checked(draft, neighbours, pairs, moment), is_judged=bool(model) and not trouble, trouble=trouble
        )


def _judged(neighbours: Neighbours, model: Model) -> tuple[list[Pair], str]:
    """What the model found against published claims, and why it did not judge everything, if it did not."""
    meeting = {
        ours: [each for each in found if comparing.may_meet(ours, each.said)] for ours, found in neighbours.items()
    }
    packs = packs_of(([each] for each in meeting), lambda each: each.text)
    requests = [comparing.request_for(pack, meeting) for pack in packs if any(map(meeting.get, pack))]
    with attended(model.tenant_id) as patience:
        outcomes = calling.call_all(model, requests, patience)
    pairs = [pair for each in outcomes if isinstance(each, list) for pair in each if pair.other.claim]
    troubles = (str(each) if each else NOT_BELIEVED for each in outcomes if not isinstance(each, list))
    return pairs, next(troubles, "")


def _checked(draft: Draft, neighbours: Neighbours, pairs: list[Pair], moment: Moment) -> list[Checked]:
    published = Published(widely=True)
    origin = Origin(NO_SOURCE, name_key(draft.title), 0, None, name_key(draft.amends))
    supports = [Support(origin, Period(moment.valid_on), None)]
    sides = {said: Side(NO_CLAIM, said.fingerprint, said.frame, supports) for said in neighbours}
    published.read_near(sides.values())
    found = [
        _claims_beside(side, published, neighbours[said], [pair for pair in pairs if pair.new is said])
        for said, side in sides.items()
    ]
    wanted = list({claim for lists in found for each in lists for claim in each})
    shown = {claim.best.claim_id: claim for claim in claims.show(wanted, moment)}
    results = []
    for statement, lists in zip(draft.statements, found, strict=True):
        conflicts, suspected, touched = ([shown[claim] for claim in each if claim in shown] for each in lists)
        results.append(Checked(statement, conflicts[:MOST_CONFLICTS], suspected[:MOST_RELATED], touched[:MOST_RELATED]))
    return results


def _refuse_if_long(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"At most {MAX_CHARACTERS:,} characters are checked at once. Check it in parts.")


def _claims_beside(
    side: Side, published: Published, nearest: Sequence[Related], judged: Sequence[Pair]
) -> list[list[int]]:
    """Those that it conflicts with, those that it may conflict with, and those that it touches. Each stands once."""
    alike = published.alike(side)
    conflicts = [other.claim for other in alike if matching.about(side, other)]
    suspected = [other.claim for other in alike if suspicion(side.frame, other.frame, likeness)]
    for pair in judged:
        if pair.other.claim:
            (conflicts if pair.verdict == Verdict.CONFLICT else suspected).append(pair.other.claim)
    touched = [each.said.claim for each in nearest if each.said.claim and each.score >= TOUCHING]
    suspected = [claim for claim in suspected if claim not in conflicts]
    touched = [claim for claim in touched if claim not in conflicts and claim not in suspected]
    return [list(dict.fromkeys(claims)) for claims in (conflicts, suspected, touched)]
