"""A member's notices, put into words. Call these as their viewer: the database leaves out what they may not read."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import BigIntegerField, Case, Count, F, QuerySet, When, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.text import Truncator

from curation.inbox.models import Item, Notice
from curation.models import Status
from curation.notices.changes import Today, Words
from curation.notices.links import path_to
from sources.language.english.numbers import counted
from tenants.actors import without_key
from tenants.models import Membership, Tenant
from wiki.models import Wording

Kind = Item.Kind
ITEMS_SHOWN = 10
# Of one kind the latest comes first, since that is the one in force.
MOST_PRESSING_FIRST = (Case(*(When(kind=kind, then=at) for at, kind in enumerate(Kind))).asc(), F("id").desc())
# A page or a source that changes twice has two items, and is one page or source.
SUBJECTS_TOLD = Count(
    Case(
        When(kind=Kind.PAGE_CHANGED, then="page"),
        When(kind=Kind.SOURCE_CHANGED, then="source"),
        default="id",
        output_field=BigIntegerField(),
    ),
    distinct=True,
)
TALLIES = {
    Kind.ASKED: ("revision", "to acknowledge"),
    Kind.REMINDED: ("revision", "still to acknowledge"),
    Kind.OVERTAKEN: ("answer", "overtaken"),
    Kind.RESTORED: ("answer", "holding again"),
    Kind.CONTRADICTED: ("claim", "contradicted"),
    Kind.SYNC_FAILED: ("connection", "out of step"),
    Kind.WAITING: ("change", "to review"),
    Kind.REVIEW_DUE: ("review", "due"),
    Kind.SOURCE_CHANGED: ("source", "changed"),
    Kind.PAGE_CHANGED: ("page", "changed"),
}
SUBJECTS = ("source", "rival", "page", "claim", "answer", "candidate", "connection", "request__revision__source")
HEAVY = (
    "candidate__payload",
    "answer__lines",
    "connection__cursor",
    "connection__left_out",
    *(f"request__revision__{each}" for each in ("text", "marks", "parts")),
)


@dataclass(frozen=True)
class ShownItem:
    kind: str
    headline: str
    path: str  # Empty if its reader has no screen for it.
    changes: list[Words]
    more_changes: int
    request: int | None

    @property
    def is_a_conflict(self) -> bool:
        return self.kind == Kind.CONTRADICTED


@dataclass(frozen=True)
class ShownNotice:
    notice: Notice
    title: str
    items: list[ShownItem]
    more_items: int

    @property
    def is_single(self) -> bool:
        return len(self.items) == 1 and not self.more_items


def notices_of(member: Membership) -> QuerySet[Notice]:
    return Notice.objects.filter(user=member.user_id)


def unread(member: Membership) -> QuerySet[Notice]:
    return notices_of(member).filter(read_at=None)


def mark_read(notices: QuerySet[Notice], *, seen_at: datetime | None = None) -> int:
    """One that has grown since `seen_at` stays unread. What has been read is not mailed."""
    seen = notices.filter(updated_at__lte=seen_at) if seen_at else notices
    return seen.filter(read_at=None).update(read_at=timezone.now(), mail_due_at=None)


def items_of(notice: Notice) -> QuerySet[Item]:
    return _with_subjects(notice.items.all())


def show(notices: Sequence[Notice], tenant: Tenant, *, is_editor: bool, most: int = ITEMS_SHOWN) -> list[ShownNotice]:
    """It takes the same few queries however many there are."""
    items = Item.objects.filter(notice__any=[notice.pk for notice in notices])
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    subjects: dict[int, Counter[str]] = defaultdict(Counter)
    for pk, kind, count, distinct in items.values_list("notice", "kind").annotate(Count("pk"), distinct=SUBJECTS_TOLD):
        counts[pk][kind], subjects[pk][kind] = count, distinct
    places = items.annotate(place=Window(RowNumber(), partition_by="notice", order_by=MOST_PRESSING_FIRST))
    first = list(_with_subjects(Item.objects.filter(pk__in=places.filter(place__lte=most).values("pk"))))
    shown = defaultdict(list)
    for item, worded in zip(first, show_items(first, tenant, is_editor=is_editor), strict=True):
        shown[item.notice_id].append(worded)
    return [
        ShownNotice(notice, _title(own, subjects[notice.pk]), own, max(counts[notice.pk].total() - len(own), 0))
        for notice in notices
        if (own := shown[notice.pk])
    ]


def show_items(items: Sequence[Item], tenant: Tenant, *, is_editor: bool) -> list[ShownItem]:
    ids = {change[side] for item in items for change in item.changes for side in ("old", "new")}
    wordings: dict[int | None, Wording | None] = {None: None}
    wordings.update({each.pk: each for each in Wording.objects.filter(pk__any=ids).only("text", "claim")})
    today = Today({each.claim_id for each in wordings.values() if each})
    shown = []
    for item in items:
        headline, route = _headline_and_route(item, is_editor)
        path = path_to(tenant, *route) if route else ""
        shown.append(ShownItem(item.kind, headline, path, _words(item, wordings, today), item.untold, item.request_id))
    return shown


def _with_subjects(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.select_related(*SUBJECTS).defer(*HEAVY).order_by(*MOST_PRESSING_FIRST)


def _words(item: Item, wordings: Mapping[int | None, Wording | None], today: Today) -> list[Words]:
    readable = (each for each in item.changes if each["old"] in wordings and each["new"] in wordings)
    words = [today.worded(each["label"], wordings[each["old"]], wordings[each["new"]]) for each in readable]
    # The two sides of a conflict are no before and after.
    return [each._replace(caveat="") for each in words] if item.kind == Kind.CONTRADICTED else words


def _title(items: Sequence[ShownItem], counts: Counter[str]) -> str:
    if counts.total() <= 1:
        return items[0].headline
    return ", ".join(
        f"{counted(counts[kind], noun)} {state}" for kind, (noun, state) in TALLIES.items() if counts[kind]
    )


def _headline_and_route(item: Item, is_editor: bool) -> tuple[str, tuple[str, object] | None]:
    if request := item.request:
        what = f"{request.revision.source.name}, revision {request.revision.number}"
        opening = f"{without_key(request.asked_by)} asked you to" if item.kind == Kind.ASKED else "A reminder to"
        return f"{opening} acknowledge {what}", ("acknowledgement", request.pk)
    if answer := item.answer:
        fate = "has been overtaken" if item.kind == Kind.OVERTAKEN else "holds again"
        return f"The answer to “{Truncator(answer.question).chars(150)}” {fate}", ("answer", answer.pk)
    if connection := item.connection:
        since = "Its sources may be out of date" if connection.error else "It works again now"
        return f"{connection.name} did not sync in full. {since}", ("connection", connection.pk)
    if page := item.page:
        return f"{page.title} has changed", ("page", page.slug)
    name, to_source = item.source and item.source.name, ("source", item.source_id) if is_editor else None
    to_review = ("changeset", item.candidate.changeset_id) if item.candidate and is_editor else None
    if item.claim and item.rival:
        rival = item.rival.name if is_editor or not item.candidate else "A change that awaited review"
        return f"{rival} contradicts {name}", to_review or ("claim", item.claim.anchor)
    if item.candidate:
        waits = "waits" if item.candidate.status == Status.PENDING else "was put up"
        return f"A change to {name} {waits} for review", to_review
    if item.day:
        return f"{name} was due for review on {item.day.day} {item.day:%b %Y}", to_source
    return f"{name} has changed", to_source
