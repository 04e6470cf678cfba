"""Settings that come from the environment and can be wrong."""

import os
from typing import Any

from trail.runtime.folders import SetupError

CONNECT_SECONDS = 10


def count(variable: str, default: int) -> int:
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise SetupError(f"{variable} must be a whole number from 1 up, not '{value}'.")
    return int(value)


def database_settings(url: str) -> dict[str, Any]:
    import dj_database_url

    try:
        database = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        database = {}
    if database.get("ENGINE") != "django.db.backends.postgresql" or not database["NAME"]:
        # The URL is not repeated, since it may hold a password.
        raise SetupError(
            "DATABASE_URL must have the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any special characters percent-encoded."
        )
    options: Any = database.get("OPTIONS") or {}
    # The restricted role is every connection's default, so code that forgets its tenant sees nothing.
    database["OPTIONS"] = {"connect_timeout": CONNECT_SECONDS, **options, "assume_role": f"{database['NAME']}_app"}
    return database
