"""Carry out what editors do to claims and pages, and the naming of topics."""

from django.db.models import QuerySet

from curation.apply import decisions
from curation.models import Candidate, Decision
from curation.operations import File, Merge, Move, Rename, Resolve, Topic
from sources.language.terms import name_key
from wiki.clocks import Moment
from wiki.models import Answer, Evidence, Filing, Page
from wiki.pages.showing import successor
from wiki.store import evidence, pages
from wiki.store.change import Change


def move(operation: Move, change: Change) -> None:
    page = current_page(operation.page) if operation.page else _page_called(operation.title, change)
    _rehouse(Evidence.objects.filter(claim=operation.claim, closed_at=None), page, change)
    _remember_move(operation.claim, page, change)


def resolve(operation: Resolve, candidate: Candidate, change: Change) -> None:
    decisions.remember_resolution(candidate, operation.claim, operation.rivals)
    change.claims.add(operation.claim)


def name_page(operation: Topic, change: Change) -> None:
    page = current_page(operation.page) if operation.page else _page_called(operation.title, change)
    for key in operation.keys:
        pages.add_alias(page, key, change)


def rename(operation: Rename, change: Change) -> None:
    """The slug and the old title stay with the page, so links and later revisions still find it."""
    page = current_page(operation.page)
    pages.retitle(page, operation.title, change)
    pages.add_alias(page, name_key(operation.title), change, take_over=True, is_title=True)


def merge(operation: Merge, change: Change) -> None:
    page, into = current_page(operation.page), current_page(operation.into)
    for alias in list(page.aliases.filter(closed_at=None)):
        pages.add_alias(into, alias.key, change, take_over=True, is_title=alias.is_title)
    _rehouse(page.evidence.filter(closed_at=None), into, change)
    moves = Decision.objects.filter(verdict=Decision.Verdict.MOVED, page=page)
    moved = list(moves.values_list("claim", flat=True))
    moves.update(lapsed_by=change.candidate)
    for claim in moved:
        _remember_move(claim, into, change)


def file(operation: File, change: Change) -> None:
    """Filing a question again brings its page up to date."""
    answer = Answer.objects.get(pk=operation.answer)
    result = f"{answer.text} Computed on {answer.valid_on}." if answer.mode == Answer.Mode.COMPUTED else ""
    pages.refile(_page_called(operation.title, change), Filing(claims=answer.claims, result=result), change)


def current_page(pk: int) -> Page:
    """The page, or the one that it has been merged into."""
    page = Page.objects.get(pk=pk)
    return successor(page, Moment.at()) or page


def _page_called(title: str, change: Change) -> Page:
    """A source may have brought a page of this name since it was proposed."""
    return pages.page_named(name_key(title)) or pages.create_page(title, change)


def _rehouse(rows: QuerySet[Evidence], page: Page, change: Change) -> None:
    moving = evidence.load(rows)
    evidence.close(moving, change)
    evidence.add([row._replace(page=page.pk) for row in moving.values()], change)


def _remember_move(claim: int, page: Page, change: Change) -> None:
    Decision.objects.create(verdict=Decision.Verdict.MOVED, candidate_id=change.candidate, claim_id=claim, page=page)
