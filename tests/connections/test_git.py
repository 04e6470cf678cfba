from datetime import date

import pytest

from tenants.models import Role
from tests.access.test_leaks import all_rows
from tests.connections.steps import connect, left_out, sources, sync
from tests.notices.helpers import Receiver, items
from tests.trail.test_erasure import erase
from tests.trail.test_syncing import LAB
from tests.web.visitor import Visitor

PARKING = "# Parking\n\nStaff parking costs ${} a day.\n\nPermits are shown on the windscreen.\n"
LUNCH = "# Lunch\n\nLunch is at noon.\n"


def test_a_branch_and_a_folder_are_followed(team, repository):
    repository.commit({"README.md": "This is outside."})
    repository.git("checkout", "-qb", "live")
    (repository.folder / "docs").mkdir()
    (repository.folder / "docs/link.md").symlink_to("../README.md")
    files = {"docs/parking.md": PARKING.format(4), "docs/the lab.md": LAB, "docs/lunch.md": LUNCH}
    repository.commit(files | {"docs/.github/notes.md": "Hidden.", "docs/logo.png": "No text."})
    repository.git("checkout", "-q", "main")
    repository.token = "t0ken-Xy77qa"
    connection = connect(team, repository, branch="live", path="docs")
    before, anchor = sources(team), team.claim("Coats")["anchor"]
    assert set(before) == {"parking.md", "the lab.md", "lunch.md"}
    assert team.claim("Coats")["citations"][0]["link"] == repository.url.replace(".git", "blob/live/docs/the%20lab.md")
    assert sync(team, connection)["error"] == "" and repository.packs_sent == 1

    repository.git("checkout", "-q", "live")
    moved = {"docs/the lab.md": None, "docs/site/rules.md": f"{LAB}\n\nGoggles are free."}
    repository.commit(moved | {"docs/parking.md": PARKING.format(6), "docs/lunch.md": None})
    sync(team, connection)
    assert team.claim("$6")["supersedes"] and not team.claims("noon") and team.claims("Goggles")
    assert (sources(team)["site/rules.md"]["id"], team.claim("Coats")["anchor"]) == (before["the lab.md"]["id"], anchor)
    assert team.claim("Coats")["citations"][0]["link"].endswith("/docs/site/rules.md")


def test_its_history_gives_the_same_claims_on_each_day_as_uploading_the_editions(team, new_team, repository):
    editions = {
        "2020-03-01": {"parking.md": PARKING.format(4), "lab.md": LAB},
        "2022-06-15": {"parking.md": PARKING.format(6), "lab.md": LAB, "lunch.md": LUNCH},
        "2024-01-10": {"parking.md": PARKING.format(4), "lab.md": LAB.replace("9 am", "8 am"), "lunch.md": LUNCH},
    }
    uploaded = new_team()
    for day, files in editions.items():
        repository.commit({"parking.md": PARKING.format(99)}, day)  # Only a day's last commit counts.
        repository.commit(files, day)
        for name, text in files.items():
            uploaded.upload(name, text, effective_on=day)
    connect(team, repository, history=True)
    days = ["2020-02-29", *editions, "2022-06-14", "2024-01-09"]
    assert [team.quotes(valid_on=day) for day in days] == [uploaded.quotes(valid_on=day) for day in days]
    assert team.claims("$6", valid_on="2022-06-15") and len(sources(team)["parking.md"]["revisions"]) == 3


def test_history_follows_renames_merges_stated_dates_and_rewritten_branches(team, repository):
    repository.commit({"cars.md": PARKING.format(4), "lunch.md": LUNCH}, "2020-01-01")
    repository.commit({"cars.md": None, "parking.md": PARKING.format(4)}, "2020-06-01")
    repository.git("checkout", "-qb", "proposal")
    repository.commit({"parking.md": PARKING.format(5)}, "2021-01-01")
    repository.git("checkout", "-q", "main")
    repository.git("merge", "--no-ff", "-m", "Merge", "proposal", day="2021-05-01")
    next_year = date.today().year + 2
    repository.commit(
        {"lunch.md": f"---\neffective: {next_year}-01-01\n---\n{LUNCH.replace('noon', '1 pm')}"}, "2021-06-01"
    )
    connection = connect(team, repository, history=True)

    def prices(*days):
        return [team.claim("costs", valid_on=day)["text"].split("$")[1][0] for day in days]

    assert prices("2020-01-01", "2021-04-30", "2021-05-01") == ["4", "4", "5"]
    assert team.claims("noon") and team.claims("1 pm", valid_on=f"{next_year}-01-01")
    repository.commit({"parking.md": PARKING.format(6)}, "2022-01-01")
    repository.commit({"parking.md": PARKING.format(7)}, "2023-01-01")
    sync(team, connection)
    assert prices("2021-05-01", "2022-01-01", "2023-01-01") == ["5", "6", "7"]
    repository.git("reset", "--hard", "HEAD~2")
    sync(team, connection)
    assert prices("2022-01-01", "2023-01-01") == ["6", "5"]


