"""A request that waits for a model holds little, waits a bounded time, and leaves room for everyone else."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.db import connection, connections
from django.urls import reverse

from tenants import deadlines, turns
from tenants.actors import COMMAND_LINE
from tenants.llm import ledger, waiting
from tenants.llm.models import Purpose, Usage
from tenants.llm.setup import required_model
from tenants.models import Role
from tests.llm.clinic import GUIDE
from tests.llm.fake import Fails
from tests.llm.loopback import serving
from wiki.answers import asking
from wiki.answers.written.trust import is_discerning
from wiki.models import Answer

OPENING, PARKING = "When does the ward open?", "Is parking free?"
BUSY = "The model is busy with other requests."


@pytest.fixture(autouse=True)
def guide(team, model):
    team.upload("guide.md", GUIDE)


def ask(team, question=OPENING):
    """From any thread."""
    try:
        return team.send("post", "ask/", question=question).json()
    finally:
        connection.close()


@contextmanager
def hanging(model, *teams):
    """Each team has a question that waits for the model. Yields their future replies."""
    model.script["answer"] = model.stall
    with ThreadPoolExecutor(len(teams)) as threads:
        try:
            replies = [threads.submit(ask, team) for team in teams]
            model.await_stalls(len(teams))
            model.script.clear()
            yield replies
        finally:
            model.release.set()


def note_on_the_ask_screen(team):
    browser = team.browser(Role.READER)
    browser.post(reverse("put-question", args=[team.slug]), {"question": OPENING})
    with team.scope():
        answer = Answer.objects.latest("id")
    assert list(browser.post(f"/t/{team.slug}/answers/{answer.pk}/write/").streaming_content) == []
    return browser.get(f"/t/{team.slug}/answers/{answer.pk}/").text


def reply_by_mcp(team):
    call = {"name": "ask", "arguments": {"question": OPENING}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    accept = {"Accept": "application/json, text/event-stream"}
    return team.client.post("/mcp", message, content_type="application/json", headers=accept).text


def test_eight_colleagues_wait_for_the_model_at_once_and_hold_up_nobody(team, new_team, model):
    team.ask(PARKING)
    with hanging(model, *[team] * 8) as replies:
        assert team.claims() and ask(team, PARKING)["written_by"] == "fake"
    assert [reply.result()["written_by"] for reply in replies] == ["fake"] * 8


def test_past_a_tenants_places_every_way_of_asking_gets_the_built_in_answer(team, new_team, model, monkeypatch):
    monkeypatch.setattr(turns, "TENANT_ASIDE", 2)
    neighbour = new_team()
    neighbour.upload("guide.md", GUIDE)
    team.ask(PARKING)
    with hanging(model, team, team) as replies:
        reply = ask(team)
        assert "9am" in reply["answer"] and reply["note"] == f"This is the built-in answer. {BUSY}"
        assert BUSY in note_on_the_ask_screen(team) and BUSY in reply_by_mcp(team)
        assert team.post("model/test/")["trials"][0]["message"] == BUSY
        assert (ask(team, PARKING)["written_by"], ask(neighbour)["written_by"]) == ("fake", "fake")
    assert [reply.result()["written_by"] for reply in replies] == ["fake", "fake"]
    assert team.get("model/")["pause"] == "" and team.post("model/test/")["trials"][0]["works"]


def test_the_last_places_of_a_process_are_for_tenants_that_have_none(team, new_team, model, monkeypatch):
    monkeypatch.setattr(turns, "SHARED_ASIDE", 1)
    neighbour = new_team()
    neighbour.upload("guide.md", GUIDE)
    with hanging(model, team, neighbour):
        assert BUSY in ask(neighbour, PARKING)["note"]


def test_a_reader_who_leaves_gives_the_place_back(team, model, monkeypatch):
    monkeypatch.setattr(turns, "TENANT_ASIDE", 1)
    with team.scope():
        reply = asking.ask(team.tenant.pk, OPENING, actor=COMMAND_LINE, with_model=False)
        writing = asking.continue_asking(reply.answer, required_model())
    assert next(writing).startswith("Checking")
    writing.close()
    assert ask(team, PARKING)["written_by"] == "fake"


def test_first_questions_at_once_run_one_trial(team, model):
    model.script["trial"] = lambda call: time.sleep(0.2)
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(ask, [team] * 8))
    assert (len(model.asked("trial")), {reply["written_by"] for reply in replies}) == (3, {"fake"})


def test_a_question_that_waits_for_anothers_trial_looks_less_and_less_often(team, model, monkeypatch):
    sleeps = []

    def sleep(patience, seconds):
        sleeps.extend(filter(None, [seconds]))
        if len(sleeps) == 6:
            with team.scope():
                Usage.objects.filter(pk=under_way.pk).delete()

    with team.scope():
        under_way = Usage.objects.create(
            purpose=Purpose.TEST,
            is_operators=True,
            is_estimate=True,
            prompt_tokens=1,
            reply_tokens=1,
            fault=ledger.UNFINISHED,
        )
    monkeypatch.setattr(waiting.Patience, "sleep", sleep)
    assert (team.ask(OPENING)["written_by"], sleeps) == ("fake", [0.2, 0.4, 0.8, 1.6, 3, 3])


def test_no_connection_is_held_and_no_time_is_counted_while_the_model_works(team, model):
    own, seen = connections["default"], []

    def look(*call):
        for _ in range(500):  # The call may arrive before its caller has begun to wait.
            if own.connection is None and deadline.at == float("inf"):
                break
            time.sleep(0.01)
        seen.append((own.connection, deadline.at))

    model.script = {"trial": look, "answer": look, "check": look}
    with deadlines.within(600):
        deadline = deadlines._current.get()
        asking.ask(team.tenant.pk, OPENING, actor=COMMAND_LINE)
    assert seen == [(None, float("inf"))] * 6


def test_the_calls_for_one_question_share_one_deadline(team, model, settings, monkeypatch):
    settings.MODEL_TIMEOUT = 100
    monkeypatch.setattr(waiting, "time", SimpleNamespace(monotonic=lambda: 34 * len(model.calls)))
    assert ask(team)["note"] == "This is the built-in answer. The model did not finish in time."
    assert (model.asked("answer"), team.get("model/")["pause"]) == ([], "")


def test_an_endpoint_that_drips_meets_the_deadline_and_is_paused(team, model, settings):
    def respond(request):
        if not model.asked("check"):
            return model.respond(request)
        request.begin(Content_Type="application/json")
        while True:
            request.wfile.write(b" ")
            time.sleep(0.02)

    with serving(respond) as settings.MODEL_BASE_URL:
        with waiting.attended(team.tenant.pk) as patience:
            with team.scope():
                writer = required_model()
            assert is_discerning(writer, patience)
        settings.MODEL_TIMEOUT = 1.5
        replies = [ask(team) for _ in range(2)]
    assert all("9am" in reply["answer"] for reply in replies)
    assert ["paused" in reply["note"] for reply in replies] == [False, True]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Fails(401), "refused the key"),
        (Fails(429, headers={"Retry_After": 20}), "limiting requests"),
        (Fails(503), "unavailable"),
        (None, "stopped answering"),
    ],
)
def test_an_endpoint_that_fails_questions_is_paused_and_the_screen_says_so(team, model, settings, reply, said):
    team.ask(PARKING)
    settings.MODEL_TIMEOUT = 60 if reply else 1
    model.script["answer"] = lambda call: reply or model.stall()
    assert said in ask(team)["note"]
    model.calls.clear()
    later, screen = ask(team), team.browser().get(f"/t/{team.slug}/model/").text
    assert "9am" in later["answer"] and model.calls == []
    assert all("The model is paused" in text and said in text for text in (later["note"], screen))


def test_one_passing_fault_costs_a_question_nothing(team, model):
    model.script["answer"] = [Fails(503)]
    assert (ask(team)["written_by"], team.get("model/")["pause"]) == ("fake", "")
