"""An endpoint's key at rest: encrypted under a key that comes from SECRET_KEY and differs for each tenant."""

from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING

from django.utils.crypto import salted_hmac

from tenants.llm.faults import Cause, Fault

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


def seal(key: str, tenant_id: int) -> str:
    return _cipher(tenant_id).encrypt(key.encode()).decode() if key else ""


def unseal(secret: str, tenant_id: int) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(tenant_id).decrypt(secret).decode() if secret else ""
    except InvalidToken:
        raise Fault(Cause.KEY, "The stored key cannot be read on this server. Enter it again.") from None


def _cipher(tenant_id: int) -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac(__name__, str(tenant_id), algorithm="sha256").digest()))
