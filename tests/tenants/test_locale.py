from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction

from tenants import actions
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Tenant
from tests.web.visitor import Visitor

pytestmark = pytest.mark.usefixtures("database")


def test_a_tenant_has_no_locale_until_one_is_chosen(team):
    actions.create_tenant(f"{team.slug}-new", owner=team.owner.user.email)
    team.slug += "-new"
    team.tenant = Tenant.objects.get(slug=team.slug)
    screen = Visitor(team).open("settings/").press("Save", name="Acme")
    assert "Saved." in screen.text and "No locale is chosen" in screen.text
    assert "No locale is chosen" not in screen.press("Save", locale="en-GB").text


def test_a_tenant_is_founded_with_its_time_zone_and_locale(team):
    tenant = actions.found_tenant(team.owner.user, "Acme", time_zone="Pacific/Honolulu", locale="en_gb")
    tenant.refresh_from_db()
    assert (tenant.time_zone, tenant.locale) == ("Pacific/Honolulu", "en-GB")
    with pytest.raises(Refusal, match="not a time zone"):
        actions.create_tenant("on-mars", owner=team.owner.user.email, time_zone="Mars/Olympus")


def test_the_upgrade_blanks_only_the_locales_that_nobody_chose():
    histories = {"never": ["en-US", "en-US"], "chose": ["en-US", "de-DE"], "came-back": ["en-US", "en-GB", "en-US"]}
    with transaction.atomic():
        for slug, (first, *later) in histories.items():
            tenant = actions.create_tenant(slug, owner="owner@example.org", locale=first).tenant
            for locale in later:
                actions.configure_tenant(tenant, actor=COMMAND_LINE, locale=locale)
        import_module("tenants.migrations.0006_chosen_locale").blank_unchosen_locales(apps, None)
        locales = dict(Tenant.objects.filter(slug__in=histories).values_list("slug", "locale"))
        transaction.set_rollback(True)
    assert locales == {"never": "", "chose": "de-DE", "came-back": "en-US"}
