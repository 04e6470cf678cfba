"""Today is the tenant's day, and a change of zone leaves the past alone."""

import json
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.clock import EVENING
from trail.cli.ask import print_answer
from wiki.history.lineage import overtaken_answers

PARKING = "# Parking\n\nStaff parking costs ${} a day.\n"
COST = "What does staff parking cost?"
HONOLULU, KIRITIMATI = "Pacific/Honolulu", "Pacific/Kiritimati"


@pytest.fixture
def honolulu(clock, team):
    team.call("patch", "tenant/", time_zone=HONOLULU)
    return team


def price(team, **clocks):
    return team.claim("parking costs", **clocks)["text"].split()[3]


def test_tomorrows_price_is_not_given_on_its_eve(honolulu, clock):
    honolulu.upload("parking.md", PARKING.format(4), effective_on="2031-01-01")
    honolulu.upload("parking.md", PARKING.format(5), effective_on="2031-03-01")
    assert "$4" in honolulu.ask(COST)["answer"]
    assert "$4" in honolulu.page("Parking")["markdown"]
    assert honolulu.ask("What date is 3 days after today?")["value"] == "2031-03-03"
    clock(EVENING + timedelta(hours=5))
    assert "$5" in honolulu.ask(COST)["answer"]


def test_an_undated_revision_applies_from_the_tenants_day(honolulu):
    for amount in (4, 5):
        honolulu.upload("parking.md", PARKING.format(amount))
    assert [price(honolulu), price(honolulu, valid_on="2031-02-27")] == ["$5", "$4"]


@pytest.mark.parametrize(("before", "after"), [("UTC", HONOLULU), (HONOLULU, KIRITIMATI)])
def test_a_change_of_zone_alters_no_day_and_brings_no_old_edition_back(clock, team, before, after):
    team.call("patch", "tenant/", time_zone=before)
    for amount in (4, 5):
        team.upload("parking.md", PARKING.format(amount))
    team.upload("lifts.md", "# Lifts\n\nThe lifts are serviced monthly.", effective_on="2031-03-01")
    days = ("2031-02-27", "2031-02-28", "2031-03-01", "2031-03-02")
    then = [price(team, valid_on=day) for day in days]
    team.call("patch", "tenant/", time_zone=after)
    team.check_sound()
    assert price(team) == "$5"
    team.policy("manual")
    team.upload("parking.md", PARKING.format(5) + "\n")
    assert ([price(team, valid_on=day) for day in days], team.pending()) == (then, [])


def test_an_answer_is_still_known_to_be_overtaken_after_a_change_of_zone(honolulu):
    honolulu.upload("parking.md", PARKING.format(4))
    honolulu.ask(COST)
    honolulu.call("patch", "tenant/", time_zone=KIRITIMATI)
    honolulu.upload("parking.md", PARKING.format(5))
    with honolulu.scope():
        assert [answer.question for answer in overtaken_answers()] == [COST]


def test_a_bare_date_is_the_whole_of_the_tenants_day_everywhere(honolulu, clock, capsys):
    honolulu.upload("parking.md", PARKING.format(4))
    clock(EVENING + timedelta(hours=6))
    honolulu.upload("parking.md", PARKING.format(5))
    assert honolulu.claims(as_of="2031-02-27") == []
    assert [price(honolulu, as_of=day) for day in ("2031-02-28", "2031-03-01")] == ["$4", "$5"]
    assert "$4" in honolulu.ask(COST, as_of="2031-02-28")["answer"]
    screen = honolulu.browser().get(f"/t/{honolulu.slug}/pages/parking/", {"as_of": "2031-02-28"}).text
    assert ("$4" in screen, "<b>28 Feb 2031</b>" in screen) == (True, True)
    print_answer(honolulu.tenant, COST, as_of="2031-02-28", as_json=True)
    assert "$4" in json.loads(capsys.readouterr().out)["answer"]
    vault = ZipFile(BytesIO(b"".join(honolulu.send("get", "vault/", as_of="2031-02-28"))))
    assert "## 2031-02-28\n\n- 19:00 HST" in vault.read("log.md").decode()
    for day, amount in (("2031-02-28", "$4"), ("2031-03-01", "$5")):
        (event,) = honolulu.all("events/", since=day, until=day)
        assert amount in honolulu.get(f"events/{event['id']}/")["markdown"]


def test_screens_use_the_tenants_zone_and_the_api_uses_utc(honolulu):
    honolulu.upload("parking.md", PARKING.format(4))
    browser, page = honolulu.browser(), f"/t/{honolulu.slug}/pages/parking/"
    assert "28 Feb 2031, 19:00 HST" in browser.get(page).text
    assert "$4" in browser.get(page, {"as_of": "2031-02-28T19:30"}).text
    assert honolulu.claims(as_of="2031-02-28T19:30") == []
    created_at = honolulu.all("events/")[0]["created_at"]
    assert (created_at[:16], created_at[-1]) == ("2031-03-01T05:00", "Z")


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31", "2031-02-30"])
def test_a_day_off_the_calendar_is_refused(honolulu, day):
    assert honolulu.send("get", "claims/", as_of=day).status_code == 400
