"""Every route and method in the URL table, tried as each role, an outsider, a visitor and another tenant's key."""

import re
from typing import NamedTuple

import pytest
from django.apps import apps
from django.test import Client
from django.urls import URLResolver, get_resolver

from curation.models import Connection, Finding
from tenants import actions
from tenants.models import Invitation, Membership, Role, TenantOwned
from tests.trail.routes import API, ELSEWHERE, SCREENS

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
PARAMETER_OF_A_PATH = re.compile(r"([\w-]+/)?\{(\w+)\}")
SECRET = "Staff parking costs $4 a day."


class Route(NamedTuple):
    pattern: str
    name: str
    methods: tuple[str, ...]


def walk(patterns, above=""):
    for entry in patterns:
        here = above + PARAMETER.sub(lambda found: f"{{{found[1] or found[2]}}}", str(entry.pattern)).strip("^$")
        if isinstance(entry, URLResolver):
            yield from walk(entry.url_patterns, here)
        else:
            declared = getattr(entry.callback, "actions", ())
            yield Route(here or "/", entry.name, tuple(method.upper() for method in declared if method != "head"))


def entries(table):
    return {entry: who for who, text in table.items() for entry in re.findall(r"[^,\s][^,\n]*", text)}


ROUTES = list(walk(get_resolver().url_patterns))
API_ROUTES = {f"{method} {route.pattern.removeprefix('api/v1/')}" for route in ROUTES for method in route.methods}
SCREEN_ROUTES = {route.name: route.pattern for route in ROUTES if route.pattern.startswith("t/{tenant}/")}
ADMIN_ROUTES = {route.pattern for route in ROUTES if route.pattern.startswith("admin/")}
OTHER_ROUTES = {route.pattern for route in ROUTES if not route.methods} - {*SCREEN_ROUTES.values(), *ADMIN_ROUTES}


def address(pattern, slug="none", objects=None):
    """A parameter is filled by the word before it: `sources/{pk}` with objects["sources"]. Otherwise with nothing."""

    def fill(found):
        absent = {"tenant": slug, "anchor": "claim-0"}.get(found[2], 0)
        return f"{found[1] or ''}{(objects or {}).get((found[1] or '').rstrip('/'), absent)}"

    return "/" + PARAMETER_OF_A_PATH.sub(fill, pattern.replace("(?:.*/)?", "").replace("/?", "")).lstrip("/")


def call(client, route, objects=None):
    method, pattern = route.split()
    return client.generic(method, address(f"api/v1/{pattern}", objects=objects), "{}", "application/json")


def leads_to_sign_in(response):
    return response.status_code == 302 and response.url.startswith(("/sign-in/?next=", "/admin/login/?next="))


def contents(team):
    with team.scope():
        owned = [model for model in apps.get_models() if issubclass(model, TenantOwned)]
        rows = [model._base_manager.all() for model in owned] + [team.tenant.memberships, team.tenant.keys]
        return [sorted(map(repr, found.values())) for found in rows]


@pytest.fixture
def objects(team):
    source = team.upload("parking.md", f"# Parking\n\n{SECRET}")
    with team.scope():
        finding = Finding.objects.create(kind=Finding.Kind.UNCHANGED_DATE, revision_id=source["revision"])
        followed = Connection.objects.create(kind="address", url="http://127.0.0.1/parking", every_hours=24)
        connection = Connection.objects.create(kind="folder", name="/notes", url="/notes")
    found = {kind: team.all(f"{kind}/")[0]["id"] for kind in ("candidates", "changesets", "events", "members", "keys")}
    answer = team.ask("What does parking cost?")["id"]
    webhook = team.post("webhooks/", url="https://hooks.invalid/", events=["source.failed"])["id"]
    asking = team.post("acknowledgements/", revision=source["revision"], group=None)["id"]
    return found | {
        "webhooks": webhook,
        "acknowledgements": asking,
        "notices": team.all("notices/")[0]["id"],
        "follows": team.post("follows/", page="parking")["id"],
        "sources": source["id"],
        "revisions": source["revision"],
        "findings": finding.pk,
        "connections": connection.pk,
        "urls": followed.pk,
        "answers": answer,
        "feedback": team.post(f"answers/{answer}/feedback/", verdict="wrong")["id"],
        "team-checks": team.post("team-checks/", question="Parking?", claim=team.claim("parking")["anchor"])["id"],
        "invitations": team.post("invitations/", email="new@example.org", role="reader")["id"],
        "pages": "parking",
        "claims": team.claim("parking")["anchor"],
        "log": 1,
    }


def test_every_route_has_an_entry_and_every_entry_a_route():
    assert API_ROUTES ^ entries(API).keys() == set()
    assert SCREEN_ROUTES.keys() ^ entries(SCREENS).keys() == set()
    assert OTHER_ROUTES ^ entries(ELSEWHERE).keys() == set()


