"""Secrets that Trail must read again, encrypted under a key that comes from SECRET_KEY."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class UnreadableSecret(Exception):
    """It was encrypted under another SECRET_KEY, as after a restore without that, or for another owner."""


def encrypt(text: str, *, purpose: str, owner: object = "") -> str:
    """Each purpose and owner has a key of its own, so a secret that is copied to another row does not open there."""
    return _cipher(purpose, owner).encrypt(text.encode()).decode()


def decrypt(secret: str, *, purpose: str, owner: object = "") -> str:
    try:
        return _cipher(purpose, owner).decrypt(secret.encode()).decode()
    except InvalidToken:
        raise UnreadableSecret from None


def _cipher(purpose: str, owner: object) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(purpose, str(owner), algorithm="sha256").digest()))
