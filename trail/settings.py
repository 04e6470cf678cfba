"""Django's settings. All that an operator may change comes from the environment: see docs/operating.md."""

import os
from pathlib import Path

from trail.runtime import environment, folders, postgres

PACKAGE = Path(__file__).parent

SECRET_KEY = os.environ.get("TRAIL_SECRET_KEY") or folders.secret_key()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", *os.environ.get("TRAIL_ALLOWED_HOSTS", "").replace(",", " ").split()]
ROOT_URLCONF = "trail.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "rest_framework",
    "simple_history",
    "tenants",
    "sources",
    "wiki",
    "curation",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "trail.middleware.guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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

AUTH_USER_MODEL = "tenants.User"
LOGIN_URL = "signed-out"
PASSWORD_RESET_TIMEOUT = 24 * 3600  # also the life of a sign-in link
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True

MEDIA_ROOT = folders.home() / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

_embedding_model = os.environ.get("TRAIL_EMBEDDING_MODEL") or "off"
EMBEDDING_MODEL = None if _embedding_model == "off" else Path(_embedding_model)

Q_CLUSTER = {
    "name": "trail",
    "orm": "default",
    "workers": environment.count("TRAIL_WORKERS", 2),
    "timeout": 1800,
    "retry": 1800 * 4,  # must outlast a task's wait in the prefetch queue as well as its run
    "queue_limit": 1,
    "poll": 0.1,
    "save_limit": -1,
    "ack_failures": True,
    "catch_up": False,
    "log_level": "WARNING",
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tenants.api.defaults.KeyAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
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
    "ENUM_NAME_OVERRIDES": {
        "SourceStatus": "sources.models.Status",
        "CandidateStatus": "curation.models.Status",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
