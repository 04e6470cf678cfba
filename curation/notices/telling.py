"""The job that finds what members have yet to be told. It goes by the wiki's state, so running it again is safe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.utils import timezone

from curation.inbox.models import Item, Notice
from curation.inbox.queueing import PRIORITY, TELLING_JOB, queue_telling
from curation.notices import admins, askers, followers, mailing, owners
from curation.notices.members import active_members
from curation.planning.desk import Desk
from curation.review.imports import IMPORT_GAP, is_importing
from sources.models import Source
from tenants import days, jobs
from tenants.models import Job
from tenants.scope import tenant_scope
from tenants.viewers import reading_everything
from wiki.clocks import Moment

LOOK_AGAIN_AFTER = timedelta(seconds=2)
LONGEST_DELAY = timedelta(minutes=5)  # for an import to end


def tell(job: Job) -> None:
    with tenant_scope(job.tenant_id):
        # Whatever was being applied has committed now, and all that is applied later has a later time.
        at = Desk.take().at
        moment = Moment(at, days.today(at))
    with jobs.finishing(job):
        if timezone.now() - job.created_at < LONGEST_DELAY and is_importing():
            jobs.run_again(job, at=timezone.now() + LOOK_AGAIN_AFTER, priority=PRIORITY, keeps_age=True)
            return
        members = active_members()
        news = [*askers.news(members), *followers.news(members, moment), *owners.news(members), *admins.news(members)]
        give(news, joining_since=job.created_at - IMPORT_GAP)


@reading_everything()
def give(news: Iterable[tuple[int, Item]], *, joining_since: datetime | None) -> None:
    """Put each user's items in one notice: their open one, if it has grown since then. With None, it stands alone."""
    by_user = defaultdict(list)
    for user, item in news:
        by_user[user].append(item)
    if not by_user:
        return
    notices = {}
    if joining_since:
        is_open = {"gathers": True, "read_at": None, "mail_id": None, "updated_at__gte": joining_since}
        still_open = Notice.objects.filter(user__any=by_user, **is_open).select_for_update(no_key=True)
        notices = {notice.user_id: notice for notice in still_open.order_by("id")}
    _drop_outdated(notices, by_user)
    new = [Notice(user_id=user, gathers=bool(joining_since)) for user in by_user if user not in notices]
    notices |= {notice.user_id: notice for notice in Notice.objects.bulk_create(new)}
    for user, notice in notices.items():
        notice.updated_at = timezone.now()
        for item in by_user[user]:
            item.notice = notice
    Notice.objects.bulk_update(notices.values(), ["updated_at"], batch_size=1000)
    Item.objects.bulk_create((item for items in by_user.values() for item in items), batch_size=1000)
    mailing.schedule(list(notices.values()))


def _drop_outdated(notices: Mapping[int, Notice], news: Mapping[int, list[Item]]) -> None:
    """An item says how its answer stands, so an earlier one would give as the new rule one that has gone since."""
    answers = [item.answer_id for user in notices for item in news[user] if item.answer_id]
    if answers:
        Item.objects.filter(notice__any=[notice.pk for notice in notices.values()], answer__any=answers).delete()


def start_due_runs() -> None:
    """The scheduled task."""
    jobs.in_each_open_tenant(queue_due_runs)


def queue_due_runs() -> None:
    """Once a day, since a review falls due, and what a member may read changes, with nothing being applied."""
    mailing.resume()
    may_have_news = Source.objects.exclude(owner="", groups=[]).exists()
    if may_have_news and not jobs.own().filter(name=TELLING_JOB, created_at__gte=days.start_of(days.today())).exists():
        queue_telling()