def test_the_schema_lists_every_route_of_the_api(database):
    paths = Client().get("/api/v1/schema/").json()["paths"]
    listed = {f"{method.upper()} {path.removeprefix('/api/v1/')}" for path in paths for method in paths[path]}
    assert {route.replace("{id}", "{pk}") for route in listed} == API_ROUTES


@pytest.mark.parametrize("role", Role)
def test_a_key_is_refused_exactly_the_routes_above_its_role(team, role):
    client = team.client_with(role)
    statuses = {route: call(client, route).status_code for route in API_ROUTES}
    team.work()
    assert {route for route, status in statuses.items() if status == 403} == {
        route for route, needed in entries(API).items() if not role.includes(Role(needed))
    }
    assert {route for route, status in statuses.items() if status in (401, 405) or status >= 500} == set()


def test_a_method_that_a_route_does_not_declare_is_not_allowed(team):
    undeclared = {
        f"{method} {route.split()[1]}" for route in API_ROUTES for method in (*METHODS, "OPTIONS")
    } - API_ROUTES
    client = team.client_with(Role.OWNER)
    assert {route for route in undeclared if call(client, route).status_code != 405} == set()


def test_no_route_of_the_api_answers_without_a_key(team):
    for client in (Client(), team.browser()):
        assert {route for route in API_ROUTES if call(client, route).status_code != 401} == set()


def test_another_tenants_key_finds_nothing_and_changes_nothing(team, objects, new_team):
    before, other = contents(team), new_team()
    client = other.client_with(Role.OWNER)
    for route in sorted(API_ROUTES):
        response = call(client, route, objects)
        body = b"".join(response.streaming_content) if response.streaming else response.content
        assert SECRET.encode() not in body and team.slug.encode() not in body, route
        if "{" in route:
            assert response.status_code in (400, 404), route  # input may be checked first
    other.work()
    assert contents(team) == before
    # The same addresses do lead to the objects, for the tenant's own key.
    own = [route for route in API_ROUTES if route.startswith("GET") and route.split()[1].split("/")[0] in objects]
    assert {route for route in own if call(team.client, route, objects).status_code not in (200, 400)} == set()


@pytest.mark.parametrize("role", Role)
def test_a_member_is_refused_exactly_the_screens_above_their_role(team, role):
    user, client, refused = actions.user_with(f"{role}-member@{team.slug}.example.org"), Client(), set()
    client.force_login(user)
    for name, pattern in SCREEN_ROUTES.items():
        for method in METHODS:
            Membership.objects.get_or_create(tenant=team.tenant, user=user, role=role)  # one route is for leaving
            response = client.generic(method, address(pattern, team.slug))
            assert response.status_code < 500 and not leads_to_sign_in(response), (method, name)
            # A route that does not take a method may say so first.
            if response.status_code != 405:
                refused.add((name, response.status_code == 403))
    team.work()
    assert refused == {(name, not role.includes(Role(needed))) for name, needed in entries(SCREENS).items()}


def test_the_screens_show_outsiders_and_visitors_nothing(team, objects, new_team):
    before, other = contents(team), new_team()
    outsider = other.browser()
    for name, pattern in SCREEN_ROUTES.items():
        for method in METHODS:
            theirs = address(pattern, team.slug, objects)
            assert outsider.generic(method, theirs).status_code in (404, 405), (method, name)
            for visitor in (Client(), team.client):  # a key is no session
                response = visitor.generic(method, theirs)
                assert leads_to_sign_in(response) or response.status_code == 405, (method, name)
            if pattern.count("{") > 1:
                response = outsider.generic(method, address(pattern, other.slug, objects))
                assert response.status_code in (404, 405), (method, name)
    assert contents(team) == before
    with team.scope():
        assert Invitation.objects.count() == 1


@pytest.mark.parametrize("method", METHODS)
def test_the_routes_of_no_tenant_ask_a_visitor_for_what_their_entry_says(database, method):
    for pattern, who in entries(ELSEWHERE).items():
        response = Client().generic(method, address(pattern))
        assert response.status_code < 500, pattern
        if who == "signed in":
            assert leads_to_sign_in(response) or response.status_code == 405, pattern
        elif who == "any key":
            assert response.status_code == 401, pattern
        else:
            assert not leads_to_sign_in(response), pattern


def test_the_operators_admin_is_closed_to_owners_and_visitors(team):
    plain = [pattern for pattern in ADMIN_ROUTES if not pattern.startswith(("admin/login/", "admin/logout/"))]
    for client in (Client(), team.browser()):
        for method in ("GET", "POST"):
            assert [path for path in plain if not leads_to_sign_in(client.generic(method, address(path)))] == []
    assert leads_to_sign_in(Client().get("/admin/login/"))  # so that throttling and second factors apply there too
