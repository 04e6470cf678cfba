"""Second factors are stored encrypted, and one that cannot be read lets nobody in."""

from importlib import import_module

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from click.testing import CliRunner
from django.apps import apps
from django.db import transaction
from django.test import Client

from tenants import actions
from tenants.accounts.second_factors import SecondFactorAdapter, locked_out
from tests.tenants.accounts.steps import code, landing, sign_in, with_password
from trail.cli import main

SECRET = generate_totp_secret()
SEED, FIRST_CODES = "5eed" * 20, ["91193544", "68468927"]
ASKING = "/accounts/2fa/authenticate/"


@pytest.fixture
def user(team):
    user = with_password(team.owner.user)
    TOTP.activate(user, SECRET)
    RecoveryCodes.activate(user)
    return user


def signs_in_with(user, form):
    sign_in(client := Client(), user.email)
    return landing(client.post(ASKING, form, follow=True)).startswith("/t/")


def test_neither_secret_is_stored_in_the_clear(user):
    stored = {factor.type: factor for factor in Authenticator.objects.filter(user=user)}
    seed = SecondFactorAdapter().decrypt(stored["recovery_codes"].data["seed"])
    assert SECRET not in str(stored["totp"].data) and seed not in str(stored["recovery_codes"].data)
    assert signs_in_with(user, code(SECRET))
    assert signs_in_with(user, {"code": stored["recovery_codes"].wrap().get_unused_codes()[0]})


def test_second_factors_from_before_they_were_encrypted_go_on_working(team):
    migration = import_module("tenants.migrations.0007_encrypt_second_factors")
    user = with_password(team.owner.user)
    with transaction.atomic():
        Authenticator.objects.all().delete()
        Authenticator.objects.create(user=user, type="totp", data={"secret": SECRET})
        Authenticator.objects.create(user=user, type="recovery_codes", data={"seed": SEED, "used_mask": 1})
        migration.encrypt_second_factors(apps, None)

        stored = str(list(Authenticator.objects.values_list("data")))
        assert SECRET not in stored and SEED not in stored
        assert signs_in_with(user, code(SECRET))
        assert [signs_in_with(user, {"code": one}) for one in FIRST_CODES] == [False, True]
        transaction.set_rollback(True)


def test_under_another_key_every_way_in_is_shut_until_the_operator_resets_it(team, user, settings):
    assert user.email not in locked_out()
    settings.SECRET_KEY = "another key, as after a restore"
    assert user.email in locked_out()
    client = Client()
    for refused in (sign_in(client, user.email), client.post(actions.sign_in_path(user))):
        assert refused.status_code == 403 and "--reset-second-factor" in refused.text
    assert landing(client.post(ASKING, code(SECRET), follow=True)) == "/sign-in/"

    CliRunner().invoke(main, ["tenant", "link", team.slug, "--reset-second-factor"], catch_exceptions=False)
    assert user.email not in locked_out()
    assert landing(sign_in(client, user.email)) == f"/t/{team.slug}/"


@pytest.mark.parametrize("damage", ["empty", "encrypted and empty", "in the clear"])
def test_a_damaged_secret_accepts_no_code(user, damage):
    secret = SECRET if damage == "in the clear" else ""
    stored = SecondFactorAdapter().encrypt(secret) if damage == "encrypted and empty" else secret
    sign_in(client := Client(), user.email)
    Authenticator.objects.filter(user=user, type="totp").update(data={"secret": stored})
    assert client.post(ASKING, code(secret)).status_code == 403
    assert "_auth_user_id" not in client.session
