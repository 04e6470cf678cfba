"""A model is sent only what the asker may read."""

OPEN = "# Marsh Depot\n\nMarsh Depot holds 600 pallets. Marsh Depot opens at 6 am."
CLOSED = "# Project Kestrel\n\nProject Kestrel closes Marsh Depot in May."
QUESTION = "What happens to Marsh Depot, and when is it closed?"


def test_no_prompt_and_no_kept_reply_crosses_over(team, model):
    insider, outsider = team.member(), team.member()
    team.upload("depot.md", OPEN)
    team.upload("plan.md", CLOSED, groups=team.group("Board", insider))
    told = insider.ask(QUESTION)
    assert "Kestrel" in str(model.asked("answer")[-1].data)
    model.calls.clear()
    assert "Kestrel" not in str(outsider.ask(QUESTION))
    assert model.asked("answer") and "Kestrel" not in str([call.data for call in model.calls])
    assert outsider.send("post", "ask/", question="And why?", follows=told["id"]).status_code in (400, 404)


def test_an_outsiders_calls_count_against_the_whole_budget(team, model):
    outsider = team.member()
    team.upload("depot.md", OPEN)
    team.upload("plan.md", CLOSED, groups=team.group("Board"))
    team.call("patch", "model/", monthly_budget=team.get("model/usage/")["tokens"] + 1)
    model.calls.clear()
    outsider.ask(QUESTION)
    assert model.calls == []
