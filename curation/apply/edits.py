"""Carry out what editors do to claims and pages, and the naming of topics."""

from django.db.models import QuerySet

from curation.apply import decisions, moves
from curation.apply.filed_answers import result_of
from curation.models import Candidate, Decision, Kind
from curation.operations import DropTopic, File, Merge, Move, Rename, Resolve, Topic
from sources import audiences
from sources.language.terms import name_key
from tenants import days
from wiki.models import Alias, Answer, Evidence, Filing, Page
from wiki.pages.addresses import current
from wiki.store import evidence, pages
from wiki.store.change import Change


def move(operation: Move, change: Change) -> None:
    page = current_page(operation.page) if operation.page else _page_called(operation.title, change)
    rehouse(Evidence.objects.filter(claim=operation.claim, closed_at=None), page, change)
    _remember_move(operation.claim, page, change)
    # A future edition may have been approved already, with what is to replace the claim.
    sources = Evidence.objects.filter(claim=operation.claim, closed_at=None).values("source")
    coming = Evidence.objects.filter(source__in=sources, closed_at=None, valid_from__gt=days.today(change.at))
    coming = coming.filter(claim__any=moves.lineage_of([operation.claim]) - {operation.claim})
    for source, claim in sorted(set(coming.values_list("source", "claim"))):
        _remember_move(claim, page, change, source=source)
    rehouse(coming, page, change)


def resolve(operation: Resolve, candidate: Candidate, change: Change) -> None:
    decisions.remember_resolution(candidate, operation.claim, operation.rivals)
    change.claims.add(operation.claim)


def name_page(operation: Topic, change: Change) -> None:
    groups = list(operation.groups)
    page = current_page(operation.page) if operation.page else _topic_page(operation.title, groups, change)
    for key in operation.keys:
        alias = pages.alias_during(change, key)
        if not alias or alias.page_id != page.pk:
            pages.add_alias(page, key, change, take_over=bool(alias and pages.yields_to(alias, groups)), groups=groups)
        elif alias.groups is None:
            pages.regroup_alias(alias, groups, change)
        elif not audiences.covers(alias.groups, groups):
            pages.regroup_alias(alias, sorted(audiences.of_any([alias.groups, groups])), change)


def _topic_page(title: str, groups: list[int], change: Change) -> Page:
    """A topic that was dropped comes back at its address, with its history."""
    key = name_key(title)
    if alias := pages.alias_for(key):
        if not pages.yields_to(alias, groups):
            return alias.page
        pages.drop_alias(alias, change)
    dropping = Candidate.objects.filter(kind=Kind.TOPIC).values("pk")
    dropped = Alias.objects.filter(key=key, is_title=True, closed_by__in=dropping).order_by("id").last()
    if not dropped or dropped.page.aliases.filter(closed_at=None, is_title=True).exists():
        return pages.create_page(title, change, groups=groups)
    if dropped.page.title != title:
        pages.retitle(dropped.page, title, change)
    pages.add_alias(dropped.page, key, change, is_title=True, groups=groups)
    return dropped.page


def drop_names(operation: DropTopic, change: Change) -> None:
    """Other groups keep a name that they share. A source that has taken the page over keeps its title."""
    for alias in Alias.objects.filter(key__any=operation.keys, page=operation.page, closed_at=None):
        if others := [group for group in alias.groups or () if group not in operation.groups]:
            pages.regroup_alias(alias, others, change)
        elif operation.groups and not alias.groups:
            continue  # It has become everyone's since this was proposed.
        elif pages.is_a_documents_title(alias):
            pages.regroup_alias(alias, None, change)
        else:
            pages.drop_alias(alias, change)


def rename(operation: Rename, change: Change) -> None:
    """The slug and the old title stay with the page, so links and later revisions still find it."""
    page = current_page(operation.page)
    page.dated_titles.filter(closed_at=None).update(**change.closing)  # An editor's title holds on every day.
    former = pages.alias_for(name_key(page.title))
    pages.retitle(page, operation.title, change)
    groups = former.groups if former else None
    pages.add_alias(page, name_key(operation.title), change, take_over=True, is_title=True, groups=groups)


def merge(operation: Merge, change: Change) -> None:
    absorb(current_page(operation.page), current_page(operation.into), change)


def absorb(page: Page, into: Page, change: Change) -> None:
    """Moves to the page are left as they are. They lead to the other for as long as its title does."""
    for alias in list(page.aliases.filter(closed_at=None)):
        pages.move_alias(alias, into, change)
    rehouse(page.evidence.filter(closed_at=None), into, change)


def file(operation: File, change: Change) -> None:
    """Filing a question again brings its page up to date."""
    answer = Answer.objects.get(pk=operation.answer)
    pages.refile(_page_called(operation.title, change), Filing(claims=answer.claims, result=result_of(answer)), change)


def current_page(pk: int) -> Page:
    """The page, or the one that it has been merged into."""
    return current(Page.objects.get(pk=pk))


def _page_called(title: str, change: Change) -> Page:
    """A source may have brought a page of this name since it was proposed."""
    return pages.page_named(name_key(title)) or pages.create_page(title, change)


def rehouse(rows: QuerySet[Evidence], page: Page, change: Change) -> None:
    moving = evidence.load(rows)
    evidence.close(moving, change)
    evidence.add([row._replace(page=page.pk) for row in moving.values()], change)


def _remember_move(claim: int, page: Page, change: Change, *, source: int | None = None) -> None:
    Decision.objects.create(
        verdict=Decision.Verdict.MOVED, candidate_id=change.candidate, source_id=source, claim_id=claim, page=page
    )
