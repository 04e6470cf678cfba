"""These hold no document's text. A notice is put into words when it is read or mailed, by its reader's rights."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from curation.models import Candidate, Connection
from sources.models import Revision, Source
from tenants.models import WITHIN_TENANT, Group, TenantOwned, User
from wiki.models import Answer, Claim, Page

OPTIONAL = {"null": True, "blank": True, "related_name": "+", **WITHIN_TENANT}


class Mailing(models.TextChoices):
    AT_ONCE = "at_once", "At once"
    DAILY = "daily", "In a daily digest"
    NEVER = "never", "Never"


class Preference(TenantOwned):
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    mail = models.CharField(max_length=10, choices=Mailing, default=Mailing.AT_ONCE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="one_preference")]


class Follow(TenantOwned):
    """Of a page or a source. Its member has been told of all that had changed by one moment of the two clocks."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    page = models.ForeignKey(Page, **OPTIONAL)
    source = models.ForeignKey(Source, **OPTIONAL)
    told_at = models.DateTimeField()
    told_on = models.DateField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "user", "page", "source"], nulls_distinct=False, name="one_follow"
            )
        ]


class Overtaking(TenantOwned):
    """How an overtaken answer stood when that was last told, so that only a further change is told again."""

    answer = models.OneToOneField(Answer, related_name="+", **WITHIN_TENANT)
    claims = ArrayField(models.BigIntegerField(), help_text="Those that had left it, replaced them or altered it.")


class AcknowledgementRequest(TenantOwned):
    revision = models.ForeignKey(Revision, related_name="+", **WITHIN_TENANT)
    group = models.ForeignKey(Group, help_text="With none, every member is asked.", **OPTIONAL)
    asked_by = models.CharField(max_length=300)
    asked_at = models.DateTimeField(default=timezone.now)
    reminded_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "revision", "group"], nulls_distinct=False, name="one_request")
        ]


class Acknowledgement(TenantOwned):
    """One that has been asked of a member. It stays on record when they leave."""

    request = models.ForeignKey(AcknowledgementRequest, related_name="acknowledgements", **WITHIN_TENANT)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    given_at = models.DateTimeField(null=True, blank=True)
    given_by = models.CharField(
        max_length=300, blank=True, help_text="Their address then, and the key if one was used."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["request", "user"], name="one_acknowledgement")]


class Notice(TenantOwned):
    """All that one member is told of one change or one import. It takes more items until it is read or mailed."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    gathers = models.BooleanField(default=True, help_text="False for a request, which stands alone.")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True, blank=True)
    mail_due_at = models.DateTimeField(null=True, blank=True, help_text="Empty when no mail is owed for it.")
    mail_id = models.UUIDField(null=True, blank=True, help_text="Its Message-ID, fixed before the first attempt.")
    mail_attempts = models.PositiveSmallIntegerField(default=0)
    mailed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "user"], condition=models.Q(read_at=None), name="notice_unread"),
            models.Index(fields=["tenant", "mail_due_at"], condition=~models.Q(mail_due_at=None), name="notice_due"),
        ]


class Item(TenantOwned):
    """One thing that a notice tells. It is shown only while its reader may read all that it names."""

    class Kind(models.TextChoices):
        """The most pressing first."""

        ASKED = "acknowledgement_asked"  # `request`
        REMINDED = "acknowledgement_reminder"
        OVERTAKEN = "answer_overtaken"  # `answer`
        RESTORED = "answer_restored"
        CONTRADICTED = "source_contradicted"  # `claim` of `source`, by `rival`, whose `candidate` may still wait
        SYNC_FAILED = "connection_failed"  # `connection`
        WAITING = "change_waiting"  # `candidate` and the rest of its changeset, of `source`
        REVIEW_DUE = "review_due"  # `source`, on `day`
        SOURCE_CHANGED = "source_changed"
        PAGE_CHANGED = "page_changed"

    notice = models.ForeignKey(Notice, related_name="items", **WITHIN_TENANT)
    kind = models.CharField(max_length=30, choices=Kind)
    source = models.ForeignKey(Source, **OPTIONAL)
    rival = models.ForeignKey(Source, db_index=False, **OPTIONAL)
    page = models.ForeignKey(Page, db_index=False, **OPTIONAL)
    claim = models.ForeignKey(Claim, db_index=False, **OPTIONAL)
    answer = models.ForeignKey(Answer, db_index=False, **OPTIONAL)
    candidate = models.ForeignKey(Candidate, db_index=False, **OPTIONAL)
    request = models.ForeignKey(AcknowledgementRequest, **OPTIONAL)
    connection = models.ForeignKey(Connection, db_index=False, **OPTIONAL)
    day = models.DateField(null=True, blank=True)
    changes = models.JSONField(default=list, help_text="Each has a `label`, and the ids of wordings `old` and `new`.")
    untold = models.PositiveIntegerField(default=0, help_text="How many more changes there were.")
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="Behind its changes.")
