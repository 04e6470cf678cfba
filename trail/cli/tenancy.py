import json

from django.db import transaction

from curation.actions import set_policy
from curation.models import Preset
from tenants import actions
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Membership, Role, Tenant
from tenants.scope import tenant_scope
from trail.cli.output import say


def tenant_named(slug: str) -> Tenant:
    if tenant := Tenant.objects.filter(slug=slug).first():
        return tenant
    raise Refusal(f"There is no tenant '{slug}'. Create it with: trail tenant create {slug} --owner EMAIL")


def create(slug: str, *, owner: str, name: str, preset: str, as_json: bool) -> None:
    with transaction.atomic():
        membership = actions.create_tenant(slug, owner=owner, name=name)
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
        say(f"{tenant.slug}\t{tenant.name}\t{members}")


def add_member(slug: str, email: str, role: str) -> None:
    member = actions.add_member(tenant_named(slug), email, Role(role))
    say(
        f"Added {member.user.email} as {role}. For a sign-in link: trail tenant link {slug} --email {member.user.email}"
    )


def sign_in_link(slug: str, email: str | None, url: str) -> str:
    return url.rstrip("/") + actions.sign_in_path(_member(slug, email).user)


def create_key(slug: str, email: str | None, role: str) -> str:
    return actions.create_key(_member(slug, email), Role(role))


def _member(slug: str, email: str | None) -> Membership:
    members = tenant_named(slug).memberships.order_by("id")
    if member := (members.filter(user__email=email.lower()) if email else members.filter(role=Role.OWNER)).first():
        return member
    raise Refusal(f"{email} is not a member of '{slug}'. Add them with: trail tenant add-member {slug} {email}")
