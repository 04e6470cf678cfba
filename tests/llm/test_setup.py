from ipaddress import ip_network

import pytest
from django.db import connection

from tenants.llm import attempts, calling, ledger, waiting
from tenants.llm.models import Endpoint, Usage
from tenants.llm.setup import Model, key_is_unreadable, required_model
from tests.llm.clinic import GUIDE
from tests.llm.fake import Fails
from tests.llm.loopback import serving

KEY = "sk-tenant-secret"


@pytest.fixture
def own(team, endpoint, settings):
    """The team's own endpoint, on a server whose operator has a key too."""
    settings.ALLOWED_NETWORKS, settings.MODEL_KEY = [ip_network("127.0.0.1/32")], "sk-operator"
    team.call("patch", "model/", base_url=endpoint.url, key=KEY, compile_model="big", answer_model="quick")
    return endpoint


def trials(team):
    return team.post("model/test/")["trials"]


def test_without_a_model_nothing_is_queued_or_spent(team):
    team.upload("guide.md", GUIDE)
    assert (team.ask("How many beds?")["written_by"], team.get("model/")["compiles_with"]) == ("", "")
    assert team.get("model/usage/")["tokens"] == 0 and not team.tenant.jobs.filter(lane="model").exists()
    assert team.send("post", "model/test/").json() == {"detail": "No model is set up."}


def test_one_model_compiles_and_another_answers(team, own):
    team.upload("guide.md", GUIDE)
    assert team.ask("When does the ward open?")["written_by"] == "quick"
    assert {(call.purpose, call.body["model"]) for call in own.calls} == {
        ("test", "big"),
        ("extract", "big"),
        ("trial", "quick"),
        ("answer", "quick"),
        ("check", "quick"),
    }
    assert [(trial["model"], trial["works"]) for trial in trials(team)] == [("big", True), ("quick", True)]


def test_an_endpoint_that_has_never_answered_gets_a_short_call_before_any_document(team, own, settings):
    settings.MODEL_TIMEOUT, own.script["test"] = 1, own.stall
    team.upload("guide.md", GUIDE)
    assert (own.asked("extract"), len(team.claims())) == ([], 2)
    assert team.get("model/")["pause"] == "The endpoint stopped answering."


def test_the_key_is_encrypted_and_never_shown_again(team, own):
    own.script["test"] = lambda call: Fails(401, {"error": {"message": f"Incorrect key {KEY}"}})
    shown = str([team.get("model/"), trials(team), team.browser().get(f"/t/{team.slug}/model/").content])
    with team.scope(), connection.cursor() as cursor:
        cursor.execute("SELECT e::text FROM llm_endpoint e UNION SELECT h::text FROM llm_historicalendpoint h")
        assert KEY not in str(cursor.fetchall()) + shown
    assert "Incorrect key" in shown and own.calls[0].headers["Authorization"] == f"Bearer {KEY}"


def test_nothing_of_the_operators_reaches_a_tenants_endpoint(team, own, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "sk-operator")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "api-key: sk-operator\nAuthorization: Bearer sk-operator")
    trials(team)
    team.call("patch", "model/", key="")
    trials(team)
    assert len(own.calls) == 4 and not any("operator" in str(call.headers) for call in own.calls)


def typed(own, **changes):
    return {"enabled": "on", "base_url": own.url, "compile_model": "big", "answer_model": "quick", **changes}


def shown_by_a_test(team, form):
    return b"".join(team.browser().post(f"/t/{team.slug}/model/test/", form).streaming_content).decode()


def test_a_new_address_drops_the_key_and_says_so(team, own):
    kept = team.call("patch", "model/", purpose="Visits")
    moved = team.call("patch", "model/", base_url=own.url.replace("v1", "v2"))
    assert (kept["has_key"], kept["notice"], moved["has_key"]) == (True, "", False)
    assert "key was dropped" in moved["notice"]
    team.call("patch", "model/", key=KEY)
    assert "key was dropped" in team.browser().post(f"/t/{team.slug}/model/save/", typed(own), follow=True).text


def test_the_history_shows_each_change_of_key_and_nothing_that_is_no_change(team, own):
    own.script["extract"] = [Fails(401)]
    team.upload("guide.md", GUIDE)
    for change in ({"key": "sk-other"}, {"compile_model": "big"}, {"key": ""}, {"key": ""}):
        team.call("patch", "model/", **change)
    with team.scope():
        times = list(Endpoint.history.values_list("key_changed_at", flat=True))
    assert len(times) == len(set(times)) == 3


def test_the_typed_values_are_tested_and_not_saved(team, own):
    shown = shown_by_a_test(team, typed(own, compile_model="new", answer_model="", key="sk-typed"))
    assert "It answered" in shown and "not saved yet" in shown
    shown_by_a_test(team, typed(own, compile_model="new", answer_model=""))
    sent = [(call.body["model"], call.headers["Authorization"]) for call in own.calls]
    assert sent == [("new", "Bearer sk-typed"), ("new", f"Bearer {KEY}")]
    assert team.get("model/")["compiles_with"] == "big"


