"""Renames, merges, splits and moves outlast later editions, and protection goes where the claims go."""

import pytest

from curation.apply import homes
from curation.compiler import assembly
from tests.curation.test_retitling import PARKING, leads_to, pages

CLINIC = "# {}\n\nThe clinic has {} beds.\n\n## Visiting\n\nVisitors may stay for {} hours.\n"


@pytest.fixture
def team(new_team):
    team = new_team()
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 2))
    team.upload("parking.md", PARKING.format("Parking"))
    return team


def homes_of(team, *words, **clocks):
    return [team.claim(each, **clocks)["page"] for each in words]


def split(team, slug, title, *words):
    return team.post(f"pages/{slug}/split/", title=title, claims=[team.claim(each)["anchor"] for each in words])


def test_an_editors_title_outlasts_the_sources_on_every_day(team):
    team.upload("clinic.md", CLINIC.format("Clinic of 2099", 50, 2), effective_on="2099-01-01")
    team.post("pages/clinic/rename/", title="The Harbour")
    team.upload("clinic.md", CLINIC.format("Day Clinic", 44, 2))
    for clocks in ({}, {"valid_on": "2020-01-01"}, {"valid_on": "2100-01-01"}):
        assert pages(team, **clocks) == {"clinic": "The Harbour", "parking": "Parking"}
    assert homes_of(team, "44 beds") == ["clinic"]


def test_a_rename_that_changes_nothing_is_refused(team):
    reply = team.send("post", "pages/clinic/rename/", title=" Clinic ")
    assert reply.status_code == 400 and "called 'Clinic' already" in reply.json()["detail"]
    assert team.post("pages/clinic/rename/", title="CLINIC")["status"] == "approved"


def test_a_merge_outlasts_new_titles_of_both_sources(team):
    team.post("pages/clinic/merge/", page="parking")
    team.upload("clinic.md", CLINIC.format("Day Clinic", 44, 2))
    assert pages(team) == {"parking": "Parking"}
    team.upload("parking.md", PARKING.format("Car parks"))
    assert pages(team) == {"parking": "Car parks"} and homes_of(team, "44 beds") == [leads_to(team, "clinic")]


def test_a_moved_claims_successors_stay_where_it_was_put(team):
    team.upload("clinic.md", CLINIC.format("Clinic", 90, 2), effective_on="2099-01-01")
    team.post(f"claims/{team.claim('42 beds')['anchor']}/move/", page="parking")
    for beds in (44, 46):
        team.upload("clinic.md", CLINIC.format(f"Clinic of {beds}", beds, 2))
        assert homes_of(team, f"{beds} beds", "Visitors") == ["parking", "clinic"]
    assert homes_of(team, "90 beds", valid_on="2100-01-01") == ["parking"]


def test_a_merge_does_not_revive_a_move_that_was_overruled(team):
    team.post("pages/clinic/add/", text="Lunch is at noon.")
    split(team, "clinic", "Visits", "Visitors", "beds")
    team.post(f"claims/{team.claim('beds')['anchor']}/move/", page="clinic")
    team.post("pages/visits/merge/", page="parking")
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 3))
    assert homes_of(team, "beds", "Visitors") == ["clinic", "parking"]


def test_what_is_new_in_a_section_that_was_split_off_goes_with_it(team):
    split(team, "clinic", "Visits", "Visitors")
    more = "\nFlowers are welcome.\n\n### Children\n\nPrams stay outside.\n\n## Meals\n\nLunch is at noon.\n"
    team.upload("clinic.md", CLINIC.format("Day Clinic", 42, 3) + more)
    assert homes_of(team, "3 hours", "Flowers", "Prams", "Lunch") == ["visits", "visits", "visits", "clinic"]


def test_a_new_row_goes_with_a_table_that_was_split_off(team):
    table = "\n| City | Meals |\n|---|---|\n| Denver | $60 |\n"
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 2) + table)
    split(team, "clinic", "Rates", "Denver")
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 2) + table + "| Tulsa | $51 |\n\nFlowers are welcome.\n")
    assert homes_of(team, "Tulsa", "Flowers") == ["rates", "clinic"]


