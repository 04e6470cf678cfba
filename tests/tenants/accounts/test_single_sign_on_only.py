"""No password gets round single sign-on. The exchange with the provider is tested on a real server, elsewhere."""

import pytest
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from tenants import actions
from tenants.accounts.single_sign_on import trusted_address
from tenants.models import User
from tests.tenants.accounts.steps import choose_password, invite, landing, link_in, sign_in, sign_up, with_password

DIRECTORY = "aaaabbbb-0000-cccc-1111-dddd2222eeee"
ANN = "ann@clinic.example"


@pytest.fixture(autouse=True)
def provider(settings):
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {}}
    settings.SINGLE_SIGN_ON_DOMAINS = ["clinic.example"]


@pytest.fixture(params=["has used it", "is in a named domain"])
def adopt(request, settings):
    def adopt(user):
        if request.param == "has used it":
            SocialAccount.objects.create(user=user, provider="sso", uid=user.email)
        else:
            settings.SINGLE_SIGN_ON_DOMAINS = [user.email.partition("@")[2]]
        return user

    return adopt


def is_unchanged(user):
    return User.objects.get(pk=user.pk).password == user.password


def test_an_earlier_password_signs_in_no_longer(team, adopt, settings):
    user = adopt(with_password(team.owner.user))
    refused = sign_in(Client(), user.email)
    assert landing(refused) == "/sign-in/" and "signs in with single sign-on" in refused.text
    settings.SOCIALACCOUNT_PROVIDERS = {}
    assert landing(sign_in(Client(), user.email)) == f"/t/{team.slug}/"


def test_no_password_can_be_set_by_mail(team, adopt, mailoutbox):
    user, client = with_password(team.owner.user), Client()
    client.post("/accounts/password/reset/", {"email": user.email})
    earlier_form = client.get(link_in(mailoutbox[0])).url
    adopt(user)
    assert "cannot have a password" in choose_password(client, earlier_form, "a different password").text
    client.post("/accounts/password/reset/", {"email": user.email})
    assert link_in(mailoutbox[1]) == "/sign-in/" and is_unchanged(user)


def test_no_password_can_be_set_once_signed_in(team, adopt):
    user, client = adopt(with_password(team.owner.user)), Client()
    assert landing(client.post(actions.sign_in_path(user), follow=True)) == f"/t/{team.slug}/"
    assert "/accounts/password/" not in client.get("/accounts/").text
    for screen in ("set", "change"):
        assert choose_password(client, f"/accounts/password/{screen}/").status_code == 403
    assert not User.objects.get(pk=user.pk).has_usable_password()


def test_no_password_can_be_set_by_an_invitation_or_a_sign_up(team, new_team, adopt, mailoutbox):
    user, client = adopt(with_password(new_team().owner.user)), Client()
    assert landing(client.post(invite(team, mailoutbox, user.email), follow=True)) == "/sign-in/"
    for visitor in (client, Client()):
        sign_up(visitor, user.email, password="a different password")
        assert "_auth_user_id" not in visitor.session and is_unchanged(user)


@pytest.mark.parametrize(
    ("claims", "address"),
    [
        ({"email": "Ann@Clinic.Example"}, ANN),
        ({"email": ANN, "email_verified": False}, None),
        ({"email": "ann@elsewhere.example"}, None),
        ({"email": "ann@east.clinic.example"}, None),
        ({"preferred_username": ANN}, None),
        ({"tid": DIRECTORY, "preferred_username": ANN}, ANN),
        ({"tid": DIRECTORY, "preferred_username": "+15550100"}, None),
        ({"tid": DIRECTORY, "email": ANN, "idp": f"https://sts.windows.net/{DIRECTORY}/"}, ANN),
        ({"tid": DIRECTORY, "email": ANN, "xms_edov": False}, None),
        ({"tid": DIRECTORY, "email": ANN, "idp": "live.com"}, None),
        ({"tid": DIRECTORY, "email": ANN, "acct": 1}, None),
        ({"tid": DIRECTORY, "email": ANN, "acct": 1, "xms_edov": True}, ANN),
        ({"tid": DIRECTORY, "preferred_username": ANN, "acct": 1, "xms_edov": True}, None),
    ],
)
def test_a_provider_is_trusted_only_for_its_own_people_in_the_named_domains(claims, address):
    assert trusted_address(claims) == address
