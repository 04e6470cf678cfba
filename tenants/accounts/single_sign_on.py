"""Who signs in through the operator's identity provider, and when its word for an address is taken."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from tenants import groups
from tenants.accounts import addresses
from tenants.actions import clean_email
from tenants.errors import Refusal
from tenants.invitations import followed_in
from tenants.models import User

NO_PASSWORD = "This address signs in with single sign-on, and cannot have a password."
NO_WAY_BACK = "An account that uses single sign-on cannot go back to a password."
UNVOUCHED = (
    "The identity provider did not say that it has verified your address, so it cannot sign you in to an account. "
    "Whoever runs this server can trust it for your domain, with TRAIL_OIDC_DOMAINS."
)


def is_required_for(user: User) -> bool:
    """A password would outlive the provider's word that someone has left, and skip the checks that it makes."""
    if not settings.SOCIALACCOUNT_PROVIDERS:
        return False
    if _is_in_named_domain(user.email):
        return True
    return bool(user.pk) and SocialAccount.objects.filter(user=user).exists() and addresses.is_confirmed(user)


def _is_in_named_domain(email: str) -> bool:
    return email.rpartition("@")[2].lower() in settings.SINGLE_SIGN_ON_DOMAINS


def trusted_address(claims: dict[str, Any]) -> str | None:
    """The address in a domain that the operator named, from a provider that does not say what it has verified."""
    if "email_verified" in claims:
        return None
    email = claims.get("email")
    # Microsoft Entra ID names its directory in `tid`, and says in `xms_edov` whether a domain's owner is verified.
    if directory := claims.get("tid"):
        is_guest = str(claims.get("acct")) == "1" or directory not in claims.get("idp", directory)
        if str(claims.get("xms_edov", not is_guest)).lower() not in ("true", "1"):
            return None
        if not email and not is_guest:
            email = claims.get("preferred_username")  # an account with no mailbox has only its sign-in name
    try:
        email = clean_email(str(email))
    except Refusal:
        return None
    return email if _is_in_named_domain(email) else None


def take_groups(user: User, **signal: Any) -> None:
    """At each sign-in. A claim that is missing names no group, since providers leave out an empty list."""
    if settings.GROUPS_CLAIM and (account := SocialAccount.objects.filter(user=user).order_by("last_login").last()):
        claims = account.extra_data.get("id_token", {}) | account.extra_data.get("userinfo", {})
        told = claims.get(settings.GROUPS_CLAIM) or []
        groups.follow_provider(user, [str(name) for name in (told if isinstance(told, list) else [told])])


class ProviderAdapter(DefaultSocialAccountAdapter):
    # django-allauth refuses to disconnect someone who has no password, and would advise them to set one.
    error_messages = DefaultSocialAccountAdapter.error_messages | {"no_password": NO_WAY_BACK}

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        told = sociallogin.account.extra_data
        if email := trusted_address(told.get("id_token", {}) | told.get("userinfo", {})):
            data = data | {"email": email}
            sociallogin.email_addresses = [EmailAddress(email=email, primary=True, verified=True)]
        return super().populate_user(request, sociallogin, data)

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Someone whom the operator added has confirmed no address yet. The provider's word for it is enough."""
        user = sociallogin.user
        if user.pk and any(told.verified and told.email.lower() == user.email for told in sociallogin.email_addresses):
            addresses.vouch_for(user, identity=sociallogin.account)

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        invitation = followed_in(request)
        if settings.SIGN_UP_IS_OPEN or (invitation and invitation.email == sociallogin.user.email.lower()):
            return True
        if not any(told.verified for told in sociallogin.email_addresses):
            messages.error(request, UNVOUCHED)
        return False

    def validate_disconnect(self, account: SocialAccount, accounts: Any) -> None:
        if len(accounts) == 1:
            raise ValidationError(NO_WAY_BACK)
