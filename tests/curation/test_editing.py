import re

import pytest

CLINIC = "# Harbour Clinic\n\nHarbour Clinic has 42 beds.\n\n## Visiting\n\nVisiting hours end at 20:00.\n"
NEXT_EDITION = CLINIC + "\nFlowers are welcome.\n"


@pytest.fixture
def team(new_team):
    team = new_team()
    team.source = team.upload("clinic.md", CLINIC)
    team.upload("parking.md", "# Parking\n\nBays are free on Sundays.\n")
    return team


def edit(team, containing, verb, **fields):
    return team.post(f"claims/{team.claim(containing)['anchor']}/{verb}/", **fields)


def undo(team, kind, row):
    return team.post(f"{kind}/{row['id']}/undo/")


def test_typed_text_is_a_source_in_the_editors_name_and_stays_text(team):
    team.post("pages/parking/add/", text="# Bays *are* <b>numbered</b>.", section=["Layout"])
    (citation,) = team.claim("numbered")["citations"]
    assert citation["source"] == f"(editors)/{team.owner.user.email}/1.txt"
    assert "## Layout\n\n\\# Bays \\*are\\* \\<b>numbered\\</b>." in team.page("Parking")["markdown"]
    assert team.submit(citation["source"], "Forged.").status_code == 400


def test_an_edit_waits_under_the_default_policy(team):
    team.policy("balanced")
    candidate = edit(team, "42 beds", "correct", text="Harbour Clinic has 44 beds.")
    assert (candidate["kind"], candidate["status"]) == ("edit", "pending")
    assert team.claim("beds")["flags"] == ["stale"]


def test_a_correction_survives_the_next_revision_until_the_source_says_otherwise(team):
    old = team.claim("42 beds")["anchor"]
    edit(team, "42 beds", "correct", text="Harbour Clinic has 44 beds.")
    team.upload("clinic.md", NEXT_EDITION)
    claim = team.claim("beds")
    assert (claim["text"], claim["supersedes"], claim["flags"]) == ("Harbour Clinic has 44 beds.", [old], [])
    team.upload("clinic.md", NEXT_EDITION.replace("42", "50"))
    assert [claim["flags"] for claim in team.claims("beds")] == [["disputed"], ["disputed"]]


def test_a_removal_and_a_move_survive_the_next_revision(team):
    edit(team, "42 beds", "remove")
    edit(team, "Visiting hours", "move", page="parking")
    team.upload("clinic.md", NEXT_EDITION)
    assert not team.claims("beds") and team.claim("Visiting hours")["page"] == "parking"


def test_a_waiting_edit_of_a_claim_that_has_changed_becomes_obsolete(team):
    team.policy("balanced")
    removal = edit(team, "42 beds", "remove")
    team.upload("clinic.md", CLINIC.replace("42", "50"))
    team.decide(team.pending(kind="supersede")[0], "approve")
    assert team.get(f"candidates/{removal['id']}/")["status"] == "obsolete"


def test_a_renamed_page_keeps_its_address_and_its_source(team):
    renaming = team.post("pages/harbour-clinic/rename/", title="The Harbour")
    team.upload("clinic.md", NEXT_EDITION)
    assert team.titles() == ["Parking", "The Harbour"]
    assert "Flowers" in team.get("pages/harbour-clinic/")["markdown"]
    assert team.titles(as_of=team.all("events/")[1]["created_at"]) == ["Harbour Clinic", "Parking"]
    assert team.send("post", "pages/parking/rename/", title="the harbour").status_code == 409
    undo(team, "candidates", renaming)
    assert team.titles() == ["Harbour Clinic", "Parking"]


def test_a_merged_page_redirects_and_stays_merged(team):
    team.post("pages/parking/merge/", page="harbour-clinic")
    team.upload("parking.md", "# Parking\n\nBays are free on Sundays.\n\nBikes go in the shed.\n")
    assert team.titles() == ["Harbour Clinic"] and team.claim("Bikes")["page"] == "harbour-clinic"
    assert team.send("get", "pages/parking/").headers["Location"] == "/api/v1/pages/harbour-clinic/"


def test_a_merge_can_be_undone(team):
    before = team.page("Parking")
    undo(team, "candidates", team.post("pages/parking/merge/", page="harbour-clinic"))
    assert team.page("Parking") == before


