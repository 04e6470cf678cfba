import json

import pytest
from django.db import connection

from tenants.llm.models import Reply
from tests.llm.fake import Fails, Says, offered
from wiki.models import Answer

GUIDE = """# Visitor guide

Adults pay £5 for parking and children pay £2 for parking.

Parking is free on Sundays unless the barrier is down.

The cafe opens at 8am.
"""
ADULTS, SUNDAYS = GUIDE.split("\n\n")[1:3]
COSTS = "Item,Category,Amount\nTrain,Travel,120\nHotel,Travel,80\nPaper,Office,15\n"
CHILDREN = "What do children pay for parking?"


@pytest.fixture(autouse=True)
def guide(team, model):
    team.upload("guide.md", GUIDE)


def citing(**sentences):
    """A reply in which {name} stands for the number of the claim that holds some words."""
    template = sentences.pop("text")

    def reply(call):
        claims = offered(call.data)
        number = {name: next(c["n"] for c in claims if words in c["text"]) for name, words in sentences.items()}
        return template.format(**number)

    return reply


def body(reply):
    return reply["answer"].rpartition("\n\n[1]")[0]


def test_an_answer_is_written_freely_and_its_first_mark_is_the_first_evidence(team, model):
    text = "**Nein**, sonntags ist es frei, außer die Schranke ist unten. [{b}]\nSonst gilt:\n- Kinder: £2 [{a}]"
    model.script["answer"] = citing(text=text, a="Adults", b="Sundays")
    model.carriers = {"unless the barrier is down": "außer die Schranke ist unten"}
    reply = team.ask("Muss ich am Sonntag für parking zahlen?")
    first = "Nein, sonntags ist es frei, außer die Schranke ist unten. [1]"
    assert body(reply).split("\n") == [first, "Sonst gilt: [2]", "- Kinder: £2 [2]"]
    assert [claim["text"][:7] for claim in reply["evidence"][:2]] == ["Parking", "Adults "]
    assert (reply["mode"], reply["written_by"], reply["note"]) == ("compiled", "fake", "")
    screen = team.browser().get(f"/t/{team.slug}/answers/{reply['id']}/").text
    assert "<li>Kinder: £2" in screen and "Written by fake, a model" in screen


def test_an_answer_with_a_line_that_fails_gives_way_to_its_claims(team, model):
    model.script["answer"] = citing(text="Yes, they pay £2. [{a}]\nOn Sundays it is £9. [{b}]", a="Adults", b="Sundays")
    reply = team.ask("Do children pay for parking?")
    assert body(reply) == f"{ADULTS} [1]\n{SUNDAYS} [2]"
    assert "2 lines" in reply["note"] and reply["note"] in reply["answer"]


@pytest.mark.parametrize("why", ["quotes only", "the verifier is down"])
def test_the_model_may_choose_the_claims_without_wording_them(team, model, why):
    team.call("patch", "model/", quotes_only=why == "quotes only")
    model.script = {"answer": citing(text="It is £2. [{a}]", a="Adults"), "check": [Says(), Fails(401)]}
    reply = team.ask(CHILDREN)
    assert body(reply) == f"{ADULTS} [1]"
    assert "Chosen by fake" in team.browser().get(f"/t/{team.slug}/answers/{reply['id']}/").text


def test_a_trusted_model_overrules_the_built_in_answer_and_names_the_closest_rule(team, model):
    model.script["answer"] = citing(text="NONE [{a}]", a="Sundays")
    reply = team.ask(CHILDREN)
    assert (reply["mode"], reply["written_by"]) == ("none", "fake") and "£2" not in reply["answer"].split("\n")[0]
    assert [claim["text"] for claim in reply["evidence"][:2]] == [SUNDAYS, ADULTS]


