"""Apply what editors do to claims and pages, and the naming of topics."""

from django.db.models import QuerySet

from curation.apply import claims, decisions
from curation.models import Candidate, Decision
from curation.operations import Operation
from curation.planning.desk import Desk
from sources.language.terms import name_key
from wiki.clocks import Moment
from wiki.models import Answer, Evidence, Filing, Page
from wiki.pages.showing import successor
from wiki.store import evidence, pages
from wiki.store.change import Change


def remove(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    claims.remove([operation.claim for operation in operations], candidate, change, desk)


def move(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        page = _page_of(operation, change)
        _rehouse(Evidence.objects.filter(claim=operation.claim, closed_at=None), page, change)
        Decision.objects.create(
            verdict=Decision.Verdict.MOVED, candidate=candidate, claim_id=operation.claim, page=page
        )


def resolve(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        decisions.remember_resolution(candidate, operation.claim or 0, operation.rivals)
        change.claims.add(operation.claim or 0)


def name_pages(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    pages.look_up((key for operation in operations for key in (name_key(operation.title), *operation.keys)), change)
    for operation in operations:
        page = _page_of(operation, change)
        for key in operation.keys:
            pages.add_alias(page, key, change)


def rename(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    """The slug and the old title stay with the page, so links and later revisions still find it."""
    for operation in operations:
        page, key = _page_of(operation, change), name_key(operation.title)
        pages.retitle(page, operation.title, change)
        pages.add_alias(page, key, change, take_over=True, is_title=True)


def merge(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        page, into = current_page(operation.page), current_page(operation.into)
        for alias in list(page.aliases.filter(closed_at=None)):
            pages.add_alias(into, alias.key, change, take_over=True, is_title=alias.is_title)
        _rehouse(page.evidence.filter(closed_at=None), into, change)
        moves = Decision.objects.filter(verdict=Decision.Verdict.MOVED, page=page)
        moved = list(moves.values_list("claim", flat=True))
        moves.update(lapsed_by=candidate.pk)
        for claim in moved:
            Decision.objects.create(verdict=Decision.Verdict.MOVED, candidate=candidate, claim_id=claim, page=into)


def file(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    """Filing a question again brings its page up to date."""
    for operation in operations:
        answer, page = Answer.objects.get(pk=operation.answer or 0), _page_of(operation, change)
        result = f"{answer.text} Computed on {answer.valid_on}." if answer.mode == Answer.Mode.COMPUTED else ""
        pages.refile(page, Filing(claims=answer.claims, result=result), change)


def _page_of(operation: Operation, change: Change) -> Page:
    if operation.page:
        return current_page(operation.page)
    # A source may have brought a page of this name since it was proposed.
    alias = pages.alias_for(name_key(operation.title), change)
    return alias.page if alias else pages.create_page(operation.title, change)


def current_page(pk: int | None) -> Page:
    page = Page.objects.get(pk=pk or 0)
    return successor(page, Moment.at()) or page


def _rehouse(rows: QuerySet[Evidence], page: Page, change: Change) -> None:
    moving = evidence.load(rows)
    evidence.close(moving, change)
    evidence.add([row._replace(page=page.pk) for row in moving.values()], change)
