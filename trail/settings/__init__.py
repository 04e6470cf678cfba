"""Django's settings. All that an operator may change comes from the environment: see docs/operating.md."""

import os
from pathlib import Path
from typing import Any

from trail.runtime import environment, folders, logs, postgres
from trail.settings.accounts import *  # noqa: F403
from trail.settings.accounts import SOCIALACCOUNT_PROVIDERS

PACKAGE = Path(__file__).parent.parent

# Before NumPy loads. Its products here are small, and a pool of threads would spin after each.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SECRET_KEY = os.environ.get("TRAIL_SECRET_KEY") or folders.secret_key()
ROOT_URLCONF = "trail.urls"
TIME_ZONE = "UTC"
USE_I18N = False

_url, _public_hosts = environment.public_url(), environment.public_hosts()
_is_behind_https = bool(_public_hosts) and not (_url and _url.scheme == "http")
ALLOWED_HOSTS = [*environment.LOOPBACK, *_public_hosts]
PUBLIC_URL = f"{_url.scheme}://{_url.netloc}" if _url else ""
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
# A public name needs HTTPS, unless TRAIL_URL says otherwise. With none, only this machine's own names are answered.
SECURE_SSL_REDIRECT = _is_behind_https or not _public_hosts
SECURE_REDIRECT_EXEMPT = [] if _public_hosts else [""]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _is_behind_https else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS is for this host only. Its subdomains may be other people's, and a preload takes months to undo.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True  # but see trail.middleware.guard
ALLAUTH_TRUSTED_PROXY_COUNT = environment.count("TRAIL_PROXIES", int(_is_behind_https), least=0)
METRICS_TOKEN = os.environ.get("TRAIL_METRICS_TOKEN", "")

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{provider}" for provider in SOCIALACCOUNT_PROVIDERS),
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "pgtrigger",
    "rest_framework",
    "simple_history",
    "tenants",
    "tenants.llm",
    "tenants.webhooks",
    "sources",
    "wiki",
    "curation",
    "curation.annotations",
    "curation.inbox",
]

MIDDLEWARE = [
    "trail.monitoring.observe",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "trail.middleware.guard",
    "trail.middleware.Bounds",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout keeps them beside it.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {"default": environment.database_settings(os.environ.get("DATABASE_URL") or postgres.private_url())}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
# It counts attempts to sign in, which all hosts must count together.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "tenants_cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True

STORAGES = {
    "default": environment.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = folders.home() / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

_embedding_model = os.environ.get("TRAIL_EMBEDDING_MODEL") or "off"
EMBEDDING_MODEL = None if _embedding_model == "off" else Path(_embedding_model)
_reranker = os.environ.get("TRAIL_RERANKER") or "off"
RERANKER = None if _reranker == "off" else Path(_reranker)

# The operator's language model serves tenants that have no endpoint of their own.
COMPILE_MODEL = os.environ.get("TRAIL_MODEL", "")
ANSWER_MODEL = os.environ.get("TRAIL_ANSWER_MODEL", "")
MODEL_BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY", "")
MODEL_CONCURRENCY = environment.count("TRAIL_MODEL_CONCURRENCY", 4)
MODEL_ARTICLES = environment.switch("TRAIL_MODEL_ARTICLES")
MODEL_JUDGING = environment.switch("TRAIL_MODEL_JUDGING")
MODEL_TIMEOUT: float = environment.count("TRAIL_MODEL_TIMEOUT", 120)

ALLOWED_NETWORKS = environment.networks("TRAIL_ALLOWED_NETWORKS")
MICROSOFT_API = environment.service("TRAIL_MICROSOFT_API", "https://graph.microsoft.com")
MICROSOFT_LOGIN = environment.service("TRAIL_MICROSOFT_LOGIN", "https://login.microsoftonline.com")
GOOGLE_API = environment.service("TRAIL_GOOGLE_API", "https://www.googleapis.com")
GOOGLE_LOGIN = environment.service("TRAIL_GOOGLE_LOGIN", "https://oauth2.googleapis.com")

REQUEST_SECONDS = 60
JOB_SECONDS = 1800
LEASE_SECONDS = environment.count("TRAIL_LEASE_SECONDS", 30)
Q_CLUSTER: dict[str, Any] = {
    "name": "trail",
    "orm": "default",
    "broker_class": "tenants.broker.Broker",
    "workers": environment.count("TRAIL_WORKERS", 2) + 1,  # the last is kept for a tenant that has none
    "timeout": JOB_SECONDS + 120,  # for a job that its own deadline could not stop
    "retry": JOB_SECONDS * 4,  # must outlast a task's wait in the prefetch queue as well as its run
    "max_rss": 400 * 1024,  # kB. Python cannot return all that a huge file took, so a new worker takes over
    "queue_limit": 1,
    "poll": 0.1,
    "save_limit": -1,
    "ack_failures": True,
    "catch_up": False,
    "cache": "none",  # or it would write its statistics to the database twice a second
    "log_level": "WARNING",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tenants.api.defaults.KeyAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "tenants.api.defaults.JsonParser",
        "tenants.api.defaults.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DATETIME_FORMAT": None,  # the renderer then writes times in UTC, and not in the tenant's zone
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_METADATA_CLASS": None,  # the schema describes the routes
    "DEFAULT_PAGINATION_CLASS": "tenants.api.defaults.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tenants.api.base.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Trail",
    "DESCRIPTION": "Compile documents into a cited wiki, review its changes, and ask it questions.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "tenants.api.schema.add_errors"],
    "ENUM_NAME_OVERRIDES": {
        "ConnectionKind": "curation.models.Connection.Kind",
        "KindEnum": "curation.models.Kind",
        "ServiceKind": "curation.api.connections.SERVICES",
        "FeedbackVerdict": "wiki.models.Feedback.Verdict",
        "SourceStatus": "sources.models.Status",
        "CandidateStatus": "curation.models.Status",
        "WebhookKind": "tenants.webhooks.models.Webhook.Kind",
    },
}

LOGGING = logs.configuration(
    environment.choice("TRAIL_LOG_FORMAT", "plain", "json"),
    environment.choice("TRAIL_LOG_LEVEL", "warning", "info", "error"),
)
