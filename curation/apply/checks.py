"""Whether a proposal can be applied to the wiki as it now stands. Asked when it is made, and when it is approved.

A revision's candidates are not checked here. They are planned again whenever the wiki changes around them.
"""

from collections.abc import Sequence

from curation.apply import articles, restoring
from curation.apply.edits import current_page
from curation.apply.sources import check_no_ring
from curation.apply.undo import reversal_of
from curation.models import Candidate, Changeset
from curation.operations import (
    Configure,
    File,
    Judge,
    Merge,
    Move,
    Operation,
    Redate,
    Remove,
    Rename,
    Resolve,
    Restore,
    Retract,
    Revert,
    SetSection,
)
from curation.planning import corrections
from curation.planning.revisions import still_stated
from sources.language.terms import name_key
from sources.models import Revision, Source, Status
from sources.queries import READY
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment, first_moment_of, in_force, live_pages
from wiki.models import Answer, Evidence, Page
from wiki.pages.claims import disputes
from wiki.pages.listing import title_today
from wiki.store.pages import alias_for


def objection_to(candidate: Candidate) -> str:
    """Why it can no longer be applied, or "" if it can."""
    if candidate.changeset.revision_id:
        return objection_to_correction(candidate.changeset)
    try:
        check(candidate.operations, candidate.changeset)
    except Refusal as cause:
        return str(cause)
    return ""


def objection_to_correction(changeset: Changeset) -> str:
    """A correction lapses when its claim goes by some other way than the correction itself."""
    if not changeset.corrects_id or corrections.correcting(changeset.corrects_id) or corrections.is_made(changeset):
        return ""
    return "The claim that it corrects has changed or left the wiki since."


def check(operations: Sequence[Operation], changeset: Changeset) -> None:
    """Raise the reason why these cannot be applied. The changeset need not be saved."""
    for operation in operations:
        _check_one(operation, changeset)


def _check_one(operation: Operation, changeset: Changeset) -> None:
    match operation:
        case Remove():
            _check_it_stands(operation.claim)
        case Move():
            _check_move(operation, changeset)
        case Resolve():
            (rival,) = operation.rivals
            if (rival.claim, operation.claim) not in disputes([rival.claim], Moment.at()):
                raise Outdated("These two claims are not in dispute.")
            _check_in_force([rival.claim], "These two claims are not in dispute.")
        case Merge():
            if _existing_page(operation.page) == _existing_page(operation.into):
                raise Outdated("These are one page already.")
        case Rename():
            page, taken = _existing_page(operation.page), alias_for(name_key(operation.title))
            if operation.title == title_today(page):
                raise Refusal(f"This page is called '{operation.title}' already, so there is nothing to rename.")
            if taken and taken.is_title and taken.page != page:
                raise Outdated(f"Another page is called '{taken.page.title}'. Merge the two instead.")
        case File():
            cited = Answer.objects.get(pk=operation.answer).claims
            _check_in_force(cited, "The answer rests on a claim that is no longer in force. Ask again.")
        case Retract():
            _check_source(changeset.source_id)
            if Revision.objects.filter(source__any=operation.members, uploaded_at__gt=changeset.created_at).exists():
                raise Outdated("One of the archive's files has been uploaded again since.")
        case Configure():
            _check_source(changeset.source_id)
            if operation.amends:
                _check_amendment(changeset.source_id, operation.amends)
        case Redate():
            if (status := Revision.objects.get(pk=operation.revision).status) not in READY:
                raise Refusal(f"This revision is {status}, so it has no effective date to set.")
            if Evidence.objects.filter(revision=operation.revision, stands_for__isnull=False).exists():
                raise Refusal("A correction has the days of what it corrects. Set the date of that source instead.")
        case Revert():
            if not reversal_of(operation).has_effect:
                raise Outdated("This has been undone since.")
        case Restore():
            restoring.check(operation, changeset.created_at)
        case SetSection():
            articles.check(operation)
        case Judge():
            if not all(still_stated(rival.claim) for rival in operation.rivals):
                raise Outdated("One of the claims has changed or left the wiki since.")


def _check_in_force(claims: Sequence[int], cause: str) -> None:
    if set(claims) - set(in_force(Moment.at()).filter(claim__any=claims).values_list("claim", flat=True)):
        raise Outdated(cause)


def _check_it_stands(claim: int) -> None:
    if not in_force(first_moment_of(claim)).filter(claim=claim).exists():
        raise Outdated("The claim has changed or left the wiki since.")


def _check_move(operation: Move, changeset: Changeset) -> None:
    _check_it_stands(operation.claim)
    if operation.page:
        _existing_page(operation.page)
        return
    taken = alias_for(name_key(operation.title))
    # The part of a split that was approved first has made the page that the rest goes to.
    if taken and not Candidate.objects.filter(pk=taken.opened_by, changeset=changeset.pk or 0).exists():
        raise Refusal(f"That name belongs to the page '{taken.page.title}'. Move the claims there instead.")


def _existing_page(pk: int) -> Page:
    """The page, or the one that it has been merged into. It may hold only claims of other days."""
    page = current_page(pk)
    if not (page.evidence.filter(closed_at=None).exists() or live_pages(Moment.at()).contains(page)):
        raise Outdated(f"The page '{page.title}' has left the wiki.")
    return page


def _check_source(pk: int | None) -> None:
    source = Source.objects.get(pk=pk or 0)
    if source.is_erased:
        raise Outdated("The source has been erased.")
    if not source.revisions.exclude(status=Status.RETRACTED).exists():
        raise Outdated(f"{source.name} has been retracted.")


def _check_amendment(source: int | None, amended: int) -> None:
    _check_source(amended)
    check_no_ring(source, amended)
