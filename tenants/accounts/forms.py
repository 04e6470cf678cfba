from typing import Any

from allauth.account import forms as allauth
from allauth.core import context
from django import forms
from django.http import HttpRequest

from tenants.accounts.adapters import invitation_in
from tenants.models import User


class OrganisationForm(forms.Form):
    organisation = forms.CharField(max_length=200, help_text="Its wiki takes this name, and you become its owner.")


class SignUpForm(allauth.SignupForm):
    """Someone who was invited joins under the address invited. Anyone else names an organisation."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if invitation := invitation_in(context.request):
            self.initial["email"], self.fields["email"].disabled = invitation.email, True
        else:
            self.fields["organisation"] = OrganisationForm().fields["organisation"]
            self.order_fields(["organisation"])

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.founding = self.cleaned_data.get("organisation", "")
        user.save(update_fields=["founding"])
