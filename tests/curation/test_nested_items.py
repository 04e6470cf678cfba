"""What an editor does to an item reaches the items under it, whose text repeats its words."""

import pytest

from tests.curation.test_corrections import correct

STAYS = """# Stays

- {}
  - Ask Harbour Clinic for approval
  - Keep every receipt
    - including tips
- Day trips need no approval.
"""
LONG = "For stays of over 5 nights:"


def texts(team, **clocks):
    return " | ".join(claim["text"] for claim in team.claims(**clocks))


@pytest.mark.parametrize("parent", [LONG, "Stays of over 5 nights", "Hotels cost more. For stays of over 5 nights:"])
def test_the_items_under_a_corrected_item_read_as_if_the_source_had_said_it(new_team, parent):
    team, plain = new_team(), new_team()
    for each, said in ((team, parent), (plain, parent.replace("5", "7"))):
        each.upload("clinic.md", "# Harbour Clinic\n\nThe doors open at noon.")
        each.upload("stays.md", STAYS.format(said))
    before, then = texts(team), team.all("events/")[-1]["created_at"]
    (anchor,) = [claim["anchor"] for claim in team.claims() if claim["citations"][0]["quote"] == parent]
    correction = team.post(f"claims/{anchor}/correct/", text=parent.replace("5", "7"))
    assert correction["summary"] == f"Correct a claim on Stays, to: {parent.replace('5', '7')}"
    for edition in (STAYS, STAYS + "\nTravel light.\n"):
        team.upload("stays.md", edition.format(parent))
        for words in ("Harbour Clinic for", "tips"):
            assert [team.claim(words)[key] for key in ("text", "context")] == [
                plain.claim(words)[key] for key in ("text", "context")
            ]
    answer = team.ask("Must I keep every receipt?")["answer"]
    for shown in (answer, team.all("pages/harbour-clinic/events/")[-1]["markdown"]):
        assert shown.count("7 nights") == 1 and "5 nights" not in shown
    assert texts(team, as_of=then) == before
    team.decide(correction, "undo")
    assert "7 nights" not in texts(team) + team.all("pages/harbour-clinic/events/")[-1]["markdown"]


def test_a_corrected_item_under_a_corrected_item_has_both_corrections_until_one_is_erased(team):
    team.upload("clinic.md", "# Harbour Clinic\n\nThe doors open at noon.")
    team.upload("stays.md", STAYS.format(LONG))
    team.post(f"claims/{team.claims('5 nights')[0]['anchor']}/correct/", text="For stays of over a fortnight:")
    correct(team, "tips", team.claim("tips")["text"].replace("tips", "tolls"))
    assert team.claim("tolls")["text"].endswith("For stays of over a fortnight: Keep every receipt: including tolls")
    source = next(each for each in team.all("sources/") if each["name"].endswith("/1.txt"))
    team.post(f"sources/{source['id']}/erase/", confirm=source["name"])
    assert "fortnight" not in texts(team) + str(team.all("feed/"))


def test_the_items_under_a_removed_item_leave_with_it_and_return_with_it(team):
    team.upload("stays.md", STAYS.format(LONG))
    before = team.quotes()
    removal = team.post(f"claims/{team.claims('5 nights')[0]['anchor']}/remove/")
    assert removal["summary"].startswith("Remove, with 3 claims under it")
    assert team.quotes() == ["Day trips need no approval."]
    team.decide(removal, "undo")
    assert team.quotes() == before
