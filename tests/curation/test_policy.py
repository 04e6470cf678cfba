import pytest
from django.test import Client

from tenants import actions
from tenants.models import Role

LEAVE = "# Leave\n\nStaff get {} days of leave a year."
PARKING = "# Parking\n\nThe car park closes after {} hours."


@pytest.fixture
def team(new_team):
    """With two published pages, and the balanced preset."""
    team = new_team("balanced")
    team.upload("leave.md", LEAVE.format(25))
    team.upload("parking.md", PARKING.format(8))
    return team


def set_policy(team, **parts):
    return team.call("put", "policy/", **parts)


def revise_both(team):
    team.upload("leave.md", LEAVE.format(28))
    team.upload("parking.md", PARKING.format(9))


def waiting(team):
    return [(candidate["kind"], candidate["reason"]) for candidate in team.pending()]


def test_the_first_rule_that_matches_decides_and_is_named(team):
    set_policy(team, rules=[{"publishes": False, "page": "leave"}, {"publishes": True, "kinds": ["supersede"]}])
    revise_both(team)
    assert waiting(team) == [("supersede", "Rule 1: Hold every candidate on Leave.")]
    (published,) = team.all("candidates/", status="approved", kind="supersede")
    assert (published["decided_by"], published["reason"]) == ("policy rule 2", "Rule 2: Publish supersede candidates.")


@pytest.mark.parametrize(
    ("condition", "held"),
    [({"min_authority": 1}, 1), ({"max_authority": -1}, 2), ({"min_confidence": 0.5}, 0), ({"max_confidence": 0.1}, 2)],
)
def test_a_rule_can_ask_for_authority_or_confidence(team, condition, held):
    team.decide(team.call("patch", f"sources/{team.all('sources/')[0]['id']}/", authority=5), "approve")
    set_policy(team, rules=[{"publishes": True, **condition}])
    revise_both(team)
    assert len(team.pending()) == held


def test_no_rule_publishes_half_an_edition(team):
    set_policy(team, rules=[{"publishes": True, "kinds": ["add"]}])
    team.upload("leave.md", LEAVE.format(28) + " Bicycles go in the shed.")
    assert [kind for kind, _ in waiting(team)] == ["supersede", "add"]


def test_every_kind_of_change_to_a_protected_page_waits_even_under_the_automatic_preset(team):
    set_policy(team, preset="automatic", protected_pages=["leave"])
    revise_both(team)
    team.upload("more.md", "# Leave\n\nBicycles go in the shed.")
    team.post("pages/leave/add/", text="Visitors sign the book.")
    team.post("pages/leave/rename/", title="Holidays")
    team.post(f"claims/{team.claim('9 hours')['anchor']}/move/", page="leave")
    team.post("pages/parking/merge/", page="leave")
    team.retract(team.all("sources/")[0])
    assert [reason for _, reason in waiting(team)] == ["The page Leave is protected."] * 7
    assert team.quotes() == ["Staff get 25 days of leave a year.", "The car park closes after 9 hours."]


def test_the_proposer_may_reject_but_not_approve_with_any_key(team):
    set_policy(team, second_editor=True)
    revise_both(team)
    leave, parking = team.pending()
    team.client = team.client_with(Role.EDITOR)
    for path in (f"candidates/{leave['id']}/approve/", f"changesets/{leave['changeset']}/approve/"):
        assert "another editor" in team.send("post", path).json()["detail"]
    assert "another editor" in team.send("post", "candidates/decide/", verdict="approve").json()["detail"]
    team.decide(parking, "reject")
    colleague = actions.add_member(team.tenant, f"second@{team.slug}.example.org", Role.EDITOR)
    team.client = Client(headers={"Authorization": f"Bearer {actions.create_key(colleague, Role.EDITOR)}"})
    assert team.decide(leave, "approve")["status"] == "approved"


def test_a_new_policy_is_put_to_all_that_waits(team):
    revise_both(team)
    team.post("pages/parking/rename/", title="Car park")
    team.policy("manual")
    assert {reason for _, reason in waiting(team)} == {"The manual policy holds every change."}
    team.policy("automatic")
    assert (team.pending(), team.titles()) == ([], ["Car park", "Leave"])
    assert team.claims("28 days")


def test_a_dry_run_says_what_would_have_differed_and_changes_nothing(team):
    revise_both(team)
    team.decide(team.pending()[0], "reject")
    trial = team.post("policy/dry-run/", rules=[{"publishes": True, "kinds": ["supersede"]}])
    assert [(row["candidate"]["status"], row["publishes"], row["differs"]) for row in trial["recent"]] == [
        ("pending", True, True),
        ("rejected", True, True),
        ("approved", True, False),
        ("approved", True, False),
    ]
    assert (trial["released"], len(team.pending()), team.get("policy/")["rules"]) == (1, 1, [])


def test_the_history_says_who_changed_what(team):
    hold, publish = {"publishes": False, "max_confidence": 0.8}, {"publishes": True, "page": "leave"}
    set_policy(team, rules=[hold, publish], protected_pages=["parking"])
    set_policy(team, rules=[hold, publish])
    set_policy(team, preset="manual", rules=[publish, hold], protected_pages=[], second_editor=True)
    history = team.all("policy/history/")
    assert history[-1]["by"].startswith(team.owner.user.email)
    assert [version["changes"] for version in history] == [
        ["Chose balanced."],
        [
            "Added rule 1: Hold every candidate with confidence at most 0.8.",
            "Added rule 2: Publish every candidate on Leave.",
            "Protected Parking.",
        ],
        [
            "Changed the preset from balanced to manual.",
            "Put the rules in another order.",
            "Stopped protecting Parking.",
            "The proposer may no longer approve.",
        ],
    ]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"protected_pages": ["none"]}, "no page with the slug 'none'"),
        ({"rules": [{"publishes": True, "min_authority": 3, "max_authority": 1}]}, "Rule 1 can never match"),
        ({"rules": [{"kinds": ["add"]}]}, "required"),
    ],
)
def test_a_policy_that_cannot_be_meant_is_refused(team, parts, cause):
    assert cause in team.send("put", "policy/", **parts).json()["detail"]


def test_the_history_comes_in_order_and_whole_however_it_is_paged(team):
    for preset in ("manual", "automatic", "manual"):
        team.policy(preset)
    changes = [version["changes"][0].split()[-1] for version in team.all("policy/history/", page_size=1)]
    assert changes == ["balanced.", "manual.", "automatic.", "manual."]
    assert all("(key " in entry["actor"] for entry in team.all("audit/", kind="policy"))
