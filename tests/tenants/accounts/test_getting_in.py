"""Signing up and in, through django-allauth's own views."""

import secrets
from datetime import timedelta

import lxml.html
import pytest
from allauth.mfa.models import Authenticator
from click.testing import CliRunner
from django.test import Client
from django.utils import timezone

from tenants import actions
from tenants.accounts import places
from tenants.models import Invitation, Role, Tenant, User
from tests.tenants.accounts.steps import (
    PASSWORD,
    code,
    invite,
    landing,
    link_in,
    reset,
    sign_in,
    sign_up,
    with_password,
)
from trail.cli import main


def test_signing_up_makes_a_tenant_once_the_address_is_verified(email, mailoutbox, settings):
    client, name = Client(), f"Über {secrets.token_hex(4)} Ltd"
    sign_up(client, email.upper(), name)
    assert landing(sign_in(Client(), email)) == "/accounts/confirm-email/"
    assert not Tenant.objects.filter(name=name).exists()

    arrived = client.post(link_in(mailoutbox[0]), follow=True)
    tenant = Tenant.objects.get(name=name)
    assert (landing(arrived), tenant.slug[:5]) == (f"/t/{tenant.slug}/", "uber-")
    assert list(tenant.memberships.values_list("user__email", "role")) == [(email, "owner")]
    assert (tenant.time_zone, tenant.locale) == ("Pacific/Honolulu", "en-GB")
    assert tenant.quotas == settings.SIGN_UP_QUOTAS and tenant.quotas["tokens"] == 0
    assert landing(sign_in(Client(), email)) == f"/t/{tenant.slug}/"
    assert Tenant.objects.filter(name=name).count() == 1


def test_signing_up_under_a_known_address_neither_says_so_nor_takes_the_account(team):
    response = sign_up(Client(), team.owner.user.email)
    assert landing(response) == "/accounts/confirm-email/"
    assert not User.objects.get(pk=team.owner.user_id).has_usable_password()


def test_two_organisations_of_one_name_get_two_slugs(team):
    client, name = team.browser(), secrets.token_hex(4)
    made = [client.post("/accounts/organisations/", {"organisation": name, "time_zone": "UTC"}).url for _ in range(2)]
    assert made == [f"/t/{name}/", f"/t/{name}-2/"]


def test_closed_sign_up_makes_neither_accounts_nor_tenants(team, email, settings):
    settings.SIGN_UP_IS_OPEN = False
    assert "Sign-up is closed" in sign_up(Client(), email).text
    assert not User.objects.filter(email=email).exists()
    assert team.browser().post("/accounts/organisations/", {"organisation": "Acme"}).status_code == 403


@pytest.mark.parametrize(("wanted", "reached"), [("/t/{}/log/", "/t/{}/log/"), ("//example.org/", "/t/{}/")])
def test_signing_in_leads_to_the_page_that_was_wanted_if_it_is_ours(team, wanted, reached):
    user, wanted, reached = with_password(team.owner.user), wanted.format(team.slug), reached.format(team.slug)
    by_link = Client().post(actions.sign_in_path(user), query_params={"next": wanted}, follow=True)
    assert by_link.redirect_chain[-1][0] == sign_in(Client(), user.email, next=wanted).redirect_chain[-1][0] == reached


def test_guessing_a_password_is_throttled(team):
    email = with_password(team.owner.user).email
    for guess in range(5):
        sign_in(Client(), email, f"guess {guess}")
    assert "Too many failed login attempts" in sign_in(Client(), email).text


def test_someone_whom_the_operator_added_can_set_a_password_by_mail(team, mailoutbox):
    client, email = Client(), team.owner.user.email
    assert '<a href="/sign-in/">Sign in</a> with the new one' in reset(client, mailoutbox, email).text
    assert landing(sign_in(client, email)) == f"/t/{team.slug}/"


def test_a_password_chosen_for_an_unverified_address_ends_when_its_holder_arrives(team, email):
    sign_up(Client(), email)
    member = actions.add_member(team.tenant, email, Role.ADMIN)
    assert landing(Client().post(actions.sign_in_path(member.user), follow=True)) == f"/t/{team.slug}/"
    assert landing(sign_in(Client(), email)) == "/sign-in/"


def test_a_second_factor_guards_passwords_and_links_until_the_operator_resets_it(team):
    client, user = Client(), with_password(team.owner.user)
    sign_in(client, user.email)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    screen = lxml.html.fromstring(client.get("/accounts/2fa/totp/activate/").content)
    secret = screen.get_element_by_id("authenticator_secret").value

    client.post("/accounts/2fa/totp/activate/", code(secret))
    assert Authenticator.objects.filter(user=user, type="totp").exists()

    user.refresh_from_db()
    assert landing(Client().post(actions.sign_in_path(user), follow=True)) == "/accounts/2fa/authenticate/"
    client = Client()
    assert landing(sign_in(client, user.email)) == "/accounts/2fa/authenticate/"
    assert (
        landing(client.post("/accounts/2fa/authenticate/", code(secret, 100), follow=True))
        == "/accounts/2fa/authenticate/"
    )
    assert landing(client.post("/accounts/2fa/authenticate/", code(secret, 1), follow=True)) == f"/t/{team.slug}/"

    CliRunner().invoke(main, ["tenant", "link", team.slug, "--reset-second-factor"], catch_exceptions=False)
    assert landing(sign_in(Client(), user.email)) == f"/t/{team.slug}/"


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


