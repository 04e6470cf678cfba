import pytest

OFFICE = "# Office\n\nThe kitchen is upstairs. Bicycles go in the shed."


@pytest.fixture(autouse=True)
def pages(team):
    team.upload("office.md", OFFICE)
    team.upload("garden.md", "# Garden\n\nThe gate is locked at night.")


def homes(team):
    return {claim["citations"][0]["quote"]: claim["page"] for claim in team.claims()}


def claim_form(owner):
    return owner.open("pages/office/").citation(2).follow("Propose a correction")


def test_a_claim_is_added_under_a_heading(owner):
    page = (
        owner.open("pages/office/")
        .follow("Edit")
        .press("Propose the claim", text="Post arrives at noon.", section="Daily › Post")
    )
    assert page.texts("prose")[0].endswith("Daily Post Post arrives at noon. 3Show the evidence")


def test_a_correction_waits_under_the_balanced_policy_and_shows_its_difference(team, owner):
    team.policy("balanced")
    proposal = claim_form(owner).press("Propose the correction", text="Bicycles go in the garage.")
    assert (proposal.changes(), bool(team.claims("shed"))) == ((["shed"], ["garage"]), True)
    proposal.press("Approve")
    assert team.claim("Bicycles")["text"] == "Bicycles go in the garage."


def test_a_claim_is_moved_to_a_page_that_is_named_by_its_title(team, owner):
    assert claim_form(owner).press("Propose the move", page="Attic").texts("error") == [
        "There is no page called 'Attic'."
    ]
    assert owner.open("search/titles/", page="gar").root.xpath("//option/@value") == ["Garden"]
    claim_form(owner).press("Propose the move", page="GARDEN")
    assert homes(team)["Bicycles go in the shed."] == "garden"


def test_a_removed_claim_keeps_its_link(team, owner):
    assert "not in force today" in claim_form(owner).press("Propose its removal").text
    assert team.claims("Bicycles") == []


def test_a_page_is_renamed_split_and_merged(team, owner):
    form = owner.open("pages/office/edit/").press("Propose the title", title="Head office").follow("Edit")
    assert "Tick at least one" in form.press("Propose the split", title="Cycling").text
    form.press("Propose the split", title="Cycling", claims=[team.claim("Bicycles")["anchor"]])
    assert team.titles() == ["Cycling", "Garden", "Head office"]
    assert "Bicycles" in owner.open("pages/cycling/edit/").press("Propose the merge", page="Garden").text
    assert team.titles() == ["Garden", "Head office"]


@pytest.mark.parametrize(("second_editor", "standing"), [(False, 1), (True, 2)])
def test_a_published_dispute_is_settled_unless_that_needs_a_second_editor(team, owner, second_editor, standing):
    team.upload("a.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    team.upload("b.md", "# Arriving\n\nAlder Road Clinic has 18 parking spaces for staff.")
    team.call("put", "policy/", preset="balanced", second_editor=second_editor)
    screen = owner.open("pages/parking/").citation(1).follow("Settle the dispute").press("Take the other")
    assert (len(team.claims("parking")), bool(team.claims("18 parking"))) == (standing, True)
    assert ("another editor must approve" in screen.text) == second_editor


def test_an_answer_is_filed_as_a_page(owner):
    page = owner.open().press("Ask", question="Where do bicycles go?").press("File as a page")
    assert page.texts("prose")[0].startswith("Where do bicycles go? Bicycles go in the shed.")
