"""The forms by which people sign up, sign in and get a password: django-allauth's, where they needed more."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views import View
from django.views.generic.base import ContextMixin

from tenants import invitations
from tenants.accounts import addresses, single_sign_on
from tenants.accounts.adapters import MAILED
from tenants.accounts.forms import AddressForm
from tenants.accounts.refusals import KeepsRefusedForm
from tenants.errors import Forbidden
from tenants.models import User

INVITED = "invited"  # in the query of the sign-up screen that an invitation leads to


class SignIn(KeepsRefusedForm, allauth.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        invitation = invitations.followed_in(self.request)
        return super().get_context_data(sign_up_is_open=settings.SIGN_UP_IS_OPEN, invitation=invitation, **kwargs)


class SignUp(KeepsRefusedForm, allauth.SignupView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method == "GET" and INVITED not in request.GET:
            request.session.pop(invitations.FOLLOWED, None)  # they have come for something else
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(sign_up_is_open=settings.SIGN_UP_IS_OPEN, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        if not form.invitation:
            password = make_password(form.cleaned_data["password1"])
            addresses.note_claim(self.request, form.cleaned_data["email"], password)
        return response


class SaysWhatWasSent(ContextMixin, View):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        mailed = self.request.session.get(MAILED)
        return super().get_context_data(mailed=mailed, sends_mail=settings.SENDS_MAIL, **kwargs)


class ConfirmationSent(SaysWhatWasSent, KeepsRefusedForm):
    """It also sends the link again. Every address gets some message, so the screen reveals no account."""

    template_name = "account/verification_sent.html"
    form_class = AddressForm

    def get_initial(self) -> dict[str, Any]:
        return {"email": self.request.session.get(MAILED)}

    def form_valid(self, form: Form) -> HttpResponse:
        if too_many := ratelimit.consume_or_429(self.request, action="signup"):
            return too_many
        email, adapter = form.cleaned_data["email"], get_adapter()
        if address := EmailAddress.objects.filter(email=email, verified=False).first():
            address.send_confirmation(self.request)
        elif User.objects.filter(email=email).exists():
            adapter.send_account_already_exists_mail(email)
        else:
            signup_url = self.request.build_absolute_uri(reverse("account_signup"))
            adapter.send_mail("account/email/unknown_account", email, {"signup_url": signup_url})
        messages.success(self.request, "Sent." if settings.SENDS_MAIL else "Printed in the console.")
        return redirect("account_email_verification_sent")


class ResetPassword(KeepsRefusedForm, allauth.PasswordResetView):
    pass


class ResetSent(SaysWhatWasSent, allauth.PasswordResetDoneView):
    pass


class NotForSingleSignOn(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, User) and single_sign_on.is_required_for(request.user):
            raise Forbidden(single_sign_on.NO_PASSWORD)
        return super().dispatch(request, *args, **kwargs)


class ChangePassword(NotForSingleSignOn, allauth.PasswordChangeView):
    pass


class SetPassword(NotForSingleSignOn, allauth.PasswordSetView):
    pass
