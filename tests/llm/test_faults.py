"""Each fault, through the real SDK. It ends in a retry, a visible pause that resumes, or a recorded fallback."""

import gzip
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule

from tenants.llm import waiting
from tenants.llm.models import Reply, Usage
from tests.llm.clinic import GUIDE, PARKING, READ, annotated, report, texts
from tests.llm.fake import Fails, Says, statements_in

AT_REST = {"active_jobs": 0, "failed_jobs": 0, "pending_candidates": 0}


@pytest.fixture(autouse=True)
def comes_to_rest(model, team):
    yield
    assert AT_REST.items() <= team.get("status/").items()


def error(status, message, **headers):
    return Fails(status, {"error": {"message": message}}, headers)


def let_the_pause_run_out(team):
    timer = Schedule.objects.get(args=str(team.tenant.pk))
    import_string(timer.func)(int(timer.args))
    team.work()


@pytest.mark.parametrize(
    "reply",
    [
        Says(wrapped='<think>Perhaps {"claims": []}?</think>\n%s'),
        Says(wrapped="so 1 | -</think>%s"),
        Says(wrapped="Here you are:\n```json\n%s\n```\nAnything else?"),
        Says(wrapped="\0%s\0\ud800"),
        Says(usage=None),
        Says(usage={"prompt_tokens": "many", "completion_tokens": -1}),
    ],
)
def test_a_reply_in_odd_wrapping_is_read(team, model, reply):
    model.script["extract"] = [reply]
    team.upload("guide.md", GUIDE)
    assert (annotated(team), len(model.asked("extract"))) == (READ, 1)
    usage = team.get("model/usage/")
    assert usage["tokens"] > 100 and (usage["estimated_tokens"] > 0) == (reply.usage != {})


@pytest.mark.parametrize(
    "reply",
    [
        Fails(429),
        Fails(500),
        Fails(503, b"<html>Bad gateway</html>"),
        Fails(200, {"error": {"message": "Upstream failed", "code": 502}}),
        Fails(200, b'{"choices": [{"mess'),
        Says("case: none\n1 | T: Wa"),
        Says(""),
        Says("<think>Hm, let me", finish="length"),
    ],
)
def test_a_fault_that_passes_is_retried(team, model, reply):
    model.script["extract"] = [reply]
    team.upload("guide.md", GUIDE)
    assert (annotated(team), len(model.asked("extract")), team.get("model/")["pause"]) == (READ, 2, "")


def test_retry_after_is_waited_for(team, model, monkeypatch):
    waits = []
    monkeypatch.setattr(waiting, "time", SimpleNamespace(sleep=waits.append, monotonic=time.monotonic))
    model.script["extract"] = [error(429, "Slow down", Retry_After=7)]
    team.upload("guide.md", GUIDE)
    assert (waits, annotated(team)) == ([7], READ)


@pytest.mark.parametrize(
    "reply",
    [
        Says("case: none\n1 |", finish="length"),
        Says(usage={"prompt_tokens": 64}),  # silently, the server read only the end of the prompt
        error(400, "This model's maximum context length is 4096 tokens"),
        Fails(413),
    ],
)
def test_a_request_that_is_too_large_is_split(team, model, reply):
    model.script["extract"] = lambda call: reply if len(statements_in(call.data)) > 1 else None
    team.upload("guide.md", GUIDE)
    assert (annotated(team), len(model.asked("extract"))) == (READ, 3)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Says("case: none\n1 |", finish="length"), "cut off"),
        (Says(usage={"prompt_tokens": 64}), "prompt too long"),
        (Says("", message={"refusal": "I cannot help with that."}), "refused"),
        (Says("", finish="content_filter"), "refused"),
        (error(400, "The prompt triggered the content_filter"), "refused"),
        (Fails(400, {"error": {"code": "invalid_prompt", "message": "It was flagged."}}), "refused"),
        (Fails(200, {"error": {"code": "content_filter"}}), "refused"),
        (Says("I'm sorry, I can't do that."), "malformed"),
        (Says("1 | T: Wards\n2 | T: Parking\n3 | T: Wards"), "malformed"),
        (Says("1 | T: Wards\n2 | T: Pools | D: must | W: Lifeguards | F: every morning"), "malformed"),
        (Fails(200, {"choices": [None]}), "malformed"),
    ],
)
def test_a_useless_reply_is_a_recorded_fallback_and_is_not_cached(team, model, reply, reason):
    model.script["extract"] = lambda call: reply
    source = team.upload("guide.md", GUIDE)
    assert (annotated(team), report(team, source)["fallbacks"]) == ([], {reason: 2})
    with team.scope():
        assert not Reply.objects.exists() and set(Usage.objects.values_list("fault", flat=True)) == {reason}
    model.script.clear()
    team.post("model/recompile/")
    assert annotated(team) == READ


def test_an_invented_handle_beside_sound_ones_is_ignored(team, model):
    model.script["extract"] = [
        "2 | T: Parking\n3 | T: Pools | D: must | W: Lifeguards | F: every morning\n4 | T: Smoking"
    ]
    source = team.upload("guide.md", GUIDE)
    assert (annotated(team), report(team, source)["fallbacks"]) == ([PARKING], {"skipped": 1})