def test_the_pages_of_a_long_source_follow_it_and_their_editors(team, monkeypatch):
    for module in (assembly, homes):
        monkeypatch.setattr(module, "MAX_OWN_CLAIMS", 3)

    def manual(title, **sizes):
        sections = (
            f"## {name}\n\n" + "\n\n".join(f"{name} shelf {at} holds {at + 7} boxes." for at in range(size))
            for name, size in sizes.items()
        )
        team.upload("manual.md", "\n\n".join([f"# {title}", *sections]))

    manual("Manual", Attic=3, Barn=2, Cellar=2)
    team.post("pages/manual-cellar/rename/", title="Downstairs")
    manual("Handbook", Attic=3, Barn=2, Cellar=2)
    titles = {"manual": "Handbook", "manual-barn": "Handbook: Barn", "manual-cellar": "Downstairs"}
    assert titles.items() <= pages(team).items() and len(pages(team)) == 5
    manual("Handbook", Attic=1, Barn=2, Byre=1, Cellar=2)
    assert homes_of(team, "Cellar shelf 0", "Barn shelf 0") == ["manual-cellar", "manual"]
    assert leads_to(team, "manual-barn") == "manual"


def test_every_address_of_a_page_leads_to_its_claims(team):
    split(team, "parking", "Bays", "Bays")
    team.post("pages/bays/merge/", page="clinic")
    team.post("pages/clinic/rename/", title="Site")
    browser = team.browser()
    for slug in ("parking", "bays"):
        assert leads_to(team, slug) == "clinic"
        assert team.send("get", f"pages/{slug}/mentions/").headers["Location"] == "/api/v1/pages/clinic/mentions/"
        for tab in ("", "mentions/", "backlinks/", "edit/"):
            assert browser.get(f"/t/{team.slug}/pages/{slug}/{tab}").url == f"/t/{team.slug}/pages/clinic/{tab}"


def merging(team):
    team.post("pages/clinic/merge/", page="parking")


def splitting(team):
    split(team, "clinic", "Visits", "Visitors")


def moving_twice(team):
    splitting(team)
    team.decide_all("approve")
    team.post(f"claims/{team.claim('Visitors')['anchor']}/move/", page="parking")


def retitling(team):
    team.upload("clinic.md", CLINIC.format("Day Clinic", 42, 2))


def retitling_to_a_namesake(team):
    team.upload("clinic.md", CLINIC.format("Parking", 42, 2))


@pytest.mark.parametrize(
    "guard", [{"protected_pages": ["clinic"]}, {"rules": [{"publishes": False, "page": "clinic"}]}]
)
@pytest.mark.parametrize("change", [merging, splitting, moving_twice, retitling, retitling_to_a_namesake])
def test_protection_follows_the_claims(team, guard, change):
    team.call("put", "policy/", **guard)
    change(team)
    assert team.pending()
    team.decide_all("approve")
    assert team.post(f"claims/{team.claim('Visitors')['anchor']}/remove/")["status"] == "pending"
    team.call("put", "policy/", protected_pages=[], rules=[])
    assert not team.claims("Visitors")


def test_a_rule_that_publishes_does_not_spread_to_the_rest_of_a_merged_page(team):
    team.call("put", "policy/", preset="manual", rules=[{"publishes": True, "page": "clinic"}])
    merging(team)
    team.decide_all("approve")
    team.upload("clinic.md", CLINIC.format("Clinic", 44, 2))
    team.upload("parking.md", PARKING.format("Parking") + "\nBikes go in the shed.\n")
    assert team.claims("44 beds") and not team.claims("Bikes")


def test_the_policy_says_which_pages_it_now_covers(team):
    team.call("put", "policy/", protected_pages=["clinic"])
    for change in (splitting, merging):
        change(team)
        team.decide_all("approve")
    policy = team.get("policy/")
    assert policy["protected_pages"] == ["parking"]
    assert policy["followed_pages"] == [{"slug": "parking", "named": "clinic"}, {"slug": "visits", "named": "clinic"}]
    assert team.call("put", "policy/", **policy) == policy
    browser = team.browser()
    screen = browser.get(f"/t/{team.slug}/policy/").text
    assert ">Parking</textarea>" in screen and "Visits</a> has claims from Clinic" in screen
    assert ">protected<" in browser.get(f"/t/{team.slug}/pages/visits/edit/").text
