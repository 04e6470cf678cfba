"""Authenticator secrets and recovery seeds, which are stored encrypted."""

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator

from tenants import secrets
from tenants.errors import Forbidden
from tenants.models import User

PURPOSE = "tenants.accounts.mfa"
UNREADABLE = (
    "Your second factor cannot be checked, because this server's secret key has changed since you set it up. "
    "Whoever runs this server can put the old key back, or reset your second factor with: "
    "trail tenant link SLUG --email EMAIL --reset-second-factor"
)


class SecondFactorAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return secrets.encrypt(text, purpose=PURPOSE)

    def decrypt(self, encrypted_text: str) -> str:
        if not (text := _read(encrypted_text)):
            raise Forbidden(UNREADABLE)  # anyone can compute the codes of an empty secret
        return text


def require_readable(user: User) -> None:
    if not all(map(_is_readable, Authenticator.objects.filter(user=user))):
        raise Forbidden(UNREADABLE)


def locked_out() -> list[str]:
    """The addresses of those whose second factor was encrypted under another secret key."""
    factors = Authenticator.objects.select_related("user")
    return sorted({factor.user.email for factor in factors if not _is_readable(factor)})


def _is_readable(factor: Authenticator) -> bool:
    return bool(_read(factor.data.get("secret") or factor.data.get("seed") or ""))


def _read(encrypted_text: str) -> str:
    try:
        return secrets.decrypt(encrypted_text, purpose=PURPOSE)
    except secrets.UnreadableSecret:
        return ""
