import json

import pytest

from tests.llm.fake import Fails

RULE = "Receipts for travel expenses are kept for 6 years."
OTHER = "The archive destroys travel expense receipts in their third year."
REPEAT = "We keep travel expense receipts for 6 years."


def upload_both(team, other=OTHER):
    team.upload("rule.md", f"# Retention\n\n{RULE}", effective_on="2020-01-01")
    return team.upload("memo.md", f"# Memo\n\n{other}", effective_on="2024-01-01")


def flags(team):
    return [claim["flags"] for claim in team.claims()]


def test_a_conflict_that_the_rules_miss_is_put_to_an_editor(new_team, model):
    team, model.verdicts = new_team("balanced"), {"archive": "supersedes"}
    upload_both(team)
    (candidate,) = team.pending(kind="contradiction")
    assert flags(team) == [["disputed"]] * 2
    team.decide(candidate, "approve", resolution="replace")
    assert team.quotes() == [OTHER] and team.quotes(valid_on="2022-01-01") == [RULE]
    team.decide(team.decide(candidate, "undo"), "approve")
    assert flags(team) == [["disputed"]] * 2
    team.decide_all("reject")
    assert flags(team) == [[], []]


def test_without_an_editor_a_models_word_makes_a_dispute_and_puts_nothing_out_of_force(team, model):
    model.verdicts = {"archive": "supersedes"}
    memo = upload_both(team)
    assert flags(team) == [["disputed"]] * 2
    team.retract(memo)
    assert flags(team) == [[]]


def test_a_rejected_conflict_is_not_asked_again(new_team, model):
    team, model.verdicts = new_team("balanced"), {"archive": "contradicts"}
    upload_both(team)
    team.decide_all("reject")
    team.upload("memo.md", f"# Memo\n\n## Moved\n\n{OTHER}", effective_on="2024-01-01")
    team.decide_all("approve")
    team.post("model/recompile/")
    assert (team.pending(), flags(team), len(model.asked("judge"))) == ([], [[], []], 1)


def test_a_conflict_that_events_overtake_leaves_the_queue(new_team, model):
    team, model.verdicts = new_team("balanced"), {"archive": "contradicts"}
    team.retract(upload_both(team))
    team.decide(team.pending(kind="retract")[0], "approve")
    assert (team.pending(), flags(team)) == ([], [[]])


@pytest.mark.parametrize("verdict", ["contradicts", "same", "delete both"])
def test_a_model_that_says_one_thing_of_every_pair_is_not_believed(team, model, verdict):
    model.script["judge"] = lambda call: json.dumps([{"n": p["n"], "verdict": verdict} for p in call.data["pairs"]])
    upload_both(team)
    assert model.asked("judge") and team.all("candidates/", kind="contradiction") == []


@pytest.mark.parametrize(
    "other", [RULE.replace("6", "3"), "We keep travel expense receipts of contractors for 3 years."]
)
def test_what_code_can_settle_is_not_left_to_the_model(team, model, other):
    upload_both(team, other)
    assert model.asked("judge") == []


def test_a_topics_page_shows_a_repeated_claim_once(team, model):
    model.verdicts = {"We keep": "same"}
    team.upload("topic.md", "# Travel expense\n\nAsk first.")
    upload_both(team, REPEAT)
    page = team.page("Travel expense")["markdown"]
    assert RULE in page and REPEAT not in page and REPEAT in team.quotes()
    team.retract(team.all("sources/")[1])
    assert REPEAT in team.page("Travel expense")["markdown"]


def test_claims_with_other_values_are_never_the_same(team, model):
    model.verdicts = {"archive": "same"}
    upload_both(team)
    assert model.asked("judge") and team.all("candidates/", kind="merge") == []


def test_pairs_that_a_pause_put_off_are_judged_afterwards(team, model):
    model.verdicts, model.script["judge"] = {"archive": "contradicts"}, [Fails(402)]
    upload_both(team)
    assert flags(team) == [[], []]
    team.post("model/test/")
    assert flags(team) == [["disputed"]] * 2
