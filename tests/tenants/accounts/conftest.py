import secrets

import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def quick_and_unthrottled(database, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cache.clear()


@pytest.fixture
def email():
    return f"{secrets.token_hex(4)}@example.org"


@pytest.fixture(autouse=True)
def quick_hashing(monkeypatch):
    """Hashing a password is slow on purpose."""
    monkeypatch.setattr("django.contrib.auth.hashers.PBKDF2PasswordHasher.iterations", 1000)
