"""Django's settings. All that an operator may change comes from the environment: see docs/operating.md."""

import os
from pathlib import Path

from trail.runtime import environment, folders, logs, postgres

PACKAGE = Path(__file__).parent

# Before NumPy loads. Its products here are small, and a pool of threads would spin after each.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SECRET_KEY = os.environ.get("TRAIL_SECRET_KEY") or folders.secret_key()
ROOT_URLCONF = "trail.urls"
TIME_ZONE = "UTC"
USE_I18N = False

_url, _public_hosts = environment.public_url(), environment.public_hosts()
_is_behind_https = bool(_public_hosts) and not (_url and _url.scheme == "http")
ALLOWED_HOSTS = [*environment.LOOPBACK, *_public_hosts]
CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"] if _url else []
# A public name needs HTTPS, unless TRAIL_URL says otherwise. With none, only this machine's own names are answered.
SECURE_SSL_REDIRECT = _is_behind_https or not _public_hosts
SECURE_REDIRECT_EXEMPT = [] if _public_hosts else [""]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _is_behind_https else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True  # but see trail.middleware.guard
ALLAUTH_TRUSTED_PROXY_COUNT = environment.count("TRAIL_PROXIES", int(_is_behind_https), least=0)
METRICS_TOKEN = os.environ.get("TRAIL_METRICS_TOKEN", "")

SOCIALACCOUNT_PROVIDERS = environment.identity_providers()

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
    "rest_framework",
    "simple_history",
    "tenants",
    "tenants.llm",
    "sources",
    "wiki",
    "curation",
    "curation.assisted",
]

MIDDLEWARE = [
    "trail.monitoring.observe",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "trail.middleware.guard",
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

AUTH_USER_MODEL = "tenants.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600  # also the life of a sign-in link
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
# It counts attempts to sign in, which all hosts must count together.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "tenants_cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

SIGN_UP_IS_OPEN = environment.choice("TRAIL_SIGN_UP", "open", "closed") == "open"
SIGN_UP_QUOTAS = environment.quotas(storage=1000, sources=5000, tokens=5_000_000, requests=600)
ACCOUNT_ADAPTER = "tenants.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"signup": "tenants.accounts.forms.SignUpForm"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Trail: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Trail"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "tenants.accounts.adapters.SocialAdapter"
# The operator chose the provider, so an address that it has verified signs its holder in.
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True

globals().update(environment.mail_settings())
SENDS_MAIL = bool(os.environ.get("TRAIL_SMTP_URL"))
DEFAULT_FROM_EMAIL = os.environ.get("TRAIL_MAIL_FROM") or f"Trail <trail@{_url.hostname if _url else 'localhost'}>"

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

# The operator's language model. It serves tenants that have no endpoint of their own.
COMPILE_MODEL = os.environ.get("TRAIL_MODEL", "")
ANSWER_MODEL = os.environ.get("TRAIL_ANSWER_MODEL", "")
MODEL_BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY", "")
MODEL_CONCURRENCY = environment.count("TRAIL_MODEL_CONCURRENCY", 4)
MODEL_TIMEOUT: float = environment.count("TRAIL_MODEL_TIMEOUT", 120)
ALLOWED_NETWORKS = environment.networks("TRAIL_ALLOWED_NETWORKS")

LEASE_SECONDS = environment.count("TRAIL_LEASE_SECONDS", 30)
Q_CLUSTER = {
    "name": "trail",
    "orm": "default",
    "workers": environment.count("TRAIL_WORKERS", 2),
    "timeout": 1800,
    "retry": 1800 * 4,  # must outlast a task's wait in the prefetch queue as well as its run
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
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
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
        "SourceStatus": "sources.models.Status",
        "CandidateStatus": "curation.models.Status",
    },
}

LOGGING = logs.configuration(
    environment.choice("TRAIL_LOG_FORMAT", "plain", "json"),
    environment.choice("TRAIL_LOG_LEVEL", "warning", "info", "error"),
)
