import json
from datetime import timedelta
from pathlib import Path

import click
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils import timezone

from curation.models import Preset
from curation.review.actions import set_policy
from tenants import actions, auditing
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Membership, Role, Tenant
from tenants.quotas import set_quotas
from tenants.scope import tenant_scope
from trail.cli.output import say
from trail.runtime.folders import written_whole
from trail.transfer import deleting, exporting, importing
from trail.usage import usage

# What these do has entries of its own, and they may run every few minutes.
ONLY_UPLOADING = ("ingest", "sync")


def tenant_named(slug: str) -> Tenant:
    """For a command that works on a tenant's wiki. The tenant's audit log gets the command's name."""
    tenant, context = _open_tenant(slug), click.get_current_context(silent=True)
    if context and (command := context.command_path.partition(" ")[2]) not in ONLY_UPLOADING:
        with tenant_scope(tenant.pk):
            auditing.record(COMMAND_LINE, auditing.Kind.OPERATOR, "ran", f"trail {command}")
    return tenant


def _open_tenant(slug: str) -> Tenant:
    tenant = _any_tenant(slug)
    if tenant.state != Tenant.State.OPEN:
        advice = f" To do so: trail tenant restore {slug}" if tenant.state == Tenant.State.CLOSED else ""
        raise Refusal(actions.closed_notice(tenant) + advice)
    return tenant


def _any_tenant(slug: str) -> Tenant:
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
        state = "" if tenant.state == Tenant.State.OPEN else f"({tenant.state})"
        if tenant.state == Tenant.State.CLOSED:
            state = f"(deleted, and can be restored until {tenant.deletes_at:%Y-%m-%d %H:%M} UTC)"
        say(f"{tenant.slug}\t{tenant.name}\t{' '.join(filter(None, [members, state]))}")


def add_member(slug: str, email: str, role: str) -> None:
    member = actions.add_member(_open_tenant(slug), email, Role(role))
    say(
        f"Added {member.user.email} as {role}. For a sign-in link: trail tenant link {slug} --email {member.user.email}"
    )


def sign_in_link(slug: str, email: str | None, url: str) -> str:
    user = _member(slug, email).user
    auditing.record_for_account(user, COMMAND_LINE, auditing.Kind.OPERATOR, "made a sign-in link for")
    return url.rstrip("/") + actions.sign_in_path(user)


@transaction.atomic
def reset_second_factor(slug: str, email: str | None) -> None:
    user = _member(slug, email).user
    if Authenticator.objects.filter(user=user).delete()[0]:
        auditing.record_for_account(user, COMMAND_LINE, auditing.Kind.OPERATOR, "removed the second factor of")


def remove_member(slug: str, email: str) -> None:
    actions.remove_member(_member(slug, email), actor=COMMAND_LINE, within=Role.OWNER)
    say(f"Removed {email}. Their keys have ended.")


def create_key(slug: str, email: str | None, role: str, *, name: str = "", days: int | None = None) -> str:
    expires_at = timezone.now() + timedelta(days=days) if days else None
    return actions.create_key(_member(slug, email), Role(role), name=name, expires_at=expires_at)


def revoke_key(slug: str, prefix: str) -> None:
    if not (key := _any_tenant(slug).keys.filter(prefix=prefix[:12]).first()):
        raise Refusal(f"No key of '{slug}' starts with {prefix[:12]}.")
    actions.revoke_key(key, actor=COMMAND_LINE)
    say(f"Revoked {key.prefix}.")


def quota(slug: str, limits: dict[str, int | None]) -> None:
    tenant = _open_tenant(slug)
    if limits:
        set_quotas(tenant, limits, actor=COMMAND_LINE)
    with tenant_scope(tenant.pk):
        for row in usage(tenant):
            used = "" if row.used is None else f"{row.used:,} of "
            say(f"{row.quota}\t{used}{'unlimited' if row.limit is None else f'{row.limit:,}'} {row.unit}")


def export(slug: str, path: Path) -> None:
    tenant = _any_tenant(slug)
    if tenant.state == Tenant.State.DELETING:
        raise Refusal(actions.closed_notice(tenant))
    with written_whole(path) as file:
        exporting.export(tenant, file, actor=COMMAND_LINE)
    say(f"Wrote '{slug}' to {path}.")


def import_from(path: Path, slug: str) -> None:
    slug = importing.import_tenant(path, slug=slug).slug
    say(f"Imported '{slug}', and it verifies. Keys are not carried over: trail tenant key {slug}")


def delete(slug: str, confirm: str, *, now: bool) -> None:
    tenant = _any_tenant(slug)
    deleting.close(tenant, confirm=confirm, actor=COMMAND_LINE)
    if now or tenant.state == Tenant.State.DELETING:
        deleting.condemn(tenant)
        deleting.purge(tenant.pk)
        say(f"Deleted '{slug}'.")
    else:
        say(f"{actions.closed_notice(tenant)} So can you: trail tenant restore {slug}")


def restore(slug: str) -> None:
    deleting.restore(_any_tenant(slug), actor=COMMAND_LINE)
    say(f"Restored '{slug}', with its members and keys.")


def _member(slug: str, email: str | None) -> Membership:
    members = _any_tenant(slug).memberships.order_by("id")
    if member := (members.filter(user__email=email.lower()) if email else members.filter(role=Role.OWNER)).first():
        return member
    raise Refusal(f"{email} is not a member of '{slug}'. Add them with: trail tenant add-member {slug} {email}")