def test_with_history_a_deleted_file_applies_for_its_days_and_not_after(team, repository):
    repository.commit({"parking.md": PARKING.format(4), "lunch.md": LUNCH, "lab.md": LAB}, "2020-01-01")
    repository.commit({"parking.md": PARKING.format(6), "lunch.md": None}, "2021-01-01")
    repository.commit({"parking.md": None}, "2022-01-01")
    repository.commit({"lunch.md": LUNCH}, "2023-01-01")
    connection = connect(team, repository, history=True)

    def by_year(word):
        return [len(team.claims(word, valid_on=f"{year}-01-01")) for year in range(2020, 2026)]

    assert (by_year("$4"), by_year("$6")) == ([1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0])
    assert by_year("noon") == [1, 0, 0, 1, 1, 1]
    screen = Visitor(team).open("sources/").follow("Connections").follow(connection["name"]).follow("parking.md")
    assert "from the commit file deleted 1 Jan 2022" in screen.text

    team.policy("manual")
    repository.commit({"lunch.md": None}, "2024-01-01")
    sync(team, connection)
    (ending,) = team.pending()
    assert (
        "stale" in team.claim("noon")["flags"]
        and "Earlier days" in Visitor(team).open(f"candidates/{ending['id']}/").text
    )
    team.decide(ending, "approve")
    assert by_year("noon") == [1, 0, 0, 1, 0, 0]
    team.policy("automatic")
    team.post(f"candidates/{ending['id']}/undo/")
    assert team.claims("noon")
    repository.commit({"parking.md": PARKING.format(6)}, "2025-01-01")
    sync(team, connection)
    assert by_year("$6") == [0, 1, 0, 0, 0, 1]


def test_admins_are_told_once_that_it_fails_and_a_file_that_said_nothing_needs_no_review(team, repository):
    editor = team.member(Role.EDITOR)
    repository.commit({"lunch.md": LUNCH, "broken.pdf": "%PDF-1.4 and no more"})
    connection = connect(team, repository)
    team.policy("manual")
    repository.commit({"broken.pdf": None})
    sync(team, connection)
    assert team.pending() == [] and sources(team)["broken.pdf"]["status"] == "retracted"

    repository.token = "now needed"
    with Receiver().listening() as receiver:
        team.post("webhooks/", url=receiver.url, events=["connection.failed"])
        assert sync(team, connection)["error"] and sync(team, connection)["error"]
    assert receiver.data("connection.failed") == [{"connection": connection["id"], "kind": "git", "is_failing": True}]
    assert [item["kind"] for item in items(team)] == ["connection_failed"] and items(editor) == []
    team.send("delete", f"connections/{connection['id']}/")
    assert Visitor(team).open("notices/").texts("inbox") == ["Notices"]
    assert "Connection" not in team.send("get", f"connections/{connection['id']}/").json()["detail"]


def test_nothing_that_goes_wrong_retracts_a_source(team, repository, settings, monkeypatch):
    repository.commit({"docs/parking.md": PARKING.format(4), "docs/lunch.md": LUNCH})
    connection, quotes = connect(team, repository, path="docs"), team.quotes()

    def error():
        found = sync(team, connection)["error"]
        assert team.quotes() == quotes
        return found

    repository.commit({"docs/parking.md": None, "docs/lunch.md": None, "docs/logo.png": "No text." * 40})
    for repository.damage in (lambda sent: sent[:-60], lambda sent: sent.partition(b"\r\n\r\n")[0] + b"\r\n\r\n"):
        assert "cut short" in error()
    repository.damage = None
    with monkeypatch.context() as patch:
        patch.setattr("curation.connectors.places.git_remote.MAX_OBJECT_BYTES", 300)
        assert "a file of more than" in error()
    assert "lacks 2 files" in error()
    repository.commit({"docs/logo.png": None, "other.md": "Other."})
    assert "no folder docs" in error()
    repository.token = "now needed"
    assert "asks for credentials" in error()
    settings.ALLOWED_NETWORKS = []
    assert "private network" in error()


