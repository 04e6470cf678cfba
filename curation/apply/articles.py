"""Publish the sections of articles, take them back, and erase them."""

from collections.abc import Sequence

from curation.models import Candidate
from curation.operations import SetSection
from sources.models import Source
from tenants.errors import Outdated
from wiki.models import ArticleSection, Draft, Evidence
from wiki.store.change import Change

STANDING = ArticleSection.objects.filter(closed_at=None)


def check(operation: SetSection) -> None:
    if operation.draft and not Draft.objects.filter(key=operation.draft).exclude(claims=[]).exists():
        raise Outdated("A source that it was written from has been erased.")


def set_section(operation: SetSection, change: Change) -> None:
    there = STANDING.filter(page=operation.page, position=operation.position)
    if not operation.over_a_pin and there.filter(is_pinned=True).exists():
        return
    there.update(**change.closing)
    if operation.draft:
        draft = Draft.objects.get(key=operation.draft)
        place = {"page_id": operation.page, "position": operation.position}
        ArticleSection.objects.create(draft=draft, is_pinned=operation.pins, **place, **change.opening)


def check_undoing(undone: Sequence[Candidate]) -> None:
    ids = [candidate.pk for candidate in undone]
    left = {(row.page_id, row.position): _content(row) for row in ArticleSection.objects.filter(opened_by__any=ids)}
    emptied = ArticleSection.objects.filter(closed_by__any=ids).values_list("page", "position")
    for page, position in {*left, *emptied}:
        now = STANDING.filter(page=page, position=position).first()
        if (_content(now) if now else None) != left.get((page, position)):
            raise Outdated("This article has changed since. Undo the later changes first, or rewrite the section.")


def undo(undone: Sequence[Candidate], change: Change) -> None:
    """Close the sections that the candidates opened, and open again those that they closed."""
    ids = [candidate.pk for candidate in undone]
    for page, position in ArticleSection.objects.filter(opened_by__any=ids).values_list("page", "position"):
        STANDING.filter(page=page, position=position).update(**change.closing)
    closed = ArticleSection.objects.filter(closed_by__any=ids).exclude(opened_by__any=ids)
    for former in closed.values("page_id", "position", "draft_id", "is_pinned"):
        ArticleSection.objects.create(**former, **change.opening)


def forget_source(source: Source, change: Change) -> None:
    """All that a model wrote for a page goes, since it saw the page's claims together. Part of applying an erasure."""
    digests = list(Evidence.objects.filter(source=source).values_list("wording__digest", flat=True).distinct())
    from_it = Draft.objects.filter(wordings__overlap=digests)
    pages = set(from_it.values_list("page", flat=True))
    erased = from_it | Draft.objects.filter(page__any=pages).exclude(model="")
    STANDING.filter(draft__in=erased).update(**change.closing)
    erased.update(heading="", lines=[], claims=[], wordings=[])
    change.rewritten |= pages


def _content(section: ArticleSection) -> tuple[int, bool]:
    return section.draft_id, section.is_pinned