def test_sign_up_is_not_locked_to_an_invitation_that_was_begun(team, email, mailoutbox):
    link, client, other = invite(team, mailoutbox, email), Client(), f"other.{email}"
    assert email in client.post(link, follow=True).text
    assert email not in client.get("/sign-up/").text
    sign_up(client, other)
    assert mailoutbox[-1].to == [other]
    assert landing(client.post(link, follow=True)) == "/sign-up/"
    assert landing(sign_up(client, email)) == f"/t/{team.slug}/"


@pytest.mark.parametrize("is_open", [True, False])
def test_sign_up_is_offered_only_while_it_is_open(settings, email, mailoutbox, is_open):
    settings.SIGN_UP_IS_OPEN = is_open
    Client().post("/accounts/password/reset/", {"email": email})
    texts = [Client().get(path).text for path in ("/sign-in/", "/accounts/login/")] + [mailoutbox[0].body]
    assert ["/sign-up/" in text for text in texts] == [is_open] * 3


def test_opening_a_link_neither_spends_it_nor_signs_anyone_in(team, email, mailoutbox):
    sign_up(Client(), email)
    Client().post("/accounts/password/reset/", {"email": team.owner.user.email})
    invite(team, mailoutbox, f"other.{email}")
    sign_in_link = actions.sign_in_path(team.owner.user)
    for link in [sign_in_link, *map(link_in, mailoutbox)] * 2:
        preview = Client()
        assert preview.head(link, follow=True).status_code == 200
        assert '<form method="post"' in " ".join(preview.get(link, follow=True).text.split())
        assert "_auth_user_id" not in preview.session
    assert Client(enforce_csrf_checks=True).post(sign_in_link).status_code == 403
    assert landing(Client().post(sign_in_link, follow=True)) == f"/t/{team.slug}/"
    assert Client().post(sign_in_link).status_code == 403


def test_a_further_organisation_is_asked_for_its_time_zone_and_locale(team):
    client, name = team.browser(), secrets.token_hex(4)
    refused = client.post("/accounts/organisations/", {"organisation": name, "locale": "de-DE"})
    form = next(form for form in lxml.html.fromstring(refused.content).forms if "locale" in form.fields)
    assert (refused.status_code, form.fields["organisation"], form.fields["locale"]) == (400, name, "de-DE")
    client.post(form.action, {**form.fields, "time_zone": "Europe/Berlin"})
    assert Tenant.objects.values_list("time_zone", "locale").get(slug=name) == ("Europe/Berlin", "de-DE")


@pytest.mark.parametrize("wrong", [{"time_zone": ""}, {"time_zone": "Mars/Olympus"}, {"locale": "xx-YY"}])
def test_signing_up_needs_a_real_time_zone_and_locale(email, wrong):
    assert landing(sign_up(Client(), email, **wrong)) == "/sign-up/"
    assert not User.objects.filter(email=email).exists()


def test_whoever_was_not_asked_for_a_time_zone_is_told_which_applies(email, mailoutbox):
    client = Client()
    client.post("/sign-up/", {"organisation": "Acme", "email": email, "password1": PASSWORD})
    assert "counts its days in UTC" in client.post(link_in(mailoutbox[0]), follow=True).text


def test_a_form_sent_after_the_session_ended_leads_back_to_its_screen(team):
    client, user = Client(), with_password(team.owner.user)
    asked = client.post("/accounts/organisations/", {"organisation": "Acme"}, follow=True)
    assert landing(sign_in(client, user.email, next=asked.wsgi_request.GET["next"])) == "/accounts/"


def test_an_invitation_is_listed_as_lapsed_once_its_sender_is_demoted(team, email):
    admin = team.browser(Role.ADMIN)
    admin.post(f"/t/{team.slug}/invitations/", {"email": email, "role": "editor"})
    assert [row["status"] for row in team.all("invitations/")] == ["open"]
    team.tenant.memberships.filter(role=Role.ADMIN).update(role=Role.EDITOR)
    assert [row["status"] for row in team.all("invitations/")] == ["lapsed"]
    assert "lapsed" in team.browser().get(f"/t/{team.slug}/members/").text


def test_the_sign_in_by_which_someone_joins_is_in_the_audit_log(team, email, mailoutbox):
    (client := Client()).post(invite(team, mailoutbox, email))
    sign_up(client, email)
    assert any(email in str(entry) and "signed in" in str(entry) for entry in team.all("audit/"))


def test_every_locale_on_offer_is_accepted():
    offered = [value for value, _ in places.locales() if value]
    assert {"en-GB", "zh-CN", "es-419"} <= set(offered)
    assert [actions.clean_locale(value) for value in offered] == offered
