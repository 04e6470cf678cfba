"""The summary that opens a briefing."""

from tests.curation.test_briefings import FIRST, SECOND, briefing, in_order
from tests.llm.fake import Fails

SUMMARY = "Passwords now last 60 days, <b>not</b> 90. [1]\nVisitors have to sign in. [2]"


def revised(team):
    team.upload("access.md", FIRST)
    team.policy("balanced")
    return team.upload("access.md", SECOND)


def test_a_briefing_opens_with_a_checked_summary_and_still_lists_every_change(team, model):
    model.script["brief"] = [SUMMARY]
    source = revised(team)
    told = briefing(team, source)
    assert in_order(told, "now last 60", "sign in. [2]", "Written by a model", "- [1] **Changed", "fern", "kept")
    screen = team.browser().get(f"/t/{team.slug}/revisions/{source['revision']}/briefing/").text
    assert "&lt;b&gt;not" in screen and 'id="quote-2"' in screen and "<b>" not in told.replace("\\<", "")
    team.call("patch", "model/", quotes_only=True)
    assert "now last" not in briefing(team, source)


def test_a_summary_goes_with_a_change_that_is_rejected_and_is_written_again(team, model):
    model.script["brief"] = ["The fern is gone. [3]"]
    source = revised(team)
    assert "fern is gone" in briefing(team, source)
    model.script["brief"] = [Fails(401)]
    team.decide(team.pending(kind="retract")[0], "reject")
    assert "Written by a model" not in briefing(team, source)
    team.post("model/test/")  # This ends the pause.
    team.work()
    assert "The first change matters most. [1]" in briefing(team, source)


def test_a_summary_that_fails_the_check_is_left_out(team, model):
    model.script["brief"] = ["Passwords now last 30 days. [1]"]
    assert "Written by a model" not in briefing(team, revised(team)) and len(model.asked("repair")) == 1
