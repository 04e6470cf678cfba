"""Anyone can begin a sign-up under any address. Only its holder may end with the account."""

import pytest
from django.test import Client

from tenants import actions
from tenants.models import Membership, Role
from tests.tenants.accounts.steps import choose_password, invite, landing, link_in, reset, sign_in, sign_up

OTHER = "a different password"


def organisations(email):
    return list(Membership.objects.filter(user__email=email).values_list("tenant__name", flat=True))


def opens(email, password):
    client = Client()
    sign_in(client, email, password)
    return "_auth_user_id" in client.session


def test_signing_up_again_finishes_with_what_was_typed_last(email, mailoutbox):
    sign_up(Client(), email, "First")
    sign_up(client := Client(), email, "Second", OTHER)
    client.post(link_in(mailoutbox[-1]))
    assert organisations(email) == ["Second"]
    assert opens(email, OTHER) and landing(sign_in(Client(), email)) == "/sign-in/"


def test_a_later_stranger_does_not_replace_the_holders_password(email, mailoutbox):
    sign_up(holder := Client(), email)
    sign_up(Client(), email, password=OTHER)
    holder.post(link_in(mailoutbox[-1]))
    assert not opens(email, OTHER) and landing(sign_in(Client(), email)).startswith("/t/")


def test_confirming_in_another_browser_keeps_an_uncontested_password(email, mailoutbox):
    sign_up(Client(), email)
    phone = Client()
    assert landing(phone.post(link_in(mailoutbox[0]), follow=True)) == "/sign-in/"
    assert landing(sign_in(phone, email)).startswith("/t/acme")
    assert "get a new link" in Client().post(link_in(mailoutbox[0])).text


@pytest.mark.parametrize("doubt", ["two passwords", "a membership"])
def test_confirming_in_another_browser_asks_for_a_password_when_in_doubt(team, email, mailoutbox, doubt):
    sign_up(Client(), email, password=OTHER)
    if doubt == "two passwords":
        sign_up(Client(), email)
    else:
        actions.add_member(team.tenant, email, Role.ADMIN)
    phone = Client()
    form = landing(phone.post(link_in(mailoutbox[0]), follow=True))
    assert not opens(email, OTHER)
    choose_password(phone, form, "chosen at long last")
    assert opens(email, "chosen at long last")


@pytest.mark.parametrize("way", ["an invitation", "the operator's link", "a reset"])
def test_joining_ends_an_unfinished_sign_up(team, email, mailoutbox, way):
    sign_up(Client(), email, "Stray", OTHER)
    client = Client()
    if way == "an invitation":
        client.post(invite(team, mailoutbox, email), follow=True)
        arrived = sign_up(client, email)
    elif way == "a reset":
        actions.add_member(team.tenant, email, Role.EDITOR)
        reset(client, mailoutbox, email)
        arrived = sign_in(client, email)
    else:
        member = actions.add_member(team.tenant, email, Role.EDITOR)
        arrived = client.post(actions.sign_in_path(member.user), follow=True)
    assert (landing(arrived), organisations(email)) == (f"/t/{team.slug}/", [team.tenant.name])
    assert not opens(email, OTHER)


def test_an_invitation_makes_no_organisation_for_someone_who_confirmed_but_never_signed_in(team, email, mailoutbox):
    sign_up(Client(), email, "Stray")
    Client().post(link_in(mailoutbox[0]))
    (client := Client()).post(invite(team, mailoutbox, email))
    sign_in(client, email)
    sign_in(Client(), email)
    assert organisations(email) == [team.tenant.name]


def test_a_sign_up_makes_no_organisation_once_sign_up_has_closed(email, mailoutbox, settings):
    sign_up(client := Client(), email)
    settings.SIGN_UP_IS_OPEN = False
    assert "Sign-up has closed" in client.post(link_in(mailoutbox[0]), follow=True).text
    assert organisations(email) == []
