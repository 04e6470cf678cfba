"""What the environment says about sign-ups, mail and single sign-on."""

import os
import re
from ipaddress import ip_address
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote

from trail.runtime.environment import CONNECT_SECONDS, address, choice, count, public_hosts, required
from trail.runtime.folders import SetupError

CONSOLE = "console"
CHOICES_FOR_OTHERS = {
    "TRAIL_SIGN_UP": "to 'open' if anyone who reaches it may create an organisation, or else to 'closed'",
    "TRAIL_SMTP_URL": (
        f"to a mail server, as in smtp://USER:PASSWORD@HOST:587, or to '{CONSOLE}' to print mail here, "
        "where whoever reads the log can use its links to take over accounts"
    ),
}
DOMAIN = re.compile(r"([a-z0-9-]+\.)+[a-z0-9-]+")
SHARED_DIRECTORIES = {"common", "organizations", "consumers"}  # Microsoft's issuers for everybody's accounts


def require_choices(listening_on: str) -> None:
    """What suits one person's machine is unsafe once others can reach Trail, so then nothing is assumed."""
    reachable_at = next(filter(_is_public, [*public_hosts(), listening_on]), None)
    missing = [f"Set {variable} {how}." for variable, how in CHOICES_FOR_OTHERS.items() if not os.environ.get(variable)]
    if reachable_at and missing:
        raise SetupError("\n".join([f"Others can reach this Trail, at {reachable_at}.", *missing]))


def _is_public(host: str) -> bool:
    try:
        return not ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return True


def sign_up_is_open() -> bool:
    """Unless the operator chooses, only on one person's machine, and with no provider to say who belongs."""
    is_private = not any(map(_is_public, public_hosts())) and not os.environ.get("TRAIL_OIDC_ISSUER")
    return choice("TRAIL_SIGN_UP", *(("open", "closed") if is_private else ("closed", "open"))) == "open"


def quotas(**defaults: int) -> dict[str, int]:
    variables = {name: f"TRAIL_QUOTA_{name.upper()}" for name in defaults}
    limited = (name for name, variable in variables.items() if os.environ.get(variable) != "none")
    return {name: count(variables[name], defaults[name], least=0) for name in limited}


def mail_server() -> SplitResult | None:
    if os.environ.get("TRAIL_SMTP_URL", "").lower() == CONSOLE:
        return None
    form = f"smtp://USER:PASSWORD@HOST:PORT, or the same with smtps://, or be '{CONSOLE}'"
    return address("TRAIL_SMTP_URL", form, "smtp", "smtps")


def mail_settings() -> dict[str, Any]:
    if not (url := mail_server()):
        return {"EMAIL_BACKEND": "django.core.mail.backends.console.EmailBackend"}
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or (465 if url.scheme == "smtps" else 587),
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_SSL": url.scheme == "smtps",
        "EMAIL_USE_TLS": url.scheme == "smtp" and parse_qs(url.query).get("tls") != ["off"],
        "EMAIL_TIMEOUT": CONNECT_SECONDS,
    }


def identity_providers() -> dict[str, Any]:
    if not (issuer := address("TRAIL_OIDC_ISSUER", "https://HOST/PATH", "https", "http")):
        return {}
    app = {
        "provider_id": "sso",
        "name": os.environ.get("TRAIL_OIDC_NAME") or "Single sign-on",
        "client_id": required("TRAIL_OIDC_CLIENT_ID", "with TRAIL_OIDC_ISSUER"),
        "secret": required("TRAIL_OIDC_CLIENT_SECRET", "with TRAIL_OIDC_ISSUER"),
        "settings": {"server_url": issuer.geturl().rstrip("/"), "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [app]}}


def single_sign_on_domains() -> list[str]:
    if not (domains := os.environ.get("TRAIL_OIDC_DOMAINS", "").lower().replace(",", " ").split()):
        return []
    issuer = required("TRAIL_OIDC_ISSUER", "with TRAIL_OIDC_DOMAINS")
    if wrong := next((domain for domain in domains if not DOMAIN.fullmatch(domain)), None):
        raise SetupError(f"TRAIL_OIDC_DOMAINS must list whole domains, such as example.org, not '{wrong}'.")
    if SHARED_DIRECTORIES.intersection(issuer.lower().split("/")[3:4]):
        raise SetupError(
            "TRAIL_OIDC_DOMAINS needs the issuer of your own directory, since anyone can claim any address in another: "
            "set TRAIL_OIDC_ISSUER to https://login.microsoftonline.com/DIRECTORY-ID/v2.0."
        )
    return domains
