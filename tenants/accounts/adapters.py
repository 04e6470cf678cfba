"""Where django-allauth asks Trail: who may sign up or have a password, how mail goes, and what a sign-in makes."""

from hashlib import sha256
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context as current
from django.conf import settings
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tenants import actions, invitations, mail
from tenants.accounts import addresses, second_factors, single_sign_on
from tenants.errors import OverQuota, Refusal
from tenants.models import User

MAILED = "mailed to"  # in the session: where the message that this browser last asked for went, if it did go
UNSAID = tuple(f"account/messages/{name}.txt" for name in ("logged_in", "logged_out", "email_confirmation_sent"))
MAX_MESSAGES, PAUSE_SECONDS = 5, 600
TOO_MANY = "Several messages have just gone to this address, so no more was sent. Use one, or wait ten minutes."


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGN_UP_IS_OPEN or bool(invitations.followed_in(request))

    def is_email_verified(self, request: HttpRequest, email: str) -> bool:
        invitation = invitations.followed_in(request)
        return bool(invitation and invitation.email == email.lower())

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        user = super().authenticate(request, **credentials)
        if user and single_sign_on.is_required_for(user):
            raise ValidationError(single_sign_on.NO_PASSWORD)
        return user

    def clean_password(self, password: str, user: User | None = None) -> str:
        """Every form that takes a new password comes through here."""
        if user and single_sign_on.is_required_for(user):
            raise ValidationError(single_sign_on.NO_PASSWORD)
        return super().clean_password(password, user)

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        # Only a mailed link lets an account that is not confirmed get here, and that proves the address.
        if user.memberships.exists():
            addresses.vouch_for(user, password=user.password)
        elif not addresses.is_confirmed(user):
            addresses.confirm(user, password=user.password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse | None:
        second_factors.require_readable(user)
        if not addresses.is_confirmed(user):
            addresses.note_claim(request, user.email, user.password)
        return super().pre_login(request, user, **kwargs)

    def login(self, request: HttpRequest, user: User) -> None:
        invitation = invitations.followed_in(request)
        if user.has_usable_password() and single_sign_on.is_required_for(user):
            user.set_unusable_password()  # which also ends the sessions that it began
            user.save(update_fields=["password"])
        # They join first, so that the tenant's audit log has this sign-in too.
        if invitation and invitation.email == user.email:
            invitations.accept(invitation, user)
            addresses.forget_founding(user)
        elif user.founding:
            _found_organisation(request, user)
        super().login(request, user)
        for key in (invitations.FOLLOWED, addresses.CLAIM, MAILED):
            request.session.pop(key, None)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        if single_sign_on.is_required_for(user):
            self.send_mail("account/email/single_sign_on", email, {})
        else:
            super().send_password_reset_mail(user, email, context)

    def send_account_already_exists_mail(self, email: str) -> None:
        if (user := User.objects.filter(email=email).first()) and single_sign_on.is_required_for(user):
            self.send_mail("account/email/single_sign_on", email, {})
        else:
            super().send_account_already_exists_mail(email)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Only what was sent counts towards the limit, which is each screen's own and the same for any address."""
        request = current.request
        request.session.pop(MAILED, None)
        counter = f"mailed:{request.resolver_match.url_name}:{sha256(email.lower().encode()).hexdigest()}"
        if (sent := cache.get(counter, 0)) >= MAX_MESSAGES:
            raise OverQuota(TOO_MANY)
        usual = {
            "email": email,
            "current_site": get_current_site(request),
            "sign_in_url": request.build_absolute_uri(reverse("account_login")),
            "sign_up_is_open": settings.SIGN_UP_IS_OPEN,
        }
        mail.send(self.render_mail(template_prefix, email, usual | context))
        cache.set(counter, sent + 1, PAUSE_SECONDS)
        request.session[MAILED] = email

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **kwargs)


def _found_organisation(request: HttpRequest, user: User) -> None:
    """Only at the first sign-in, so that an address which is never confirmed takes no slug and stores nothing."""
    name, time_zone, locale = user.founding, user.founding_time_zone, user.founding_locale
    if not addresses.forget_founding(user):
        return
    if not settings.SIGN_UP_IS_OPEN:
        messages.error(request, f"Sign-up has closed since you began, so {name} was not created.")
        return
    try:
        tenant = actions.found_tenant(user, name, time_zone=time_zone, locale=locale)
    except Refusal as refusal:
        messages.error(request, f"{name} was not created. {refusal}")
        return
    if not time_zone:
        messages.warning(request, f"{name} counts its days in {tenant.time_zone}. Choose its time zone in Settings.")
