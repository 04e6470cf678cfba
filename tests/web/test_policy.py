import pytest

from tenants.models import Role
from tests.web.visitor import Visitor

LEAVE = "# Leave\n\nStaff get {} days of leave a year."


@pytest.fixture
def team(new_team):
    team = new_team("balanced")
    team.upload("leave.md", LEAVE.format(25))
    team.upload("leave.md", LEAVE.format(28))
    return team


def test_an_editor_reads_the_policy_but_is_offered_no_change(team):
    screen = Visitor(team, Role.EDITOR).open("policy/")
    assert "Save the policy" not in screen.text
    assert screen.root.xpath("//fieldset[not(@disabled)]") == []


def test_rules_are_drafted_ordered_and_tried_before_they_are_saved(team, owner):
    draft = owner.open("policy/").press("Add a rule").press("Add a rule", **{"rule-0-page": "leave"})
    publishing = {"rule-1-verdict": "publish", "rule-1-kinds": ["supersede", "retract"]}
    trial = draft.press("Dry run", **publishing)
    assert "would publish 0 of the candidates" in trial.text
    trial = trial.press("↓").press("Dry run")
    assert "would publish 1 of the candidates" in trial.text
    assert team.get("policy/")["rules"] == []
    saved = trial.press("Save the policy")
    team.work()
    assert team.pending() == []
    assert (
        saved.follow("Who changed what")
        .texts("timeline")[0]
        .startswith(
            "Added rule 1: Publish supersede or retract candidates.Added rule 2: Hold every candidate on Leave.owner-"
        )
    )


def test_the_form_keeps_every_part_and_never_overwrites_another_admins_change(team, owner):
    late = owner.open("policy/")
    saved = owner.open("policy/").press(
        "Save the policy", preset="manual", protected="Leave", second_editor="on", promote_after=3
    )
    before = team.get("policy/")
    assert (before["preset"], before["protected_pages"], before["promote_after"]) == ("manual", ["leave"], 3)
    assert "Someone has changed the policy" in late.press("Save the policy", preset="automatic").text
    saved.press("Save the policy")
    assert team.get("policy/") == before
