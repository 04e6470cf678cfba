"""tests/trail/test_routes.py tries every route as every role. This is what the screens make of a role."""

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse

from tenants.actions import add_member
from tenants.models import Role
from tests.web.visitor import Visitor, text_of


def test_the_header_offers_only_what_the_role_may_open(team):
    def offered(role):
        return [text_of(link) for link in Visitor(team, role).open().root.xpath("//header/nav/a")]

    assert offered(Role.READER) == ["Pages", "Ask", "Obligations", "Graph", "Log"]
    assert offered(Role.EDITOR) == ["Pages", "Ask", "Obligations", "Graph", "Log", "Sources", "Review"]


def test_a_member_of_two_tenants_chooses_between_them(team, new_team):
    other, client = new_team(), Client()
    client.force_login(add_member(other.tenant, team.owner.user.email, Role.READER).user)
    html = client.get("/").content.decode()
    assert f'href="/t/{team.slug}/"' in html
    assert f'href="/t/{other.slug}/"' in html


def test_a_form_without_its_token_changes_nothing(team):
    client = Client(enforce_csrf_checks=True)
    client.force_login(team.owner.user)
    response = client.post(reverse("set-policy", args=[team.slug]), {"preset": "manual", "step": "save"})
    assert "That form has expired" in response.content.decode()
    assert team.get("policy/")["preset"] == "automatic"


@pytest.mark.parametrize("path", ["pages/none/", "pages/%00/", "claims/claim-0/", f"sources/{10**30}/", "log/0/"])
def test_an_address_of_nothing_is_not_found(owner, path):
    screen = owner.open(path)
    assert screen.status == 404
    assert "There is nothing at this address" in screen.text


def test_the_server_error_page_needs_no_request_or_database():
    assert "Something went wrong" in render_to_string("500.html")
