"""Where django-allauth asks Trail: who may sign up, and what a first sign-in makes."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from tenants import actions, invitations
from tenants.models import Invitation, User

INVITED = "invitation"  # in the session: the slug and token of the link that the visitor followed
UNSAID = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


def invitation_in(request: HttpRequest | None) -> Invitation | None:
    followed = request.session.get(INVITED) if request else None
    return invitations.find(*followed) if followed else None


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGN_UP_IS_OPEN or bool(invitation_in(request))

    def is_email_verified(self, request: HttpRequest, email: str) -> bool:
        invitation = invitation_in(request)
        return bool(invitation and invitation.email == email.lower())

    def login(self, request: HttpRequest, user: User) -> None:
        invitation = invitation_in(request)
        super().login(request, user)
        if invitation and invitation.email == user.email:
            invitations.accept(invitation, user)
        request.session.pop(INVITED, None)
        # Only now, so that an address which is never verified takes no slug and stores nothing.
        if user.founding and User.objects.filter(pk=user.pk).exclude(founding="").update(founding=""):
            name, user.founding = user.founding, ""
            actions.found_tenant(user, name)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)


class SocialAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Someone whom the operator added has confirmed no address yet. The provider's word for it is enough."""
        user, vouched = sociallogin.user, {"primary": True, "verified": True}
        if user.pk and any(told.verified and told.email.lower() == user.email for told in sociallogin.email_addresses):
            EmailAddress.objects.get_or_create(user=user, email=user.email, defaults=vouched)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        invitation = invitation_in(request)
        return settings.SIGN_UP_IS_OPEN or bool(invitation and invitation.email == sociallogin.user.email.lower())