def test_a_test_of_another_address_does_not_send_it_the_stored_key(team, own):
    own.script["test"] = lambda call: Fails(401)
    elsewhere = own.url.replace("v1", "v2")
    assert "stored key was not sent" in shown_by_a_test(team, typed(own, base_url=elsewhere))
    assert "stored key was not sent" in team.post("model/test/", base_url=elsewhere)["trials"][0]["message"]
    assert len(own.calls) == 4 and not any("Authorization" in call.headers for call in own.calls)


def test_a_test_of_other_values_does_not_end_the_pause_of_the_saved_ones(team, own):
    own.script["extract"] = [Fails(401)]
    team.upload("guide.md", GUIDE)
    assert team.post("model/test/", key="sk-other")["trials"][0]["works"] and team.get("model/")["pause"]


def test_a_key_from_under_another_secret_key_is_asked_for_again_and_the_wiki_goes_on(team, own, settings):
    settings.SECRET_KEY = "another"
    team.upload("guide.md", GUIDE)
    reply, screen = team.ask("When does the ward open?"), team.browser().get(f"/t/{team.slug}/model/").text
    said = [reply["note"], screen, trials(team)[0]["message"], team.get("model/")["notice"]]
    assert all("Enter the key again" in each for each in said) and "9am" in reply["answer"] and own.calls == []
    team.call("patch", "model/", key=KEY)
    assert team.ask("When does the ward open?")["written_by"] == "quick"


def test_a_key_that_an_earlier_release_stored_is_still_read(settings):
    settings.SECRET_KEY = "abc"
    stored = "gAAAAABrM1QkfdnA_JShAQ6l8Yn9ig20RjdUTDH7SWcr582Fx_nkvtkNBQr9ntBFOuC7g_KbHn6LOKpCv9KHbEwfjkaCR5RFcQ=="
    assert Model("big", Endpoint(tenant_id=7, base_url="https://example.org", secret=stored)).key() == "sk-1"
    assert key_is_unreadable(Endpoint(tenant_id=8, secret=stored))


def test_a_tenants_endpoint_on_a_private_address_is_not_contacted(team, own, settings):
    settings.ALLOWED_NETWORKS = []
    assert "private network" in trials(team)[0]["message"]
    team.upload("guide.md", GUIDE)
    assert own.calls == [] and len(team.claims()) == 2


def test_an_endpoints_redirect_is_not_followed(team, own):
    seen = []
    with serving(seen.append, "127.0.0.2") as elsewhere:
        own.script["test"] = lambda call: Fails(307, headers={"Location": elsewhere})
        assert not trials(team)[0]["works"] and seen == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"base_url": "file:///etc", "compile_model": "m"}, "must start with"),
        ({"base_url": "https://example.org/v1"}, "Name the model"),
        ({"compile_model": "the-dearest"}, "endpoint of your own"),
        ({"base_url": "https://example.org/v1", "compile_model": "m", "key": "a\nb: c"}, "ASCII"),
        ({"monthly_budget": -1}, "monthly_budget"),
    ],
)
def test_wrong_settings_are_refused_with_their_cause(team, fields, cause):
    assert cause in team.send("patch", "model/", **fields).json()["detail"]
    with team.scope():
        assert not Endpoint.objects.exists()


def test_a_successful_test_ends_a_pause(team, model):
    model.script["extract"] = [Fails(401)]
    team.upload("guide.md", GUIDE)
    assert team.get("model/")["pause"] and trials(team)[0]["works"] and not team.get("model/")["pause"]


def test_one_tenants_replies_do_not_serve_another(new_team, model):
    for team in (new_team(), new_team()):
        team.upload("guide.md", GUIDE)
    assert len(model.asked("extract")) == 2


def test_a_model_is_never_called_inside_a_transaction(team, model):
    with team.scope(), pytest.raises(RuntimeError, match="inside a transaction"):
        calling.call(required_model(), attempts.PROBE, waiting.Patience(team.tenant.pk))


def test_the_ledger_is_by_source_and_question_and_sets_cost_against_savings(team, model):
    filler = " ".join(f"Locker {n} is painted colour {n + 50}." for n in range(30))
    team.upload("guide.md", f"{GUIDE}\n{filler}")
    team.ask("When does the ward open?")
    usage = team.get("model/usage/")
    assert [line["name"] for line in usage["by_source"] + usage["by_question"]] == [
        "guide.md",
        "When does the ward open?",
    ]
    assert sum(line["tokens"] for line in usage["by_purpose"]) == usage["tokens"]
    balance = usage["balance"]
    with team.scope():
        verifiers_trial = ledger.total(Usage.objects.filter(purpose="check", question=""))
    assert balance["compile_tokens"] == usage["by_source"][0]["tokens"] + verifiers_trial and balance["questions"] == 1
    assert balance["saved_per_question"] < 0 and balance["breaks_even_after"] is None  # The check costs more.
    assert ledger.Balance(1000, 1, 2000, saved_per_question=300).breaks_even_after == 4


def test_an_estimate_says_whether_an_import_fits_the_budget(team, model):
    team.call("patch", "model/", monthly_budget=50_000)
    assert [team.get("model/estimate/", words=words)["fits"] for words in (1000, 1_000_000)] == [True, False]
