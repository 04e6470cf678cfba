"""What all API routes share: who may call them, the shape of errors, and the schema."""

import json
import re

import pytest
from django.core.management import call_command
from django.test import Client

from sources.limits import MAX_REQUEST_BYTES
from tenants.models import Role

CONTRACT = {
    "POST sources/": Role.EDITOR,
    "GET sources/{id}/": Role.EDITOR,
    "DELETE sources/{id}/": Role.EDITOR,
    "GET revisions/{id}/text/": Role.EDITOR,
    "GET status/": Role.EDITOR,
    "PUT policy/": Role.ADMIN,
    "GET candidates/": Role.EDITOR,
    "POST candidates/{id}/approve/": Role.EDITOR,
    "POST candidates/{id}/reject/": Role.EDITOR,
    "GET pages/": Role.READER,
    "GET pages/{slug}/": Role.READER,
    "GET pages/{slug}/events/": Role.READER,
    "GET claims/": Role.READER,
    "POST ask/": Role.READER,
    "POST answers/{id}/file/": Role.EDITOR,
    "GET findings/": Role.EDITOR,
}
# Every route that is not listed must need an editor, so that opening one to readers is a deliberate change.
LEAST_ROLES = CONTRACT | {
    "GET pages/{slug}/mentions/": Role.READER,
    "GET claims/{anchor}/": Role.READER,
    "GET events/": Role.READER,
    "GET events/{id}/": Role.READER,
    "GET events/{id}/diff/": Role.READER,
    "POST sources/{id}/promote/": Role.ADMIN,
    "GET index/": Role.READER,
    "GET search/": Role.READER,
}


@pytest.fixture(scope="module")
def routes(database):
    paths = Client().get("/api/v1/schema/").json()["paths"]
    return {f"{method.upper()} {path.removeprefix('/api/v1/')}" for path in paths for method in paths[path]}


def call(client, route, name=None, **fields):
    name = name or ("claim-0" if "{anchor}" in route else 0)
    method, path = re.sub(r"\{\w+\}", str(name), route).split()
    if method == "GET":
        return client.get(f"/api/v1/{path}", fields)
    return client.generic(method, f"/api/v1/{path}", json.dumps(fields), "application/json")


def test_the_schema_generates_without_warnings(database, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "scheme: bearer" in (tmp_path / "schema.yaml").read_text()


def test_the_schema_lists_every_route_of_the_contract(routes):
    assert LEAST_ROLES.keys() - routes == set()


@pytest.mark.parametrize("role", Role)
def test_a_role_is_refused_exactly_the_routes_above_it(team, routes, role):
    client = team.client_with(role)
    statuses = {route: call(client, route).status_code for route in routes}
    above = {Role.READER: {Role.EDITOR, Role.ADMIN}, Role.EDITOR: {Role.ADMIN}}.get(role, set())
    assert {route for route in routes if statuses[route] == 403} == {
        route for route in routes if LEAST_ROLES.get(route, Role.EDITOR) in above
    }
    assert {route for route in routes if statuses[route] == 401 or statuses[route] >= 500} == set()
    team.work()


def test_every_route_needs_a_key(routes):
    assert {route for route in routes if call(Client(), route).status_code != 401} == set()


def test_another_tenants_objects_are_not_found(new_team, routes):
    ours, theirs = new_team(), new_team()
    source = theirs.upload("parking.md", "# Parking\n\nStaff parking costs $4 a day.")
    names = {kind: theirs.all(f"{kind}/")[0]["id"] for kind in ("candidates", "changesets", "events")}
    names |= {"sources": source["id"], "revisions": source["revision"], "pages": "parking"}
    names["claims"] = theirs.claim("parking")["anchor"]
    for route in sorted(routes):
        if "{" in route and (name := names.get(route.split()[1].split("/")[0])):
            status = call(ours.client, route, name, offset=0).status_code
            if route.startswith("GET"):
                assert (status, call(theirs.client, route, name, offset=0).status_code) == (404, 200), route
            else:
                assert status in ((404,) if route in CONTRACT else (400, 404)), route  # input may be checked first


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
