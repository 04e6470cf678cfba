import pytest

from sources.tasks import give_up
from tests.web.visitor import text_of

LEAVE = "# Leave\n\nStaff get 25 days of leave a year."


def rows(screen):
    return [text_of(row) for row in screen.root.xpath("//tbody/tr")]


def test_one_bad_file_does_not_block_the_others(team, owner, monkeypatch):
    monkeypatch.setattr("sources.actions.MAX_FILE_BYTES", 100)
    screen = owner.upload({"big.md": "x" * 101, "leave.md": LEAVE, "tool.exe": "MZ"})
    assert screen.texts("success") == ["Uploaded 2 files."]
    assert screen.texts("error")[0].startswith("big.md is larger than")
    team.work()
    failed, compiled = rows(owner.open("sources/"))
    assert failed.startswith("tool.exe .exe files are not supported")
    assert compiled.startswith("leave.md compiled")


def test_the_list_refreshes_only_while_jobs_run(team, owner):
    assert "0 of 1 compiled" in (screen := owner.upload({"leave.md": LEAVE})).text
    assert "every 2s" in screen.root.get_element_by_id("sources").get("hx-trigger")
    team.work()
    assert "every" not in owner.open("sources/").root.get_element_by_id("sources").get("hx-trigger")


def test_a_file_sent_again_is_reported_as_unchanged(team, owner):
    team.upload("leave.md", LEAVE)
    assert owner.upload({"leave.md": LEAVE}).texts("notice") == ["1 file is unchanged since the last upload."]


def test_an_upload_that_cannot_be_meant_is_refused_whole(team, owner):
    assert owner.upload({}).texts("error") == ["Choose at least one file."]
    assert "A name is for a single file" in owner.upload({"a.md": LEAVE, "b.md": LEAVE}, name="c.md").text
    assert "Enter a date such as" in owner.upload({"a.md": LEAVE}, effective_on="3/4/25").text
    assert team.all("sources/") == []


def test_a_source_shows_each_revisions_date_and_diff(team, owner):
    team.upload("hr/leave.md", f"---\neffective: 2023-01-01\n---\n{LEAVE}")
    owner.upload(
        {"second.md": LEAVE.replace("25", "28")}, name="hr/leave.md", effective_on="2024-01-01", existing="revision"
    )
    team.work()
    second, first = rows(owner.open("sources/").follow("hr/leave.md"))
    assert second.startswith("Revision 2 current 1 Jan 2024 from the upload 1 changed")
    assert first.startswith("Revision 1 1 Jan 2023 from the front matter 1 new")


def test_skipped_text_is_listed_with_its_reason(team, owner):
    team.policy("manual")
    source = team.upload("leave.md", LEAVE)
    team.decide_all("reject")
    screen = owner.open(f"sources/{source['id']}/").follow("See the skipped text")
    assert screen.texts("counts") == ["0 published0 pending1 supporting1 skipped"]
    assert rows(screen)[-1] == "Staff get 25 days of leave a year. rejected line 3"


def test_a_retraction_waits_for_approval(team, owner):
    team.policy("balanced")
    source = team.upload("leave.md", LEAVE)
    proposal = owner.open(f"sources/{source['id']}/").follow("Retract this source…").press("Propose retraction")
    assert team.titles() == ["Leave"]
    proposal.press("Approve")
    assert team.titles() == []
    assert "Retract this source" not in owner.open(f"sources/{source['id']}/").text
    team.work()
    assert rows(owner.open("log/"))[0].startswith("Leave removed")


def test_a_long_text_comes_in_parts_that_lose_no_character(team, owner, monkeypatch):
    monkeypatch.setattr("curation.views.text.PART_BYTES", 10)
    text = "Größe zählt überall: 日本語の文章です。"
    path = f"revisions/{team.upload('sizes.txt', text)['revision']}/text/"
    parts = [owner.open(path, page=number).find("text")[0].text_content() for number in range(1, 7)]
    assert "".join(parts).strip() == text
    assert owner.open(path, start=15, end=23).root.get_element_by_id("cited").text_content() == "überall"
    assert {owner.open(path, start=start, end=end).status for start, end in [(3, 5), (9, 2), (0, 10**30)]} == {200}


