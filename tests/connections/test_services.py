"""SharePoint, Google Drive and Confluence, each against its stand-in."""

from datetime import datetime, timedelta
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from django.utils import timezone

from curation.connectors.places.base import OutOfTime
from curation.connectors.scheduling import queue_due_syncs
from tenants.models import Role
from tests.access.test_leaks import all_rows, unzipped
from tests.connections.steps import connect, left_out, sources, sync
from tests.trail.test_leaving import exported, imported
from tests.web.visitor import Visitor

TEXTS = {"Parking": "Staff parking costs $4 a day.", "Lunch": "Lunch is at noon.", "Gym": "The gym is free."}


def only(*kinds):
    return pytest.mark.parametrize("service", kinds, indirect=True)


@pytest.fixture
def pages(service):
    return [service.add(name, text) for name, text in TEXTS.items()]


def test_changes_renames_and_deletions_are_followed_and_nothing_is_fetched_twice(team, service, pages):
    service.add("Elsewhere", "This is outside.", parent="1")
    connection = connect(team, service)
    assert (connection["error"], connection["file_count"], team.quotes()) == ("", 3, sorted(TEXTS.values()))
    assert team.claim("noon")["citations"][0]["link"].endswith(f"/open/{pages[1].id}")
    service.tokens.clear()
    assert sync(team, connection)["error"] == "" and sorted(service.fetched) == sorted(TEXTS)

    before, anchor = sources(team), team.claim("noon")["anchor"]
    service.change(pages[0], "Staff parking costs $6 a day.")
    service.change(pages[1], name="Meals")
    service.change(pages[2], is_deleted=True)
    assert sync(team, connection)["error"] == "" and service.fetched[3:] == ["Parking"]
    assert team.claim("$6")["supersedes"] and not team.claims("gym") and service.leaked == []
    assert (sources(team)["Meals.html"]["id"], team.claim("noon")["anchor"]) == (before["Lunch.html"]["id"], anchor)
    service.change(pages[1], parent="1")
    sync(team, connection)
    assert team.quotes() == ["Staff parking costs $6 a day."]


def test_no_failure_looks_like_a_deletion(team, service, pages):
    connection = connect(team, service)
    for page in pages:
        service.change(page)
    later_pages = {"skip", "pageToken", "cursor"}
    faults = {
        "limiting": (429, {}, {"Retry_After": 7200}),
        "failing": (503, b""),
        "empty, cut short": (200, b""),
        "not what its API": (200, {}),
        "may not read": (403, {}),
    }
    for cause, reply in faults.items():
        service.fault = lambda path, query, reply=reply: reply if later_pages & query.keys() else None
        found = sync(team, connection)
        assert cause in found["error"] and team.quotes() == sorted(TEXTS.values())
        wait = datetime.fromisoformat(found["next_at"]) - datetime.fromisoformat(found["checked_at"])
        assert (wait > timedelta(hours=1)) == (cause == "limiting")
    service.fault = lambda path, query: None
    service.expire()
    assert "refused the credentials" in sync(team, connection)["error"] and len(team.quotes()) == 3
    assert "refused the credentials" in Visitor(team).open().text
    assert "needs an admin" in Visitor(team, "editor").open().text
    assert "did not sync" not in Visitor(team, "reader").open().text
    team.call("patch", f"connections/{connection['id']}/", secret=service.secret)
    assert "did not sync" not in Visitor(team).open().text and len(service.fetched) == 3


def test_a_listing_that_leaves_files_out_retracts_nothing_until_an_admin_says_so(team, service, pages):
    connection = connect(team, service)
    for unlisted in (pages[:1], pages):
        for page in unlisted:
            page.is_unlisted = True
        service.oldest_token = next(service.clock)  # Microsoft lists all again only when its token is too old.
        found = sync(team, connection)
        assert (found["held_removals"], len(team.quotes())) == (len(unlisted), 3) and "not be whole" in found["error"]
    assert sync(team, connection, allow_removals=True)["error"] == "" and team.quotes() == []


