"""The control tables, which are read without a scope and hold no document text, and the base of all others."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from simple_history.models import HistoricalRecords

from tenants.scope import current_tenant_id
from tenants.sql import AnyOf

models.Field.register_lookup(AnyOf)
models.ForeignObject.register_lookup(AnyOf)


class Tenant(models.Model):
    class State(models.TextChoices):
        """While it is `importing` or `deleting`, the database's guards let its rows be moved in or out."""

        OPEN = "open"
        IMPORTING = "importing"
        CLOSED = "closed"  # deleted, but it can still be taken back
        DELETING = "deleting"

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    locale = models.CharField(
        max_length=10, blank=True, default="", help_text="Settles what 03/04/2025 and 1.234 mean. Empty until chosen."
    )
    time_zone = models.CharField(
        max_length=60, default="UTC", help_text="Decides which day it is, and how times are shown."
    )
    earliest_day = models.DateField(
        null=True, blank=True, editable=False, help_text="Today is never before it, whatever the zone."
    )
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    deletes_at = models.DateTimeField(null=True, blank=True, help_text="When a closed tenant is deleted for good.")
    quotas = models.JSONField(default=dict, blank=True, help_text="Limits by name. What is absent has none.")
    history = HistoricalRecords(excluded_fields=["state", "deletes_at", "earliest_day"])

    def __str__(self) -> str:
        return self.name


class RetiredSlug(models.Model):
    """That of a deleted tenant. No sign-up gets it, or old links and bookmarks would lead to a stranger."""

    digest = models.CharField(max_length=64, unique=True)  # so that the name itself is gone


class TenantOwned(models.Model):
    """A table under row-level security. Its migration must end with `Isolate`."""

    tenant = models.ForeignKey(Tenant, models.DO_NOTHING, default=current_tenant_id, related_name="+", db_index=False)

    class Meta:
        abstract = True


class TenantPart(TenantOwned):
    """For tables of very many rows. Each has a key to another of the tenant's, which makes a check of its own idle."""

    tenant = models.ForeignKey(
        Tenant, models.DO_NOTHING, default=current_tenant_id, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        abstract = True


# For a key between two tenant-owned tables. `Isolate` adds its constraint, which includes the tenant.
WITHIN_TENANT: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        user = User(email=email.lower(), is_staff=True, is_superuser=True)
        user.set_password(password)
        user.save()
        user.emailaddress_set.create(email=user.email, primary=True, verified=True)  # type: ignore[attr-defined]
        return user


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)  # lower case
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False, help_text="Operates the service, through the Django admin.")
    founding = models.CharField(
        max_length=200, blank=True, help_text="The organisation named at sign-up, made once the address is verified."
    )
    founding_time_zone = models.CharField(max_length=60, blank=True, db_default="", help_text="Chosen at sign-up.")
    founding_locale = models.CharField(max_length=20, blank=True, db_default="", help_text="Chosen at sign-up.")

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    READER = "reader"
    EDITOR = "editor"
    ADMIN = "admin"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class Group(TenantOwned):
    """Sources can be restricted to it. It is never really deleted, so that they stay so."""

    name = models.CharField(max_length=100)
    provider_name = models.CharField(max_length=200, blank=True, help_text="Single sign-on then says who is in it.")
    deleted_at = models.DateTimeField(null=True, blank=True)
    history = HistoricalRecords()


def group_ids(help_text: str) -> "ArrayField[list[int], list[int]]":
    return ArrayField(models.BigIntegerField(), default=list, db_default=[], blank=True, help_text=help_text)


class Membership(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    groups = group_ids("Those that the member is in.")
    history = HistoricalRecords()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="one_membership")]


class ApiKey(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="keys")
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="keys")  # a key ends with it
    name = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    role = models.CharField(max_length=10, choices=Role)
    groups = ArrayField(
        models.BigIntegerField(), null=True, blank=True, help_text="If set, it reads only these of its holder's groups."
    )
    prefix = models.CharField(max_length=12, help_text="The key's first characters, to tell keys apart.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True, help_text="To the minute.")
    history = HistoricalRecords(excluded_fields=["digest", "last_used_at"])

    @property
    def status(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "active"


class Invitation(TenantOwned):
    """It is deleted when it is accepted or withdrawn."""

    email = models.EmailField()
    role = models.CharField(max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.EmailField()
    expires_at = models.DateTimeField()
    history = HistoricalRecords(excluded_fields=["digest"])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "email"], name="one_invitation")]

    @property
    def status(self) -> str:
        """It lapses while whoever sent it could not send it again."""
        if self.expires_at <= timezone.now():
            return "expired"
        members = Membership.objects.filter(tenant=self.tenant_id, tenant__state=Tenant.State.OPEN)
        sender = members.filter(user__email=self.invited_by).first()
        is_backed = sender and all(Role(sender.role).includes(role) for role in (Role.ADMIN, Role(self.role)))
        return "open" if is_backed else "lapsed"


class AuditEntry(TenantOwned):
    """Something that the audit log must show, and that leaves no other record."""

    class Kind(models.TextChoices):
        ACCESS = "access"
        ACCOUNT = "account"
        ADDRESS = "address"
        API_KEY = "api_key"
        ERASURE = "erasure"
        EXPORT = "export"
        FINDING = "finding"
        LINT = "lint"
        MODEL = "model"
        OPERATOR = "operator"
        SOURCE = "source"
        TENANT = "tenant"

    at = models.DateTimeField(default=timezone.now)
    actor = models.TextField()
    kind = models.CharField(max_length=20, choices=Kind)
    action = models.CharField(max_length=40)
    subject = models.TextField(blank=True)
    source = models.BigIntegerField(null=True, blank=True, help_text="The id of the source that it is about.")
    details = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["tenant", "kind", "at", "id"], name="audit_entry_time")]


class RequestCount(TenantOwned):
    """A tenant's API requests in the latest minute that had any. In the database, so that all hosts share it."""

    minute = models.DateTimeField()
    count = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant"], name="one_request_count")]


class Job(models.Model):
    """A piece of work, held under a lease while it runs. A django-q2 task only wakes it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="jobs")
    name = models.CharField(max_length=200, help_text="The dotted path of the function that does the work.")
    target = models.BigIntegerField(help_text="The id that the function is given.")
    on_failure = models.CharField(max_length=200, blank=True, help_text="Called when the last attempt has failed.")
    lane = models.CharField(max_length=100, help_text="A tenant's jobs in one lane run one at a time.")
    priority = models.SmallIntegerField(default=0, help_text="Higher runs first.")
    size = models.PositiveIntegerField(db_default=0, default=0, help_text="Its bytes, if it can run with its like.")
    calls_out = models.BooleanField(db_default=False, default=False, help_text="It waits for a model or a web site.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempts = models.IntegerField(default=0)
    outages = models.IntegerField(db_default=0, default=0, help_text="Attempts that failed by no fault of the job.")
    not_before = models.DateTimeField(null=True, blank=True, help_text="It waits until then, as after a failure.")
    host = models.CharField(max_length=40, blank=True, db_default="", help_text="Whose workers took it last.")
    started_at = models.DateTimeField(null=True, blank=True, help_text="Of the latest attempt.")
    leased_until = models.DateTimeField(null=True, blank=True)
    error = models.CharField(max_length=200, blank=True, help_text="Only the type: a message may quote a document.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "-priority", "id"], condition=models.Q(status="queued"), name="job_queue"),
            models.Index(fields=["tenant", "started_at"], name="job_turn"),
            models.Index(fields=["status", "tenant", "lane"], name="job_status"),
        ]
