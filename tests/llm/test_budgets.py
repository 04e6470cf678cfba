"""A tenant's budget, and the operator's quota of tokens."""

from ipaddress import ip_network

from django.db import connection

from tenants.actors import COMMAND_LINE
from tenants.llm import actions
from tenants.llm.models import Endpoint, Reply, Usage
from tenants.quotas import set_quotas
from tests.llm.clinic import GUIDE, READ, annotated
from tests.llm.fake import Says

LOCKERS = "# Lockers\n\n" + "\n\n".join(f"Locker {n} is painted colour {n + 50}." for n in range(40))


def grant(team, tokens):
    set_quotas(team.tenant, {"tokens": tokens}, actor=COMMAND_LINE)
    team.work()


def test_the_budget_pauses_work_until_it_is_raised(team, model):
    team.call("patch", "model/", monthly_budget=100)
    team.upload("guide.md", GUIDE)
    assert (model.calls, annotated(team)) == ([], [])
    assert "budget of 100 tokens" in team.get("model/")["pause"]
    team.call("patch", "model/", monthly_budget=100_000)
    usage = team.get("model/usage/")
    assert annotated(team) == READ and usage["tokens"] + usage["left_this_month"] == 100_000


def test_the_operators_quota_pauses_work_until_it_is_raised(team, model):
    grant(team, 100)
    team.upload("guide.md", GUIDE)
    assert model.calls == [] and "quota of 100" in team.get("model/")["pause"]
    grant(team, 100_000)
    assert (annotated(team), team.get("model/")["pause"]) == (READ, "")


def test_replies_that_are_under_way_together_cannot_pass_the_budget(team, model, monkeypatch):
    monkeypatch.setattr("curation.llm.sections.PACK_TOKENS", 170)
    team.call("patch", "model/", monthly_budget=5000)
    model.script["extract"] = lambda call: Says(usage={"completion_tokens": call.body["max_tokens"]})
    team.upload("lockers.md", LOCKERS)
    assert 0 < team.get("model/usage/")["tokens"] <= 5000 and "budget" in team.get("model/")["pause"]


def test_calls_that_fit_the_budget_only_one_after_another_are_made_so(team, model, monkeypatch):
    monkeypatch.setattr("curation.llm.sections.PACK_TOKENS", 170)
    team.call("patch", "model/", monthly_budget=8000)
    team.upload("lockers.md", LOCKERS)
    assert (len(model.sentences_read()), team.get("model/")["pause"]) == (40, "")


def test_with_no_tokens_a_tenant_works_as_one_with_no_model_until_it_is_given_some(team, model):
    grant(team, 0)
    team.upload("guide.md", GUIDE)
    reply, described, browser = team.ask("When does the ward open?"), team.get("model/"), team.browser()
    assert (model.calls, annotated(team), reply["note"]) == ([], [], "")
    assert (described["compiles_with"], described["pause"]) == ("", "")
    assert "no tokens on its model" in browser.get(f"/t/{team.slug}/model/").text
    assert "no tokens on its model" in team.send("post", "model/test/").json()["detail"]
    assert not team.tenant.jobs.filter(calls_out=True).exists()
    with team.scope():
        assert not Endpoint.objects.exists()

    grant(team, 100_000)
    team.upload("other.md", "# Other\n\nDogs may enter.")
    assert model.sentences_read() == ["Dogs may enter."] and team.get("model/")["recompile"]["revisions"] == 1
    assert team.ask("When does the ward open?")["written_by"] == "fake"


def test_a_tenants_own_model_needs_none_of_the_operators_tokens(team, model, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    grant(team, 0)
    assert team.call("patch", "model/", base_url=model.url, compile_model="own")["notice"] == ""
    team.upload("guide.md", GUIDE)
    assert annotated(team) == READ


def test_a_reply_that_an_erasure_overtakes_is_paid_for_and_not_cached(team, model):
    def erase(call):
        with team.scope():
            actions.forget_source("guide.md")
        connection.close()

    model.script["extract"] = erase
    team.upload("guide.md", GUIDE)
    with team.scope():
        assert not Reply.objects.exists() and Usage.objects.get().fault == ""