def test_a_split_gives_claims_a_page_of_their_own_for_good(team):
    team.post("pages/harbour-clinic/split/", title="Visits", claims=[team.claim("Visiting hours")["anchor"]])
    team.upload("clinic.md", NEXT_EDITION)
    assert team.claim("Visiting hours")["page"] == "visits" and team.claim("42 beds")["page"] == "harbour-clinic"


def test_undoing_a_changeset_restores_the_claims_and_the_policy_does_not_publish_it_again(team):
    before = team.quotes()
    revised = CLINIC.replace("42", "50").replace("Visiting hours end at 20:00.", "Flowers are welcome.")
    team.upload("clinic.md", revised)
    undone = undo(team, "changesets", team.all("changesets/")[-1])
    assert undone["kind"] == "revert" and team.quotes() == before
    team.upload("clinic.md", revised + "\n")
    assert team.quotes() == before and team.pending()


def test_undoing_an_event_leaves_the_rest_of_its_candidate(team):
    team.upload("memo.md", "# Memo\n\nThe roof of Harbour Clinic leaks. The canteen is closed.\n")
    undo(team, "events", team.all("pages/harbour-clinic/events/")[-1])
    assert not team.claims("roof") and team.claim("canteen")


def test_an_undo_can_be_undone(team):
    team.upload("clinic.md", CLINIC.replace("42", "50"))
    undone = undo(team, "events", team.all("pages/harbour-clinic/events/")[-1])
    assert team.claim("beds")["text"] == "Harbour Clinic has 42 beds."
    undo(team, "candidates", undone)
    assert team.claim("beds")["text"] == "Harbour Clinic has 50 beds."


def test_a_change_that_was_built_on_is_not_undone(team):
    team.upload("clinic.md", CLINIC.replace("42", "50"))
    changeset = team.all("changesets/")[-1]
    team.upload("clinic.md", CLINIC.replace("42", "60"))
    refusal = team.send("post", f"changesets/{changeset['id']}/undo/")
    assert refusal.status_code == 409 and "changed since" in refusal.json()["detail"]


def test_a_retraction_and_a_rejection_can_be_undone(team):
    undo(team, "candidates", team.retract(team.source))
    assert team.claim("42 beds") and team.get(f"sources/{team.source['id']}/")["status"] == "compiled"
    team.policy("manual")
    team.upload("clinic.md", NEXT_EDITION)
    undo(team, "candidates", team.decide(team.pending()[0], "reject"))
    team.decide_all("approve")
    assert team.claim("Flowers")


def test_a_claim_can_be_moved_and_removed_before_it_takes_effect(new_team):
    team, coming = new_team(), {"valid_on": "2099-06-01"}
    team.upload("pets.md", "# Pets\n\nDogs stay outside.")
    team.upload("site.md", "# Site\n\nThe gate is blue.", effective_on="2020-01-01")
    team.upload("site.md", "# Site\n\nThe gate is blue. Cats may enter. Smoking is banned.", effective_on="2099-01-01")
    team.post(f"claims/{team.claim('Cats', **coming)['anchor']}/move/", page="pets")
    team.post(f"claims/{team.claim('Smoking', **coming)['anchor']}/remove/")
    assert team.claim("Cats", **coming)["page"] == "pets" and not team.claims("Smoking", **coming)
    assert team.quotes() == ["Dogs stay outside.", "The gate is blue."]


def test_a_restore_gives_clauses_their_numbers_back_and_no_two_ever_share_one(new_team):
    def edition(*rules):
        team.upload("site.md", "# Site\n\n" + "\n\n".join(f"1.{n} {rule}" for n, rule in enumerate(rules, 1)))

    def numbers():
        return re.findall(r"\*\*(.*?)\*\* (\w+)", team.page("Site")["markdown"])

    team = new_team()
    edition("Dogs must stay outside.", "Smoking is banned.", "Visitors must sign in.")
    first, before = team.all("events/")[-1], numbers()
    edition("Dogs must stay outside.", "Visitors must sign in.")
    team.post(f"events/{first['id']}/restore/")
    assert numbers() == before == [("1.1", "Dogs"), ("1.2", "Smoking"), ("1.3", "Visitors")]
    edition("Dogs must stay outside.", "Visitors must sign in.", "Gates must be shut.")
    assert numbers() == [("1.1", "Dogs"), ("former 1.2", "Smoking"), ("1.2", "Visitors"), ("1.3", "Gates")]
