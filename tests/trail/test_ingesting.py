import os
import sys

import pytest

from sources.models import Revision
from tenants.errors import Refusal
from trail.cli.ingest import ingest_paths


def write(folder, name, text="The lab opens at 9 am."):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def test_a_file_is_named_by_its_path_in_the_folder_and_litter_is_left_out(team, tmp_path):
    for name in ("site/lab.txt", ".git/config", "Thumbs.db", "~$draft.docx"):
        write(tmp_path, name)
    assert ingest_paths(team.tenant, [tmp_path])
    assert [source["name"] for source in team.all("sources/")] == ["site/lab.txt"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS refuses a name that is not UTF-8")
def test_each_bad_file_fails_alone_with_its_cause(team, tmp_path, capsys):
    write(tmp_path, "lab.txt")
    write(tmp_path, "blank.md", "\n")
    write(tmp_path, os.fsdecode(b"caf\xe9.txt"))
    (tmp_path / "dead.md").symlink_to("gone.md")
    (tmp_path / "again").symlink_to(tmp_path)
    assert not ingest_paths(team.tenant, [tmp_path])
    printed = capsys.readouterr()
    assert [line for line in printed.err.splitlines() if line.startswith("Failed")] == [
        "Failed: again: A link to a folder is not followed. Name that folder itself.",
        "Failed: caf\ufffd.txt: The file's name is not UTF-8. Rename it.",
        "Failed: dead.md: No such file or directory",
        "Failed: blank.md: The file is blank: it holds no text.",
    ]
    assert printed.out.startswith("Compiled 1 of 5 files.")
    assert team.quotes() == ["The lab opens at 9 am."]


def test_two_files_of_one_name_are_refused_before_either_is_stored(team, tmp_path):
    with pytest.raises(Refusal, match=r"would both be the source 'lab\.txt'"):
        ingest_paths(team.tenant, [write(tmp_path, "north/lab.txt"), write(tmp_path, "south/lab.txt")])
    assert team.all("sources/") == []


def test_names_that_differ_only_in_their_spelling_are_one_name(team, tmp_path):
    with pytest.raises(Refusal, match="would both be the source"):
        ingest_paths(
            team.tenant, [write(tmp_path, "a/caf\u00e9.txt"), write(tmp_path, "b/cafe\u0301.txt")], revise=True
        )


LEAVE, INVOICES = "Staff get 25 days of leave.", "Invoices are paid within 30 days."


def folder(parent, name, rule, title=""):
    return write(parent, f"{name}/policy.md", f"# {title or name} policy\n\n{rule}\n").parent


def test_a_namesake_in_another_folder_is_refused_or_kept_apart(team, tmp_path, capsys):
    hr, finance = folder(tmp_path, "hr", LEAVE), folder(tmp_path, "finance", INVOICES)
    assert ingest_paths(team.tenant, [hr]) and not ingest_paths(team.tenant, [finance])
    assert f"policy.md: A source of this name came from {hr}/policy.md" in capsys.readouterr().err
    assert not ingest_paths(team.tenant, [finance / "policy.md"]) and team.quotes() == [LEAVE]
    assert ingest_paths(team.tenant, [finance], into="finance")
    assert ingest_paths(team.tenant, [folder(tmp_path, "hr", "Leave is unpaid.", title="Absence") / "policy.md"])
    assert team.quotes() == [INVOICES, "Leave is unpaid."]


def test_an_edition_in_another_folder_revises_when_it_is_said_to_and_the_old_folder_no_longer_does(team, tmp_path):
    old, new = folder(tmp_path, "2024", LEAVE, "Leave"), folder(tmp_path, "2025", LEAVE.replace("25", "28"), "Leave")
    assert ingest_paths(team.tenant, [old]) and not ingest_paths(team.tenant, [new])
    assert ingest_paths(team.tenant, [new], revise=True) and not ingest_paths(team.tenant, [old])
    assert team.quotes() == ["Staff get 28 days of leave."]


def test_a_folder_that_has_moved_is_followed_but_a_copy_is_not(team, tmp_path):
    first, copy = folder(tmp_path, "hr", LEAVE, "Our"), folder(tmp_path, "finance", LEAVE, "Our")
    assert ingest_paths(team.tenant, [first]) and ingest_paths(team.tenant, [copy])
    assert not ingest_paths(team.tenant, [folder(tmp_path, "finance", INVOICES, "Our")])
    assert ingest_paths(team.tenant, [first.rename(tmp_path / "people")])
    assert ingest_paths(team.tenant, [folder(tmp_path, "people", "Leave is unpaid.")])
    assert team.quotes() == ["Leave is unpaid."]


def test_an_upload_is_not_revised_by_a_file_of_its_name(team, tmp_path):
    team.upload("policy.md", f"# hr policy\n\n{LEAVE}\n")
    assert not ingest_paths(team.tenant, [folder(tmp_path, "hr", INVOICES)]) and team.quotes() == [LEAVE]


@pytest.mark.parametrize(("title", "rule"), [("hr", "Leave is unpaid."), ("Leave", "Staff get 28 days of leave.")])
def test_a_source_whose_folder_was_never_recorded_is_revised_only_by_what_resembles_it(team, tmp_path, title, rule):
    ingest_paths(team.tenant, [folder(tmp_path, "hr", LEAVE)])
    with team.scope():
        Revision.objects.update(ingested_from="")
    assert not ingest_paths(team.tenant, [folder(tmp_path, "finance", INVOICES)])
    assert ingest_paths(team.tenant, [folder(tmp_path, "hr", rule, title)]) and team.quotes() == [rule]
