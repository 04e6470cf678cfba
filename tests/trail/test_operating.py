"""What an operator relies on: HTTPS, probes, metrics, and logs that can be shipped anywhere."""

import json
import logging
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django_q.brokers import get_broker
from django_q.models import OrmQ

from tenants import actions
from tenants.broker import IDLE_PAUSE_SECONDS
from tests.tenants.test_jobs import crash, enqueue
from tests.trail.test_setup import python
from trail.cli import main
from trail.runtime import account_options, environment, logs, postgres, schema
from trail.runtime.folders import SetupError

BEHIND_A_PROXY = """
import django
django.setup()
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

call_command("check", "--deploy", "--fail-level=WARNING")
client = Client(headers={"Host": "trail.example.org"})
print(client.get("/api/v1/docs/").url)
response = client.get("/api/v1/docs/", headers={"X-Forwarded-Proto": "https"})
print(response.status_code, response["Strict-Transport-Security"])
print(client.get("/api/v1/docs/", headers={"Host": "other.example.org"}).status_code)
print(client.get("/metrics", headers={"Host": "a-pod"}).json()["detail"][:15])
"""


def test_a_public_name_needs_https_and_the_deployment_check_is_clean():
    done = python(BEHIND_A_PROXY, TRAIL_URL="https://trail.example.org")
    assert done.stdout.splitlines() == [
        "System check identified no issues (2 silenced).",
        "https://trail.example.org/api/v1/docs/",
        "200 max-age=31536000",
        "400",
        "Metrics are off",
    ], done.stderr


def test_a_cookie_is_secure_exactly_when_its_request_was(database):
    assert [Client().get("/sign-in/", secure=how).cookies["csrftoken"]["secure"] for how in (True, False)] == [
        True,
        False,
    ]


def test_starting_loads_nothing_that_only_some_requests_need():
    code = "import sys, trail.wsgi, trail.urls; print({'boto3', 'mcp', 'httpx2'} & set(sys.modules))"
    assert python(code).stdout == "set()\n"


def test_readiness_needs_the_storage_and_health_does_not(database, settings, tmp_path):
    assert Client().get("/readyz").json() == {"status": "ready"}
    settings.MEDIA_ROOT = tmp_path / "file"
    settings.MEDIA_ROOT.touch()
    assert [Client().get(path).status_code for path in ("/readyz", "/healthz")] == [503, 200]


def test_metrics_need_their_token_and_name_routes_but_no_tenant(team, settings):
    settings.METRICS_TOKEN = "scrape"
    team.send("get", "pages/parking/")
    assert Client().get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 401
    text = Client().get("/metrics", headers={"Authorization": "Bearer scrape"}).text
    assert 'trail_request_seconds_count{method="GET",route="/api/v1/pages/<slug>/",status="404"} 1' in text
    assert 'trail_jobs{status="queued"}' in text and "parking" not in text and team.slug not in text


def test_requests_are_answered_and_not_counted_when_the_metrics_have_no_room(team, settings, monkeypatch, tmp_path):
    settings.METRICS_TOKEN = "scrape"
    with monkeypatch.context() as full:
        full.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path))
        full.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
        assert team.send("get", "quotas/").status_code == 200
    assert "/api/v1/quotas/" not in Client().get("/metrics", headers={"Authorization": "Bearer scrape"}).text


@pytest.mark.parametrize("formatter", [logs.JsonFormatter(), logs.PlainFormatter()])
def test_logs_hold_no_token_and_no_text_of_a_document(team, caplog, monkeypatch, formatter):
    link = actions.sign_in_path(team.owner.user)
    monkeypatch.setattr("tenants.accounts.links.perform_login", None)
    with caplog.at_level(logging.INFO, "trail"):
        enqueue(team, crash)
        team.work()
        Client(raise_request_exception=False).post(link)
        logging.getLogger("some.library").warning("Could not parse: words from a document")
    written = "\n".join(map(formatter.format, caplog.records))
    assert "builtins.ValueError" in written and "in crash" in written and "/sign-in/<user_id>/<token>/" in written
    assert "words from a document" not in written and link.split("/")[-2] not in written


def test_each_request_is_one_line_of_json(team, caplog):
    with caplog.at_level(logging.INFO, "trail"):
        response = team.send("get", "search/", q="something private")
    (entry,) = [json.loads(logs.JsonFormatter().format(record)) for record in caplog.records]
    assert entry.keys() == {"time", "level", "logger", "message", *logs.FIELDS} - {"job"}
    assert (entry["route"], entry["tenant"]) == ("/api/v1/search/", team.tenant.pk)
    assert entry["request_id"] == response["X-Request-ID"]


@pytest.mark.parametrize(
    ("variable", "value", "read"),
    [
        ("TRAIL_URL", "trail.example.org", environment.public_url),
        ("TRAIL_URL", "https://example.org/trail", environment.public_url),
        ("TRAIL_SMTP_URL", "smtp://me:secret@host:port", account_options.mail_settings),
        ("TRAIL_S3_URL", "bucket", environment.file_storage),
        ("TRAIL_OIDC_ISSUER", "https://id.example.org", account_options.identity_providers),
        ("TRAIL_QUOTA_SOURCES", "many", lambda: account_options.quotas(sources=1)),
    ],
)
def test_a_wrong_variable_is_named_and_its_password_is_not(monkeypatch, variable, value, read):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SetupError, match=variable) as error:
        read()
    assert "secret" not in str(error.value)


def test_hosts_that_share_a_database_must_share_a_secret_key():
    variables = {"DATABASE_URL": "postgresql:///trail", "TRAIL_SECRET_KEY": "", "TRAIL_LOG_FORMAT": "plain"}
    result = CliRunner().invoke(main, ["worker"], env=variables | {"TRAIL_LOG_LEVEL": "warning"})
    assert (result.exit_code, result.output[:35]) == (1, "Error: TRAIL_SECRET_KEY must be set")


def test_a_server_that_is_too_old_is_refused(database, monkeypatch):
    monkeypatch.setattr("tenants.database.base.DatabaseWrapper.get_database_version", lambda _: (14, 20))
    with pytest.raises(SetupError, match=r"is PostgreSQL 14\. Trail needs 15 or later"):
        schema.bring_up_to_date()


def test_a_database_that_a_later_version_has_migrated_is_refused(database):
    later = MigrationRecorder.Migration.objects.create(app="wiki", name="9999_later")
    try:
        with pytest.raises(SetupError, match=r"A later version of Trail has migrated this database \(wiki\.9999"):
            schema.bring_up_to_date()
    finally:
        later.delete()


def test_a_full_disk_is_named_as_the_cause(tmp_path, monkeypatch):
    def fail(cluster):
        raise SetupError("pg_ctl failed")

    monkeypatch.setenv("TRAIL_HOME", str(tmp_path))
    monkeypatch.setattr(postgres.Cluster, "_start", fail)
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(SetupError, match="is full"):
        postgres.Cluster().start()


def test_an_idle_broker_makes_one_query_and_then_rests(database, monkeypatch, django_assert_num_queries):
    OrmQ.objects.all().delete()
    monkeypatch.setattr("tenants.broker.time.sleep", (pauses := []).append)
    with django_assert_num_queries(1):
        assert get_broker().dequeue() is None
    assert IDLE_PAUSE_SECONDS in pauses


def test_an_argument_that_is_not_utf8_is_refused_by_name():
    assert "'--tenant': It is not UTF-8." in CliRunner().invoke(main, ["verify", "--tenant", "caf\udce9"]).output
