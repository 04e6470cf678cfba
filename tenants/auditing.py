"""Write the audit log's entries for what leaves no other record. `curation.reports.audit` reads the whole log."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from django.http import HttpRequest

from tenants.actors import Actor
from tenants.models import AuditEntry, User
from tenants.scope import tenant_scope
from tenants.viewers import reading_everything

Kind = AuditEntry.Kind

# By django-allauth's names for them.
WAYS_IN = {
    "password": "a password",
    "password_reset": "a password reset",
    "code": "a mailed code",
    "socialaccount": "single sign-on",
    "link": "a sign-in link",
    "mfa": "a second factor",
}


@reading_everything()
def record(
    actor: Actor, kind: Kind, action: str, subject: str = "", *, source: int | None = None, details: str = ""
) -> None:
    """In the current scope, so that it commits with what it tells of. Name a source by its id, which erasure leaves."""
    AuditEntry.objects.create(
        actor=actor.name, kind=kind, action=action, subject=subject, source=source, details=details
    )


def record_export(actor: Actor, subject: str, *, source: int | None = None, details: str = "") -> None:
    record(actor, Kind.EXPORT, "made", subject, source=source, details=details)


def record_for_account(user: User, actor: Actor, kind: Kind, action: str, details: str = "") -> None:
    """An account opens every tenant that its holder belongs to, so each of them is told."""
    for tenant in user.memberships.values_list("tenant", flat=True):
        with tenant_scope(tenant):
            record(actor, kind, action, user.email, details=details)


def record_sign_in(request: HttpRequest, user: User, **signal: Any) -> None:
    methods = dict.fromkeys(step["method"] for step in get_authentication_records(request, user))
    ways = " and ".join(WAYS_IN.get(method, method) for method in methods)
    record_for_account(user, Actor.person(user), Kind.ACCOUNT, "signed in", f"with {ways}" if ways else "")