def test_the_model_searches_in_its_own_words_once(team, model, monkeypatch):
    monkeypatch.setattr("wiki.answers.written.offering.MAX_FOUND", 1)
    monkeypatch.setattr("wiki.answers.written.offering.KEPT_FOR_A_SECOND_LOOK", 0)
    team.upload("pets.md", "# Animals\n\nDogs must be kept on a lead.")
    model.script["answer"] = ["SEARCH\ndogs on a lead", "SEARCH\nmore"]
    assert team.ask(CHILDREN)["mode"] == "none"
    first, second = (call.data for call in model.asked("answer"))
    assert ("Dogs" in str(first), "Dogs" in str(second), "may" in second) == (False, True, False)


def test_a_comparison_keeps_the_side_that_was_found_while_the_model_searches_for_the_other(team, model, monkeypatch):
    monkeypatch.setattr("wiki.answers.written.offering.MAX_FOUND", 2)
    monkeypatch.setattr("wiki.answers.written.offering.KEPT_FOR_A_SECOND_LOOK", 1)
    team.upload("pets.md", "# Animals\n\nA kennel is £7 a day.")
    both = citing(text="A kennel, at £7 a day, costs more than a child's £2. [{k}][{a}]", a="Adults", k="kennel")
    model.script["answer"] = lambda call: "SEARCH\nkennel" if "may" in call.data else both(call)
    reply = team.ask("Do children pay more for parking than I do to leave Rex?")
    assert (body(reply), reply["note"]) == ("A kennel, at £7 a day, costs more than a child's £2. [1][2]", "")


def test_an_answer_to_part_of_a_question_says_so_in_its_text(team, model):
    model.script["answer"] = citing(text="Children pay £2. [{a}]\nPARTLY", a="Adults")
    reply = team.ask("What do children pay for parking, and for lunch?")
    assert body(reply) == "Children pay £2. [1]"
    assert "only part of the question" in reply["note"] and reply["note"] in reply["answer"]
    assert f'warning">{reply["note"]}' in team.browser().get(f"/t/{team.slug}/answers/{reply['id']}/").text


def test_a_sum_that_the_model_does_itself_is_not_served(team, model):
    model.script["answer"] = citing(text="An adult and a child pay £7. [{a}]", a="Adults")
    assert body(team.ask("What do an adult and a child pay for parking?")) == f"{ADULTS} [1]"


def test_the_model_is_offered_a_claim_by_an_everyday_question_that_it_answers(team, model, monkeypatch):
    monkeypatch.setattr("wiki.answers.written.offering.MAX_FOUND", 1)
    model.fields = {"Form 9": "Q: How do I get my money back?"}
    team.upload("forms.md", "# Forms\n\nSubmit Form 9 to the bursar.")
    assert body(team.ask("How do I get my money back?")) == "Submit Form 9 to the bursar. [1]"


def test_the_model_is_shown_a_whole_procedure_and_the_conversation(team, model):
    steps = ["Ring the desk.", "Wait in your car.", "Show your ticket.", "Drive on.", "Wave.", "Shut the gate."]
    team.upload("stuck.md", "# Jams\n\n" + "".join(f"{n}. {step}\n" for n, step in enumerate(steps, 1)))
    earlier = team.ask("Whom do I ring about jams?")
    assert [claim["text"] for claim in model.asked("answer")[0].data["sections"][0]["claims"]] == steps
    team.ask("And then?", follows=earlier["id"])
    data = model.asked("answer")[1].data
    assert (data["question"], data["earlier"]["question"]) == ("And then?", "Whom do I ring about jams?")
    assert data["earlier"]["answer"].startswith("Ring the desk.")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Says("Children park for free."), "cited no claim"),
        (Says("Children park for free. [99]"), "cited no claim"),
        (Says(finish="length"), "cut off"),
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
    assert team.ask(CHILDREN)["written_by"] == "fake"  # no fault was cached


def test_a_model_that_stalls_falls_back(team, model, settings):
    team.ask("When does the cafe open?")  # the model's trial is over before it must be quick
    settings.MODEL_TIMEOUT = 1
    model.script["answer"] = [Says(then=model.stall)]
    assert "stopped answering" in team.ask(CHILDREN)["note"]


def test_thinking_is_not_part_of_an_answer(team, model):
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


