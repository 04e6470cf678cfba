"""Links that work once. Opening one changes nothing, since mail scanners and chat previews open links too."""

from allauth.account.forms import default_token_generator as reset_tokens
from allauth.account.internal.flows.login import record_authentication
from allauth.account.models import EmailConfirmationHMAC
from allauth.account.utils import perform_login, user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.contrib import auth, messages
from django.contrib.auth.hashers import is_password_usable
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from tenants import invitations
from tenants.accounts import addresses, single_sign_on
from tenants.accounts.entrance import INVITED
from tenants.accounts.single_sign_on import take_groups
from tenants.models import User

shown_then_confirmed = require_http_methods(["GET", "HEAD", "POST"])


@shown_then_confirmed
@never_cache
def sign_in(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    """The operator's link stands in for the password. A second factor is still asked for."""
    wanted = request.GET.get("next", "")
    destination = wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if not (user and default_token_generator.check_token(user, token)):
        return redirect(destination) if request.user == user else render(request, "tenants/spent.html", status=403)
    if request.method != "POST":
        return render(request, "tenants/sign_in_link.html", {"holder": user})
    _sign_out_anyone(request)
    addresses.vouch_for(user)
    record_authentication(request, user, method="link")  # for the audit log
    return perform_login(request, user, redirect_url=destination)


@shown_then_confirmed
@never_cache
def confirm_address(request: HttpRequest, key: str) -> HttpResponse:
    if not (confirmation := EmailConfirmationHMAC.from_key(key)):
        return render(request, "tenants/spent.html", {"is_confirmation": True}, status=404)
    user = confirmation.email_address.user
    if request.method != "POST":
        return render(request, "tenants/confirm_address.html", {"holder": user})
    password = addresses.claimed_password(request, user)
    _sign_out_anyone(request)
    if not password:
        return _confirm_in_another_browser(request, user)
    identity = None if is_password_usable(password) else SocialAccount.objects.filter(user=user).first()
    addresses.confirm(user, password=password, identity=identity)
    return perform_login(request, user)


def _confirm_in_another_browser(request: HttpRequest, user: User) -> HttpResponse:
    """Someone else may have signed up under this address, so their password must not open a wiki that exists."""
    addresses.confirm(user, password="" if user.memberships.exists() else user.password)
    if user.has_usable_password() or single_sign_on.is_required_for(user):
        messages.success(request, f"{user.email} is confirmed. Now sign in.")
        return redirect("account_login")
    messages.success(request, f"{user.email} is confirmed. Now choose your password.")
    return redirect("account_reset_password_from_key", user_pk_to_url_str(user), reset_tokens.make_token(user))


@shown_then_confirmed
@never_cache
def invitation(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    if not (invited := invitations.find(slug, token)):
        return render(request, "tenants/spent.html", {"is_invitation": True}, status=404)
    is_theirs = isinstance(request.user, User) and request.user.email == invited.email
    if request.method != "POST":
        return render(request, "tenants/invitation.html", {"invitation": invited, "is_theirs": is_theirs})
    if is_theirs and isinstance(request.user, User):
        invitations.accept(invited, request.user)
        take_groups(request.user)
        return redirect("index", slug)
    auth.logout(request)
    request.session[invitations.FOLLOWED] = [slug, token]
    user = User.objects.filter(email=invited.email).first() or User(email=invited.email)
    query = {"next": reverse("index", args=[slug])}
    if single_sign_on.is_required_for(user) or (user.pk and addresses.is_confirmed(user)):
        return redirect(reverse("account_login", query=query))
    return redirect(reverse("account_signup", query=query | {INVITED: "yes"}))


def _sign_out_anyone(request: HttpRequest) -> None:
    if request.user.is_authenticated:
        auth.logout(request)
