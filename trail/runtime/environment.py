"""Settings that come from the environment and can be wrong."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url

from trail.runtime.folders import SetupError

CONNECT_SECONDS = 10
LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]


def count(variable: str, default: int, *, least: int = 1) -> int:
    value = os.environ.get(variable) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise SetupError(f"{variable} must be a whole number from {least} up, not '{value}'.")
    return int(value)


def switch(variable: str) -> bool:
    """It is on unless it is set to `off`."""
    if (value := os.environ.get(variable) or "on") not in ("on", "off"):
        raise SetupError(f"{variable} must be on or off, not '{value}'.")
    return value == "on"


def networks(variable: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(network) for network in os.environ.get(variable, "").replace(",", " ").split()]
    except ValueError as error:
        raise SetupError(f"{variable} must list addresses or networks, such as 10.1.0.0/16: {error}.") from None


def database_settings(url: str) -> dict[str, Any]:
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
    database |= {"ENGINE": "tenants.database", "OPTIONS": {"connect_timeout": CONNECT_SECONDS, **options}}
    return database


def choice(variable: str, *choices: str) -> str:
    """The first is the default."""
    value = (os.environ.get(variable) or choices[0]).lower()
    if value not in choices:
        raise SetupError(f"{variable} must be one of {', '.join(choices)}, not '{value}'.")
    return value


def required(variable: str, because: str) -> str:
    if not (value := os.environ.get(variable)):
        raise SetupError(f"{variable} must be set {because}.")
    return value


def address(variable: str, form: str, *schemes: str) -> SplitResult | None:
    if not (value := os.environ.get(variable)):
        return None
    try:
        url = urlsplit(value)
        if url.scheme in schemes and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise SetupError(f"{variable} must have the form {form}.")  # not repeated, since it may hold a password


def service(variable: str, default: str) -> str:
    given = address(variable, default, "https", "http")
    return given.geturl().rstrip("/") if given else default


def public_url() -> SplitResult | None:
    form = "https://HOST, with no path"
    if (url := address("TRAIL_URL", form, "https", "http")) and url.path.strip("/"):
        raise SetupError(f"TRAIL_URL must have the form {form}.")
    return url


def public_hosts() -> list[str]:
    """The names, other than this machine's own, under which Trail is reached."""
    names = os.environ.get("TRAIL_ALLOWED_HOSTS", "").replace(",", " ").split()
    if (url := public_url()) and url.hostname:
        names.insert(0, f"[{url.hostname}]" if ":" in url.hostname else url.hostname)
    return [name for name in names if name not in LOOPBACK]


def file_storage() -> dict[str, Any]:
    """Credentials are boto3's affair: the AWS_ variables, a profile, or the machine's role."""
    if not (url := address("TRAIL_S3_URL", "s3://BUCKET or s3://BUCKET/PREFIX", "s3")):
        return {"BACKEND": "sources.storage.DurableStorage"}
    endpoint = address("TRAIL_S3_ENDPOINT", "https://HOST", "https", "http")
    options = {
        "bucket_name": url.netloc,
        "location": url.path.strip("/"),
        "endpoint_url": endpoint.geturl() if endpoint else None,
        "addressing_style": "path" if endpoint else None,
        "file_overwrite": False,  # as on disk: every revision has a file of its own, which can be erased alone
    }
    return {"BACKEND": "sources.bucket.BucketStorage", "OPTIONS": options}