@pytest.mark.parametrize(
    ("reply", "said", "calls"),
    [
        (error(401, "Incorrect API key provided: sk-operator"), "refused the key", 1),
        (Fails(402), "out of credit", 1),
        (Fails(429, {"error": {"code": "insufficient_quota"}}), "out of credit", 1),
        (error(429, "Slow down", Retry_After=600), "limiting requests", 1),
        (error(404, "No such model"), "Check its address", 1),
        (Fails(200, b"<html>Sign in</html>", {"Content_Type": "text/html"}), "OpenAI-compatible", 1),
        (Fails(200, gzip.compress(b"{}"), {"Content_Encoding": "gzip"}), "compressed", 1),
        (Fails(500), "unavailable", 4),
    ],
)
def test_a_lasting_fault_pauses_the_model_and_not_the_wiki(team, model, reply, said, calls):
    model.script["extract"] = lambda call: reply
    source = team.upload("guide.md", GUIDE)
    team.upload("other.md", "# Other\n\nDogs may enter.")
    assert (len(model.calls), texts(team), annotated(team)) == (calls, ["Dogs may enter.", *READ], [])
    assert report(team, source)["fallbacks"] == {"put off by a pause": 2}
    pause = team.get("model/")["pause"]
    assert said in pause and "sk-operator" not in pause

    model.script.clear()
    let_the_pause_run_out(team)
    assert (annotated(team), team.get("model/")["pause"]) == (["Dogs may enter.", *READ], "")


def test_a_pause_lasts_as_long_as_the_endpoint_asks_and_begins_again_if_need_be(team, model):
    model.script["extract"] = lambda call: error(429, "Slow down", Retry_After=600)
    source = team.upload("guide.md", GUIDE)
    let_the_pause_run_out(team)
    left = Schedule.objects.get(args=str(team.tenant.pk)).next_run - timezone.now()
    assert timedelta(minutes=5) < left <= timedelta(minutes=10)
    assert (len(model.calls), len(team.get(f"sources/{source['id']}/")["revisions"])) == (2, 1)


def test_a_stalled_endpoint_pauses_the_model(team, model, settings):
    settings.MODEL_TIMEOUT = 0.3
    model.script["extract"] = model.stall
    team.upload("guide.md", GUIDE)
    assert (annotated(team), team.get("model/")["pause"]) == ([], "The endpoint stopped answering.")
    model.script["test"] = model.stall
    let_the_pause_run_out(team)
    assert [call.purpose for call in model.calls] == ["extract", "test"] and team.get("model/")["pause"]

    settings.MODEL_TIMEOUT = 60
    model.script.clear()
    let_the_pause_run_out(team)
    assert (annotated(team), team.get("model/")["pause"]) == (READ, "")


@pytest.mark.parametrize("reply", [error(400, "Inspection failed"), error(403, "Not that"), Fails(422, b"")])
def test_a_refusal_in_unknown_words_pauses_only_if_a_harmless_request_is_refused_too(team, model, reply):
    model.script["extract"] = lambda call: reply
    source = team.upload("guide.md", GUIDE)
    assert (report(team, source)["fallbacks"], team.get("model/")["pause"]) == ({"refused": 2}, "")
    model.script["test"] = lambda call: reply
    team.upload("other.md", "# Other\n\nDogs may enter.")
    assert "The endpoint refused" in team.get("model/")["pause"]


def test_a_text_on_which_a_working_endpoint_always_fails_pauses_it_once(team, model):
    model.script["extract"] = lambda call: Fails(500) if "Dogs" in str(call.data) else None
    poisoned = team.upload("other.md", "# Other\n\nDogs may enter.")
    team.upload("guide.md", GUIDE)
    let_the_pause_run_out(team)
    assert (annotated(team), team.get("model/")["pause"]) == (READ, "")
    assert team.claim("Dogs")
    assert report(team, poisoned)["fallbacks"] == {"failed again": 1}


def test_an_outage_that_outlasts_a_pause_is_not_blamed_on_the_text(team, model):
    model.script = dict.fromkeys(("extract", "test"), lambda call: Fails(500))
    team.upload("guide.md", GUIDE)
    let_the_pause_run_out(team)
    assert "unavailable" in team.get("model/")["pause"]
    model.script.clear()
    let_the_pause_run_out(team)
    assert annotated(team) == READ


def test_a_fault_of_settings_that_have_since_changed_pauses_nothing(team, model):
    def fail_after_a_change(call):
        model.script.clear()
        team.send("patch", "model/", monthly_budget=100_000)
        connection.close()
        return Fails(401)

    model.script["extract"] = fail_after_a_change
    team.upload("guide.md", GUIDE)
    assert (annotated(team), team.get("model/")["pause"]) == (READ, "")


def test_every_job_that_reaches_the_model_is_marked_as_calling_out(team, model):
    model.script["extract"] = [Fails(401)]
    team.upload("guide.md", GUIDE)
    let_the_pause_run_out(team)
    assisted = team.tenant.jobs.filter(name__startswith="curation.llm.")
    assert {(job.name.rpartition(".")[2], job.calls_out) for job in assisted} == {
        ("catch_up", True),
        ("recompile_revision", True),
    }


def test_parameters_that_an_endpoint_refuses_are_dropped_and_that_is_remembered(team, model):
    def picky(call):
        refused = [name for name in ("max_tokens", "temperature", "response_format") if name in call.body]
        return error(400, f"Unsupported parameter: '{refused[0]}'") if refused else None

    model.script["extract"] = picky
    team.upload("guide.md", GUIDE)
    assert annotated(team) == READ and "max_completion_tokens" in model.calls[-1].body
    model.calls.clear()
    team.upload("other.md", "# Other\n\nDogs may enter.")
    assert len(model.calls) == 1
