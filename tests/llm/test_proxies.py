"""The operator's endpoint is reached as the environment says. A tenant's is not, or the guard would be blind."""

import os
from ipaddress import ip_network

import pytest

from tests.llm.loopback import serving


@pytest.fixture
def proxied(model, monkeypatch):
    """The requests that a proxy gets. It answers for the model, and opens no tunnel."""
    seen = []

    def respond(request):
        seen.append((request.command, request.path, request.headers["Proxy-Authorization"]))
        return request.begin(502) if request.command == "CONNECT" else model.respond(request)

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with serving(respond, "127.0.0.2") as url:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, url.replace("//", "//me:pw@"))
        yield seen


def trial(team):
    return team.post("model/test/")["trials"][0]


def test_the_operators_endpoint_is_reached_through_the_proxy(team, model, proxied, settings):
    assert trial(team)["works"]
    settings.MODEL_BASE_URL = model.url.replace("http:", "https:")
    assert not trial(team)["works"]
    assert proxied == [
        ("POST", f"{model.url}/chat/completions", "Basic bWU6cHc="),
        ("CONNECT", model.url.split("/")[2], "Basic bWU6cHc="),
    ]


@pytest.mark.parametrize("exempt", ["*", "example.org, 127.0.0.1", "127.0.0.0/24"])
def test_no_proxy_is_honoured(team, model, proxied, monkeypatch, exempt):
    monkeypatch.setenv("NO_PROXY", exempt)
    assert trial(team)["works"] and proxied == []


def test_a_proxy_that_is_not_for_http_is_reported_without_its_password(team, model, proxied, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", os.environ["HTTP_PROXY"].replace("http:", "socks5:"))
    assert trial(team)["message"] == "This server's HTTP_PROXY is not the address of an HTTP proxy."


def test_a_tenants_endpoint_stays_behind_the_guard(team, model, proxied, settings):
    team.call("patch", "model/", base_url=model.url, compile_model="own")
    assert "private network" in trial(team)["message"]
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    assert trial(team)["works"] and proxied == []
