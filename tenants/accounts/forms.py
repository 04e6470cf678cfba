from typing import Any

from allauth.account import forms as allauth
from allauth.core import context
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from tenants import invitations
from tenants.accounts import addresses, places
from tenants.models import User
from tenants.scope import lock


class OrganisationForm(forms.Form):
    organisation = forms.CharField(max_length=200, help_text="Its wiki takes this name, and you become its owner.")
    time_zone = forms.ChoiceField(choices=places.time_zones, help_text="Settles on which day a rule takes effect.")
    locale = forms.ChoiceField(
        choices=places.locales,
        required=False,
        help_text="Settles what 03/04/2025 and 1.234 mean in your documents. Without one, Trail does not guess.",
    )


class SignUpForm(allauth.SignupForm):
    """Someone who was invited joins under the address invited. Anyone else describes an organisation."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.invitation = invitations.followed_in(context.request)
        if self.invitation:
            self.initial["email"], self.fields["email"].disabled = self.invitation.email, True
            return
        self.fields.update(OrganisationForm().fields)
        self.order_fields(OrganisationForm.base_fields)
        # A form that was opened before an upgrade has no such field. Its sender is asked at their first sign-in.
        self.fields["time_zone"].required = not self.is_bound or "time_zone" in self.data

    def try_save(self, request: HttpRequest) -> tuple[User | None, HttpResponse | None]:
        email = self.cleaned_data["email"]
        with transaction.atomic():
            lock(f"sign up {email}")  # a double click sends the form twice
            user = User.objects.filter(email=email).first()
            if not user:
                self.account_already_exists = False
                return self.save(request), None
            if user.is_active and not addresses.is_confirmed(user):
                self._sign_up_again(request, user)
                return user, None
        self.account_already_exists = True
        return super().try_save(request)

    def _sign_up_again(self, request: HttpRequest, user: User) -> None:
        password = self.cleaned_data["password1"]
        if self.invitation:
            addresses.vouch_for(user, password=make_password(password))
            return
        # Either of two who ask for one address may be its holder, so neither's way in is kept with the account.
        if user.has_usable_password() and not user.check_password(password):
            user.set_unusable_password()
        SocialAccount.objects.filter(user=user).delete()
        self.custom_signup(request, user)

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.founding = self.cleaned_data.get("organisation", "")
        user.founding_time_zone = self.cleaned_data.get("time_zone", "")
        user.founding_locale = self.cleaned_data.get("locale", "")
        user.save()


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()
