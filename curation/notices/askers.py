"""Those who were given an answer that has since been overtaken, or that holds again."""

from collections.abc import Iterator, Mapping, Sequence

from django.db.models import Q

from curation.apply.erasure.traces import ERASED
from curation.inbox.models import Item, Overtaking
from curation.notices import changes
from curation.notices.changes import Change, Changes
from curation.notices.members import by_viewer
from tenants.batches import batched
from tenants.models import Membership
from tenants.viewers import EVERYTHING, reading_as
from tenants.webhooks.models import EventType
from tenants.webhooks.outbox import announce
from wiki.clocks import Moment
from wiki.history.lineage import overtaken_answers
from wiki.models import Answer
from wiki.pages import claims

BATCH = 500
HOLDS_AGAIN = "In force"


def news(members: Mapping[int, Membership]) -> list[tuple[int, Item]]:
    """Each answer is judged by what its asker may read, since a hidden claim overtakes nothing for them."""
    told = dict(Overtaking.objects.values_list("answer", "claims"))
    audiences = {viewer: Q(asker__any=users) for viewer, users in by_viewer(members.values()).items()}
    of_no_member = ~Q(asker__in=list(members))  # Webhooks are told of these too.
    audiences[EVERYTHING] = audiences.get(EVERYTHING, Q()) | of_no_member
    found: list[tuple[Answer, Changes, Item]] = []
    for viewer, whose in audiences.items():
        if Answer.objects.filter(whose).exists():
            with reading_as(viewer):
                found += [(answer, now, _item(answer, now, told)) for answer, now in _altered(whose, told)]
    Overtaking.objects.filter(answer__any=[answer.pk for answer, _, _ in found]).delete()
    Overtaking.objects.bulk_create(Overtaking(answer=answer, claims=_state(now)) for answer, now, _ in found if now)
    announce(EventType.ANSWER_OVERTAKEN, [answer.pk for answer, now, _ in found if now])
    # Someone who asked the same thing several times is told once.
    distinct = {(answer.asker_id, answer.question, str(item.changes)): item for answer, _, item in found}
    return [(user, item) for (user, _, _), item in distinct.items() if user is not None and user in members]


def _altered(whose: Q, told: Mapping[int, list[int]]) -> Iterator[tuple[Answer, Changes]]:
    concerned = Answer.objects.filter(Q(pk__in=overtaken_answers().values("pk")) | Q(pk__any=told))
    answers = concerned.filter(whose).exclude(question=ERASED).only("question", "claims", "arrivals", "asker")
    for batch in batched(list(answers.order_by("id")), BATCH):
        now = changes.of_answers(batch)
        yield from ((each, now[each.pk]) for each in batch if _state(now[each.pk]) != told.get(each.pk, []))


def _state(now: Changes) -> list[int]:
    return sorted({row.claim_id for row in now.behind})


def _item(answer: Answer, now: Changes, told: Mapping[int, Sequence[int]]) -> Item:
    if now:
        return Item(kind=Item.Kind.OVERTAKEN, answer=answer, **now.columns)
    back = claims.show([claim for claim in answer.claims if claim in told[answer.pk]], Moment.at())
    again = Changes.only([Change(HOLDS_AGAIN, None, claim.best) for claim in back])
    return Item(kind=Item.Kind.RESTORED, answer=answer, **again.columns)
