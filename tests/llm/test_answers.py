import json

import pytest
from django.db import connection

from tenants.llm.models import Reply
from tests.llm.fake import Fails, Says
from wiki.models import Answer

GUIDE = """# Visitor guide

Adults pay £5 for parking and children pay £2 for parking.

Parking is free on Sundays unless the barrier is down.

The cafe opens at 8am.
"""
COSTS = "Item,Category,Amount\nTrain,Travel,120\nHotel,Travel,80\nPaper,Office,15\n"
CHILDREN = "What do children pay for parking?"


@pytest.fixture(autouse=True)
def guide(team, model):
    team.upload("guide.md", GUIDE)


def citing(**sentences):
    """A reply in which {name} stands for the number of the claim that holds some words."""
    template = sentences.pop("text")

    def reply(call):
        number = {name: next(c["n"] for c in call.data["claims"] if w in c["text"]) for name, w in sentences.items()}
        return template.format(**number)

    return reply


def test_an_answer_is_written_from_the_claims_and_cites_them_in_order(team, model):
    model.script["answer"] = citing(
        text="**Children pay £2 for parking** [{a}]. Parking is free on Sundays unless the barrier is down. [{b}]",
        a="Adults",
        b="Sundays",
    )
    reply = team.ask(CHILDREN)
    assert reply["answer"].startswith("Children pay £2 for parking. [1]\nParking is free on Sundays unless")
    assert [claim["text"][:7] for claim in reply["evidence"][:2]] == ["Adults ", "Parking"]
    assert (reply["mode"], reply["written_by"], reply["note"]) == ("compiled", "fake", "")


@pytest.mark.parametrize(
    "unsupported",
    [
        "Adults pay £2 for parking. [{a}]",
        "Parking is free on Sundays. [{b}]",
        "A family of four pays £14. [{a}]",
        "Parking is free on Sundays unless the barrier is down. [{a}]",
        "Adults pay £5 for parking. [99]",
        "See https://example.org/pay for more.",
    ],
)
def test_an_unsupported_sentence_is_removed_and_the_answer_says_so(team, model, unsupported):
    model.script["answer"] = citing(text=f"Children pay £2 for parking. [{{a}}] {unsupported}", a="Adults", b="Sundays")
    reply = team.ask(CHILDREN)
    assert reply["answer"].split("\n\n")[0] == "Children pay £2 for parking. [1]"
    assert "1 sentence" in reply["note"] and reply["note"] in reply["answer"]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Says("Children park for free. [1]"), "did not bear out"),
        (Says("NONE"), "found no answer"),
        (Says(finish="length"), "cut off"),
        (Says(finish=None), "stopped answering"),
        (Says("x" * 21_000), "cut off"),
        (Fails(400, {"error": {"code": "invalid_prompt"}}), "refused"),
        (Fails(400, {"error": {"code": "data_inspection_failed"}}), "refused"),
        (Says("", message={"refusal": "No."}), "refused"),
        (Says(usage={"prompt_tokens": 20}), "did not fit"),
    ],
)
def test_on_a_fault_the_built_in_answer_is_given_and_says_so(team, model, reply, said):
    model.script["answer"] = [reply]
    given = team.ask(CHILDREN)
    assert given["answer"].startswith("Adults pay £5") and given["written_by"] == ""
    assert "built-in answer" in given["answer"] and said in given["note"]
    assert team.ask(CHILDREN)["written_by"] == ("" if said == "found no answer" else "fake")  # no fault was cached


def test_a_stream_that_stalls_falls_back(team, model, settings):
    team.ask("When does the cafe open?")  # the model's trial is over before it must be quick
    settings.MODEL_TIMEOUT = 1
    model.script["answer"] = [Says(then=model.stall)]
    assert "stopped answering" in team.ask(CHILDREN)["note"]


def test_thinking_is_not_part_of_a_streamed_answer(team, model):
    model.script["answer"] = [Says(wrapped="<think>The cafe opens at 8am. [2] Or not. [1] Hm.</think>%s")]
    assert (team.ask(CHILDREN)["note"], "cafe" in team.ask(CHILDREN)["answer"]) == ("", False)


