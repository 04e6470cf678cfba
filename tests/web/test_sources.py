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
    assert owner.upload({"leave.md": LEAVE}).root.get_element_by_id("sources").get("hx-trigger") == "every 2s"
    team.work()
    assert owner.open("sources/").root.get_element_by_id("sources").get("hx-trigger") is None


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
    owner.upload({"draft.md": LEAVE.replace("25", "28")}, name="hr/leave.md", effective_on="2024-01-01")
    team.work()
    second, first = rows(owner.open("sources/").follow("hr/leave.md"))
    assert second.startswith("Revision 2 compiled current 1 Jan 2024 from the upload 1 changed")
    assert first.startswith("Revision 1 compiled 1 Jan 2023 from the front matter 1 new")


def test_skipped_text_is_listed_with_its_reason(team, owner):
    team.policy("manual")
    source = team.upload("leave.md", LEAVE)
    team.decide_all("reject")
    screen = owner.open(f"sources/{source['id']}/")
    assert screen.texts("counts") == ["published0pending0supporting1skipped1"]
    assert rows(screen)[-1] == "Staff get 25 days of leave a year. rejected line 3"


def test_a_retraction_waits_for_approval(team, owner):
    team.policy("balanced")
    source = team.upload("leave.md", LEAVE)
    proposal = owner.open(f"sources/{source['id']}/").press("Propose retraction")
    assert team.titles() == ["Leave"]
    proposal.press("Approve")
    assert team.titles() == []
    assert "Propose retraction" not in owner.open(f"sources/{source['id']}/").text
    assert rows(owner.open("log/"))[0].startswith("Leave removed")


def test_a_long_text_comes_in_parts_that_lose_no_character(team, owner, monkeypatch):
    monkeypatch.setattr("curation.views.text.PART_BYTES", 10)
    text = "Größe zählt überall: 日本語の文章です。"
    path = f"revisions/{team.upload('sizes.txt', text)['revision']}/text/"
    parts = [owner.open(path, page=number).find("text")[0].text_content() for number in range(1, 7)]
    assert "".join(parts).strip() == text
    assert owner.open(path, start=15, end=23).root.get_element_by_id("cited").text == "überall"
    assert {owner.open(path, start=start, end=end).status for start, end in [(3, 5), (9, 2), (0, 10**30)]} == {200}
