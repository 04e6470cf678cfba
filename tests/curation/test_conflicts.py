from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from django.db import connection

from tenants.models import Role

RULE = ("rule.md", "# Claims Rule\n\nAn appeal must be filed within 180 days.\n", "2021-01-01")
NOTICE = ("notice.md", "# Amendment 1 to the Claims Rule\n\nAn appeal must be filed within 270 days.\n", "2024-06-01")
EDITION = ("rule.md", RULE[1] + "\nAppeals are free.\n", "2025-01-01")


def beds(team, name, count, **fields):
    return team.upload(name, f"# Operations\n\nHarbour Clinic has {count} beds.\n", **fields)


def standing(team, **clocks):
    return sorted((claim["text"].split()[-2], *claim["flags"]) for claim in team.claims("beds", **clocks))


def at_once(*calls):
    def run(call):
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.parametrize(
    ("resolution", "expected"),
    [
        ("keep", [("42",)]),
        ("replace", [("48",)]),
        ("both", [("42",), ("48",)]),
        ("dispute", [("42", "disputed"), ("48", "disputed")]),
    ],
)
def test_each_resolution_is_remembered(new_team, resolution, expected):
    team = new_team("balanced")
    beds(team, "a.md", 42)
    second = beds(team, "b.md", 48)
    assert standing(team) == [("42", "disputed")]
    team.decide_all("approve", resolution=resolution)
    assert standing(team) == expected
    team.retract(second)
    team.decide_all("approve")
    team.upload("c.md", "# Wards\n\nHarbour Clinic has 48 beds.\n")
    assert not team.pending() and standing(team) == expected


def test_keep_lapses_when_the_kept_claim_leaves(new_team):
    team = new_team("balanced")
    first = beds(team, "a.md", 42)
    beds(team, "b.md", 48)
    team.decide_all("approve", resolution="keep")
    team.retract(first)
    team.decide_all("approve")
    assert standing(team) == [("48",)]


def test_an_answer_shows_both_sides_until_the_dispute_is_settled(team):
    beds(team, "a.md", 42)
    beds(team, "b.md", 48)
    answer = team.ask("How many beds does Harbour Clinic have?")["answer"]
    assert "42 beds" in answer and "48 beds" in answer and answer.count("(disputed)") == 2
    team.post(f"claims/{team.claim('48')['anchor']}/resolve/", other=team.claim("42")["anchor"], resolution="keep")
    assert standing(team) == [("48",)]


def test_a_later_dated_statement_supersedes_from_its_date(team):
    beds(team, "b.md", 48, effective_on="2024-01-01")
    beds(team, "a.md", 42, effective_on="2020-01-01")
    assert (standing(team, valid_on="2023-12-31"), standing(team)) == ([("42",)], [("48",)])


def test_a_later_statement_of_lower_authority_only_disputes(team):
    regulation = beds(team, "regulation.md", 42, effective_on="2020-01-01")
    beds(team, "note.md", 48, effective_on="2024-01-01")
    team.call("patch", f"sources/{regulation['id']}/", authority=5)
    assert standing(team) == [("42", "disputed"), ("48", "disputed")]


def test_an_amendment_can_be_set_on_the_source(team):
    rule, notice = beds(team, "a.md", 42), beds(team, "b.md", 48)
    team.call("patch", f"sources/{notice['id']}/", amends=rule["id"])
    assert standing(team) == [("48",)]
    assert team.send("patch", f"sources/{rule['id']}/", amends=notice["id"]).status_code == 400
    team.call("patch", f"sources/{notice['id']}/", amends=None)
    assert standing(team) == [("42", "disputed"), ("48", "disputed")]


@pytest.mark.parametrize("order", list(permutations([RULE, NOTICE, EDITION])))
def test_an_amendment_outlasts_a_later_edition_which_raises_a_finding(team, order):
    for name, text, day in order:
        team.upload(name, text, effective_on=day)
    assert "270" in team.claim("appeal must")["text"]
    assert "180" in team.claim("appeal must", valid_on="2024-05-31")["text"]
    assert [finding["kind"] for finding in team.all("findings/")] == ["ignored_amendment"]


def test_an_amendment_takes_the_subject_of_the_contract_that_it_amends(team):
    cap = "Liability under this Agreement is limited to {}."
    team.upload("change.md", "# Side letter\n\nThis letter amends the Hosting Agreement. " + cap.format("$9,000"))
    team.upload("hosting.md", "# Hosting Agreement\n\n" + cap.format("$5,000"))
    team.upload("reseller.md", "# Reseller Agreement\n\n" + cap.format("$500"))
    caps = sorted((claim["text"].split(":")[0], claim["text"].split()[-1]) for claim in team.claims("Liability"))
    assert caps == [("Hosting Agreement", "$9,000."), ("Reseller Agreement", "$500.")]


