"""What the environment says about sign-ups, mail and single sign-on."""

import os
from typing import Any
from urllib.parse import parse_qs, unquote

from trail.runtime.environment import CONNECT_SECONDS, address, count, required


def quotas(**defaults: int) -> dict[str, int]:
    variables = {name: f"TRAIL_QUOTA_{name.upper()}" for name in defaults}
    limited = (name for name, variable in variables.items() if os.environ.get(variable) != "none")
    return {name: count(variables[name], defaults[name], least=0) for name in limited}


def mail_settings() -> dict[str, Any]:
    url = address("TRAIL_SMTP_URL", "smtp://USER:PASSWORD@HOST:PORT, or the same with smtps://", "smtp", "smtps")
    if not url:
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