def test_what_is_restricted_at_its_origin_is_left_out_or_hidden_at_once(team, service, pages):
    team.policy("balanced")
    reader = team.member(Role.READER)
    board = service.add("Board", is_restricted=True)
    service.add("Pay", "The chair is paid $9 an hour.", parent=board.id)
    connection = connect(team, service)
    assert any(name.endswith("Pay.html") for name in left_out(connection)) and "Pay" not in service.fetched
    assert connection["error"] == "" and len(reader.quotes()) == 3
    then = timezone.now().isoformat()

    service.change(pages[0], is_restricted=True)
    service.change(pages[1], parent=board.id)
    assert "Fewer people" in left_out(sync(team, connection))["Parking.html"]
    assert reader.quotes() == reader.quotes(as_of=then) == ["The gym is free."]
    assert [candidate["kind"] for candidate in team.pending()] == ["retract", "retract"]

    service.change(pages[0], is_restricted=False)
    service.change(board, is_restricted=False)
    assert left_out(sync(team, connection)) == {} and len(reader.quotes()) == 4 and team.pending(kind="retract") == []


@only("sharepoint", "drive", "cloud")
def test_a_secret_is_in_no_table_reply_screen_log_or_export(team, service, pages, caplog, tmp_path):
    secret = service.secret[-100:-60] or service.secret
    connection = connect(team, service)
    copy = imported(exported(team, tmp_path / "export.zip"))
    service.expire()
    with team.scope():
        told = [str(list(all_rows()))]
    told += [str(sync(team, connection)), str(team.all("audit/")), caplog.text]
    told += [Visitor(team).client.get(f"/t/{team.slug}/sources/connections/{connection['id']}/").text]
    told += [unzipped((tmp_path / "export.zip").read_bytes())]
    assert [text[:80] for text in told if secret in text or "access-" in text] == []
    (copied,), requests = copy.all("connections/"), len(service.requests)
    assert "Enter it again" in sync(copy, copied)["error"] and len(service.requests) == requests
    assert copy.call("patch", f"connections/{copied['id']}/", secret=service.secret)["has_secret"]
    assert sync(copy, copied)["error"] == "" and len(service.fetched) == 3
    copy.send("delete", f"connections/{copied['id']}/")


@only("sharepoint")
def test_a_brief_throttle_and_a_token_that_runs_out_are_ridden_out(team, service, pages):
    throttles = [(429, {}, {"Retry_After": 0})] * 2

    def expiring_once(path, query):
        if path.endswith("/content") and service.fetched:
            service.tokens.clear()
            service.fault = lambda path, query: throttles.pop() if throttles and "/items/" in path else None

    service.fault = expiring_once
    assert connect(team, service)["error"] == "" and len(team.quotes()) == 3 and throttles == []
    assert sum(path.endswith("/token") for path in service.requests) == 2


@only("sharepoint")
def test_a_folder_carries_its_files_and_its_readers_with_it(team, service):
    folder = service.add("Staff")
    service.add("Gym", "The gym is free.", parent=folder.id)
    service.add("Lunch", "Lunch is at noon.")
    connection = connect(team, service, into="hr")
    service.requests.clear()
    sync(team, connection)
    assert sum(path.endswith("/permissions") for path in service.requests) == 1
    service.everyone = ("3", "4")  # All inherit the new group, and the delta names none of them.
    service.change(folder, name="People")
    assert left_out(sync(team, connection)) == {} and set(sources(team)) == {"hr/People/Gym.html", "hr/Lunch.html"}
    service.change(folder, is_deleted=True)
    sync(team, connection)
    assert team.quotes() == ["Lunch is at noon."]


