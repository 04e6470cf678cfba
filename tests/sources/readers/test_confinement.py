"""What a reader's process can reach, tried on files, sockets and processes that each test makes for itself."""

import socket
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import openpyxl
import pptx
import pytest

from sources.readers import read
from sources.readers.sandbox import Sandbox, confinement, kernel
from tests.sources.readers.helpers import saved, texts
from tests.sources.readers.pdfs import SCANNED, drawn, lines, needs_tesseract, photograph, scan

pytestmark = pytest.mark.skipif(bool(confinement.warning()), reason="this system cannot confine a reader")

# Python loads this into the real reader, where it stands for a parser that does what its file says.
OBEDIENT_PARSER = """
import os, socket, subprocess, tempfile
import sources.readers
from sources.document import Document
from sources.readers.libreoffice import NeedsFolder

def folder():
    if not tempfile.tempdir:
        raise NeedsFolder
    return tempfile.tempdir

def obey(name, data, locale, with_hidden):
    try:
        return Document((), "line", f"done: {eval(data)}")
    except OSError as error:
        return Document((), "line", type(error).__name__)

sources.readers.read = obey
"""
REFUSED = "PermissionError"


@pytest.fixture
def sandbox():
    yield (made := Sandbox())
    made.stop()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It is inside a folder that the reader may read, which is the hardest place."""
    (home := tmp_path / "code" / "home").mkdir(parents=True)
    (home / "secret_key").write_text("a key")
    monkeypatch.setenv("TRAIL_HOME", str(home))
    return home


@pytest.fixture
def attempt(sandbox, home, monkeypatch):
    (home.parent / "sitecustomize.py").write_text(OBEDIENT_PARSER)
    monkeypatch.setenv("PYTHONPATH", str(home.parent))
    return lambda code: sandbox.read("a.txt", code.encode()).title


def test_no_file_of_trails_can_be_read_and_none_at_all_changed(attempt, home, tmp_path):
    (tmp_path / "settings.env").write_text("a password")
    key, elsewhere, code = (
        repr(str(path)) for path in (home / "secret_key", tmp_path / "settings.env", home.parent / "sitecustomize.py")
    )
    assert attempt(f"len(open({code}).read())") == f"done: {len(OBEDIENT_PARSER)}"
    for action in (
        f"open({key}).read()",
        f"open({elsewhere}).read()",
        f"open({code}, 'a')",
        f"open({elsewhere} + '.new', 'x')",
        f"os.open({code}, os.O_RDONLY | os.O_TRUNC)",
        f"os.truncate({key}, 0)",
        f"os.chmod({key}, 0o644)",
        f"os.unlink({key})",
        f"os.link({key}, {code} + '.key')",
    ):
        assert attempt(action) == REFUSED, action
    assert attempt(f"subprocess.run(['cat', {key}], capture_output=True).stdout") == "done: b''"


def test_a_reader_that_gets_a_folder_can_write_there_alone_and_for_one_file(attempt, home, tmp_path):
    written = attempt("open(folder() + '/a', 'x').name").removeprefix("done: ")
    assert written.endswith("/a") and not Path(written).parent.exists()
    for action in (
        f"open({str(tmp_path / 'new')!r}, 'x')",
        f"open({str(home / 'secret_key')!r}).read()",
        f"os.symlink({str(home)!r}, folder() + '/link')",
        "socket.socket()",
    ):
        assert attempt(f"folder() and {action}") == REFUSED, action


@pytest.mark.parametrize("family", ["AF_UNIX", "AF_INET"])
def test_no_socket_can_be_reached(attempt, tmp_path_factory, family):
    with socket.socket(getattr(socket, family)) as listener:
        listener.bind(str(tmp_path_factory.mktemp("s") / "s") if family == "AF_UNIX" else ("127.0.0.1", 0))
        listener.listen()
        assert attempt(f"socket.socket(socket.{family}).connect({listener.getsockname()!r})") == REFUSED
    assert attempt("socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)") == REFUSED


def test_no_environment_or_process_can_be_reached(attempt, monkeypatch):
    monkeypatch.setenv("A_PASSWORD", "made up")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, env={"A_PASSWORD": "x"}) as other:
        assert attempt("os.environ.get('A_PASSWORD')") == "done: None"
        assert attempt(f"open('/proc/{other.pid}/environ').read()") == REFUSED
        assert attempt(f"open('/proc/{other.pid}/mem')") == REFUSED
        if kernel.landlock_version() >= 6:
            assert attempt(f"os.kill({other.pid}, 0)") == REFUSED
        assert attempt("subprocess.run(['true'], start_new_session=True)") == REFUSED
        assert attempt("os.setuid(12345)") == REFUSED
        other.communicate(b"\n")


def test_a_process_that_has_read_for_one_tenant_never_reads_for_another(sandbox):
    processes = []
    for tenant in (1, 1, 2):
        sandbox.read("a.txt", b"Text.", tenant=tenant)
        processes.append(sandbox.process)
    assert processes[0] is processes[1] is not processes[2] and processes[0].returncode is not None


def test_the_operator_is_told_what_is_lacking(monkeypatch):
    monkeypatch.setattr(kernel, "landlock_version", lambda: 0)
    assert "not confined" in confinement.warning() and "Trail's own files" in confinement.warning()


def test_the_libraries_behind_the_formats_find_what_they_need(sandbox):
    book, deck = openpyxl.Workbook(), pptx.Presentation()
    book.active.append(["Room", 4])
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Fees"
    files = {
        "a.xlsx": saved(book),
        "a.pptx": saved(deck),
        "a.pdf": drawn(lines("Storage.")),
        "a.rst": b"Fees\n====\n\n.. note:: Pay *now*.\n",
        "a.html": b"<p>Text.</p>",
        "a.eml": b"Subject: Fees\nDate: Mon, 3 Mar 2025 09:00:00 +0100\n\nPay now.\n",
        "a.csv": "Город;Цена\nМосква;1.234\nКазань;2.500\n".encode("cp1251"),
    }
    for name, data in files.items():
        assert sandbox.read(name, data, "de-DE") == read(name, data, "de-DE"), name


@pytest.mark.slow
@needs_tesseract
def test_a_confined_reader_runs_tesseract(sandbox):
    assert texts(sandbox.read("a.pdf", drawn(scan(*SCANNED), pagesize=(330, 800)))) == [" ".join(SCANNED)]
    photograph(*lines(*SCANNED, y=170, x=20)).save(picture := BytesIO(), "TIFF", compression="tiff_lzw")
    assert texts(sandbox.read("a.tif", picture.getvalue())) == [" ".join(SCANNED)]