def test_its_sources_are_for_its_groups_and_follow_them(team, repository):
    insider, outsider = team.member(Role.READER), team.member(Role.EDITOR)
    group = team.group("Staff", insider)
    team.upload("lunch.md", LUNCH)
    repository.commit({"parking.md": PARKING.format(4), "lunch.md": LUNCH.replace("noon", "1 pm")})
    connection = connect(team, repository, groups=[group])
    assert insider.claims("$4") and outsider.quotes() == ["Lunch is at noon."]
    assert "came from elsewhere" in left_out(connection)["lunch.md"]
    assert "did not sync" not in outsider.screens.get(f"/t/{team.slug}/").text
    team.call("patch", f"connections/{connection['id']}/", adopt=True)
    assert "Restrict it first" in left_out(sync(team, connection))["lunch.md"] and not team.claims("1 pm")
    team.call("patch", f"connections/{connection['id']}/", groups=[])
    assert outsider.claims("$4") and outsider.claims("1 pm")
    team.call("patch", f"connections/{connection['id']}/", groups=[group])
    assert outsider.quotes() == []
    assert team.send("delete", f"connections/{connection['id']}/").status_code == 204 and insider.claims("$4")


def test_an_erased_source_leaves_no_name_and_does_not_come_back(team, repository):
    case = "# Case\n\nQuorbel left early.\n\nThe door was open.\n\nNobody was hurt.\n"
    repository.commit({"quorbel.md": case, "lunch.md": LUNCH})
    connection = connect(team, repository, history=True)
    erase(team, sources(team)["quorbel.md"])
    repository.commit({"quorbel.md": f"{case}\nIt was raining.\n"}, "2021-01-01")
    sync(team, connection)
    repository.git("mv", "quorbel.md", "quorbel-2.md")
    repository.commit({}, "2022-01-01")
    assert sync(team, connection)["error"] == "" and team.quotes() == ["Lunch is at noon."]
    with team.scope():
        assert [table for table, text in all_rows() if "quorbel" in text.lower()] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"groups": None}, "groups"),
        ({"groups": [10**15]}, "no group"),
        ({"kind": "folder"}, "kind"),
        ({"url": "file:///srv/handbook"}, "must start with"),
        ({"secret": "two\nlines"}, "line break"),
        ({"url": "http://git.invalid/handbook", "secret": "token"}, "https://"),
        ({"library": "Documents"}, "takes no library"),
        ({"kind": "sharepoint"}, "needs its directory"),
        ({"kind": "confluence"}, "address of a space"),
        ({"kind": "google_drive", "secret": "{}"}, "address of a folder"),
        ({"into": "(erased)"}, "is kept for"),
    ],
)
def test_wrong_settings_are_refused_with_their_cause(team, repository, fields, cause):
    given = {"groups": []} | repository.settings() | fields
    response = team.send("post", "connections/", **{name: value for name, value in given.items() if value is not None})
    assert response.status_code == 400 and cause in response.json()["detail"]


def test_an_admin_tests_and_connects_on_the_screen_and_must_say_who_may_read(team, repository):
    repository.token = "t0ken-Xy77qa"
    repository.commit({"parking.md": PARKING.format(4), "logo.png": "No text."})
    admin, typed = Visitor(team), {"url": repository.url, "secret": repository.token}
    form = admin.open("sources/").follow("Connections").follow("Connect a place")
    for secret, told in (("wrong", "refused the credentials"), (repository.token, "1 file to read. 1 of no")):
        trial = admin.client.post(
            f"/t/{team.slug}/sources/connections/test/", typed | {"kind": "git", "secret": secret}
        )
        assert told in b"".join(trial.streaming_content).decode()
    assert team.post("connections/test/", groups=[], **repository.settings())["works"]
    assert "Say who may read" in form.press("Connect", **typed).text and team.all("connections/") == []
    shown = form.press("Connect", everyone="on", **typed)
    team.work()
    shown.press("Save", name="Handbook")
    team.work()
    (connection,) = team.all("connections/")
    assert (connection["name"], connection["error"], connection["file_count"]) == ("Handbook", "", 1)
    assert team.send("patch", f"connections/{connection['id']}/", url=f"{repository.url}2").status_code == 400
    assert "Open the original" in Visitor(team, "reader").open("pages/parking/").citation(1).text
    assert "Nothing is connected" in admin.open(shown.url).press("Disconnect").text
