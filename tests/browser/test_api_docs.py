"""Trying a route in the API docs sends only what the person has filled in."""

import json

import pytest

from sources.models import Revision
from tenants import actions
from tenants.models import Role
from tests.browser.conftest import open_api_docs


@pytest.fixture
def docs(page, team):
    open_api_docs(page)
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(actions.create_key(team.owner, Role.ADMIN))
    page.locator(".modal-ux button.authorize").click()
    page.locator(".modal-ux .btn-done").click()
    return page


def try_out(docs, method, path):
    route = docs.locator(f".opblock-{method}", has=docs.locator(f'[data-path="/api/v1/{path}"]'))
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    return route


def execute(route):
    with route.page.expect_response(lambda response: response.request.method != "GET") as sent:
        route.get_by_role("button", name="Execute").click()
    return sent.value


def test_each_file_is_uploaded_under_its_own_name_and_with_no_date(docs, team):
    route = try_out(docs, "post", "sources/")
    for name in ("leave.md", "parking.md"):
        route.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": b"Ask first."})
        assert execute(route).status == 202
    sources = team.all("sources/")
    assert [source["name"] for source in sources] == ["leave.md", "parking.md"]
    with team.scope():
        assert set(Revision.objects.values_list("given_date", "compile")) == {(None, True)}


def test_a_request_starts_with_no_value_that_was_made_up(docs):
    for method, path, body in (
        ("patch", "tenant/", {}),
        ("post", "candidates/{id}/approve/", {}),
        ("post", "candidates/decide/", {"verdict": ""}),
        ("post", "ask/", {"question": ""}),
    ):
        assert json.loads(try_out(docs, method, path).locator("textarea").input_value()) == body
