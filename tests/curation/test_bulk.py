import pytest

from tests.web.visitor import Visitor

SPACES = "# {}\n\nAlder Road Clinic has {} parking spaces for staff."


@pytest.fixture
def team(new_team):
    return new_team("manual")


def upload_crates(team, count, holding="spare parts"):
    for n in range(count):
        team.submit(f"crate-{n}.md", f"# Crate K{n}\n\nCrate K{n} holds {holding}.")
    team.work()


def test_a_whole_import_is_approved_in_steps_and_other_imports_still_wait(team, monkeypatch):
    monkeypatch.setattr("curation.review.bulk.STEP", 2)
    upload_crates(team, 5)
    team.upload("crate-0.md", "# Crate K0\n\nCrate K0 holds rope.", effective_on="2090-01-01")
    *first, second = [changeset["batch"] for changeset in team.all("changesets/")]
    assert set(first) == {first[0]} != {second}
    started = team.post("candidates/decide/", verdict="approve", batch=first[0], reason="Checked on paper.")
    assert (started["decided"], len(started["changesets"]), len(team.claims("spare parts"))) == (2, 3, 5)
    assert {candidate["reason"] for candidate in team.all("candidates/", status="approved")} == {"Checked on paper."}
    assert team.pending()
    assert team.claims("rope", valid_on="2091-01-01") == []


def test_a_rejected_selection_is_not_proposed_again(team):
    upload_crates(team, 2)
    team.post("candidates/decide/", verdict="reject", name="CRATE-1")
    team.policy("automatic")
    assert team.quotes() == ["Crate K0 holds spare parts."]


def test_a_conflict_that_comes_to_light_on_the_way_is_left_for_an_editor(team):
    team.upload("a.md", SPACES.format("Parking", 14))
    team.upload("b.md", SPACES.format("Arriving", 18) + " Visitors sign the book.")
    team.post("candidates/decide/", verdict="approve")
    assert [candidate["kind"] for candidate in team.pending()] == ["contradiction"]
    assert team.claims("Visitors sign")


def test_nothing_is_decided_if_the_selection_has_grown_since_it_was_seen(team):
    upload_crates(team, 2)
    response = team.send("post", "candidates/decide/", verdict="approve", newest=team.pending()[0]["id"])
    assert (response.status_code, len(team.pending())) == (409, 2)


@pytest.mark.parametrize(("button", "name"), [("Approve it everywhere", "Birch"), ("Reject it everywhere", "Alder")])
def test_a_substitution_across_an_import_is_one_decision_and_takes_no_other_change_along(team, button, name):
    text = "# Crate K{0}\n\nCrate K{0} is sealed by {1} staff. Crate K{0} weighs {2} kg."
    for n in range(3):
        team.upload(f"{n}.md", text.format(n, "Alder", 10 + n))
    team.decide_all("approve")
    for n in range(3):
        team.upload(f"{n}.md", text.format(n, "Birch", 20 + n))
    (shared,) = team.get("candidates/substitutions/")
    assert (shared["words"], len(shared["candidates"])) == ("“Alder” → “Birch”", 3)
    Visitor(team).open("review/").follow("“Alder” → “Birch” 3").press(button)
    team.work()
    assert len(team.claims(name)) == len(team.claims("sealed")) == len(team.claims("weighs 1")) == 3
    assert ["weighs" in candidate["summary"] for candidate in team.pending(kind="supersede")] == [True] * 3
