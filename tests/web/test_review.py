import pytest

from tenants.models import Role
from tests.web.visitor import Visitor, text_of

LEAVE = "# Leave\n\nStaff get {} days of leave a year."
OFFICE = "# Office\n\nThe kitchen is upstairs. Bicycles go in the shed. Visitors sign the book."


@pytest.fixture
def team(new_team):
    return new_team("balanced")


def first_changeset(visitor):
    return visitor.open(visitor.open("review/").root.xpath("//li//h2/a/@href")[0])


def contradict(team):
    team.upload("a.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    team.upload("b.md", "# Arriving\n\nAlder Road Clinic has 18 parking spaces for staff.")


def revise(team):
    team.upload("leave.md", LEAVE.format(25))
    team.upload("leave.md", LEAVE.format(28) + " Bicycles go in the shed.")


def test_the_riskiest_changeset_comes_first(team, owner):
    revise(team)
    contradict(team)
    titles = [text_of(title) for title in owner.open("review/").root.xpath("//li//h2")]
    assert titles == ["b.md, revision 1", "leave.md, revision 2"]


def test_a_change_shows_the_old_text_beside_the_new_and_why_it_is_held(team, owner):
    revise(team)
    screen = first_changeset(owner)
    old, new, _ = screen.texts("side")
    assert "25 days of leave a year. Before leave.md" in old
    assert "28 days of leave a year. After leave.md" in new
    assert screen.changes() == (["25"], ["28"])
    assert screen.texts("context")[0] == "Leave Staff get 28 days of leave a year. Bicycles go in the shed."
    assert screen.follow("Leave").url.endswith("/pages/leave/")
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
    last = preview.follow("See all 130 items").follow("Last")
    assert [len(screen.find("item")) for screen in (preview, last)] == [100, 30]
    last.press("Approve ticked", only=last.root.xpath("//input[@name='only']/@value")[-1:])
    assert team.quotes() == ["Crate K129 holds spare parts."]


def test_the_queue_is_filtered_with_counts_and_a_selection_is_decided_at_once(team, owner, monkeypatch):
    monkeypatch.setattr("curation.planning.desk.TURN_SECONDS", 600)  # or a busy machine would leave the second to a job
    revise(team)
    contradict(team)
    team.upload("office.md", "# Office\n\nThe kitchen seats 12 people.")
    team.upload("office.md", "# Office\n\nThe kitchen seats 16 people.")
    queue = owner.open("review/")
    assert text_of(queue.root.get_element_by_id("kinds")) == "every kind 4 contradiction 1 supersede 2 add 1"
    assert "Approving publishes 1 contradiction as a dispute" in queue.text
    assert queue.follow("supersede 2").press("Approve 2").texts("success") == ["Approved 2 candidates."]
    assert [candidate["kind"] for candidate in team.pending()] == ["contradiction"]
    assert "Nothing that waits matches" in owner.open("review/", name="leave").text


def test_a_claim_is_corrected_before_it_is_published(team, owner):
    team.upload("leave.md", LEAVE.format(25), effective_on="2023-01-01")
    team.upload("leave.md", LEAVE.format(280), effective_on="2024-01-01")
    first_changeset(owner).follow("Correct first").press(
        "Approve in these words", text="Staff get 28 days of leave a year."
    )
    assert (team.quotes(), team.pending()) == (["Staff get 28 days of leave a year."], [])
    assert team.quotes(valid_on="2023-06-01") == ["Staff get 25 days of leave a year."]
    assert not any(team.claims("280", as_of=event["created_at"]) for event in team.all("events/"))


def test_a_correction_that_conflicts_leaves_the_claim_waiting(team):
    team.upload("a.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    revise(team)
    before, text = team.pending(), "Alder Road Clinic has 18 parking spaces for staff."
    refusal = team.send("post", f"candidates/{before[0]['id']}/correct/", text=text)
    assert "conflicts with another source" in refusal.json()["detail"]
    assert team.pending() == before


def test_a_rejection_and_an_approval_are_each_undone_from_their_message(team, owner):
    team.upload("leave.md", LEAVE.format(25))
    team.upload("leave.md", LEAVE.format(28))
    first_changeset(owner).press("Reject").press("Undo")
    approved = first_changeset(owner).press("Approve")
    assert team.claims("28 days")
    assert approved.press("Undo").texts("success") == ["Undone. It is back in the queue."]
    assert (team.quotes(), len(team.pending())) == (["Staff get 25 days of leave a year."], 1)


def test_a_changed_value_leads_to_the_sources_that_still_state_the_old_one_and_then_to_a_finding(team, owner):
    team.upload("leave.md", "# Leave\n\nFull-time staff get 25 days of annual leave.")
    reminder = "Remember to book annual leave early: last year many full-time staff did not use their 25 days."
    team.upload("guide.md", f"# Guide\n\n{reminder}")
    team.upload("leave.md", "# Leave\n\nFull-time staff get 28 days of annual leave.")
    screen = first_changeset(owner)
    assert "Remember to book" in owner.open(screen.root.xpath("//li//div/@hx-get")[0]).text
    findings = screen.press("Approve").follow("Findings").follow("old value 1")
    assert "Remember to book" in findings.follow("Open the claim").text
    assert "No open findings" in findings.press("Dismiss").text


def test_a_refusal_reaches_a_script_as_its_cause_alone(team, owner):
    revise(team)
    address = f"/t/{team.slug}/candidates/{team.pending()[0]['id']}/decide/"
    response = owner.client.post(address, {"verdict": "approve-ticked"}, headers={"HX-Request": "true"})
    assert (response.status_code, response.content) == (422, b"Tick at least one item first.")
