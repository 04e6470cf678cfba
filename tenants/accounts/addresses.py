"""Whose an address is. Anyone can sign up under any address, so what they chose counts only once that is proved."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.http import HttpRequest

from tenants.models import User

CLAIM = "claimed address"  # in the session: the address that this browser is to confirm, and its password's hash


def is_confirmed(user: User) -> bool:
    return EmailAddress.objects.filter(user=user, verified=True).exists()


@transaction.atomic
def confirm(user: User, *, password: str = "", identity: SocialAccount | None = None) -> None:
    """The address's holder has shown up. The ways in that were chosen before end, but for those that are named."""
    EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"primary": True, "verified": True})
    SocialAccount.objects.filter(user=user).exclude(pk=identity.pk if identity else None).delete()
    if password:
        user.password = password
    else:
        user.set_unusable_password()
    user.save(update_fields=["password"])


@transaction.atomic
def vouch_for(user: User, *, password: str = "", identity: SocialAccount | None = None) -> None:
    """The holder came by an invitation, the operator's link or the provider, and not to finish a sign-up."""
    if not is_confirmed(user):
        confirm(user, password=password, identity=identity)
        forget_founding(user)


def forget_founding(user: User) -> bool:
    """Whether there was an organisation to make. Of two requests at once, only one is told so."""
    user.founding = ""
    return bool(User.objects.filter(pk=user.pk).exclude(founding="").update(founding=""))


def note_claim(request: HttpRequest, email: str, password: str) -> None:
    request.session[CLAIM] = [email, password]


def claimed_password(request: HttpRequest, user: User) -> str:
    """The hash of the password with which this browser asked for the account, if it did."""
    email, password = request.session.get(CLAIM, ["", ""])
    return password if email == user.email else ""
