"""The screens of a person who is signed in, which belong to no tenant."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tenants import actions
from tenants.accounts import single_sign_on
from tenants.accounts.forms import OrganisationForm
from tenants.errors import Refusal
from tenants.models import Membership, User


class SignedInRequest(HttpRequest):
    user: User


@require_safe
@login_required
def home(request: SignedInRequest) -> HttpResponse:
    slugs = list(request.user.memberships.values_list("tenant__slug", flat=True))
    return redirect("index", slugs[0]) if len(slugs) == 1 else account(request)


@require_safe
@login_required
def account(request: SignedInRequest) -> HttpResponse:
    return _account_screen(request, OrganisationForm())


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def found(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":  # they had to sign in again after sending the form
        return redirect("account")
    if not settings.SIGN_UP_IS_OPEN:
        raise PermissionDenied("Only whoever runs this server can create an organisation.")
    form = OrganisationForm(request.POST)
    if form.is_valid():
        name, time_zone, locale = (form.cleaned_data[field] for field in ("organisation", "time_zone", "locale"))
        try:
            return redirect("index", actions.found_tenant(request.user, name, time_zone=time_zone, locale=locale).slug)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return _account_screen(request, form, status=400)


def _account_screen(request: SignedInRequest, form: OrganisationForm, status: int = 200) -> HttpResponse:
    context = {
        "memberships": Membership.objects.filter(user=request.user).select_related("tenant").order_by("tenant__name"),
        "form": form if settings.SIGN_UP_IS_OPEN else None,
        "has_provider": bool(settings.SOCIALACCOUNT_PROVIDERS),
        "uses_provider": single_sign_on.is_required_for(request.user),
    }
    return render(request, "tenants/account.html", context, status=status)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("account_login")
