"""What all API routes share: the shape of errors, pagination, the feed and the schema."""

import lxml.html
import psycopg
import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client

from curation.reports.queries import show_sources
from sources.limits import MAX_REQUEST_BYTES
from tenants.models import Role


def test_the_schema_generates_without_warnings(database, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "scheme: bearer" in (tmp_path / "schema.yaml").read_text()


def test_wrong_input_is_explained_field_by_field(team):
    response = team.send("post", "ask/", limit=0)
    assert response.status_code == 400
    assert response.json()["detail"].startswith("question: This field is required.; limit: ")
    assert sorted(response.json()["fields"]) == ["limit", "question"]


def test_every_other_error_is_one_detail(team):
    responses = [
        (400, team.client.post("/api/v1/ask/", "{", content_type="application/json")),
        (400, team.submit("/", "A name that is only a slash is refused.")),
        (403, team.client_with(Role.READER).get("/api/v1/status/")),
        (404, team.send("get", "sources/0/")),
        (404, team.send("post", "no-such-route/")),
        (405, team.send("delete", "pages/")),
        (413, team.client.post("/api/v1/sources/", CONTENT_LENGTH=str(MAX_REQUEST_BYTES + 1))),
        (415, team.client.post("/api/v1/ask/", "question", content_type="text/plain")),
    ]
    for status, response in responses:
        assert (response.status_code, list(response.json())) == (status, ["detail"])
        assert isinstance(response.json()["detail"], str)


def test_a_route_that_crashes_answers_in_the_same_shape(team, monkeypatch):
    monkeypatch.setattr("wiki.api.views.search", None)
    team.client.raise_request_exception = False
    response = team.send("get", "search/", q="parking")
    assert (response.status_code, list(response.json()), len(response["X-Request-ID"])) == (500, ["detail"], 16)


@pytest.mark.parametrize("path", ["pages/", "audit/"])
@pytest.mark.parametrize("cursor", ["nonsense", "cD1hYmM=", "cD05OTk5OTk5OTk5OTk5OTk5OTk5OTk5", "é"])
def test_a_cursor_that_was_never_given_out_is_refused(team, path, cursor):
    response = team.send("get", path, cursor=cursor)
    assert (response.status_code, list(response.json()["fields"])) == (400, ["cursor"])


def test_json_that_is_nested_without_end_is_refused(team):
    assert team.client.post("/api/v1/ask/", "[" * 100_000, content_type="application/json").status_code == 400


def upload_topics(team, *topics):
    for topic in topics:
        team.upload(f"{topic}.md", f"# {topic}\n\nThe {topic.lower()} desk opens at 9.")


def test_lists_come_in_pages_and_can_be_filtered(team):
    upload_topics(team, "Parking", "Payroll", "Travel")
    assert len(team.get("pages/", page_size=2)["results"]) == 2
    assert team.titles(page_size=2) == ["Parking", "Payroll", "Travel"]
    assert team.titles(title="PA") == ["Parking", "Payroll"]
    (event,) = team.all("events/", page="payroll")
    assert [found["page"] for found in team.all("events/", since=event["created_at"])] == ["payroll", "travel"]
    assert [found["page"] for found in team.all("events/", until=event["created_at"])] == ["parking"]


def test_the_feed_gives_every_event_once_and_goes_on_from_its_cursor(team):
    assert team.get("feed/") == {"results": [], "next": None, "cursor": 0}
    upload_topics(team, "Parking", "Payroll", "Travel")
    assert [event["sequence"] for event in team.all("feed/", page_size=2)] == [1, 2, 3]
    assert team.get("feed/", cursor=3) == {"results": [], "next": None, "cursor": 3}
    upload_topics(team, "Welfare")
    later = team.get("feed/", cursor=3)
    assert ([event["page"] for event in later["results"]], later["cursor"]) == (["welfare"], 4)
    assert "The welfare desk opens at 9." in later["results"][0]["markdown"]


def test_the_docs_load_only_what_trail_serves(database):
    page = lxml.html.fromstring(Client().get("/api/v1/docs/").content)
    wanted = page.xpath("//@src | //link/@href")
    assert len(wanted) == 4
    assert {Client().get(path).status_code for path in wanted} == {200}


def test_a_database_that_goes_away_at_the_commit_is_a_503_and_nothing_is_stored(team, monkeypatch):
    def cut_off(sources):
        shown = show_sources(sources)
        backend = connection.connection.info.backend_pid
        with psycopg.connect(**connection.get_connection_params()) as other:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [backend])
        return shown

    monkeypatch.setattr("curation.api.sources.show_sources", cut_off)
    response = team.submit("gym.md", "The gym opens at 6.")
    monkeypatch.undo()
    connection.close()
    assert (response.status_code, response["Retry-After"], team.all("sources/")) == (503, "5", [])
