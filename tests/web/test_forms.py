"""What all screens' forms share: they ask before the irreversible, act once, and keep what was typed."""

from tenants import actions
from tenants.models import Role


def test_sending_the_form_again_makes_no_second_key(team, owner):
    form = owner.open("keys/")
    assert form.press("Create key", name="Intranet").texts("secret")
    again = form.press("Create key", name="Intranet")
    assert "already made the key Intranet" in again.text and not again.texts("secret")
    assert team.tenant.keys.filter(name="Intranet").count() == 1
    assert again.press("Create key", name="Intranet").texts("secret")


def test_revoking_a_key_asks_first(team, owner):
    question = owner.open("keys/").follow("Revoke…")
    assert "stops working at once" in question.text and team.send("get", "me/").status_code == 200
    question.press("Revoke")
    assert team.send("get", "me/").status_code == 401


def test_removing_a_member_asks_first_and_names_their_keys(team, owner):
    member = actions.add_member(team.tenant, f"ana@{team.slug}.example.org", Role.EDITOR)
    actions.create_key(member, Role.READER, name="Chat bot")
    question = owner.open(f"members/{member.pk}/remove/")
    assert "Chat bot" in question.text and team.tenant.memberships.contains(member)
    question.press("Remove")
    assert not team.tenant.memberships.contains(member)


def test_a_refused_form_keeps_what_was_typed_once(team, owner):
    refused = owner.open("settings/").press("Save", name="Larkfield <Trust>", locale="xx-YY")
    typed = {field.name: field.value for field in refused.root.iter("input")}
    assert (typed["name"], typed["locale"]) == ("Larkfield <Trust>", "xx-YY") and "xx-YY" in refused.text
    assert "Larkfield" not in str([field.value for field in owner.open("settings/").root.iter("input")])


def test_what_was_typed_is_shown_if_its_form_has_gone(team, owner):
    team.policy("manual")
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    (candidate,) = team.pending()
    form = owner.open(f"candidates/{candidate['id']}/").follow("Correct first")
    team.decide(candidate, "approve")
    late = form.press("Approve in these words", text="The gym opens at <7>.")
    assert "already approved" in late.text and late.texts("typed") == ["You had typed: The gym opens at <7>."]


def test_opening_the_address_of_a_form_explains_itself(owner):
    screen = owner.open("settings/save/")
    assert screen.status == 405 and "Nothing was changed" in screen.text
