import pytest

from tenants.models import Role
from tests.web.visitor import Visitor, text_of

LEAVE = "# Leave\n\nStaff get {} days of leave a year."
OFFICE = "# Office\n\nThe kitchen is upstairs. Bicycles go in the shed. Visitors sign the book."


@pytest.fixture
def team(new_team):
    return new_team("balanced")


def first_changeset(visitor):
    return visitor.open(visitor.open("review/").root.xpath("//section/h2/a/@href")[0])


def contradict(team):
    team.upload("a.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    team.upload("b.md", "# Arriving\n\nAlder Road Clinic has 18 parking spaces for staff.")


def revise(team):
    team.upload("leave.md", LEAVE.format(25))
    team.upload("leave.md", LEAVE.format(28) + " Bicycles go in the shed.")


def test_the_riskiest_changeset_comes_first(team, owner):
    revise(team)
    contradict(team)
    titles = [text_of(title) for title in owner.open("review/").root.xpath("//section/h2")]
    assert titles == ["b.md, revision 1", "leave.md, revision 2"]


def test_a_change_shows_the_old_text_beside_the_new_and_why_it_is_held(team, owner):
    revise(team)
    screen = first_changeset(owner)
    old, new, _ = screen.texts("side")
    assert "25 days of leave a year. Before leave.md" in old
    assert "28 days of leave a year. After leave.md" in new
    assert "Held: It changes, removes or contradicts what is published." in screen.text


@pytest.mark.parametrize(
    ("button", "quotes"),
    [
        ("Approve the changeset", ["Bicycles go in the shed.", "Staff get 28 days of leave a year."]),
        ("Reject the changeset", ["Staff get 25 days of leave a year."]),
    ],
)
def test_a_changeset_is_decided_whole_with_a_reason(team, owner, button, quotes):
    revise(team)
    screen = first_changeset(owner)
    screen.press(button, reason="Checked against the contract.")
    assert team.quotes() == quotes
    assert owner.open(screen.url).text.count("Checked against the contract.") == 2


@pytest.mark.parametrize(
    ("button", "standing"),
    [
        ("Keep the published claim", {"a.md": []}),
        ("Replace it", {"b.md": []}),
        ("Both are true", {"a.md": [], "b.md": []}),
        ("Publish as a dispute", {"a.md": ["disputed"], "b.md": ["disputed"]}),
    ],
)
def test_a_contradiction_is_resolved_in_one_of_four_ways(team, owner, button, standing):
    contradict(team)
    screen = first_changeset(owner)
    assert "14 parking spaces for staff. Published a.md" in screen.texts("old")[0]
    screen.press(button)
    assert {claim["citations"][0]["source"]: claim["flags"] for claim in team.claims()} == standing


def test_ticked_items_are_decided_and_the_rest_still_wait(team, owner):
    team.policy("manual")
    team.upload("office.md", OFFICE)
    screen = first_changeset(owner).press("Approve ticked")
    assert screen.texts("error") == ["Tick at least one item first."]
    screen = screen.press("Approve ticked", only=[1]).press("Reject ticked", only=[0])
    assert team.quotes() == ["Bicycles go in the shed."]
    (waiting,) = screen.texts("item")
    assert "Visitors sign the book." in waiting


def test_whoever_decides_second_is_told_who_was_first(team, owner):
    contradict(team)
    late = first_changeset(Visitor(team, Role.EDITOR))
    first_changeset(owner).press("Reject")
    assert late.press("Replace it").texts("error")[0].startswith("This candidate was already rejected by owner-")
    assert team.quotes() == ["Alder Road Clinic has 14 parking spaces for staff."]


def test_approving_a_changeset_never_decides_candidates_that_were_not_shown(team, owner):
    team.upload("leave.md", LEAVE.format(25))
    team.upload("leave.md", LEAVE.format(28) + " Alder Road Clinic has 18 parking spaces for staff.")
    seen = first_changeset(owner)
    team.upload("a.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    screen = seen.press("Approve the changeset")
    assert "has changed since you opened it" in screen.texts("error")[0]
    assert screen.texts("contradiction") == ["contradiction"]


def test_a_large_candidate_is_paged_and_its_later_items_can_be_ticked(team, owner):
    team.policy("manual")
    team.upload("stock.md", "# Stock\n\n" + "\n\n".join(f"Crate K{n} holds spare parts." for n in range(130)))
    preview = first_changeset(owner)
    last = preview.follow("See all 130 items").follow("Next")
    assert [len(screen.find("item")) for screen in (preview, last)] == [10, 30]
    last.press("Approve ticked", only=last.root.xpath("//input[@name='only']/@value")[-1:])
    assert team.quotes() == ["Crate K129 holds spare parts."]


def test_only_an_admin_is_offered_the_policy(team):
    assert "Set the policy" not in Visitor(team, Role.EDITOR).open("review/").text
    Visitor(team, Role.ADMIN).open("review/").press("Set the policy", preset="manual")
    assert team.get("policy/")["preset"] == "manual"
