"""What a source's owner is told: that its change waits, that its review is due, or that another contradicts it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from copy import copy

from curation.inbox.models import Item
from curation.lint.checks.reviews import due_reviews
from curation.models import Candidate, Status
from curation.notices.changes import Change, Changes
from curation.notices.members import by_viewer
from curation.operations import rivals_of
from sources.models import Source
from tenants import groups
from tenants.models import Membership
from tenants.viewers import reading_as
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Hold, Relation
from wiki.pages.claims import with_citations

KINDS = (Item.Kind.WAITING, Item.Kind.REVIEW_DUE, Item.Kind.CONTRADICTED)
DISPUTED, SUPERSEDED, QUESTIONED = "Disputed", "Superseded", "Questioned"


def news(members: Mapping[int, Membership]) -> list[tuple[int, Item]]:
    if not (owners := _owners(members)):
        return []
    earlier = Item.objects.filter(kind__in=KINDS, source__any=owners).select_related("notice", "candidate")
    told = {(item.notice.user_id, *_what(item)) for item in earlier.defer("changes", "candidate__payload")}
    found = []
    for viewer, users in by_viewer(members[user] for user in set[int]().union(*owners.values())).items():
        with reading_as(viewer):
            own = [source for source, its in owners.items() if not its.isdisjoint(users)]
            items = [*_contradicted(own), *_questioned(own), *_waiting(own), *_reviews_due(own)]
        for item in items:
            for user in sorted(owners[item.source_id or 0].intersection(users)):
                if (key := (user, *_what(item))) not in told:
                    told.add(key)
                    found.append((user, copy(item)))
    return found


def _owners(members: Mapping[int, Membership]) -> dict[int, set[int]]:
    """By source. Its owner is a member's address or a group's name. Any other text reaches nobody."""
    if not (owned := dict(Source.objects.exclude(owner="").values_list("pk", "owner"))):
        return {}
    named = defaultdict(set)
    group_names = dict(groups.standing().values_list("pk", "name"))
    for user, member in members.items():
        for name in (member.user.email, *(group_names[pk] for pk in member.groups if pk in group_names)):
            named[name.casefold()].add(user)
    return {source: users for source, owner in owned.items() if (users := named.get(owner.strip().casefold()))}


def _what(item: Item) -> tuple[object, ...]:
    """Each of these is told once. A conflict is the same one while it waits and when it is published."""
    changeset = item.candidate.changeset_id if item.candidate and item.kind == Item.Kind.WAITING else None
    return item.kind, item.source_id, changeset, item.claim_id, item.rival_id, item.day


def _waiting(sources: Collection[int]) -> Iterator[Item]:
    waiting = Candidate.objects.filter(status=Status.PENDING, changeset__source__any=sources).defer("payload")
    for first in waiting.select_related("changeset").order_by("changeset", "id").distinct("changeset"):
        yield Item(kind=Item.Kind.WAITING, source_id=first.changeset.source_id, candidate=first)


def _reviews_due(sources: Collection[int]) -> Iterator[Item]:
    for day, source in due_reviews(Moment.at()):
        if source.pk in sources:
            yield Item(kind=Item.Kind.REVIEW_DUE, source=source, day=day)


def _contradicted(sources: Collection[int]) -> Iterator[Item]:
    now = Moment.at()
    own = Evidence.objects.filter(now.holds, source__any=sources)
    conflicts = Relation.objects.filter(now.holds, other__in=own.values("claim")).exclude(kind=Relation.Kind.REVISES)
    rivals = defaultdict(list)
    for ours, theirs, kind in conflicts.order_by("id").values_list("other", "claim", "kind"):
        rivals[ours].append((theirs, DISPUTED if kind == Relation.Kind.DISPUTES else SUPERSEDED))
    standing = in_force(now).filter(claim__any={claim for each in rivals.values() for claim, _ in each})
    stated = {row.claim_id: row for row in with_citations(standing).order_by("-id")}
    for row in with_citations(own.filter(claim__any=rivals)).order_by("id"):
        for claim, label in rivals[row.claim_id]:
            if (other := stated.get(claim)) and other.source_id != row.source_id:
                yield _conflict(Change(label, row, other), row, other.source_id)


def _questioned(sources: Collection[int]) -> Iterator[Item]:
    """By a candidate of another source that waits. Its words are not told, since nobody has reviewed them."""
    own = in_force(Moment.at()).filter(source__any=sources)
    holds = Hold.objects.filter(closed_at=None, claim__in=own.values("claim"))
    waiting = Candidate.objects.filter(pk__in=holds.values("candidate"), status=Status.PENDING)
    for candidate in waiting.exclude(changeset__source=None).select_related("changeset").order_by("id"):
        rival = candidate.changeset.source_id or 0
        questioned = {each.claim for operation in candidate.operations for each in rivals_of(operation)}
        for row in with_citations(own.filter(claim__any=questioned).exclude(source=rival)).order_by("id"):
            yield _conflict(Change(QUESTIONED, row, None), row, rival, candidate)


def _conflict(change: Change, ours: Evidence, rival: int, candidate: Candidate | None = None) -> Item:
    about = {"source_id": ours.source_id, "claim_id": ours.claim_id, "rival_id": rival, "candidate": candidate}
    return Item(kind=Item.Kind.CONTRADICTED, **about, **Changes.only([change]).columns)