@pytest.mark.parametrize("name", ["hr/leave.md", "leave.md", "2025/hr/leave.md"])
def test_a_name_that_exists_is_asked_about_and_not_stored(team, owner, name):
    team.upload("hr/leave.md", LEAVE)
    revised = {"file.md": LEAVE.replace("25", "28")}
    assert (
        owner.upload(revised, paths=[name]).texts("error")[0].startswith("hr/leave.md exists. Is this a new revision")
    )
    owner.upload(revised, paths=[name], existing="revision")
    owner.upload(revised, paths=[name], existing="separate")
    separate = "hr/leave (2).md" if name == "hr/leave.md" else name
    assert {s["name"]: len(s["revisions"]) for s in team.all("sources/")} == {"hr/leave.md": 2, separate: 1}


def test_the_files_of_one_upload_are_not_taken_for_revisions_of_each_other(team, owner):
    screen = owner.upload({"a": LEAVE, "b": LEAVE + " More."}, paths=["index.md", "sub/index.md"])
    assert screen.texts("notice") == ["Uploaded 2 files."]


def test_pasted_text_becomes_a_source(team, owner):
    owner.open("sources/").press("Add the text", name="notes/v1.2", text=LEAVE.replace("\n", "\r\n"))
    team.work()
    assert team.claim("25 days")["citations"][0]["source"] == "notes/v1.2.md"


def test_a_failed_upload_is_read_again_from_its_stored_file(team, owner):
    (revision,) = team.submit("leave.md", LEAVE).json()["revisions"]
    with team.scope():
        give_up(revision["id"], "WorkerStopped")
    team.work()
    owner.open().follow("1 upload could not be read").press("Retry")
    team.work()
    assert [(s["status"], len(s["revisions"])) for s in team.all("sources/", status="compiled")] == [("compiled", 1)]


def test_a_source_that_is_due_waits_for_its_owner(team, owner):
    source = team.upload("leave.md", LEAVE)
    screen = owner.open(f"sources/{source['id']}/")
    screen.press("Save", owner=screen.root.xpath("//*[@id='account']/p")[0].text.upper(), review_on="2020-01-31")
    assert "leave.md your source review due 31 Jan 2020" in owner.open().text
    assert team.post(f"sources/{source['id']}/assign/", review_on=None)["owner"].startswith("OWNER-")
    assert "review due" not in owner.open().text


def test_authority_amendment_and_effective_date_are_set_from_the_screens(team, owner):
    team.upload("leave.md", LEAVE)
    source = team.upload("extra.md", "# Extra\n\nBicycles go in the shed.")
    screen = owner.open(f"sources/{source['id']}/")
    assert "no source called 'none.md'" in screen.press("Propose", amends="none.md").text
    screen.press("Propose", authority=3, amends="leave.md").follow("Revision 1").press(
        "Propose the date", effective_on="2024-05-01"
    )
    found = team.get(f"sources/{source['id']}/")
    assert (found["authority"], bool(found["amends"]), found["revisions"][0]["effective_on"]) == (3, True, "2024-05-01")


def test_the_preview_of_a_retraction_is_what_then_happens(team, owner):
    spaces = "Alder Road Clinic has {} parking spaces for staff."
    team.upload("old.md", f"# Parking\n\n{spaces.format(14)} Bicycles go in the shed.", effective_on="2023-01-01")
    source = team.upload(
        "new.md", f"# Arriving\n\n{spaces.format(18)} Bicycles go in the shed.", effective_on="2024-01-01"
    )
    before, preview = team.claims(), team.get(f"sources/{source['id']}/retraction/")
    screen = owner.open(f"sources/{source['id']}/retraction/")
    assert screen.texts("counts") == ["1 claim leaves 1 stays, on other sources 1 that it superseded returns"]
    screen.press("Propose retraction")
    was, now = ({claim["anchor"] for claim in claims} for claims in (before, team.claims()))
    assert (set(preview["leaving"]), set(preview["returning"]), preview["emptied"]) == (
        was - now,
        now - was,
        ["Arriving"],
    )


def test_an_original_is_only_ever_a_download(team, owner):
    page = "<h1>Notice</h1><p>The shed is locked.</p><script>alert(1)</script>"
    revision = team.upload('news/"größe".html', page)["revision"]
    for response in (
        team.send("get", f"revisions/{revision}/original/"),
        owner.client.get(f"/t/{team.slug}/revisions/{revision}/original/"),
    ):
        assert b"".join(response.streaming_content) == page.encode()
        assert response["Content-Type"] == "application/octet-stream"
        assert response["Content-Disposition"] == "attachment; filename*=utf-8''%22gr%C3%B6%C3%9Fe%22.html"
