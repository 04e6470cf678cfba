"""Check a text against the wiki before it is a source. Nothing is stored."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from curation.compiler.conflicts import suspicion
from curation.compiler.precedence import Origin, Support
from curation.compiler.statements import Statement
from curation.planning import matching
from curation.planning.extracts import compile_afresh
from curation.planning.matching import NO_CLAIM, Side
from curation.planning.published import Published
from sources.dating import Period
from sources.document import Unreadable
from sources.language.frames import Frame
from sources.language.terms import name_key
from sources.limits import megabytes
from sources.readers import sandbox
from sources.texts import RevisionText
from sources.titles import title_of
from sources.vectors import likeness
from tenants.errors import Refusal
from tenants.models import Tenant
from wiki.clocks import Moment
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.search.searching import search_hits

MAX_BYTES = 10 * 2**20
MAX_CHARACTERS = 50_000
MAX_STATEMENTS = 300
MOST_CONFLICTS, MOST_RELATED = 10, 3  # for each statement
NEAR_IN_MEANING, NEAR_IN_WORDS = 0.5, 0.5
NO_SOURCE = -1
METHOD = (
    "Checked by wording and amounts, with no language model. "
    "A statement with no conflict may still contradict a rule in other words, so read the related ones."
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
    related: list[ShownClaim]  # Those that it may conflict with come first.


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


def check(draft: Draft) -> list[Checked]:
    """Each statement, beside the claims in force today that it contradicts or touches."""
    moment, published = Moment.at(), Published(widely=True)
    origin = Origin(NO_SOURCE, name_key(draft.title), 0, None, name_key(draft.amends))
    supports = [Support(origin, Period(moment.valid_on), None)]
    sides = [Side(NO_CLAIM, statement.fingerprint, statement.frame, supports) for statement in draft.statements]
    published.read_near(sides)
    found = [_claims_beside(*each, published, moment) for each in zip(draft.statements, sides, strict=True)]
    wanted = list({claim for lists in found for each in lists for claim in each})
    shown = {claim.best.claim_id: claim for claim in claims.show(wanted, moment)}
    return [
        Checked(
            statement,
            [shown[claim] for claim in conflicts if claim in shown][:MOST_CONFLICTS],
            [shown[claim] for claim in related if claim in shown][:MOST_RELATED],
        )
        for statement, (conflicts, related) in zip(draft.statements, found, strict=True)
    ]


def _refuse_if_long(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"At most {MAX_CHARACTERS:,} characters are checked at once. Check it in parts.")


def _claims_beside(
    statement: Statement, side: Side, published: Published, moment: Moment
) -> tuple[list[int], list[int]]:
    alike = published.alike(side)
    conflicts = dict.fromkeys(other.claim for other in alike if matching.about(side, other))
    suspected = [other.claim for other in alike if suspicion(side.frame, other.frame, likeness)]
    hits = search_hits(statement.text, moment, limit=MOST_RELATED + len(conflicts))
    touched = [hit.claim for hit in hits if _touches(statement.frame, hit.frame)]
    return list(conflicts), [claim for claim in dict.fromkeys([*suspected, *touched]) if claim not in conflicts]


def _touches(ours: Frame, theirs: Frame) -> bool:
    """A search always finds something, however far off."""
    shared = set(ours.attribute) & set(theirs.attribute)
    if len(shared) > max(1, NEAR_IN_WORDS * len(set(ours.attribute))):
        return True
    return likeness(ours.gist, theirs.gist) >= NEAR_IN_MEANING
