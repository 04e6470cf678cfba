import os
import signal
import subprocess
import sys
import threading

import pytest

from sources import limits
from sources.document import Unreadable
from sources.readers import read
from sources.readers.sandbox import Sandbox, wire
from tests.sources.readers.helpers import texts, zipped

NOTE = ("a.md", b"---\ntitle: T\n---\n# Fees\n\n1. See [this](b.md).\n\n| A | B |\n|-|-|\n| 1 | 2 |\n")
HEAVY = ("a.html", b"<p><b>x</b>" * 2_000_000)


@pytest.fixture
def new_sandbox():
    made = []
    yield lambda **caps: made.append(Sandbox(**caps)) or made[-1]
    for sandbox in made:
        sandbox.stop()


def test_one_process_reads_many_files_just_as_they_are_read_here(new_sandbox):
    sandbox = new_sandbox()
    assert sandbox.read(*NOTE) == read(*NOTE)
    first = sandbox.process.pid
    with pytest.raises(Unreadable, match="blank"):
        sandbox.read("a.txt", b"")
    assert sandbox.read("a.json", b'{"a": [{"b": "1.234"}]}', "de") == read("a.json", b'{"a": [{"b": "1.234"}]}', "de")
    assert sandbox.process.pid == first
    archive = zipped({"a.txt": "Text.", "b.png": "?"})
    assert sandbox.read("a.zip", archive) == read("a.zip", archive)


@pytest.mark.parametrize(
    ("caps", "cause"), [({"cpu_seconds": 1}, "more than 1 seconds"), ({"memory": 160 * 2**20}, "160 MB of memory")]
)
def test_a_file_past_a_cap_is_refused_and_the_next_is_read(new_sandbox, caps, cause):
    if "memory" in caps and sys.platform != "linux":
        pytest.skip("only Linux caps memory")
    sandbox = new_sandbox(**caps)
    with pytest.raises(Unreadable, match=cause):
        sandbox.read(*HEAVY)
    assert texts(sandbox.read("a.txt", b"Text.")) == ["Text."]


def test_a_reader_that_hangs_is_ended(new_sandbox):
    sandbox = new_sandbox()
    sandbox.read(*NOTE)
    stuck, sandbox.seconds = sandbox.process, 0.2
    stuck.send_signal(signal.SIGSTOP)
    with pytest.raises(Unreadable, match="took more than"):
        sandbox.read(*HEAVY)
    assert stuck.returncode == -signal.SIGKILL


def test_a_reader_that_crashes_fails_only_its_file(new_sandbox):
    sandbox = new_sandbox()
    sandbox.read(*NOTE)
    threading.Timer(0.2, os.kill, [sandbox.process.pid, signal.SIGSEGV]).start()
    with pytest.raises(Unreadable, match="damaged"):
        sandbox.read(*HEAVY)
    assert sandbox.read(*NOTE) == read(*NOTE)


def test_a_busy_reader_ends_with_its_parent():
    code = """
import os, threading
from sources.readers import sandbox
sandbox.read("a.txt", b"Text.")
threading.Timer(0.5, os.kill, [os.getpid(), 9]).start()
sandbox.read("a.html", b"<p><b>x</b>" * 4_000_000)
"""
    # The reader shares this pipe, which closes only when both have ended.
    assert subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, timeout=20).returncode == -9


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.csv", lambda: b"a,b\n" * (limits.MAX_ROWS + 1), "200,000 rows"),
        ("a.csv", lambda: b"a," * (limits.MAX_COLUMNS + 1), "1,000 columns"),
        ("a.rst", lambda: b"a" * (limits.MAX_RST_LINE + 1), "10,000 characters"),
        ("a.txt", lambda: b"a" * (2 * limits.MAX_TEXT_BYTES + 1), "20 MB of text"),
        ("a.zip", lambda: zipped(dict.fromkeys(map(str, range(limits.MAX_MEMBERS + 1)), "")), "10,000 files"),
        (
            "a.zip",
            lambda: zipped({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({})})})})}),
            "deep",
        ),
    ],
)
def test_a_file_past_a_limit_is_told_which(name, make, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, make())


def test_a_reply_with_a_value_of_the_wrong_type_is_not_taken_for_a_document():
    fields, contents = wire.from_document(read("a.txt", b"Staff get 25 days."))
    fields["blocks"][0]["text"] = ["not", "text"]
    with pytest.raises(ValueError, match="text"):
        wire.to_document(fields, contents)
