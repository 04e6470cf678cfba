"""Changes to tenants, their members and their keys. `within` is the role with which the actor acts."""

import hashlib
import secrets
import zoneinfo
from datetime import datetime
from functools import cache
from itertools import count

from babel import Locale, UnknownLocaleError
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from tenants import days, jobs
from tenants.actors import COMMAND_LINE, Actor
from tenants.errors import Forbidden, Refusal
from tenants.models import ApiKey, Membership, RetiredSlug, Role, Tenant, User
from tenants.scope import lock, tenant_scope

MAX_OWNED = 10  # or one person could multiply the quotas without end
NEW_DAY_JOB = "curation.tasks.begin_day"
MAX_EMAIL_LENGTH = 254


@transaction.atomic
def create_tenant(slug: str, *, owner: str, name: str = "", time_zone: str = "", locale: str = "") -> Membership:
    """Make a tenant, and return its owner's membership."""
    tenant = Tenant(slug=slug, name=name or slug)
    localise(tenant, time_zone=time_zone, locale=locale)
    return add_member(save_new(tenant, actor=COMMAND_LINE), owner, Role.OWNER)


def save_new(tenant: Tenant, *, actor: Actor) -> Tenant:
    tenant.name = " ".join(tenant.name.split())
    try:
        tenant.clean_fields()
        actor.signs(tenant).save()
    except ValidationError as error:
        raise Refusal("A slug is 1 to 50 letters, digits, '-' or '_', and a name at most 200 characters.") from error
    except IntegrityError as error:
        raise Refusal(f"A tenant named '{tenant.slug}' already exists.") from error
    return tenant


@transaction.atomic
def found_tenant(user: User, name: str, *, time_zone: str = "", locale: str = "") -> Tenant:
    """What signing up makes: a tenant with the operator's default quotas, and a slug taken from its name."""
    lock("found a tenant")
    if user.memberships.filter(role=Role.OWNER).count() >= MAX_OWNED:
        raise Refusal(f"One person can own at most {MAX_OWNED} organisations.")
    stem = slugify(name)[:40].strip("-") or "wiki"
    slugs = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    slug = next(slug for slug in slugs if not _was_ever_used(slug))
    actor = Actor.person(user)
    tenant = Tenant(slug=slug, name=name, quotas=settings.SIGN_UP_QUOTAS)
    localise(tenant, time_zone=time_zone, locale=locale)
    add_member(save_new(tenant, actor=actor), user.email, Role.OWNER, actor=actor)
    return tenant


def _was_ever_used(slug: str) -> bool:
    # In this order, since a tenant's deletion retires its slug as it frees it.
    return Tenant.objects.filter(slug=slug).exists() or RetiredSlug.objects.filter(digest=key_digest(slug)).exists()


def retire_slug(slug: str) -> None:
    """The operator can still give it out, as when the organisation comes back with its export."""
    RetiredSlug.objects.get_or_create(digest=key_digest(slug))


def closed_notice(tenant: Tenant) -> str:
    if tenant.state != Tenant.State.CLOSED or not tenant.deletes_at:
        return f"'{tenant.slug}' is being deleted."
    with timezone.override(tenant.time_zone):
        return f"'{tenant.slug}' has been deleted. An owner can restore it until {days.shown(tenant.deletes_at)}."


def configure_tenant(tenant: Tenant, *, actor: Actor, name: str = "", locale: str = "", time_zone: str = "") -> None:
    """What is left empty stays as it is."""
    with tenant_scope(tenant.pk):
        # Afresh, or this would undo another admin's change, and the history would credit theirs to this actor.
        tenant.refresh_from_db(from_queryset=Tenant.objects.select_for_update(no_key=True))
        before, had_no_locale = (tenant.name, tenant.locale, tenant.time_zone), not tenant.locale
        localise(tenant, time_zone=time_zone, locale=locale)
        tenant.name = " ".join(name.split()) or tenant.name
        if (tenant.name, tenant.locale, tenant.time_zone) != before:
            actor.signs(tenant).save(update_fields=["name", "locale", "time_zone"])
        if tenant.time_zone != before[-1]:
            jobs.enqueue(NEW_DAY_JOB, 0, lane="day", priority=2)
        if had_no_locale and tenant.locale:
            jobs.enqueue("curation.review.redating.resolve_dates", 0, lane="dates")


@cache
def time_zone_names() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"Factory", "localtime"})


