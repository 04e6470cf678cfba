"""Words that stand only in restricted sources, looked for on every route and in every table."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import connection

from curation.inbox.models import AcknowledgementRequest, Follow, Notice
from curation.models import Candidate, Changeset, Connection, Finding
from sources.models import Revision, Source
from tenants.models import Role
from tenants.viewers import NO_GROUPS, viewing_as
from tests.trail.lived_in import live_in
from tests.trail.routes import API, SCREENS
from tests.trail.test_routes import PARAMETER_OF_A_PATH, SCREEN_ROUTES, address, entries
from trail.transfer import tables
from wiki.models import Answer, Claim, Event, Feedback, Page, TeamCheck

pytestmark = pytest.mark.slow

# By the word before it in a path, what a parameter names. A route with a parameter that is not here fails the test.
NAMED_BY = {
    "sources": (Source, "pk"),
    "revisions": (Revision, "pk"),
    "candidates": (Candidate, "pk"),
    "changesets": (Changeset, "pk"),
    "findings": (Finding, "pk"),
    "connections": (Connection, "pk"),
    "urls": (Connection, "pk"),
    "answers": (Answer, "pk"),
    "feedback": (Feedback, "pk"),
    "team-checks": (TeamCheck, "pk"),
    "notices": (Notice, "pk"),
    "follows": (Follow, "pk"),
    "acknowledgements": (AcknowledgementRequest, "pk"),
    "pages": (Page, "slug"),
    "claims": (Claim, "anchor"),
    "events": (Event, "pk"),
    "log": (Event, "sequence"),
}
OF_NO_SOURCE = {"keys", "items"}
QUERY = {"page_size": 200, "q": "records office parking register keys safe", "name": "", "since": 1}
QUESTIONS = [
    "Who left something unlocked?",
    "What does parking cost?",
    "What is the total cost of items?",
    "When is the safe opened?",
    "What must the Records Office keep?",
    "What changed since 2018?",
]


@pytest.fixture(params=["from the start", "afterwards"])
def words(team, request):
    group = team.group("Cases", team.member())
    if request.param == "from the start":
        team.call("put", "folders/access/", name="cases", groups=[group])
    lived = live_in(team)
    private = lived.sources[0]
    with team.scope():
        page = Page.objects.get(title__startswith="Complaint").slug
    team.call("put", "policy/", protected_pages=[page], rules=[{"publishes": False, "page": page}])
    claim = team.claim("left the")
    correction = team.post(f"claims/{claim['anchor']}/correct/", text=claim["text"].replace("3 March", "4 March"))
    if correction["status"] == "pending":
        team.decide(correction, "approve")
    for source in lived.sources:
        team.restrict(source, group)
    assert team.get(f"sources/{private['id']}/")["groups"] == [group]
    return lived.words


def objects_in(team):
    with team.scope():
        return {word: set(model.objects.values_list(column, flat=True)) for word, (model, column) in NAMED_BY.items()}


def routes_of(role, slug):
    """Each as its method, its pattern and whether it is a screen."""
    for route, needed in entries(API).items():
        if role.includes(Role(needed)):
            yield route.split()[0], f"api/v1/{route.split()[1]}", False
    for name, needed in entries(SCREENS).items():
        if role.includes(Role(needed)) and name != "leave":
            yield from ((method, SCREEN_ROUTES[name].replace("{tenant}", slug), True) for method in ("GET", "POST"))


def body_of(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    return unzipped(body) if body.startswith(b"PK") else body.decode()


def unzipped(body):

    with ZipFile(BytesIO(body)) as archive:
        return " ".join(name + archive.read(name).decode() for name in archive.namelist())


def faults_seen_by(member, role, words, every, visible):
    for method, pattern, is_a_screen in routes_of(role, member.slug):
        client = member.screens if is_a_screen else member.client
        named = [found[1].rstrip("/") for found in PARAMETER_OF_A_PATH.finditer(pattern)]
        assert set(named) <= NAMED_BY.keys() | OF_NO_SOURCE, pattern
        word = next((each for each in named if each in NAMED_BY), None)
        for value in sorted(every[word] - visible[word])[:3] if word else ():
            response = client.generic(method, address(pattern, objects={word: value}), "{}", "application/json")
            if response.status_code not in (400, 404, 405):
                yield f"{method} {pattern} with the hidden {value}: {response.status_code}"
        for value in (sorted(visible[word]) if word else [None]) if method == "GET" else ():
            path = address(pattern, objects={word: value})
            response = client.get(path)
            if not word and response.status_code != 405:
                yield from leaks(body_of(client.get(path, QUERY)), words, path)
            yield from leaks(body_of(response) + str(response.headers), words, path)
            if response.status_code == 405:
                break
    for question in QUESTIONS:
        yield from leaks(str(member.ask(question)), words, question)
    yield from leaks(str(member.post("check/", text="Staff parking costs $8 a day.")), words, "a draft")


def leaks(text, words, where):
    for word in words:
        if (at := text.lower().find(word)) >= 0:
            yield f"{where}: {text[max(0, at - 80) : at + 40]!r}"
            return


def all_rows():
    with connection.cursor() as cursor:
        for table in tables.tenant_tables():
            cursor.execute(f"SELECT string_agg(each_row::text, ' ') FROM {table._meta.db_table} AS each_row")
            yield table._meta.db_table, cursor.fetchone()[0] or ""


def test_no_route_and_no_query_tells_an_outsider_of_a_restricted_source(team, words):
    every = objects_in(team)
    with viewing_as(NO_GROUPS):
        visible = objects_in(team)
        with team.scope():
            rows = {table: text for table, text in all_rows() if not table.endswith("policy")}  # `as_seen` filters it
    assert "$4 a day" in rows["wiki_wording"]
    faults = [fault for table, text in rows.items() for fault in leaks(text, words, table)]
    for role in (Role.EDITOR, Role.READER):
        member = team.member(role)
        few = visible if role == Role.EDITOR else {word: set(sorted(found)[:2]) for word, found in visible.items()}
        hidden = {word: few[word] | (every[word] - visible[word]) for word in every}
        faults += faults_seen_by(member, role, words, hidden, few)
    assert faults == []
    assert next(faults_seen_by(team.member(Role.ADMIN), Role.READER, words, every, every))  # The search can find them.
