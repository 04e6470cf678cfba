"""Signing up and in, through django-allauth's own views."""

import re
import secrets
import time
from datetime import timedelta

import lxml.html
import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from tenants import actions
from tenants.models import Invitation, Role, Tenant, User
from trail.cli import tenancy

PASSWORD = "correct horse battery"


@pytest.fixture(autouse=True)
def quick_and_unthrottled(database, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cache.clear()


@pytest.fixture
def email():
    return f"{secrets.token_hex(4)}@example.org"


def link_in(message):
    return re.search(r"http://testserver(/\S+)", message.body)[1]


def landing(response):
    return response.wsgi_request.path


def sign_up(client, email, organisation="Acme"):
    return client.post("/sign-up/", {"organisation": organisation, "email": email, "password1": PASSWORD}, follow=True)


def sign_in(client, email, password=PASSWORD, **fields):
    return client.post("/sign-in/", {"login": email, "password": password, **fields}, follow=True)


def with_password(user):
    user.set_password(PASSWORD)
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    return user


def test_signing_up_makes_a_tenant_once_the_address_is_verified(email, mailoutbox, settings):
    client, name = Client(), f"Über {secrets.token_hex(4)} Ltd"
    sign_up(client, email.upper(), name)
    assert landing(sign_in(Client(), email)) == "/accounts/confirm-email/"
    assert not Tenant.objects.filter(name=name).exists()

    arrived = client.post(link_in(mailoutbox[0]), follow=True)
    tenant = Tenant.objects.get(name=name)
    assert (landing(arrived), tenant.slug[:5]) == (f"/t/{tenant.slug}/", "uber-")
    assert list(tenant.memberships.values_list("user__email", "role")) == [(email, "owner")]
    assert tenant.quotas == settings.SIGN_UP_QUOTAS != {}
    assert landing(sign_in(Client(), email)) == f"/t/{tenant.slug}/"
    assert Tenant.objects.filter(name=name).count() == 1


def test_signing_up_under_a_known_address_neither_says_so_nor_takes_the_account(team):
    response = sign_up(Client(), team.owner.user.email)
    assert landing(response) == "/accounts/confirm-email/"
    assert not User.objects.get(pk=team.owner.user_id).has_usable_password()


def test_two_organisations_of_one_name_get_two_slugs(team):
    client, name = team.browser(), secrets.token_hex(4)
    made = [client.post("/accounts/organisations/", {"organisation": name}).url for _ in range(2)]
    assert made == [f"/t/{name}/", f"/t/{name}-2/"]


def test_closed_sign_up_makes_neither_accounts_nor_tenants(team, email, settings):
    settings.SIGN_UP_IS_OPEN = False
    assert "Sign-up is closed" in sign_up(Client(), email).text
    assert not User.objects.filter(email=email).exists()
    assert team.browser().post("/accounts/organisations/", {"organisation": "Acme"}).status_code == 403


@pytest.mark.parametrize(("wanted", "reached"), [("/t/{}/log/", "/t/{}/log/"), ("//example.org/", "/t/{}/")])
def test_signing_in_leads_to_the_page_that_was_wanted_if_it_is_ours(team, wanted, reached):
    user, wanted, reached = with_password(team.owner.user), wanted.format(team.slug), reached.format(team.slug)
    by_link = Client().get(actions.sign_in_path(user), {"next": wanted}, follow=True)
    assert by_link.redirect_chain[-1][0] == sign_in(Client(), user.email, next=wanted).redirect_chain[-1][0] == reached


def test_guessing_a_password_is_throttled(team):
    email = with_password(team.owner.user).email
    for guess in range(5):
        sign_in(Client(), email, f"guess {guess}")
    assert "Too many failed login attempts" in sign_in(Client(), email).text


def test_someone_whom_the_operator_added_can_set_a_password_by_mail(team, mailoutbox):
    client, email = Client(), team.owner.user.email
    client.post("/accounts/password/reset/", {"email": email})
    form = client.get(link_in(mailoutbox[0])).url
    client.post(form, {"password1": PASSWORD, "password2": PASSWORD})
    sign_in(client, email)
    client.post(link_in(mailoutbox[-1]))
    assert landing(sign_in(client, email)) == f"/t/{team.slug}/"


def test_a_password_chosen_for_an_unverified_address_ends_when_its_holder_arrives(team, email):
    sign_up(Client(), email)
    member = actions.add_member(team.tenant, email, Role.ADMIN)
    assert landing(Client().get(actions.sign_in_path(member.user), follow=True)) == f"/t/{team.slug}/"
    assert landing(sign_in(Client(), email)) == "/sign-in/"


def test_a_second_factor_guards_passwords_and_links_until_the_operator_resets_it(team):
    client, user = Client(), with_password(team.owner.user)
    sign_in(client, user.email)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    screen = lxml.html.fromstring(client.get("/accounts/2fa/totp/activate/").content)
    secret = screen.get_element_by_id("authenticator_secret").value

    def code(steps_ahead):
        return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))}

    client.post("/accounts/2fa/totp/activate/", code(0))
    assert Authenticator.objects.filter(user=user, type="totp").exists()

    user.refresh_from_db()
    assert landing(Client().get(actions.sign_in_path(user), follow=True)) == "/accounts/2fa/authenticate/"
    client = Client()
    assert landing(sign_in(client, user.email)) == "/accounts/2fa/authenticate/"
    assert landing(client.post("/accounts/2fa/authenticate/", code(100), follow=True)) == "/accounts/2fa/authenticate/"
    assert landing(client.post("/accounts/2fa/authenticate/", code(1), follow=True)) == f"/t/{team.slug}/"

    tenancy.reset_second_factor(team.slug, None)
    assert landing(sign_in(Client(), user.email)) == f"/t/{team.slug}/"


