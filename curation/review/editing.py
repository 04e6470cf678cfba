"""What editors propose. Each goes through the queue like a source's changes, and is remembered once applied."""

from collections.abc import Sequence
from datetime import date, datetime

from curation.apply.checks import check
from curation.compiler.precedence import Outcome
from curation.inbox.queueing import note_waiting
from curation.models import Candidate, Changeset, Kind, Resolution, Status
from curation.operations import (
    Configure,
    File,
    Merge,
    Move,
    Redate,
    Remove,
    Rename,
    Resolve,
    Restore,
    Rival,
)
from curation.planning.candidates import draft
from curation.planning.corrections import corrections_of
from curation.planning.desk import Desk
from curation.policy.rulings import current_policy, may_approve
from curation.review import queue
from curation.review.actions import propose
from curation.review.verdicts import Verdict, conclude
from sources.language.english.numbers import counted
from sources.language.terms import words
from sources.limits import MAX_TITLE_LENGTH
from sources.models import Revision, Source
from tenants import days
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment, first_moment_of, in_force
from wiki.models import Answer, Claim, Page
from wiki.pages.addresses import current
from wiki.pages.claims import ShownClaim, show
from wiki.pages.governed import governed_by

SETTLED = {
    Resolution.KEEP: "Resolve by keeping",
    Resolution.REPLACE: "Resolve by replacing",
    Resolution.BOTH: "Resolve as true beside its rival",
}


def remove_claim(claim: Claim, *, actor: Actor) -> Candidate:
    """The claims that repeat its words go with it, since they would be incomplete or false without them."""
    shown, standing = claim_in_force(claim), in_force(first_moment_of(claim.pk))
    leads = standing.filter(claim=claim)
    under = list(dict.fromkeys(row.claim_id for row in governed_by(leads, standing) if row.claim_id != claim.pk))
    along = f", with {counted(len(under), 'claim')} under it" if under else ""
    summary = f"Remove{along}: {shown.text}"
    return propose(Kind.EDIT, [Remove(claim=each) for each in (claim.pk, *under)], summary, Desk.take(), actor)


def move_claim(claim: Claim, page: Page, *, actor: Actor) -> Candidate:
    summary = f"Move to {page.title}: {claim_in_force(claim).text}"
    return propose(Kind.EDIT, [Move(claim=claim.pk, page=page.pk)], summary, Desk.take(), actor)


def resolve_dispute(claim: Claim, other: Claim, resolution: Resolution, *, actor: Actor) -> Candidate:
    """Settle a published dispute. `keep` keeps `claim`; `replace` puts `other` in its place."""
    desk = Desk.take()
    operation = Resolve(claim=other.pk, rivals=(Rival(claim.pk, Outcome.DISPUTED, ""),), resolution=resolution)
    changeset = Changeset.by(actor, created_at=desk.at)
    check([operation], changeset)
    changeset.title = f"Resolve: {claim_in_force(claim).text}"
    changeset.save()
    candidate = draft(changeset, Kind.CONTRADICTION, [operation])
    if not may_approve(changeset, actor, current_policy()):
        candidate.reason = f"Another editor must settle it. The proposal is: {Resolution(resolution).label.lower()}."
        candidate.summary = f"Resolve ({Resolution(resolution).label.lower()}): {claim_in_force(claim).text}"
        candidate.save()
        note_waiting([candidate])
        return candidate
    candidate.summary = f"{SETTLED.get(resolution, 'Resolve')}: {claim_in_force(claim).text}"
    candidate.save()
    # Choosing a resolution is the review itself.
    conclude([(candidate, Verdict(Status.APPROVED, actor, reviewed=True, resolution=resolution))], desk)
    queue.settle(desk)
    return candidate


def rename_page(page: Page, title: str, *, actor: Actor) -> Candidate:
    page = current(page)
    operation = Rename(page=page.pk, title=_clean_title(title))
    return propose(Kind.EDIT, [operation], f"Rename {page.title} to {operation.title}", Desk.take(), actor)


def merge_pages(page: Page, into: Page, *, actor: Actor) -> Candidate:
    operation = Merge(page=page.pk, into=into.pk)
    return propose(Kind.MERGE, [operation], f"Merge {page.title} into {into.title}", Desk.take(), actor)


def split_page(page: Page, title: str, claims: Sequence[Claim], *, actor: Actor) -> Candidate:
    page = current(page)
    for claim in claims:
        if all(row.page_id != page.pk for row in claim_in_force(claim).evidence):
            raise Refusal(f"{claim.anchor} is not at home on {page.title}.")
    title = _clean_title(title)
    operations = [Move(claim=claim.pk, title=title) for claim in claims]
    return propose(Kind.EDIT, operations, f"Split {title} from {page.title}", Desk.take(), actor)


def file_answer(answer: Answer, *, actor: Actor) -> Candidate:
    if not answer.claims:
        raise Refusal("Only an answer that rests on published claims can become a page.")
    title = _clean_title(answer.question)[:MAX_TITLE_LENGTH]
    operation = File(answer=answer.pk, title=title[0].upper() + title[1:])
    return propose(Kind.ANSWER, [operation], f"{operation.title} {answer.text}", Desk.take(), actor)


def configure_source(
    source: Source,
    *,
    actor: Actor,
    authority: int | None = None,
    amends: Source | None = None,
    amends_none: bool = False,
) -> Candidate:
    parts = [
        *([] if authority is None else [f"has authority {authority}"]),
        *([f"amends {amends.name if amends else 'nothing'}"] if amends or amends_none else []),
    ]
    if not parts:
        raise Refusal("Give the source's authority, or what it amends.")
    operation = Configure(authority=authority, amends=amends.pk if amends else None, amends_none=amends_none)
    return propose(Kind.EDIT, [operation], f"{source.name} {' and '.join(parts)}", Desk.take(), actor, source=source)


def redate_revision(revision: Revision, day: date, *, actor: Actor, why: str = "") -> Candidate:
    operation = Redate(revision=revision.pk, day=day)
    summary = f"Revision {revision.number} of {revision.source.name} applies from {day}{why}"
    return propose(Kind.EDIT, [operation], summary, Desk.take(), actor, source=revision.source)


def restore_page(page: Page, at: datetime, *, actor: Actor) -> Candidate:
    """Put the page's own claims back as they stood at a time. Those that it gathers belong to other pages."""
    desk = Desk.take()
    operation = Restore(page=page.pk, at=at)
    return propose(Kind.REVERT, [operation], f"Restore {page.title} as of {days.shown(at)}", desk, actor)


def claim_in_force(claim: Claim) -> ShownClaim:
    """Or as it will be, since a mistake in an edition that waits for its day can be mended before then."""
    if shown := show([claim.pk], first_moment_of(claim.pk)):
        return shown[0]
    if corrections := show(corrections_of([claim.pk]).get(claim.pk, []), Moment.at()):
        raise Outdated(f"This claim has been corrected meanwhile, to: {corrections[0].text}")
    raise Outdated(f"{claim.anchor} is not in force.")


def _clean_title(title: str) -> str:
    if not words(title):
        raise Refusal("A title needs at least one word.")
    return " ".join(title.split())
