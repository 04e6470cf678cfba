"""No file of an upload silently takes the place of another."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from sources.models import Revision
from tests.sources.readers.helpers import zipped

LEAVE, INVOICES = "Staff get 25 days of leave.", "Invoices are paid within 30 days."


def files():
    return [SimpleUploadedFile("policy.md", text.encode()) for text in (LEAVE, INVOICES)]


def send(team, **fields):
    url, headers = reverse("upload", args=[team.slug]), {"Accept": "application/json"}
    receipt = team.browser().post(url, {"files": files(), **fields}, headers=headers).json()
    team.work()
    return receipt


def test_the_second_of_two_files_of_one_name_is_asked_about_and_can_be_kept_apart(team):
    assert [question["file"] for question in send(team)["questions"]] == [1] and team.quotes() == [LEAVE]
    assert send(team, existing="separate", folder="all")["queued"] == 2 and INVOICES in team.quotes()


def test_two_files_are_never_both_the_next_revision_of_a_source(team):
    team.upload("policy.md", "Staff get 20 days of leave.")
    receipt = send(team, existing="revision", paths=["a/policy.md", "b/policy.md"])
    assert receipt["refusals"] == ["b/policy.md: Another of these files is already the next revision of policy.md."]
    assert team.quotes() == [LEAVE]


def test_the_api_refuses_a_second_file_in_place_of_dropping_the_first(team):
    assert "one file" in team.client.post("/api/v1/sources/", {"file": files()}).json()["detail"]
    assert team.all("sources/") == []


def test_files_of_an_archive_whose_names_are_spelled_alike_do_not_revise_each_other(team):
    source = team.upload("all.zip", zipped({"hr/caf\u00e9.md": INVOICES, "hr \\cafe\u0301.md": LEAVE}))
    with team.scope():
        assert "Two files have this name." in Revision.objects.get(source=source["id"]).notes[0]
    assert team.quotes() == [LEAVE]
