"""The screens that belong to a person and to no tenant. django-allauth has the rest."""

from allauth.account.models import EmailAddress
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_http_methods, require_POST, require_safe

from tenants import actions, invitations
from tenants.accounts.adapters import INVITED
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
    context = {
        "memberships": Membership.objects.filter(user=request.user).select_related("tenant").order_by("tenant__name"),
        "form": OrganisationForm() if settings.SIGN_UP_IS_OPEN else None,
        "has_provider": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
    return render(request, "tenants/account.html", context)


@require_POST
@login_required
def found(request: SignedInRequest) -> HttpResponse:
    if not settings.SIGN_UP_IS_OPEN:
        raise PermissionDenied("Only whoever runs this server can create an organisation.")
    form = OrganisationForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal("An organisation needs a name of at most 200 characters.")
        return redirect("index", actions.found_tenant(request.user, form.cleaned_data["organisation"]).slug)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("account")


@require_GET
def sign_in_by_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """The link stands in for the password. A second factor is still asked for."""
    wanted = request.GET.get("next", "")
    destination = wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and default_token_generator.check_token(user, token):
        _vouch_for(user)
        return perform_login(request, user, redirect_url=destination)
    if user and request.user == user:
        return redirect(destination)
    return render(request, "tenants/spent.html", status=403)


@transaction.atomic
def _vouch_for(user: User) -> None:
    """The operator gave the link to the address's holder. Whoever chose a password before that had proved nothing."""
    vouched = {"primary": True, "verified": True}
    address, _ = EmailAddress.objects.get_or_create(user=user, email=user.email, defaults=vouched)
    if not address.verified:
        address.verified = True
        address.save()
        user.set_unusable_password()
        user.founding = ""
        user.save()
        user.socialaccount_set.all().delete()  # type: ignore[attr-defined]


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("account_login")


@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners open links too."""
    if not (invited := invitations.find(slug, token)):
        return render(request, "tenants/spent.html", {"is_invitation": True}, status=404)
    is_theirs = isinstance(request.user, User) and request.user.email == invited.email
    if request.method != "POST":
        return render(request, "tenants/invitation.html", {"invitation": invited, "is_theirs": is_theirs})
    if is_theirs and isinstance(request.user, User):
        invitations.accept(invited, request.user)
        return redirect("index", slug)
    auth.logout(request)
    request.session[INVITED] = [slug, token]
    has_account = User.objects.filter(email=invited.email).exists()
    entrance = "account_login" if has_account else "account_signup"
    return redirect(reverse(entrance, query={"next": reverse("index", args=[slug])}))