def test_a_changed_value_finds_a_source_that_states_the_old_one_in_other_words(new_team):
    team = new_team("balanced")
    team.upload("office.md", "# Head office\n\nThe design studio is located on the third floor.\n")
    team.upload("desks.md", "# Desks\n\n1. Pick a desk. The design studio has floor 3, by the lifts.\n")
    team.upload("lifts.md", "# Lifts\n\nThe canteen on floor 3 has its own lift.\n")
    team.upload("office.md", "# Head office\n\nThe design studio is located on the sixth floor.\n")
    (item,) = team.get(f"candidates/{team.pending()[0]['id']}/")["items"]
    assert [echo["source"] for echo in item["echoes"]] == ["desks.md"]
    team.decide_all("approve")
    (finding,) = team.all("findings/", kind="old_value")
    assert finding["claim"] == team.claim("Pick a desk")["anchor"]
    team.upload("desks.md", "# Desks\n\n1. Pick a desk. The design studio has floor 6, by the lifts.\n")
    team.decide_all("approve")
    assert not team.all("findings/")


def test_two_waiting_uploads_meet_when_the_first_is_approved(new_team):
    team = new_team("manual")
    beds(team, "a.md", 42)
    beds(team, "b.md", 48)
    first, second = team.pending()
    team.decide(first, "approve")
    assert team.get(f"candidates/{second['id']}/")["status"] == "obsolete"
    assert [candidate["kind"] for candidate in team.pending()] == ["contradiction"]


def test_a_contradiction_becomes_an_addition_when_its_rival_leaves(new_team):
    team = new_team("balanced")
    first = beds(team, "a.md", 42)
    beds(team, "b.md", 48)
    team.decide(team.retract(first), "approve")
    assert not team.pending() and standing(team) == [("48",)]


def test_uploads_compiling_at_once_make_no_twins_and_miss_no_contradiction(team):
    for n, count in enumerate((42, 48, 42, 48)):
        team.submit(f"{n}.md", f"# Operations\n\nHarbour Clinic has {count} beds.\n")
    at_once(*[team.work] * 4)
    team.work()
    assert standing(team) == [("42", "disputed"), ("48", "disputed")]
    assert team.titles().count("Operations") == 1
    assert [len(claim["citations"]) for claim in team.claims()] == [2, 2]


def test_of_two_editors_approving_at_once_one_is_told_who_was_first(new_team):
    team = new_team("manual")
    beds(team, "a.md", 42)
    address = f"/api/v1/candidates/{team.pending()[0]['id']}/approve/"
    editors = [team.client_with(Role.EDITOR) for _ in range(2)]
    responses = at_once(*(lambda editor=editor: editor.post(address) for editor in editors))
    first, second = sorted(responses, key=lambda response: response.status_code)
    assert (first.status_code, second.status_code) == (200, 409)
    assert first.json()["decided_by"] in second.json()["detail"]
    assert len(team.claim("42")["citations"]) == 1


def test_a_changed_value_is_not_looked_for_in_what_has_another_identifier(team):
    for name in ("K1", "K2"):
        team.upload(f"{name}.md", f"# Depot {name}\n\nDepot {name} stocks 1000 crates of rope.")
    team.upload("K1.md", "# Depot K1\n\nDepot K1 stocks 2000 crates of rope.")
    assert team.all("findings/") == []


@pytest.mark.parametrize("step", [1, -1])
def test_a_conflict_in_other_words_is_a_dispute_whatever_the_dates(team, step):
    rules = [("2020-01-01", "Badges expire every 2 years."), ("2024-01-01", "Staff must renew their badge annually.")]
    for day, rule in rules[::step]:
        team.upload(f"{day}.md", f"# Notes\n\n{rule}", effective_on=day)
    assert [claim["flags"] for claim in team.claims()] == [["disputed"]] * 2
    assert len(team.all("candidates/", kind="contradiction")) == 1


def test_contracts_with_one_title_keep_their_own_terms(team):
    for year, supplier in enumerate(("Alder Ltd", "Birch Ltd"), 2020):
        text = f"# Supply Agreement\n\nThis Agreement is between Larch Hospital and {supplier}.\n\nThe fee is £{year}."
        team.upload(f"{year}.md", text, effective_on=f"{year}-01-01")
    assert [claim["flags"] for claim in team.claims("fee")] == [[], []]
    assert "2021" in team.ask("What is the fee for Birch?")["answer"]