@only("sharepoint")
def test_a_token_goes_to_no_other_server_that_a_reply_names(team, service, pages):
    elsewhere = 200, {"value": [], "@odata.nextLink": f"{service.downloads_url}/{pages[0].id}"}
    service.fault = lambda path, query: elsewhere if service.is_listing(path) else None
    assert connect(team, service)["error"] and service.fetched == ["Parking"] and service.leaked == []


@only("drive")
def test_docs_sheets_and_slides_are_exported_and_namesakes_are_kept_apart(team, service):
    document, workbook, slides = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
    document.add_paragraph("Badges are worn on site.")
    for row in (["Item", "Cost"], ["Lock", 30], ["Hinge", 12]):
        workbook.active.append(row)
    slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text = "Drills are held in May."
    for kind, made in {"document": document, "spreadsheet": workbook, "presentation": slides}.items():
        made.save(file := BytesIO())
        service.add("Site 1/2", kind=f"application/vnd.google-apps.{kind}", content=file.getvalue())
    service.add("Survey", "A form.", kind="application/vnd.google-apps.form")
    for text in ("The gym is free.", "Lunch is at noon."):
        service.add("Notes", text)
    connection = connect(team, service)
    assert {"Site 1-2.docx", "Site 1-2.xlsx", "Site 1-2.pptx", "Notes.html"} < set(sources(team))
    assert all(team.claims(word) for word in ("Badges", "Hinge", "Drills", "gym", "noon"))
    service.is_incomplete = True
    assert "incomplete" in sync(team, connection)["error"]
    limit = 403, {"error": {"code": 403, "errors": [{"reason": "userRateLimitExceeded"}]}}
    service.fault = lambda path, query: limit
    assert "limiting" in sync(team, connection)["error"]


@only("drive")
def test_a_file_that_cannot_be_fetched_fails_alone_and_is_tried_again(team, service, pages):
    refusal = 403, {"error": {"code": 403, "errors": [{"reason": "cannotDownloadFile"}]}}
    replies = {f"/drive/v3/files/{pages[0].id}": refusal, f"/drive/v3/files/{pages[2].id}": (500, b"")}
    service.fault = lambda path, query: replies.get(path)
    connection = connect(team, service)
    assert "cannotDownloadFile" in left_out(connection)["Parking.html"] and "500" in left_out(connection)["Gym.html"]
    assert (connection["error"], team.quotes()) == ("1 file could not be taken.", ["Lunch is at noon."])
    service.fault = lambda path, query: None
    assert sync(team, connection)["error"] == "" and len(team.quotes()) == len(service.fetched) == 3


@only("drive")
def test_a_sync_that_runs_out_of_time_goes_on_at_the_next_turn(team, service, pages, monkeypatch):
    def check_time(session):
        if len(service.fetched) == 2:
            raise OutOfTime("Time is up.")

    with monkeypatch.context() as patch:
        patch.setattr("curation.connectors.places.session.Session.check_time", check_time)
        connection = connect(team, service)
    assert (connection["error"], connection["synced_at"], len(team.quotes())) == ("", None, 2)
    for is_due in (True, False):
        with team.scope():
            queue_due_syncs()
        assert team.get("status/")["active_jobs"] == is_due
        team.work()
    assert len(team.quotes()) == len(service.fetched) == 3


@only("cloud", "data center")
def test_attachments_follow_their_pages(team, service, pages):
    file = service.add("fees.csv", parent=pages[0].id, kind="text/csv", content=b"Item,Cost\nLock,30\nHinge,12\n")
    connection = connect(team, service)
    assert team.claim("Hinge")["citations"][0]["source"] == "Parking/fees.csv"
    service.change(pages[0], name=".NET")
    file.is_unlisted = True
    assert sync(team, connection)["held_removals"] == 1
    file.is_unlisted = False
    assert sync(team, connection)["error"] == "" and "_.NET/fees.csv" in sources(team)
    service.change(file, is_deleted=True)
    assert sync(team, connection)["error"] == "" and not team.claims("Hinge")
