"""Mail notices, at once or in a daily digest. A message is written as it is sent, by its reader's rights then."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from email.utils import parseaddr
from uuid import uuid4

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, Min, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import Truncator

from curation.inbox.models import Mailing, Notice, Preference
from curation.notices import reading
from curation.notices.links import link_to
from curation.notices.members import active_members
from curation.planning.desk import TURN_SECONDS
from curation.review.imports import IMPORT_GAP, is_importing
from sources.language.english.numbers import counted
from tenants import days, groups, jobs, mail
from tenants.errors import Outage, Refusal
from tenants.models import Job, Membership, Role
from tenants.scope import tenant_scope
from tenants.viewers import reading_as, reading_everything

MAILING_JOB = "curation.notices.mailing.send_due"
DIGEST_HOUR = 7
MOST_IN_A_DIGEST = 50
WAITS = [timedelta(seconds=seconds) for seconds in (10, 60, 300, 900, 3600)]
MOST_ATTEMPTS = 75  # which is about three days
LONGEST_GATHERING = timedelta(hours=1)


def preference_of(member: Membership) -> str:
    return Preference.objects.filter(user=member.user_id).values_list("mail", flat=True).first() or Mailing.AT_ONCE


@reading_everything()
def set_preference(member: Membership, mailing: str) -> None:
    """It holds for the mail that is still owed too."""
    Preference.objects.update_or_create(user=member.user, defaults={"mail": mailing})
    schedule(list(_owed().filter(user=member.user_id).select_for_update(no_key=True)))


def schedule(notices: Sequence[Notice]) -> None:
    """Also where no mail server is set. This may be a command, whose server has one and will `resume`."""
    chosen = dict(Preference.objects.filter(user__any={each.user_id for each in notices}).values_list("user", "mail"))
    for notice in notices:
        notice.mail_due_at = _due_at(notice, chosen.get(notice.user_id, Mailing.AT_ONCE))
    Notice.objects.bulk_update(notices, ["mail_due_at"], batch_size=1000)
    if settings.SENDS_MAIL and any(notice.mail_due_at for notice in notices):
        _queue_mailing()  # One that is queued already would not do, since it could run and end before this commits.


def resume() -> None:
    """For the schedule. With no mail server nothing stays owed, or setting one later would send all the past."""
    if not settings.SENDS_MAIL:
        _owed().update(mail_due_at=None)
    elif _owed().filter(mail_due_at__lte=timezone.now()).exists():
        _queue_mailing()


def _queue_mailing() -> None:
    jobs.enqueue(MAILING_JOB, 0, lane="mail", calls_out=True)


def send_due(job: Job) -> None:
    deadline = time.monotonic() + TURN_SECONDS
    while settings.SENDS_MAIL and _send_next(job.tenant_id) and time.monotonic() < deadline:
        pass
    with jobs.finishing(job):
        if settings.SENDS_MAIL and (at := _owed().aggregate(first=Min("mail_due_at"))["first"]):
            jobs.run_again(job, at=at, priority=jobs.UNNOTICED)


def _owed() -> QuerySet[Notice]:
    return Notice.objects.exclude(mail_due_at=None)


def _due_at(notice: Notice, mailing: str) -> datetime | None:
    if mailing == Mailing.NEVER:
        return None
    if mailing == Mailing.DAILY:
        morning = timezone.localtime().replace(hour=DIGEST_HOUR, minute=0, second=0, microsecond=0)
        return morning if morning > timezone.now() else morning + timedelta(days=1)
    if not notice.gathers:
        return notice.created_at
    return min(notice.updated_at + IMPORT_GAP, notice.created_at + LONGEST_GATHERING)


def _send_next(tenant_id: int) -> bool:
    """False when nothing is due, or the mail server is down."""
    with tenant_scope(tenant_id):
        if not (notices := _take_next()):
            return False
    rows = Notice.objects.filter(pk__any=[notice.pk for notice in notices])
    with tenant_scope(tenant_id):
        member = active_members(notices[0].user_id).get(notices[0].user_id)
        message = _message(member, notices) if member else None
    mailed_at = None
    try:
        if message:
            mail.send(message)
            mailed_at = timezone.now()
    except Outage:
        return False
    except Refusal:  # The address is refused for good. The inbox has the notice.
        pass
    with tenant_scope(tenant_id):
        rows.update(mail_due_at=None, mailed_at=mailed_at)
    return True


def _take_next() -> list[Notice]:
    """The notices of one message. Its id is fixed first, so one that is cut off is sent again as the same."""
    now = timezone.now()
    due = _owed().filter(mail_due_at__lte=now).select_for_update(no_key=True).order_by("mail_due_at", "id")
    if is_importing():
        daily = Preference.objects.filter(mail=Mailing.DAILY).values("user")
        growing = due.filter(gathers=True, mail_id=None, created_at__gt=now - LONGEST_GATHERING).exclude(user__in=daily)
        growing.update(mail_due_at=now + IMPORT_GAP)
    if not (first := due.first()):
        return []
    if first.mail_id:
        notices = list(_owed().filter(mail_id=first.mail_id).order_by("id"))
    elif Preference.objects.filter(user=first.user_id, mail=Mailing.DAILY).exists():
        notices = list(due.filter(user=first.user_id, mail_id=None))
    else:
        notices = [first]
    mail_id, attempts = first.mail_id or uuid4(), first.mail_attempts
    again = now + WAITS[min(attempts, len(WAITS) - 1)] if attempts < MOST_ATTEMPTS else None
    taken = Notice.objects.filter(pk__any=[notice.pk for notice in notices])
    taken.update(mail_id=mail_id, mail_attempts=F("mail_attempts") + 1, mail_due_at=again)
    return list(taken.order_by("id"))


def _message(member: Membership, notices: Sequence[Notice]) -> EmailMessage | None:
    tenant = member.tenant
    with reading_as(groups.viewer_of(member)):
        shown = reading.show(notices, tenant, is_editor=Role(member.role).includes(Role.EDITOR))
    if not shown:
        return None
    title = shown[0].title if len(shown) == 1 else f"{counted(len(shown), 'notice')} on {days.today():%d %b %Y}"
    context = {
        "tenant": tenant,
        "notices": shown[:MOST_IN_A_DIGEST],
        "more": len(shown[MOST_IN_A_DIGEST:]),
        "site": settings.PUBLIC_URL,
        "inbox": link_to(tenant, "notices"),
    }
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return EmailMessage(
        subject=Truncator(" ".join(f"{tenant.name}: {title}".split())).chars(200),
        body=render_to_string("notices/mail.txt", context),
        to=[member.user.email],
        headers={"Message-ID": f"<{notices[0].mail_id}@{domain}>", "Auto-Submitted": "auto-generated"},
    )
