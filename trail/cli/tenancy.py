import json
from datetime import timedelta
from pathlib import Path

from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils import timezone

from curation.actions import set_policy
from curation.models import Preset
from tenants import actions
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Membership, Role, Tenant
from tenants.quotas import set_quotas
from tenants.scope import tenant_scope
from trail.cli.output import say
from trail.leaving import deleting, exporting, importing
from trail.runtime.folders import written_whole
from trail.usage import usage


def tenant_named(slug: str) -> Tenant:
    if tenant := Tenant.objects.filter(slug=slug).first():
        return tenant
    raise Refusal(f"There is no tenant '{slug}'. Create it with: trail tenant create {slug} --owner EMAIL")


def create(slug: str, *, owner: str, name: str, preset: str, time_zone: str, locale: str, as_json: bool) -> None:
    with transaction.atomic():
        membership = actions.create_tenant(slug, owner=owner, name=name, time_zone=time_zone, locale=locale)
        key = actions.create_key(membership, Role.ADMIN)
        with tenant_scope(membership.tenant_id):
            set_policy(Preset(preset), actor=COMMAND_LINE)
    if as_json:
        say(json.dumps({"slug": slug, "api_key": key}))
    else:
        say(f"Created '{slug}'. Its admin API key is shown only now:\n\n  {key}\n")
        say(f"For a link that signs {membership.user.email} in: trail tenant link {slug}")


def list_all() -> None:
    for tenant in Tenant.objects.order_by("slug").prefetch_related("memberships__user"):
        members = ", ".join(f"{member.user.email} ({member.role})" for member in tenant.memberships.all())
        say(f"{tenant.slug}\t{tenant.name}\t{members or f'({tenant.state})'}")


def add_member(slug: str, email: str, role: str) -> None:
    member = actions.add_member(tenant_named(slug), email, Role(role))
    say(
        f"Added {member.user.email} as {role}. For a sign-in link: trail tenant link {slug} --email {member.user.email}"
    )


def sign_in_link(slug: str, email: str | None, url: str) -> str:
    return url.rstrip("/") + actions.sign_in_path(_member(slug, email).user)


def reset_second_factor(slug: str, email: str | None) -> None:
    Authenticator.objects.filter(user=_member(slug, email).user).delete()


def remove_member(slug: str, email: str) -> None:
    actions.remove_member(_member(slug, email), actor=COMMAND_LINE, within=Role.OWNER)
    say(f"Removed {email}. Their keys have ended.")


def create_key(slug: str, email: str | None, role: str, *, name: str = "", days: int | None = None) -> str:
    expires_at = timezone.now() + timedelta(days=days) if days else None
    return actions.create_key(_member(slug, email), Role(role), name=name, expires_at=expires_at)


def revoke_key(slug: str, prefix: str) -> None:
    if not (key := tenant_named(slug).keys.filter(prefix=prefix[:12]).first()):
        raise Refusal(f"No key of '{slug}' starts with {prefix[:12]}.")
    actions.revoke_key(key, actor=COMMAND_LINE)
    say(f"Revoked {key.prefix}.")


def quota(slug: str, limits: dict[str, int | None]) -> None:
    tenant = tenant_named(slug)
    if limits:
        set_quotas(tenant, limits, actor=COMMAND_LINE)
    with tenant_scope(tenant.pk):
        for row in usage(tenant):
            used = "" if row.used is None else f"{row.used:,} of "
            say(f"{row.quota}\t{used}{'unlimited' if row.limit is None else f'{row.limit:,}'} {row.unit}")


def export(slug: str, path: Path) -> None:
    tenant = tenant_named(slug)
    with written_whole(path) as file:
        exporting.export(tenant, file)
    say(f"Wrote '{slug}' to {path}.")


def import_from(path: Path, slug: str) -> None:
    slug = importing.import_tenant(path, slug=slug).slug
    say(f"Imported '{slug}', and it verifies. Keys are not carried over: trail tenant key {slug}")


def delete(slug: str, confirm: str) -> None:
    deleting.close(tenant := tenant_named(slug), confirm=confirm)
    deleting.purge(tenant.pk)
    say(f"Deleted '{slug}'.")


def _member(slug: str, email: str | None) -> Membership:
    members = tenant_named(slug).memberships.order_by("id")
    if member := (members.filter(user__email=email.lower()) if email else members.filter(role=Role.OWNER)).first():
        return member
    raise Refusal(f"{email} is not a member of '{slug}'. Add them with: trail tenant add-member {slug} {email}")
