from ipaddress import ip_network

import pytest
from django.db import connection

from tenants.llm import actions, calling
from tenants.llm.models import Endpoint
from tenants.llm.requests import Request
from tenants.llm.setup import required_model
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
        ("extract", "big"),
        ("trial", "quick"),
        ("answer", "quick"),
    }
    assert [(trial["model"], trial["works"]) for trial in trials(team)] == [("big", True), ("quick", True)]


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


def test_a_new_address_does_not_get_the_old_key(team, own):
    assert team.call("patch", "model/", purpose="Visits")["has_key"]
    assert not team.call("patch", "model/", base_url=own.url.replace("v1", "v2"))["has_key"]


def test_a_key_that_cannot_be_decrypted_is_reported(team, own, settings):
    settings.SECRET_KEY = "another"
    assert "Enter it again" in trials(team)[0]["message"] and own.calls == []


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
        calling.call(required_model(), Request(actions.TEST, {}, str, 10))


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
    assert balance["compile_tokens"] == usage["by_source"][0]["tokens"] and balance["questions"] == 1
    assert 0 <= balance["breaks_even_after"] * balance["saved_per_question"] - balance["compile_tokens"] < 300


def test_an_estimate_says_whether_an_import_fits_the_budget(team, model):
    team.call("patch", "model/", monthly_budget=50_000)
    assert [team.get("model/estimate/", words=words)["fits"] for words in (1000, 1_000_000)] == [True, False]
