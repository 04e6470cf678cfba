"""Undo returns things to how they were, and what was undone says so."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.curation.histories.undoing import state_of
from tests.web.visitor import Visitor

HOTELS = "# Travel\n\nBook early. The hotel limit is ${} a night.\n"


def undo(team, candidate):
    proposal = team.decide(candidate, "undo")
    return team.decide(proposal, "approve") if proposal["status"] == "pending" else proposal


def correct(team, old, new):
    anchor = team.claim(f"${old}")["anchor"]
    return team.post(f"claims/{anchor}/correct/", text=f"The hotel limit is ${new} a night.")


def limits(team):
    return sorted((claim["text"].split()[-3], *claim["flags"]) for claim in team.claims("limit"))


@pytest.fixture
def team(new_team):
    team = new_team()
    team.upload("travel.md", HOTELS.format(150))
    return team


@pytest.mark.parametrize("first, second, left", [("keep", "replace", "$200"), ("replace", "keep", "$150")])
def test_an_undone_resolution_waits_again_and_another_can_be_chosen(team, first, second, left):
    team.policy("balanced")
    team.upload("other.md", HOTELS.format(200))
    before = state_of(team)
    undo(team, team.decide(team.pending()[0], "approve", resolution=first))
    assert state_of(team) == before
    team.decide_all("approve", resolution=second)
    assert limits(team) == [(left,)]


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_no_policy_publishes_what_an_undo_returned(team, verdict):
    team.policy("balanced")
    team.upload("travel.md", HOTELS.format(175))
    before = state_of(team)
    undo(team, team.decide(team.pending()[0], verdict))
    assert state_of(team) == before
    team.policy("automatic")
    team.upload("travel.md", HOTELS.format(175) + "\nTravel light.\n")
    assert limits(team) == [("$150", "stale")]
    assert any("was undone" in candidate["reason"] for candidate in team.pending())
    team.decide_all("approve")
    assert limits(team) == [("$175",)]


def test_what_was_undone_says_so_everywhere(team):
    team.policy("balanced")
    team.upload("travel.md", HOTELS.format(175))
    approved = team.decide(team.pending()[0], "approve")
    anchor, event = team.claim("$175")["anchor"], team.all("events/")[-1]
    undone = undo(team, approved)
    assert team.get(f"candidates/{approved['id']}/")["undone_by"] == undone["id"]
    marks = [step["candidate"]["undone_by"] for step in team.all("pages/travel/timeline/")]
    assert marks == [None, undone["id"], None]
    versions = team.get(f"claims/{anchor}/lineage/")["versions"]
    assert [version["is_undone"] for version in versions if "$175" in version["text"]] == [True]
    assert "undone by" in str(team.get("audit/"))
    owner = Visitor(team)
    for path in ("log/", f"log/{event['sequence']}/", "pages/travel/history/", "review/decided/", f"claims/{anchor}/"):
        assert "undone by" in owner.open(path).text, path
    assert team.send("post", f"candidates/{approved['id']}/undo/").status_code == 409


def test_the_feed_and_the_exports_say_what_was_undone_and_the_chain_stays(team):
    def marks(path):
        return [(event["undone_by"], event["undoes"]) for event in team.all(path)]

    def vault_log(**clocks):
        return ZipFile(BytesIO(b"".join(team.send("get", "vault/", **clocks)))).read("log.md").decode()

    correction, before = correct(team, 150, 160), team.all("feed/")
    undone = undo(team, correction)
    for path in ("events/", "feed/", "pages/travel/events/"):
        assert marks(path) == [(None, []), (undone["id"], []), (None, [correction["id"]])]
    assert team.get(f"events/{before[1]['id']}/") == before[1] | {"undone_by": undone["id"]}
    assert ["undone by owner" in line for line in vault_log().splitlines() if "Travel" in line] == [False, True, False]
    assert "undone" not in vault_log(as_of=before[1]["created_at"])
    sheet = team.browser().get(f"/t/{team.slug}/report/csv/").text
    assert ["undone by owner" in row for row in sheet.splitlines() if "$160" in row] == [True, False]
    again = undo(team, undone)
    assert marks("feed/")[1:] == [(None, []), (again["id"], [correction["id"]]), (None, [undone["id"]])]


def test_a_correction_that_never_waited_is_undone_without_a_trace_and_can_be_made_again(team):
    before = state_of(team)
    undone = undo(team, correct(team, 150, 160))
    assert state_of(team) == before
    undo(team, undone)
    assert (limits(team), team.pending()) == ([("$160",)], [])


def test_an_undone_approval_of_a_correction_waits_again(team):
    team.policy("balanced")
    correction = correct(team, 150, 160)
    before = state_of(team)
    undo(team, team.decide(correction, "approve"))
    assert state_of(team) == before
    team.decide_all("approve")
    assert limits(team) == [("$160",)]


def test_corrections_are_undone_latest_first_even_after_an_edition_that_says_the_same(team):
    first, second = correct(team, 150, 160), correct(team, 160, 170)
    team.upload("travel.md", HOTELS.format(150) + "\nTravel light.\n")
    assert "Undo that first" in team.send("post", f"candidates/{first['id']}/undo/").json()["detail"]
    undo(team, second)
    assert limits(team) == [("$160",)]
    undo(team, first)
    assert (limits(team), team.pending()) == ([("$150",)], [])


def test_undoing_an_edition_that_replaced_a_correction_brings_the_correction_back(team):
    correct(team, 150, 160)
    team.policy("balanced")
    team.upload("travel.md", HOTELS.format(200))
    before = state_of(team)
    undo(team, team.decide(team.pending()[0], "approve", resolution="replace"))
    assert state_of(team) == before and limits(team) == [("$160", "disputed")]


def test_an_undone_restore_waits_again(team):
    first = team.all("events/")[0]
    team.upload("travel.md", HOTELS.format(175))
    team.policy("balanced")
    restore = team.post(f"events/{first['id']}/restore/")
    undo(team, team.decide(restore, "approve"))
    assert limits(team) == [("$175",)]
    team.decide_all("approve")
    assert limits(team) == [("$150",)]


@pytest.mark.parametrize("proposal", ["edition", "correction"])
def test_an_approval_in_other_words_is_undone_as_one(team, proposal):
    team.policy("balanced")
    if proposal == "edition":
        team.upload("travel.md", HOTELS.format(175))
    else:
        correct(team, 150, 175)
    before = state_of(team)
    undo(team, team.decide(team.pending()[0], "correct", text="The hotel limit is $180 a night."))
    assert state_of(team) == before


def test_a_proposed_resolution_is_applied_as_proposed_in_bulk_and_the_counts_are_true(team):
    team.upload("other.md", HOTELS.format(200))
    team.call("put", "policy/", preset="balanced", second_editor=True)
    old, new = (team.claim(value)["anchor"] for value in ("$150", "$200"))
    proposal = team.post(f"claims/{old}/resolve/", other=new, resolution="replace")
    second = Visitor(team, "editor")
    second.open("pages/travel/edit/").press("Propose the claim", text="Keep the bill.")
    assert second.open("review/").press("Approve 1").texts("success") == ["Approved 1 candidate. 1 still waits."]
    team.work()
    assert limits(team) == [("$200",)] and team.get(f"candidates/{proposal['id']}/")["resolution"] == "replace"


@pytest.mark.parametrize("name", ["travel.md", "again/travel.md"])
def test_a_retracted_file_that_is_uploaded_again_waits_and_its_card_says_why(team, name):
    team.retract(team.all("sources/")[0])
    team.upload(name, HOTELS.format(150))
    (waiting,) = team.pending()
    assert not team.claims() and "had been retracted" in Visitor(team).open(f"candidates/{waiting['id']}/").text
    team.decide(waiting, "approve")
    team.upload(name, HOTELS.format(175))
    assert limits(team) == [("$175",)]


def test_a_retracted_search_only_source_comes_back_only_when_its_retraction_is_undone(team):
    text, question = "# Gym\n\nThe gym opens at 6.\n", "When does the gym open?"
    retraction = team.retract(team.upload("gym.md", text, compile="false"))
    source = team.upload("gym.md", text, compile="false")
    assert source["status"] == "retracted" and "had been retracted" in source["revisions"][-1]["notes"][0]
    assert "opens at 6" not in team.ask(question)["answer"]
    undo(team, retraction)
    assert "opens at 6" in team.ask(question)["answer"]
