"""Follow-ups, what readers say of answers, and the team's own checks."""

import pytest

from tenants.models import Role
from tests.web.visitor import Visitor

LEAVE = """# Leave

## Annual leave

Staff get 25 days of annual leave a year. You can carry over up to 5 days.

## Military leave

Reservists get 15 days of military leave a year. You can carry over up to 12 days.
"""
QUESTION = "How many days of annual leave do staff get?"


@pytest.fixture
def leave(team):
    return team.upload("leave.md", LEAVE)


@pytest.fixture
def check(team, leave):
    return team.post("team-checks/", question=QUESTION, claim=team.claim("25 days")["anchor"])


def threats(team):
    changesets = {candidate["changeset"] for candidate in team.pending()}
    found = [each for pk in changesets for each in team.get(f"changesets/{pk}/team-checks/")["results"]]
    return [(each["effect"], each["new_text"]) for each in found]


def test_a_follow_up_keeps_its_subject_through_a_conversation(team, leave):
    first = team.ask("How much military leave do reservists get?")
    second = team.ask("And how much of it can I carry over?", follows=first["id"])
    third = team.ask("What about annual leave?", follows=second["id"])
    assert "12 days" in second["evidence"][0]["text"] and "up to 5 days" in third["evidence"][0]["text"]
    assert third["question"] == "How much of annual leave can I carry over?"


def test_nobody_follows_or_judges_an_answer_that_another_was_given(team, leave):
    first = team.ask(QUESTION)
    with team.acting_as("other"):
        assert team.send("post", "ask/", question="And then?", follows=first["id"]).status_code == 400
        assert team.send("post", f"answers/{first['id']}/feedback/", verdict="wrong").status_code == 404


def test_a_reader_converses_and_reports_and_an_editor_keeps_the_question(team, leave):
    reader, editor = Visitor(team, Role.READER), Visitor(team, Role.EDITOR)
    first = reader.open("ask/").press("Ask", question="How much military leave do reservists get?")
    second = first.press("Follow up", question="How much of it can I carry over?")
    assert "Taken as: How much of military leave can I carry over?" in second.texts("turns")[0]
    assert "You marked this answer wrong" in second.press("Tell the editors", comment="It is <b>10</b>.").text
    reported = editor.open("review/feedback/")
    assert "It is <b>10</b>." in reported.texts("card")[0]
    kept = reported.follow("Keep the question as a check").press("This one")
    assert "12 days" in kept.texts("card")[0] and not editor.open("review/feedback/").find("card")


def test_a_later_word_replaces_the_earlier_and_comes_back_to_the_editors(team, leave):
    path = f"answers/{team.ask(QUESTION)['id']}/feedback/"
    team.post(f"feedback/{team.post(path, verdict='helped')['id']}/settle/")
    assert team.all("feedback/") == []
    team.post(path, verdict="wrong", comment="It is 30 now.")
    assert [(each["verdict"], each["question"]) for each in team.all("feedback/")] == [("wrong", QUESTION)]


def test_a_changeset_warns_that_it_changes_a_checks_answer_and_the_check_then_offers_the_new_claim(team, check):
    assert team.get(f"team-checks/{check['id']}/")["standing"] == "passes"
    team.policy("manual")
    team.upload("leave.md", LEAVE.replace("25 days", "28 days"))
    assert threats(team) == [("changed", "Staff get 28 days of annual leave a year.")]
    editor = Visitor(team, Role.EDITOR)
    assert QUESTION in editor.open(f"changesets/{team.pending()[0]['changeset']}/").texts("warning")[0]
    team.decide_all("approve")
    assert team.get(f"team-checks/{check['id']}/")["standing"] == "outdated"
    assert "passes" in editor.open("review/team-checks/").press("This is right now").texts("card")[0]
    assert len(team.all("team-checks/")) == 1


def test_other_changes_raise_no_warning_and_a_retraction_does(team, leave, check):
    team.policy("manual")
    team.upload("leave.md", LEAVE.replace("12 days", "14 days"))
    team.upload("parking.md", "# Parking\n\nStaff park in the yard.")
    assert threats(team) == []
    team.decide_all("reject")
    team.retract(leave)
    assert threats(team) == [("removed", "")]


def test_a_conflict_and_a_statement_that_may_be_given_instead_both_warn(team, check):
    team.policy("manual")
    team.upload("faq.md", "# FAQ\n\nStaff get 20 days of annual leave a year.")
    assert threats(team) == [("disputed", "Staff get 20 days of annual leave a year.")]
    team.decide_all("reject")
    team.upload("tips.md", "# Tips\n\nAsk your manager to look up the days of annual leave that staff get.")
    assert [effect for effect, _ in threats(team)] == ["rivalled"]
