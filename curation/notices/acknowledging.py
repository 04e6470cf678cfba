"""Ask a group to acknowledge a revision, and keep the record of who has."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from curation.inbox.models import Acknowledgement, AcknowledgementRequest, Item
from curation.models import Candidate, Status
from curation.notices import changes, lapsing, reading, telling
from curation.notices.members import active_members, by_viewer
from curation.reports import spreadsheets
from sources.models import Revision
from tenants import auditing, groups
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.models import Membership
from tenants.scope import lock
from tenants.viewers import Viewer, reading_as, reading_everything
from wiki.models import Evidence

REMINDERS_APART = timedelta(hours=1)
ACKNOWLEDGED, WAITING, NOT_ASKED = "acknowledged", "waiting", "not asked yet"
NO_ACCESS, LEFT, LAPSED = "may not read it", "has left", "never acknowledged"
COLUMNS = (
    "source revision sha256 effective_on closed group asked_by member status asked_at acknowledged_at given_by"
).split()


class Standing(NamedTuple):
    """Of one person who is in the group, or who was asked."""

    member: str
    status: str
    asked_at: datetime | None
    acknowledged_at: datetime | None
    given_by: str


def requests() -> QuerySet[AcknowledgementRequest]:
    """An editor sees those to their own groups and to everyone."""
    given = Count("acknowledgements", filter=Q(acknowledgements__given_at__isnull=False))
    rows = AcknowledgementRequest.objects.select_related("revision__source", "group")
    rows = rows.defer(*(f"revision__{column}" for column in ("text", "marks", "parts", "doubts")))
    return rows.annotate(asked=Count("acknowledgements"), acknowledged=given).order_by("-id")


def asked_of(member: Membership) -> QuerySet[Acknowledgement]:
    return Acknowledgement.objects.filter(user=member.user_id)


def owed_by(member: Membership) -> list[tuple[int, str, int]]:
    """The request, the source's name and the revision's number of each that they have yet to give, oldest first."""
    unanswered = asked_of(member).filter(given_at=None).values("request")
    asking = with_fates(requests().filter(pk__in=unanswered).order_by("id"))
    return [(each.pk, each.revision.source.name, each.revision.number) for each, fate in asking if not fate]


def with_fates(asking: Iterable[AcknowledgementRequest]) -> list[tuple[AcknowledgementRequest, str]]:
    """Each with why it is closed, which is empty while it is open."""
    listed = list(asking)
    fates = lapsing.fates([each.revision for each in listed])
    return [(each, fates.get(each.revision_id, "")) for each in listed]


def fate_of(revision: Revision) -> str:
    return lapsing.fates([revision]).get(revision.pk, "")


def ask(revision: Revision, group: int | None, *, actor: Actor, viewer: Viewer) -> AcknowledgementRequest:
    groups.checked_ids([group] if group else [], viewer)
    lock("acknowledgements")
    _require_published(revision)
    _require_standing(revision)
    if AcknowledgementRequest.objects.filter(revision=revision, group=group).exists():
        raise Outdated("They have been asked about this revision already. You can remind those who have not answered.")
    request = AcknowledgementRequest.objects.create(revision=revision, group_id=group, asked_by=actor.name)
    if not _ask_the_rest(request):
        raise Refusal("Nobody in that group may read this source, so nobody was asked.")
    _record(request, actor, "asked for acknowledgements")
    return requests().get(pk=request.pk)


def remind(request: AcknowledgementRequest, *, actor: Actor) -> int:
    """Those who have joined the group since are asked now. Returns how many people were told."""
    lock("acknowledgements")
    _require_standing(request.revision)
    row, now = AcknowledgementRequest.objects.filter(pk=request.pk), timezone.now()
    if row.filter(reminded_at__gt=now - REMINDERS_APART).exists():
        raise Outdated("They were reminded less than an hour ago.")
    if count := _ask_the_rest(request):
        row.update(reminded_at=now)
        _record(request, actor, "sent reminders")
    return count


def acknowledge(asked: Acknowledgement, member: Membership, *, actor: Actor) -> None:
    """Only the first time counts."""
    if not asked.given_at:
        _require_standing(asked.request.revision)
    Acknowledgement.objects.filter(pk=asked.pk, given_at=None).update(given_at=timezone.now(), given_by=actor.name)
    reading.mark_read(reading.notices_of(member).filter(items__request=asked.request_id))
    asked.refresh_from_db()


def standings(request: AcknowledgementRequest) -> list[Standing]:
    """Once it is closed, only those who were asked are listed."""
    addressed, is_closed = _addressed(request), bool(fate_of(request.revision))
    asked = {each.user_id: each for each in request.acknowledgements.select_related("user")}
    found = []
    for user in asked.keys() if is_closed else addressed.keys() | asked.keys():
        own, member = asked.get(user), addressed.get(user)
        if own and own.given_at:
            status = ACKNOWLEDGED
        elif is_closed:
            status = LAPSED
        elif not member:
            status = LEFT
        elif not _may_read(member, request):
            status = NO_ACCESS
        else:
            status = WAITING if own else NOT_ASKED
        if own:
            found.append(Standing(own.user.email, status, own.asked_at, own.given_at, own.given_by))
        elif member:
            found.append(Standing(member.user.email, status, None, None, ""))
    return sorted(found, key=lambda each: (each.status == ACKNOWLEDGED, each.member))


def export(request: AcknowledgementRequest, *, actor: Actor) -> HttpResponse:
    revision = request.revision
    about = [revision.source.name, revision.number, revision.sha256, revision.effective_on, fate_of(revision)]
    about += [request.group.name if request.group else "everyone", request.asked_by]
    rows = (
        [*about, each.member, each.status, _in_utc(each.asked_at), _in_utc(each.acknowledged_at), each.given_by]
        for each in standings(request)
    )
    auditing.record_export(actor, "acknowledgements", source=revision.source_id, details=f"revision {revision.number}")
    return spreadsheets.download(f"acknowledgements-{request.pk}.csv", spreadsheets.table([COLUMNS, *rows]))


def _require_published(revision: Revision) -> None:
    """Readers are shown only what is published, and must not sign for a text that may yet differ."""
    if Candidate.objects.filter(changeset__revision=revision, status=Status.PENDING).exists():
        raise Outdated("Some of this revision still waits for review. Decide that first.")
    if not Evidence.objects.filter(revision=revision, closed_at=None).exists():
        raise Outdated("This revision has no published claim, so there is nothing to acknowledge.")


def _require_standing(revision: Revision) -> None:
    if fate := fate_of(revision):
        raise Outdated(f"This revision has been {fate}, so it can no longer be acknowledged.")


def _addressed(request: AcknowledgementRequest) -> dict[int, Membership]:
    members = active_members().items()
    return {user: member for user, member in members if not request.group_id or request.group_id in member.groups}


def _may_read(member: Membership, request: AcknowledgementRequest) -> bool:
    return groups.viewer_of(member).may_read(request.revision.source.groups)


@reading_everything()
def _ask_the_rest(request: AcknowledgementRequest) -> int:
    given = dict(request.acknowledgements.values_list("user", "given_at"))
    rest = [
        member for user, member in _addressed(request).items() if not given.get(user) and _may_read(member, request)
    ]
    Acknowledgement.objects.bulk_create(
        Acknowledgement(request=request, user=member.user) for member in rest if member.user_id not in given
    )
    news = []
    for viewer, users in by_viewer(rest).items():
        with reading_as(viewer):
            changed = changes.of_revision(request.revision)
        for user in users:
            kind = Item.Kind.REMINDED if user in given else Item.Kind.ASKED
            news.append((user, Item(kind=kind, request=request, **changed.columns)))
    telling.give(news, joining_since=None)
    return len(rest)


def _record(request: AcknowledgementRequest, actor: Actor, action: str) -> None:
    details = f"revision {request.revision.number}; {groups.names_of([request.group_id] if request.group_id else [])}"
    auditing.record(actor, auditing.Kind.SOURCE, action, source=request.revision.source_id, details=details)


def _in_utc(at: datetime | None) -> str:
    return at.astimezone(UTC).isoformat(timespec="seconds") if at else ""