def localise(tenant: Tenant, *, time_zone: str, locale: str) -> None:
    """Check and set whichever of the two is given, without saving."""
    if time_zone and time_zone not in time_zone_names():
        raise Refusal(f"'{time_zone}' is not a time zone. Give one such as Europe/Berlin or UTC.")
    tenant.locale = clean_locale(locale) if locale else tenant.locale
    tenant.time_zone = time_zone or tenant.time_zone


def clean_locale(given: str) -> str:
    try:
        locale = Locale.parse(given.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise Refusal(f"'{given}' is not a locale. Give one such as en-US, en-GB or de-DE.") from None
    return "-".join(filter(None, [locale.language, locale.territory]))


def clean_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError as error:
        raise Refusal(f"'{email}' is not an email address.") from error
    if len(email) > MAX_EMAIL_LENGTH:
        raise Refusal(f"An email address has at most {MAX_EMAIL_LENGTH} characters.")
    return email


def user_with(email: str) -> User:
    """A new one has no password, and signs in by a link or by resetting it."""
    return User.objects.get_or_create(email=clean_email(email), defaults={"password": make_password(None)})[0]


@transaction.atomic
def add_member(tenant: Tenant, email: str, role: Role, *, actor: Actor = COMMAND_LINE) -> Membership:
    user = user_with(email)
    if member := tenant.memberships.filter(user=user).first():
        raise Refusal(f"{user.email} is already a member of '{tenant.slug}', as {member.role}.")
    member = Membership(tenant=tenant, user=user, role=role)
    actor.signs(member).save()
    return member


@transaction.atomic
def set_role(member: Membership, role: Role, *, actor: Actor, within: Role) -> None:
    require_reach(within, role)
    _check_change(member, within, stays_owner=role == Role.OWNER)
    if member.role != role:
        member.role = role
        actor.signs(member).save(update_fields=["role"])


@transaction.atomic
def remove_member(member: Membership, *, actor: Actor, within: Role) -> None:
    _check_change(member, within, stays_owner=False)
    for key in member.keys.all():
        actor.signs(key).delete()
    actor.signs(member).delete()


def require_reach(within: Role, role: str) -> None:
    if not within.includes(Role(role)):
        raise Forbidden(f"Only someone with the {role} role can give or take that role.")


def _check_change(member: Membership, within: Role, *, stays_owner: bool) -> None:
    # Locked, or two owners who left at once would each see the other stay.
    members = Membership.objects.filter(tenant=member.tenant_id).order_by("id").select_for_update(no_key=True)
    roles = dict(members.values_list("pk", "role"))
    if member.pk not in roles:
        raise Refusal(f"{member.user.email} is no longer a member.")
    member.role = roles.pop(member.pk)
    require_reach(within, member.role)
    if member.role == Role.OWNER and not stays_owner and Role.OWNER not in roles.values():
        raise Refusal("The last owner cannot leave or step down. Make someone else an owner first.")


def create_key(
    membership: Membership,
    role: Role,
    *,
    name: str = "",
    expires_at: datetime | None = None,
    groups: list[int] | None = None,
    actor: Actor = COMMAND_LINE,
) -> str:
    """Make an API key. Only its hash is stored, so this is the one time it can be read."""
    if not Role(membership.role).includes(role):
        raise Forbidden(f"A member with the {membership.role} role cannot hold a key with the {role} role.")
    if groups is not None and Role(role).includes(Role.ADMIN):
        raise Refusal("An admin reads everything, so only a reader's or an editor's key can be narrowed to groups.")
    if expires_at and expires_at <= timezone.now():
        raise Refusal("A key's expiry must lie in the future.")
    if len(name) > 100:
        raise Refusal("A key's name has at most 100 characters.")
    secret = f"trail_{secrets.token_urlsafe(32)}"
    key = ApiKey(tenant_id=membership.tenant_id, membership=membership, name=name, role=role, expires_at=expires_at)
    key.prefix, key.digest, key.groups = secret[:12], key_digest(secret), groups
    actor.signs(key).save()
    return secret


def revoke_key(key: ApiKey, *, actor: Actor) -> None:
    if not key.revoked_at:
        key.revoked_at = timezone.now()
        actor.signs(key).save(update_fields=["revoked_at"])


def key_digest(key: str) -> str:
    # A key is 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(key.encode()).hexdigest()


def sign_in_path(user: User) -> str:
    """A link that signs this user in. Any sign-in ends it, as does PASSWORD_RESET_TIMEOUT."""
    return reverse("sign-in", args=[user.pk, default_token_generator.make_token(user)])
