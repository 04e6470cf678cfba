"""Invitations. The link goes only to the address invited, so following it proves that address."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from tenants import actions, mail
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Invitation, Membership, Role, Tenant, User
from tenants.scope import lock, tenant_scope

FOLLOWED = "invitation"  # in the session: the slug and token of the link that the visitor followed
LIFE = timedelta(days=7)
MAX_A_DAY = 200  # anyone can sign up, and must not be able to send mail without end


@transaction.atomic
def invite(
    inviter: Membership, email: str, role: Role, *, actor: Actor, within: Role, request: HttpRequest
) -> Invitation:
    """Mail a link. Inviting an address again ends its earlier link, unless the mail fails: then nothing changes."""
    actions.require_reach(within, role)
    tenant, email, token = inviter.tenant, actions.clean_email(email), secrets.token_urlsafe(32)
    lock("invitations")
    if tenant.memberships.filter(user__email=email).exists():
        raise Refusal(f"{email} is already a member.")
    sent = Invitation.history.filter(history_date__gt=timezone.now() - timedelta(days=1)).exclude(history_type="-")
    if sent.count() >= MAX_A_DAY:
        raise Refusal(f"An organisation can send {MAX_A_DAY} invitations a day.")
    invitation = Invitation.objects.filter(email=email).first() or Invitation(email=email)
    invitation.role, invitation.invited_by = role, inviter.user.email
    invitation.digest, invitation.expires_at = actions.key_digest(token), timezone.now() + LIFE
    actor.signs(invitation).save()
    # The sender may have come through a tunnel, under an address that nobody else can open.
    link = request.build_absolute_uri(settings.PUBLIC_URL + reverse("invitation", args=[tenant.slug, token]))
    text = render_to_string("tenants/invitation.txt", {"invitation": invitation, "tenant": tenant, "link": link})
    mail.send(EmailMessage(f"Join {tenant.name} on Trail", text, to=[email]))
    return invitation


def withdraw(invitation: Invitation, *, actor: Actor) -> None:
    actor.signs(invitation).delete()


def find(slug: str, token: str) -> Invitation | None:
    """The invitation, unless it has expired or whoever sent it could send it no longer."""
    if not (tenant := Tenant.objects.filter(slug=slug, state=Tenant.State.OPEN).first()):
        return None
    with tenant_scope(tenant.pk):
        found = Invitation.objects.filter(digest=actions.key_digest(token)).select_related("tenant").first()
    return found if found and found.status == "open" else None


def followed_in(request: HttpRequest | None) -> Invitation | None:
    followed = request.session.get(FOLLOWED) if request else None
    return find(*followed) if followed else None


def accept(invitation: Invitation, user: User) -> None:
    if user.email != invitation.email:
        raise Refusal(f"This invitation is for {invitation.email}.")
    actor = Actor.person(user)
    with tenant_scope(invitation.tenant_id):
        lock("invitations")
        if Invitation.objects.filter(pk=invitation.pk).exists():
            if not invitation.tenant.memberships.filter(user=user).exists():
                actions.add_member(invitation.tenant, user.email, Role(invitation.role), actor=actor)
            actor.signs(invitation).delete()
