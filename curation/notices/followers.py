"""Following a page or a source, and what its followers are told when a change takes effect."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Max, QuerySet
from django.utils import timezone

from curation.inbox.models import Follow, Item
from curation.notices import changes
from sources.models import Source
from tenants import days, groups
from tenants.models import Membership
from tenants.viewers import reading_as, reading_everything
from wiki.clocks import Moment
from wiki.models import Event, Evidence, Page, Unlogged


def follows_of(member: Membership) -> QuerySet[Follow]:
    return Follow.objects.filter(user=member.user_id).select_related("page", "source").order_by("id")


def followable_sources(*, is_reader: bool) -> QuerySet[Source]:
    """A reader knows only of sources that have published something."""
    return Source.objects.filter(pk__in=Evidence.objects.values("source")) if is_reader else Source.objects.all()


@reading_everything()
def follow(member: Membership, *, page: Page | None = None, source: Source | None = None) -> Follow:
    since = {"told_at": timezone.now(), "told_on": days.today()}
    return Follow.objects.get_or_create(user=member.user, page=page, source=source, defaults=since)[0]


def news(members: Mapping[int, Membership], now: Moment) -> list[tuple[int, Item]]:
    """The wiki as each follower may read it is compared with itself when they were last told, on both clocks."""
    follows = list(Follow.objects.filter(user__any=members, told_at__lt=now.as_of).select_related("page"))
    due = _perhaps_changed(follows, now)
    alike = defaultdict(list)
    for each in due:
        viewer = groups.viewer_of(members[each.user_id])
        alike[viewer, each.page, each.source_id, Moment(each.told_at, each.told_on)].append(each.user_id)
    found = []
    for (viewer, page, source, then), users in alike.items():
        with reading_as(viewer):
            changed = changes.of_page(page, then, now) if page else changes.of_source(source or 0, then, now)
        kind = Item.Kind.PAGE_CHANGED if page else Item.Kind.SOURCE_CHANGED
        found += [(user, Item(kind=kind, page=page, source_id=source, **changed.columns)) for user in users if changed]
    Follow.objects.filter(pk__any=[each.pk for each in due]).update(told_at=now.as_of, told_on=now.valid_on)
    return found


def _perhaps_changed(follows: list[Follow], now: Moment) -> list[Follow]:
    """Rendering a page is slow, so that is done only on a new day, or if the log has or owes an event for it."""
    pages = {each.page_id for each in follows}
    # In this order, since a job turns the one into the other meanwhile.
    unlogged = set(Unlogged.objects.filter(page__any=pages).values_list("page", flat=True))
    logged = dict(Event.objects.filter(page__any=pages).values_list("page").annotate(Max("created_at")))
    return [
        each
        for each in follows
        if each.source_id
        or each.told_on != now.valid_on
        or each.page_id in unlogged
        or logged.get(each.page_id, each.told_at) > each.told_at
    ]