@pytest.mark.parametrize("weak", ["I think so.", "NONE", "Yes. [1]", "It costs £6. [2]", "All: [1][2][3][4]"])
def test_with_a_weak_model_every_answer_is_the_one_that_no_model_gives(team, model, weak):
    model.script = {purpose: lambda call: weak for purpose in ("trial", "answer", "check")}
    questions = (CHILDREN, "Who repairs the barrier on the moon?")
    with_it = [team.ask(question) for question in questions]
    team.call("patch", "model/", enabled=False)
    for reply, without in zip(with_it, map(team.ask, questions), strict=True):
        assert (reply["mode"], reply["evidence"]) == (without["mode"], without["evidence"])
        assert reply["answer"] == f"{without['answer']}\n\n({reply['note']})" and "trial" in reply["note"]
    assert not model.asked("answer") and len(model.asked("trial")) <= 2


def test_a_model_that_rambles_through_its_trial_is_not_tried_again(team, model):
    model.script["trial"] = lambda call: Says("And so on, and so on,", finish="length")
    assert all("trial" in team.ask(CHILDREN)["note"] for _ in range(2))
    assert len(model.asked("trial")) == 1


def test_a_model_that_cannot_check_a_sentence_cannot_overrule_an_answer_either(team, model):
    model.script = {"check": lambda call: "All fine.", "answer": lambda call: "NONE"}
    assert team.ask(CHILDREN)["answer"].startswith(ADULTS) and not model.asked("answer")


@pytest.mark.parametrize(("verdict", "queued"), [("conflict", 1), ("doubt", 0)])
def test_a_conflict_that_an_answer_meets_shows_both_sides_and_goes_to_the_queue(team, model, verdict, queued):
    team.call("patch", "model/", enabled=False)
    team.upload("leaflet.md", "# Leaflet\n\nYoungsters never need a ticket.")
    team.policy("balanced")
    team.call("patch", "model/", enabled=True)
    model.verdicts = {("Youngsters", "Adults"): verdict}
    model.script["answer"] = citing(text="They pay £2. [{a}]\nCONFLICT [{a}][{b}]", a="Adults", b="Youngsters")
    for _ in range(2):
        assert body(team.ask(CHILDREN)).startswith("They pay £2. [1]")
        team.work()
    assert "Youngsters never need a ticket. [2]" in team.ask(CHILDREN)["answer"]
    assert len(team.pending(kind="contradiction")) == queued


def test_quotes_that_stand_in_for_an_answer_still_say_that_the_documents_disagree(team, model):
    team.upload("leaflet.md", "# Leaflet\n\nYoungsters never need a ticket.")
    model.unfaithful = {"differ"}
    model.script["answer"] = citing(text="They differ. [{a}][{b}]\nCONFLICT [{a}][{b}]", a="Adults", b="Youngsters")
    said = [f"{ADULTS} [1]", "Youngsters never need a ticket. [2]", "The documents seem to disagree on this."]
    assert body(team.ask(CHILDREN)).split("\n") == said


def test_the_other_side_of_a_dispute_is_always_given(team, model):
    team.upload("leaflet.md", "# Leaflet\n\nThe cafe opens at 9am.")
    *lines, remark = body(team.ask("When does the cafe open?")).split("\n")
    assert remark.endswith(" disagree.") and "Leaflet" in remark
    assert sorted(line[:22] for line in lines) == ["The cafe opens at 8am.", "The cafe opens at 9am."]
    assert all(line.endswith("(disputed)") for line in lines)


TRAVEL = {"column": "Category", "test": "is", "values": ["travel"]}


def test_a_question_that_the_rules_cannot_parse_becomes_a_query_which_code_runs(team, model):
    team.upload("costs.csv", COSTS)
    model.script["query"] = [json.dumps({"operation": "sum", "column": "Amount", "filters": [TRAVEL]})]
    model.script["answer"] = ["COMPUTE"]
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
    model.script = {"query": [json.dumps(query)], "answer": lambda call: "COMPUTE"}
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
        kept += Answer.objects.values_list("lines", flat=True)
    assert kept and not any("£2" in str(text) for text in kept)
