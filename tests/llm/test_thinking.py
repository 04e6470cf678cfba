"""A model that spends its reply's tokens on thought is given room for it, and the thought is paid for."""

import pytest

from tests.llm.clinic import GUIDE, READ, annotated
from tests.llm.fake import Fails, Says

# How endpoints count a thought of so many tokens that they do not send.
COUNTING = {
    "only in the total": lambda sent, thought: {"completion_tokens": 0, "total_tokens": sent + thought},
    "itemised": lambda sent, thought: {
        "completion_tokens": thought,
        "completion_tokens_details": {"reasoning_tokens": thought},
    },
    "as the reply": lambda sent, thought: {"completion_tokens": thought},
    "not at all": lambda sent, thought: None,
}


def think(model, tokens, counting="only in the total", most=100_000):
    def reply(call):
        limit = call.body.get("max_tokens") or call.body["max_completion_tokens"]
        if limit > most:
            return Fails(400, {"error": {"message": f"The maximum context length is {most} tokens."}})
        usage = COUNTING[counting](call.size // 4, min(tokens, limit))
        return Says(usage=usage) if limit > tokens else Says("", finish="length", usage=usage)

    model.script = dict.fromkeys(("extract", "trial", "answer", "test"), reply)


@pytest.mark.parametrize("counting", COUNTING)
def test_one_cut_off_reply_teaches_that_a_model_thinks_unseen(team, model, counting):
    think(model, 2000, counting)
    team.upload("guide.md", GUIDE)
    assert annotated(team) == READ and team.ask("When does the ward open?")["written_by"] == "fake"
    assert [(line["name"], line["calls"]) for line in team.get("model/usage/")["by_fault"]] == [("cut off", 1)]


def test_thought_is_in_the_ledger_and_a_test_of_the_connection_passes(team, model):
    think(model, 2000)
    assert team.post("model/test/")["trials"][0]["works"]
    usage = team.get("model/usage/")
    assert usage["thought_tokens"] == 50 + 2000
    assert usage["tokens"] == usage["thought_tokens"] + sum(call.size // 4 for call in model.calls)


def test_the_room_grows_for_a_long_thought(team, model):
    think(model, 12_000)
    team.upload("guide.md", GUIDE)
    assert (annotated(team), len(model.calls)) == (READ, 4)


def test_the_room_shrinks_to_fit_a_small_context(team, model):
    think(model, 1000, most=3000)
    team.upload("guide.md", GUIDE)
    assert annotated(team) == READ
