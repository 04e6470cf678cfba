"""From an upload to its claims."""

from openpyxl import Workbook

from sources.readers import sandbox
from tenants.models import Tenant
from tests.sources.readers.helpers import saved, zipped
from tests.web.visitor import Visitor

LEAVE, PAY = "# Leave\n\nStaff have 25 days of leave.", "# Pay\n\nSalaries are paid monthly."


def sources_of(team):
    return {source["name"]: source for source in team.all("sources/")}


def test_the_tenant_s_locale_settles_a_doubtful_date_and_the_revision_says_so(team):
    Tenant.objects.filter(pk=team.tenant.pk).update(locale="en-GB")
    source = team.upload("audits.csv", "Site,Audited\nNorth,03/04/2025\n")
    assert team.quotes() == ["North | 2025-04-03"]
    assert "en-GB" in team.get(f"revisions/{source['revision']}/")["notes"][0]


def test_a_citation_names_its_sheet_and_row(team):
    book = Workbook()
    for row in (["Ward", "Beds"], ["North", 8]):
        book.active.append(row)
        book.active.title = "Wards"
    team.upload("capacity.xlsx", saved(book))
    (citation,) = team.claim("North")["citations"]
    found = team.get(f"revisions/{citation['revision']}/location/", offset=citation["start"])
    assert found["location"] == "sheet Wards, row 2"
    assert "Capacity" in team.titles()


def test_each_file_in_an_archive_is_a_source(team):
    files = {"hr/leave.md": LEAVE, "../more.zip": zipped({"pay.md": PAY}), "logo.png": "?", "__MACOSX/._leave.md": "?"}
    archive = team.upload("docs.zip", zipped(files))
    assert set(sources_of(team)) == {"docs.zip", "docs.zip/hr/leave.md", "docs.zip/more.zip/pay.md"}
    assert team.claim("25 days")["citations"][0]["source"] == "docs.zip/hr/leave.md"
    assert team.titles() == ["Leave", "Pay"]
    (note,) = team.get(f"revisions/{archive['revision']}/")["notes"]
    assert note.startswith("logo.png was left out")


def test_a_new_archive_revises_keeps_and_retracts_its_files(team):
    team.upload("docs.zip", zipped({"leave.md": LEAVE, "pay.md": PAY, "a.txt": "The door is blue."}))
    unchanged = sources_of(team)["docs.zip/a.txt"]["revision"]
    archive = team.upload("docs.zip", zipped({"leave.md": LEAVE.replace("25", "30"), "a.txt": "The door is blue."}))
    assert team.quotes() == ["Staff have 30 days of leave.", "The door is blue."]
    assert sources_of(team)["docs.zip/a.txt"]["revision"] == unchanged
    team.retract(archive)
    assert team.quotes() == []


def test_an_archive_lists_its_files_and_is_retracted_with_them_as_one_changeset(team):
    archive = team.upload("docs.zip", zipped({"leave.md": LEAVE, "pay.md": PAY}))
    anchors = sorted(claim["anchor"] for claim in team.claims())
    screen = Visitor(team).open(f"sources/{archive['id']}/")
    assert screen.texts("file") == ["docs.zip/leave.md", "docs.zip/pay.md"]
    assert "with its 2 files" in screen.follow("Retract this source…").text
    assert sorted(team.get(f"sources/{archive['id']}/retraction/")["leaving"]) == anchors
    team.policy("balanced")
    retraction = team.retract(archive)
    assert team.pending() == [retraction] and all(claim["flags"] == ["stale"] for claim in team.claims())
    team.decide(retraction, "approve")
    assert (team.claims(), team.pending()) == ([], [])
    team.decide(team.decide(retraction, "undo"), "approve")
    assert sorted(claim["anchor"] for claim in team.claims()) == anchors
    assert {source["status"] for source in sources_of(team).values()} == {"compiled"}


def test_an_archive_that_unpacks_past_the_limit_fails_alone(team):
    data = bytearray(zipped({"a.txt": "Text."}))
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (2**30).to_bytes(4, "little")
    source = team.upload("big.zip", bytes(data))
    assert (source["status"], "300 MB" in source["error"]) == ("failed", True)
    assert team.upload("leave.md", LEAVE)["status"] == "compiled"


def test_each_tenants_uploads_are_read_by_a_process_of_their_own(new_team, monkeypatch):
    reader, processes = sandbox.Sandbox(), []
    monkeypatch.setattr(sandbox, "read", reader.read)
    for team in (new_team(), new_team()):
        for name, text in (("leave.md", LEAVE), ("pay.md", PAY)):
            team.upload(name, text)
            processes.append(reader.process)
    reader.stop()
    assert processes[0] is processes[1] is not processes[2] is processes[3]
