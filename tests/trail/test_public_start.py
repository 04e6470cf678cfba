"""A Trail that others can reach starts only when its operator has chosen who may sign up, and where mail goes."""

import os

import pytest
from click.testing import CliRunner

from trail.cli import serve
from trail.runtime import account_options
from trail.runtime.folders import SetupError

ENTRA = "https://login.microsoftonline.com/{}/v2.0"


@pytest.fixture
def given(monkeypatch):
    for name in [name for name in os.environ if name.startswith("TRAIL_") and name != "TRAIL_HOME"]:
        monkeypatch.delenv(name)

    def given(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"TRAIL_{name}", value)

    return given


@pytest.mark.parametrize(
    ("variables", "listening_on"),
    [
        ({"URL": "https://trail.example.org"}, "127.0.0.1"),
        ({"URL": "http://10.1.2.3:8000"}, "127.0.0.1"),
        ({"ALLOWED_HOSTS": "wiki.example.org"}, "127.0.0.1"),
        ({}, "0.0.0.0"),
        ({}, "::"),
    ],
)
def test_a_public_trail_asks_for_each_choice_until_it_is_made(given, variables, listening_on):
    given(**variables)
    with pytest.raises(SetupError, match=r"Set TRAIL_SIGN_UP .*\nSet TRAIL_SMTP_URL"):
        account_options.require_choices(listening_on)
    given(SIGN_UP="open")
    with pytest.raises(SetupError, match=r"\.\nSet TRAIL_SMTP_URL .*$"):
        account_options.require_choices(listening_on)
    given(SMTP_URL="console")
    account_options.require_choices(listening_on)
    assert account_options.sign_up_is_open() and "console" in account_options.mail_settings()["EMAIL_BACKEND"]


@pytest.mark.parametrize("command", [serve.serve, serve.demo, serve.web])
def test_each_command_that_serves_asks(given, monkeypatch, command):
    given(URL="https://trail.example.org", LOG_FORMAT="plain", LOG_LEVEL="warning", SECRET_KEY="unused")
    monkeypatch.setattr(serve, "interrupt_on_endings", lambda: None)  # the signals are pytest's
    refused = CliRunner().invoke(command, ["--port", "0"])
    assert refused.exit_code == 1 and "Others can reach this Trail, at trail.example.org" in refused.output


@pytest.mark.parametrize(
    ("variables", "is_open"),
    [({}, True), ({"URL": "http://localhost:8000"}, True), ({"OIDC_ISSUER": "https://id.example.org"}, False)],
)
def test_a_trail_on_one_machine_needs_no_choice(given, variables, is_open):
    given(**variables)
    account_options.require_choices("127.0.0.1")
    assert account_options.sign_up_is_open() == is_open


@pytest.mark.parametrize(
    ("issuer", "domains", "cause"),
    [
        ("", "example.org", "TRAIL_OIDC_ISSUER must be set"),
        (ENTRA.format("0a1b"), "*.example.org", "whole domains"),
        (ENTRA.format("common"), "example.org", "your own directory"),
    ],
)
def test_trust_in_a_provider_must_be_narrow(given, issuer, domains, cause):
    given(OIDC_ISSUER=issuer, OIDC_DOMAINS=domains)
    with pytest.raises(SetupError, match=cause):
        account_options.single_sign_on_domains()
