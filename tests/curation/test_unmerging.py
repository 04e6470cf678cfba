"""Merges, splits and titles can be taken back, whatever editions have come since."""

import pytest

from tests.curation.test_page_edits import CLINIC, homes_of, split
from tests.curation.test_retitling import PARKING, leads_to, pages


@pytest.fixture
def team(new_team):
    team = new_team()
    team.source = team.upload("clinic.md", CLINIC.format("Clinic", 42, 2))
    team.upload("parking.md", PARKING.format("Parking"))
    return team


def merge(team, slug, into):
    return team.post(f"pages/{slug}/merge/", page=into)


def undo(team, candidate):
    return team.post(f"candidates/{candidate['id']}/undo/")


def test_a_merge_comes_apart_after_later_editions_of_both_sources(team):
    merged = merge(team, "clinic", "parking")
    team.upload("clinic.md", CLINIC.format("Day Clinic", 44, 2) + "\nFlowers are welcome.\n")
    team.upload("parking.md", PARKING.format("Car parks") + "\nBikes go in the shed.\n")
    team.upload("annex.md", "# Clinic\n\nThe annex opens at noon.\n")
    team.post("pages/parking/add/", text="Vans use the rear gate.")
    team.post(f"claims/{team.claim('Visitors')['anchor']}/correct/", text="Visitors may stay for 3 hours.")
    undo(team, merged)
    assert homes_of(team, "annex", "Bays", "Bikes", "Vans") == ["clinic", "parking", "parking", "parking"]
    assert homes_of(team, "44 beds", "Flowers", "3 hours") == ["day-clinic"] * 3
    assert not team.pending()


def test_merges_come_apart_in_any_order_and_can_be_made_again(team):
    team.upload("gym.md", "# Gym\n\nTowels are provided.\n")
    first, second = merge(team, "clinic", "parking"), merge(team, "parking", "gym")
    team.upload("clinic.md", CLINIC.format("Clinic", 44, 2))
    undone = undo(team, first)
    assert homes_of(team, "44 beds", "Bays") == ["clinic", "gym"]
    team.upload("clinic.md", CLINIC.format("Clinic", 44, 2) + "\nFlowers are welcome.\n")
    undo(team, undone)
    assert pages(team) == {"gym": "Gym"}
    undo(team, first)
    undo(team, second)
    assert homes_of(team, "44 beds", "Flowers", "Bays", "Towels") == ["clinic", "clinic", "parking", "gym"]


def test_a_page_that_was_split_off_and_merged_back_gets_its_section_again(team):
    split(team, "clinic", "Visits", "Visitors")
    merged = merge(team, "visits", "clinic")
    team.upload("clinic.md", CLINIC.format("Clinic", 44, 3) + "\nFlowers are welcome.\n")
    undo(team, merged)
    assert homes_of(team, "44 beds", "3 hours", "Flowers") == ["clinic", "visits", "visits"]


def test_a_page_gives_back_the_title_that_it_took_from_one_that_it_absorbed(team):
    merged = merge(team, "clinic", "parking")
    team.post("pages/parking/rename/", title="Clinic")
    undo(team, merged)
    assert pages(team) == {"clinic": "Clinic", "parking": "Parking"}


def test_a_source_that_was_out_while_its_page_was_merged_returns_to_that_page(team):
    merged = merge(team, "clinic", "parking")
    team.retract(team.source)
    undo(team, merged)
    team.upload("clinic.md", CLINIC.format("Clinic", 44, 3))
    team.decide_all("approve")
    assert homes_of(team, "44 beds") == ["clinic"]


def test_taking_claims_out_of_a_protected_page_waits(team):
    team.upload("gym.md", "# Gym\n\nTowels are provided.\n")
    merged = merge(team, "clinic", "parking")
    merge(team, "parking", "gym")
    team.call("put", "policy/", protected_pages=["gym"])
    assert undo(team, merged)["status"] == "pending"


def test_a_merged_page_that_is_restored_keeps_its_source(team):
    (first,) = team.all("pages/clinic/events/")
    merge(team, "clinic", "parking")
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 2) + "\nPrams stay outside.\n")
    team.post(f"events/{first['id']}/restore/")
    assert not team.claims("Prams")
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 2) + "\nFlowers are welcome.\n")
    assert homes_of(team, "42 beds", "Flowers") == ["clinic", "clinic"]


def test_undoing_a_split_takes_along_what_has_followed_it(team):
    parted = split(team, "clinic", "Visits", "Visitors")
    team.upload("clinic.md", CLINIC.format("Clinic", 42, 3) + "\nFlowers are welcome.\n")
    undo(team, parted)
    assert homes_of(team, "3 hours", "Flowers") == ["clinic", "clinic"] and leads_to(team, "visits") == "clinic"


def test_a_title_that_is_undone_waits_for_an_editor(team):
    team.upload("clinic.md", CLINIC.format("Day Clinic", 42, 2))
    latest = max(team.all("pages/clinic/events/"), key=lambda event: event["sequence"])
    team.post(f"events/{latest['id']}/undo/")
    assert pages(team)["clinic"] == "Clinic"
    assert "New title: Day Clinic" in [each["summary"] for each in team.pending()]
    team.decide_all("approve")
    assert pages(team)["clinic"] == "Day Clinic"


def test_undoing_a_rename_gives_each_day_the_title_of_its_edition(team):
    team.upload("clinic.md", CLINIC.format("Clinic of 2099", 42, 2), effective_on="2099-01-01")
    renamed = team.post("pages/clinic/rename/", title="The Harbour")
    team.upload("clinic.md", CLINIC.format("Day Clinic", 44, 2))
    undo(team, renamed)
    assert [pages(team, **day)["clinic"] for day in ({}, {"valid_on": "2100-01-01"})] == [
        "Day Clinic",
        "Clinic of 2099",
    ]
