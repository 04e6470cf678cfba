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
