"""Signing up, signing in and mail."""

import os

from trail.runtime import account_options, environment

_url = environment.public_url()

SOCIALACCOUNT_PROVIDERS = account_options.identity_providers()
GROUPS_CLAIM = os.environ.get("TRAIL_OIDC_GROUPS_CLAIM", "")
SINGLE_SIGN_ON_DOMAINS = account_options.single_sign_on_domains()

AUTH_USER_MODEL = "tenants.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600  # also the life of a sign-in link

SIGN_UP_IS_OPEN = account_options.sign_up_is_open()
# Anyone with a mailbox can sign up, so tokens on the operator's key are for the operator to grant.
SIGN_UP_QUOTAS = account_options.quotas(storage=1000, sources=5000, tokens=0, requests=600)
ACCOUNT_ADAPTER = "tenants.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"signup": "tenants.accounts.forms.SignUpForm"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Trail: "
# Every address gets a message, so "sent" is always true, and a mail server that is down reveals no account.
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = True
# django-allauth's limit skips a message and says that it was sent. The adapter has one that tells the truth.
ACCOUNT_RATE_LIMITS = {"confirm_email": None}
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "tenants.accounts.second_factors.SecondFactorAdapter"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Trail"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "tenants.accounts.single_sign_on.ProviderAdapter"
# The operator chose the provider, so an address that it has verified signs its holder in.
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True

globals().update(account_options.mail_settings())
SENDS_MAIL = account_options.mail_server() is not None
DEFAULT_FROM_EMAIL = os.environ.get("TRAIL_MAIL_FROM") or f"Trail <trail@{_url.hostname if _url else 'localhost'}>"