def test_a_repeated_question_is_free_until_a_claim_changes(team, model):
    assert team.ask(CHILDREN)["answer"] == team.ask(CHILDREN)["answer"] and len(model.asked("answer")) == 1
    team.upload("guide.md", GUIDE.replace("£2", "£3"))
    assert "£3" in team.ask(CHILDREN)["answer"]


def test_no_transaction_is_open_while_the_model_writes(team, model):
    states = []

    def look(call):
        with connection.cursor() as cursor:  # this thread's own connection
            cursor.execute("SELECT state FROM pg_stat_activity WHERE xact_start IS NOT NULL AND pid = %s", [pid])
            states.append(cursor.fetchall())
            cursor.execute("SELECT count(*) FROM pg_locks WHERE pid = %s", [pid])
            states.append(cursor.fetchone()[0])
        connection.close()

    pid, model.script["answer"] = connection.connection.info.backend_pid, look
    team.ask(CHILDREN)
    assert states == [[], 0]


def test_a_model_that_fails_its_trial_cannot_take_away_from_the_built_in_answer(team, model):
    model.script = {"trial": lambda call: "I think so.", "answer": lambda call: "Adults pay £5 for parking. [1]"}
    assert "children pay £2" in team.ask(CHILDREN)["answer"]
    assert (team.ask("Who repairs the barrier on the moon?")["mode"], len(model.asked("answer"))) == ("none", 1)


def test_the_other_side_of_a_dispute_is_always_given(team, model):
    team.upload("leaflet.md", "# Leaflet\n\nThe cafe opens at 9am.")
    lines = team.ask("When does the cafe open?")["answer"].split("\n")[:2]
    assert sorted(line[:22] for line in lines) == ["The cafe opens at 8am.", "The cafe opens at 9am."]
    assert all(line.endswith("(disputed)") for line in lines)


TRAVEL = {"column": "Category", "test": "is", "values": ["travel"]}


def test_a_question_that_the_rules_cannot_parse_becomes_a_query_which_code_runs(team, model):
    team.upload("costs.csv", COSTS)
    model.script["query"] = [json.dumps({"operation": "sum", "column": "Amount", "filters": [TRAVEL]})]
    reply = team.ask("What did we blow on travel in total?")
    assert (reply["mode"], reply["value"], reply["written_by"]) == ("computed", 200, "fake")
    assert [claim["citations"][0]["source"] for claim in reply["evidence"][:2]] == ["costs.csv"] * 2
    assert model.asked("query")[0].data["tables"][0]["rows"] == 3


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("What did we blow on travel in total?", {"operation": "sum", "column": "Amount"}),
        ("What did we blow on travel in total?", {"operation": "mean", "column": "Amount", "filters": [TRAVEL]}),
        ("What did we blow on travel in 2024 in total?", {"operation": "sum", "column": "Amount", "filters": [TRAVEL]}),
        ("What did we blow in total, not on travel?", {"operation": "sum", "column": "Amount", "filters": [TRAVEL]}),
        ("What did we blow in total for overdue ones?", {"operation": "sum", "column": "Amount"}),
        ("What did we blow on paper in total?", {"operation": "sum", "column": "Amount", "filters": [TRAVEL]}),
        ("What did we blow on travel in total?", {"operation": "sum", "column": "Price", "filters": [TRAVEL]}),
        ("What did we blow on travel in total?", {"operation": "DROP TABLE"}),
    ],
)
def test_a_query_that_is_not_the_question_is_not_run(team, model, question, query):
    team.upload("costs.csv", COSTS)
    model.script["query"] = [json.dumps(query)]
    assert (team.ask(question)["value"], len(model.asked("query"))) == (None, 1)


def test_an_answer_that_an_erasure_overtakes_is_neither_stored_nor_cached(team, model):
    (source,) = team.all("sources/")

    def erase():
        erased = team.send("post", f"sources/{source['id']}/erase/", confirm="guide.md")
        connection.close()
        assert erased.status_code < 300

    model.script["answer"] = [Says(then=erase)]
    team.ask(CHILDREN)
    with team.scope():
        kept = [*Answer.objects.values_list("text", flat=True), *Reply.objects.values_list("text", flat=True)]
    assert kept and not any("£2" in text for text in kept)