def invite(team, mailoutbox, email, role="editor"):
    team.post("invitations/", email=email, role=role)
    return link_in(mailoutbox[-1])


def test_an_invitation_lets_a_newcomer_in_even_when_sign_up_is_closed(team, email, mailoutbox, settings):
    settings.SIGN_UP_IS_OPEN = False
    link, client = invite(team, mailoutbox, email), Client()
    assert landing(client.post(link, follow=True)) == "/sign-up/"
    assert landing(sign_up(client, "someone.else@example.org")) == f"/t/{team.slug}/"
    assert list(User.objects.get(email=email).memberships.values_list("tenant", "role")) == [(team.tenant.pk, "editor")]
    assert (len(mailoutbox), team.all("invitations/"), Client().get(link).status_code) == (1, [], 404)


def test_an_invitation_adds_a_second_tenant_to_an_account(team, new_team, mailoutbox):
    user, client = with_password(new_team().owner.user), Client()
    assert landing(client.post(invite(team, mailoutbox, user.email, "reader"), follow=True)) == "/sign-in/"
    sign_in(client, user.email)
    assert sorted(user.memberships.values_list("role", flat=True)) == ["owner", "reader"]


def test_an_invitation_is_of_no_use_to_another_account(team, new_team, email, mailoutbox):
    user, client = with_password(new_team().owner.user), Client()
    client.force_login(user)
    client.post(invite(team, mailoutbox, email))
    sign_in(client, user.email)
    assert (team.tenant.memberships.count(), len(team.all("invitations/"))) == (1, 1)


@pytest.mark.parametrize("ending", ["expiry", "withdrawal", "a new one", "the inviter's demotion"])
def test_an_invitation_ends(team, email, mailoutbox, ending):
    link = invite(team, mailoutbox, email)
    assert Client().get(link).status_code == 200
    if ending == "expiry":
        with team.scope():
            Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif ending == "withdrawal":
        team.send("delete", f"invitations/{team.all('invitations/')[0]['id']}/")
    elif ending == "a new one":
        invite(team, mailoutbox, email)
    else:
        team.tenant.memberships.update(role=Role.EDITOR)
    assert Client().post(link).status_code == 404


def test_a_mail_server_that_refuses_leaves_no_invitation(team, email, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    monkeypatch.setattr("tenants.invitations.send_mail", refuse)
    assert "mail server did not take" in team.send("post", "invitations/", email=email, role="reader").json()["detail"]
    assert team.all("invitations/") == []
