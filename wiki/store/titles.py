"""A page's title on the second clock. `Page.title` holds on every day for which it has no `DatedTitle`."""

from django.db.models import Q

from sources.dating import Period
from sources.language.terms import name_key
from tenants import days
from wiki.models import Alias, DatedTitle, FormerTitle, Page
from wiki.store import pages
from wiki.store.change import Change


def titles_during(page: Page, period: Period) -> dict[Period, str]:
    """Each stretch of these days, with the title that the page has on it."""
    dated = {row.period: row.title for row in page.dated_titles.filter(closed_at=None)}
    rest = [period]
    for taken in dated:
        rest = [part for piece in rest for part in piece.without(taken)]
    return dict.fromkeys(rest, page.title) | {each & period: title for each, title in dated.items() if each & period}


def set_title(page: Page, title: str, period: Period, change: Change) -> None:
    """Give a page a title for some days. Its address stays, and so do its other titles, as names that lead to it."""
    before = titles_during(page, Period())
    after = {part: old for each, old in before.items() for part in each.without(period)} | {period: title}
    today = days.today(change.at)
    present = next(each for stretch, each in after.items() if stretch.holds(today))
    page.dated_titles.filter(closed_at=None).update(**change.closing)
    if present != page.title:
        pages.retitle(page, present, change)
    DatedTitle.objects.bulk_create(
        DatedTitle(page=page, key=name_key(each), title=each, valid_from=start, valid_to=end, **change.opening)
        for (start, end), each in after.items()
        if each != present
    )
    lasting = {name_key(each) for stretch, each in after.items() if stretch.end > today}
    pages.add_alias(page, name_key(title), change, take_over=period.end > today, is_title=name_key(title) in lasting)
    for key in sorted({name_key(each) for each in before.values()} - lasting):
        _give_up_title(page, key, change)


def _give_up_title(page: Page, key: str, change: Change) -> None:
    """It becomes a nickname, so that a later source with this title gets a page of its own."""
    alias = page.aliases.filter(key=key, closed_at=None, is_title=True).first()
    # The address of a page that this one has absorbed leads here only as long as its title does.
    had_it = Page.objects.filter(aliases__key=key).exclude(pk=page.pk).values_list("title", flat=True)
    if alias and key not in map(name_key, had_it):
        pages.drop_alias(alias, change)
        Alias.objects.create(key=key, page=page, is_title=False, **change.opening)


def undo(candidate: int, change: Change) -> set[int]:
    """Give pages the titles that they had before a candidate, unless they have had others since. Returns the pages."""
    formers = FormerTitle.objects.filter(closed_by=candidate)
    dated = DatedTitle.objects.filter(Q(opened_by=candidate) | Q(closed_by=candidate))
    affected = Page.objects.filter(Q(pk__in=formers.values("page")) | Q(pk__in=dated.values("page")))
    for page in affected.order_by("id"):
        if former := formers.filter(page=page).order_by("id").first():
            later = page.former_titles.filter(pk__gt=former.pk).exclude(closed_by=candidate).order_by("id").first()
            if later and later.title != page.title:
                continue
            pages.retitle(page, former.title, change)
        standing = page.dated_titles.filter(closed_at=None)
        standing.filter(opened_by=candidate).update(**change.closing)
        if not standing.exists():
            names = page.aliases.filter(closed_at=None).values("key")
            ended = dated.filter(page=page, closed_by=candidate, key__in=names)
            DatedTitle.objects.bulk_create(
                DatedTitle(page=page, **row, **change.opening)
                for row in ended.values("key", "title", "valid_from", "valid_to")
            )
    return set(affected.values_list("pk", flat=True))
