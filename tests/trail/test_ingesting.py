import os
import sys

import pytest

from tenants.errors import Refusal
from trail.cli.ingesting import ingest


def write(folder, name, text="The lab opens at 9 am."):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def test_a_file_is_named_by_its_path_in_the_folder_and_litter_is_left_out(team, tmp_path):
    for name in ("site/lab.txt", ".git/config", "Thumbs.db", "~$draft.docx"):
        write(tmp_path, name)
    assert ingest(team.tenant, [tmp_path])
    assert [source["name"] for source in team.all("sources/")] == ["site/lab.txt"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS refuses a name that is not UTF-8")
def test_each_bad_file_fails_alone_with_its_cause(team, tmp_path, capsys):
    write(tmp_path, "lab.txt")
    write(tmp_path, "blank.md", "\n")
    write(tmp_path, os.fsdecode(b"caf\xe9.txt"))
    (tmp_path / "dead.md").symlink_to("gone.md")
    (tmp_path / "again").symlink_to(tmp_path)
    assert not ingest(team.tenant, [tmp_path])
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
        ingest(team.tenant, [write(tmp_path, "north/lab.txt"), write(tmp_path, "south/lab.txt")])
    assert team.all("sources/") == []
