import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse

from curation import urls as curation_urls
from curation.models import Finding
from tenants.actions import add_member, sign_in_path
from tenants.models import Role
from tests.web.visitor import Visitor, text_of
from wiki import urls as wiki_urls

ROUTES = {
    "index": ("get", Role.READER, None),
    "page": ("get", Role.READER, "page"),
    "mentions": ("get", Role.READER, "page"),
    "history": ("get", Role.READER, "page"),
    "claim": ("get", Role.READER, "claim"),
    "ask": ("get", Role.READER, None),
    "log": ("get", Role.READER, None),
    "event": ("get", Role.READER, "event"),
    "sources": ("get", Role.EDITOR, None),
    "source": ("get", Role.EDITOR, "source"),
    "revision": ("get", Role.EDITOR, "revision"),
    "revision-text": ("get", Role.EDITOR, "revision"),
    "review": ("get", Role.EDITOR, None),
    "changeset": ("get", Role.EDITOR, "changeset"),
    "candidate": ("get", Role.EDITOR, "candidate"),
    "upload": ("post", Role.EDITOR, None),
    "decide-changeset": ("post", Role.EDITOR, "changeset"),
    "decide-candidate": ("post", Role.EDITOR, "candidate"),
    "retract": ("post", Role.EDITOR, "source"),
    "dismiss": ("post", Role.EDITOR, "finding"),
    "file-answer": ("post", Role.EDITOR, "answer"),
    "policy": ("post", Role.ADMIN, None),
}


@pytest.fixture
def objects(team):
    source = team.upload("leave.md", "# Leave\n\nStaff get 25 days of leave a year.")
    candidate = team.all("candidates/")[0]
    with team.scope():
        finding = Finding.objects.create(kind=Finding.Kind.UNCHANGED_DATE, revision_id=source["revision"])
    return {
        "finding": finding.pk,
        "answer": team.ask("How much leave do staff get?")["id"],
        "page": "leave",
        "claim": team.claim("25 days")["anchor"],
        "event": 1,
        "source": source["id"],
        "revision": source["revision"],
        "changeset": candidate["changeset"],
        "candidate": candidate["id"],
    }


def responses(client, slug, objects):
    return {
        name: getattr(client, method)(reverse(name, args=[slug, objects[of]] if of else [slug]))
        for name, (method, _, of) in ROUTES.items()
    }


def test_the_table_of_roles_covers_every_route():
    assert set(ROUTES) == {route.name for route in wiki_urls.urlpatterns + curation_urls.urlpatterns}


@pytest.mark.parametrize("role", Role)
def test_a_role_reaches_its_routes_and_no_others(team, objects, role):
    found = {name: response.status_code for name, response in responses(team.browser(role), team.slug, objects).items()}
    assert found == {
        name: {"get": 200, "post": 302}[method] if role.includes(needed) else 403
        for name, (method, needed, _) in ROUTES.items()
    }


def test_to_an_outsider_the_tenant_does_not_exist(team, objects, new_team):
    found = responses(new_team().browser(), team.slug, objects).values()
    assert {response.status_code for response in found} == {404}
    assert not any(team.slug in response.content.decode() for response in found)


def test_another_tenants_objects_are_not_found_under_ones_own(objects, new_team):
    other = new_team()
    found = responses(other.browser(), other.slug, objects)
    assert {found[name].status_code for name, (_, _, of) in ROUTES.items() if of} == {404}


def test_anonymous_visitors_are_sent_to_sign_in(team, objects):
    found = responses(Client(), team.slug, objects).values()
    assert {response.url.partition("?")[0] for response in found} == {"/sign-in/"}


def test_the_header_offers_only_what_the_role_may_open(team):
    def offered(role):
        return [text_of(link) for link in Visitor(team, role).open().root.xpath("//header/nav/a")]

    assert offered(Role.READER) == ["Index", "Ask", "Log"]
    assert offered(Role.EDITOR) == ["Index", "Ask", "Sources", "Review", "Log"]


def test_a_sign_in_link_works_once(team):
    link = sign_in_path(team.owner.user)
    assert Client().get(link, follow=True).redirect_chain[-1] == (f"/t/{team.slug}/", 302)
    again = Client().get(link)
    assert again.status_code == 403
    assert "This link has been used or has expired" in again.content.decode()


def test_signing_out_closes_the_wiki(owner):
    assert "You sign in to Trail with a link" in owner.open().press("Sign out").text
    assert owner.open().url.startswith("/sign-in/")


def test_a_member_of_two_tenants_chooses_between_them(team, new_team):
    other, client = new_team(), Client()
    client.force_login(add_member(other.tenant, team.owner.user.email, Role.READER).user)
    html = client.get("/").content.decode()
    assert f'href="/t/{team.slug}/"' in html
    assert f'href="/t/{other.slug}/"' in html


def test_a_form_without_its_token_changes_nothing(team):
    client = Client(enforce_csrf_checks=True)
    client.force_login(team.owner.user)
    response = client.post(reverse("policy", args=[team.slug]), {"preset": "manual"})
    assert "That form has expired" in response.content.decode()
    assert team.get("policy/")["preset"] == "automatic"


@pytest.mark.parametrize("path", ["pages/none/", "pages/%00/", "claims/claim-0/", f"sources/{10**30}/", "log/0/"])
def test_an_address_of_nothing_is_not_found(owner, path):
    screen = owner.open(path)
    assert screen.status == 404
    assert "There is nothing at this address" in screen.text


def test_the_server_error_page_needs_no_request_or_database():
    assert "Something went wrong" in render_to_string("500.html")
