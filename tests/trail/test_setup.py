"""A wrong environment is explained, and says what to set."""

import os
import signal
import socket
import stat
import subprocess
import sys

import pytest
from click.testing import CliRunner

from trail.cli import main
from trail.runtime import environment, folders, model_files, postgres
from trail.runtime.folders import SetupError
from trail.runtime.signals import uninterrupted


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # bound but not listening, so that nothing else can take it
        yield held.getsockname()[1]


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=120)


def test_help_loads_no_django():
    assert python("import sys, trail.cli; print('django' in sys.modules)").stdout == "False\n"


def test_a_busy_port_is_reported_before_anything_is_set_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        result = CliRunner().invoke(main, ["demo", "--port", port], env={"TRAIL_HOME": str(tmp_path / "home")})
    assert result.exit_code == 1
    assert f"port {port}: Address already in use. Choose another with --port" in result.output
    assert not (tmp_path / "home").exists()


def test_a_relative_home_is_created_and_passed_on_as_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRAIL_HOME", "new folder/home")
    assert str(folders.home()) == os.environ["TRAIL_HOME"] == str(tmp_path / "new folder/home")


def test_root_lets_postgresql_through_new_folders_and_never_loosens_an_existing_parent(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    monkeypatch.setattr(folders, "is_root", lambda: True)
    monkeypatch.setenv("TRAIL_HOME", str(tmp_path / "new/home"))
    home = folders.home()
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in (tmp_path, home.parent, home)] == [0o700, 0o701, 0o701]


def test_a_home_that_cannot_be_made_names_the_variable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TRAIL_HOME", str(tmp_path / "file/home"))
    with pytest.raises(SetupError, match=r"Not a directory\. Set TRAIL_HOME"):
        folders.home()


@pytest.mark.parametrize("name", ["long" * 40, "it's"])
def test_the_socket_moves_out_of_a_home_that_cannot_hold_it(tmp_path, monkeypatch, name):
    monkeypatch.setenv("TRAIL_HOME", str(tmp_path / name))
    assert str(postgres.socket_folder()).startswith("/tmp/trail-")


@pytest.mark.parametrize(
    "url", ["secret", "sqlite:///secret", "postgresql://u:secret@host", "postgresql://u:secret@host:port/name"]
)
def test_a_malformed_database_url_is_explained_and_not_repeated(url):
    with pytest.raises(SetupError, match="DATABASE_URL must have the form") as error:
        environment.database_settings(url)
    assert "secret" not in str(error.value)


def test_a_database_that_does_not_answer_is_explained(closed_port):
    url = f"postgresql://trail:secret@127.0.0.1:{closed_port}/trail"
    done = python("from trail.cli import main; main(['tenant', 'list'])", DATABASE_URL=url)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Could not connect to the database. Check DATABASE_URL.")
    assert "secret" not in done.stderr


@pytest.mark.parametrize("value", ["0", "-1", "two"])
def test_a_count_must_be_a_positive_number(monkeypatch, value):
    monkeypatch.setenv("TRAIL_WORKERS", value)
    with pytest.raises(SetupError, match="TRAIL_WORKERS must be a whole number"):
        environment.count("TRAIL_WORKERS", 2)


def test_a_model_that_cannot_be_downloaded_leaves_words_alone(tmp_path, closed_port):
    done = python(
        "from trail.runtime.model_files import EMBEDDER, folder_of; print(folder_of(EMBEDDER))",
        TRAIL_CACHE=str(tmp_path),
        TRAIL_EMBEDDING_MODEL="",
        HF_ENDPOINT=f"http://127.0.0.1:{closed_port}",
        no_proxy="127.0.0.1",
    )
    assert done.stdout == "None\n"
    assert "search runs on words alone. Set TRAIL_EMBEDDING_MODEL" in done.stderr


def test_a_model_folder_that_lacks_the_model_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAIL_EMBEDDING_MODEL", str(tmp_path))
    with pytest.raises(SetupError, match=r"lacks onnx/model_quantized\.onnx and tokenizer\.json"):
        model_files.folder_of(model_files.EMBEDDER)


def test_a_signal_waits_for_an_uninterrupted_block_to_end():
    steps = []
    usual = signal.signal(signal.SIGTERM, lambda number, frame: steps.append("signal"))
    try:
        with uninterrupted():
            signal.raise_signal(signal.SIGTERM)
            steps.append("block")
    finally:
        signal.signal(signal.SIGTERM, usual)
    assert steps == ["block", "signal"]


def test_an_interrupt_that_falls_in_a_finaliser_is_not_lost():
    code = """
import signal, time
from trail.runtime.signals import interrupt_on_endings

class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

interrupt_on_endings()
try:
    Doomed()
    time.sleep(30)
except KeyboardInterrupt:
    print("stopped")
"""
    assert python(code).stdout == "stopped\n"
