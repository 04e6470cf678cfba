"""The auditor's report has every decision with both sides, under every source that it touches."""

import csv
import io
import re

import pytest

from tests.web.visitor import Visitor

HOTELS = "# Travel\n\nThe hotel limit is ${} a night.\n"


@pytest.fixture
def first(team):
    source = team.upload("a.md", HOTELS.format(150), effective_on="2020-01-01")
    team.policy("balanced")
    return source


def last_entry(team, source):
    """The last decision under a source: for each group of quotes, the amount that had each fate."""
    changes = team.all("report/", source=source["id"])[-1]["changes"]
    return [{fate: int(re.search(r"\d+", q["text"])[0]) for fate, q in change.items() if q} for change in changes]


@pytest.mark.parametrize(
    ("verdict", "fields", "expected"),
    [
        ("approve", {"resolution": "replace"}, {"old": 150, "new": 200}),
        ("approve", {"resolution": "keep"}, {"kept": 150, "refused": 200}),
        ("approve", {"resolution": "both"}, {"kept": 150, "new": 200}),
        ("approve", {"resolution": "dispute"}, {"kept": 150, "new": 200}),
        ("reject", {}, {"kept": 150, "refused": 200}),
    ],
)
def test_a_contradiction_has_both_sides_under_both_sources(team, first, verdict, fields, expected):
    second = team.upload("b.md", HOTELS.format(200))
    team.decide_all(verdict, **fields)
    assert last_entry(team, first) == last_entry(team, second) == [expected]


@pytest.mark.parametrize(
    ("resolution", "expected"),
    [
        ("replace", [{"old": 150, "kept": 200}]),
        ("keep", [{"old": 200, "kept": 150}]),
        ("both", [{"kept": 150}, {"kept": 200}]),
    ],
)
def test_a_settlement_has_both_sides_under_both_sources(team, first, resolution, expected):
    team.policy("automatic")
    second = team.upload("b.md", HOTELS.format(200))
    ours, other = (team.claim(amount)["anchor"] for amount in ("$150", "$200"))
    team.post(f"claims/{ours}/resolve/", other=other, resolution=resolution)
    team.decide_all("approve", resolution=resolution)
    assert last_entry(team, first) == last_entry(team, second) == expected


def test_a_claim_that_an_amendment_overrules_goes_and_comes_back(team, first):
    team.policy("automatic")
    text = HOTELS.format(200).replace("Travel", "Amendment 1 to Travel")
    amendment = team.upload("b.md", text, effective_on="2022-01-01")
    assert last_entry(team, first) == [{"old": 150, "new": 200}]
    team.retract(amendment)
    assert last_entry(team, first) == [{"old": 200, "new": 150}]


def test_a_correction_and_its_undoing_are_listed_under_the_source_that_is_corrected(team, first):
    correction = team.post(f"claims/{team.claim('$150')['anchor']}/correct/", text="The hotel limit is $155 a night.")
    team.decide(correction, "approve")
    assert last_entry(team, first) == [{"old": 150, "new": 155}]
    team.decide(team.decide(correction, "undo"), "approve")
    assert last_entry(team, first) == [{"old": 155, "new": 150}]


def test_an_edition_between_two_others_shows_what_it_replaces(team, first):
    team.policy("automatic")
    team.upload("a.md", HOTELS.format(150) + "\n", effective_on="2024-01-01")
    team.upload("a.md", HOTELS.format(175), effective_on="2022-01-01")
    assert last_entry(team, first) == [{"old": 150, "new": 175}]


def test_a_rejected_edition_shows_what_stayed_and_what_was_refused(team, first):
    team.upload("a.md", HOTELS.format(1500))
    team.decide_all("reject", reason="A typing error.")
    assert last_entry(team, first) == [{"kept": 150, "refused": 1500}]
    visitor = Visitor(team)
    assert visitor.open("report/").changes() == (["1500"], ["150"])
    sheet = visitor.client.get(f"/t/{team.slug}/report/csv/").content.decode("utf-8-sig")
    row = list(csv.DictReader(io.StringIO(sheet)))[-1]
    assert ("$150 " in row["kept_quote"], "$1500" in row["refused_quote"], row["new_quote"]) == (True, True, "")


def test_a_changed_link_shows_where_each_side_leads(team):
    for host in ("pay.example.org", "pay.example.net"):
        team.upload("bills.md", f"# Bills\n\nPay invoices through [the portal](https://{host}/pay).")
    sides = Visitor(team).open("report/").texts("side")
    assert ["https://pay.example.org/pay" in sides[0], "https://pay.example.net/pay" in sides[1]] == [True, True]


def test_a_period_that_ends_before_it_starts_is_refused(team):
    period = {"since": "2024-02-01", "until": "2024-01-01"}
    reply = team.send("get", "report/", **period)
    assert (reply.status_code, "after its end" in reply.text) == (400, True)
    assert "after its end" in Visitor(team).client.get(f"/t/{team.slug}/report/", period).text


def test_a_claim_that_only_a_future_edition_overrules_is_reported_as_new(new_team):
    team = new_team()
    team.upload("later.md", "# Travel\n\nThe hotel limit is $200 a night.\n", effective_on="2099-01-01")
    source = team.upload("now.md", "# Travel\n\nThe hotel limit is $150 a night.\n", effective_on="2020-01-01")
    assert not team.claims("$150", valid_on="2100-01-01")
    changes = [change for entry in team.all("report/", source=source["id"]) for change in entry["changes"]]
    assert team.claim("$150")["anchor"] in [change["new"]["anchor"] for change in changes if change["new"]]
