"""The installed `trail` command, with its own PostgreSQL, gunicorn and django-q2 workers."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import httpx2
import pytest
from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from trail.runtime.downloads import postgres_binaries

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")), reason="these run the private PostgreSQL"),
    pytest.mark.skipif(not Path("/proc/self").exists(), reason="these find processes in /proc"),
]

TRAIL = Path(sys.executable).with_name("trail")
PATIENCE = 180  # only so that a hang ends
PARKING = "Staff parking costs $4 a day."


class Installation:
    def __init__(self, folder, home="my data/home", **more):
        self.folder, self.home = folder, folder / home
        variables = os.environ | {"TRAIL_HOME": home, "TRAIL_EMBEDDING_MODEL": "off"} | more
        self.options = {"cwd": folder, "env": variables, "text": True, "umask": 0o077}

    def run(self, *arguments):
        return subprocess.run([TRAIL, *arguments], capture_output=True, timeout=PATIENCE, **self.options)

    @contextmanager
    def serving(self, command):
        """The process, and what it printed until it was ready."""
        log = self.folder / "log"
        with log.open("w") as file:
            server = subprocess.Popen([TRAIL, command, "--port", "0"], stdout=file, stderr=file, **self.options)
        try:
            wait_until(lambda: "Serving on" in log.read_text() or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            yield server, log.read_text()
        finally:
            server.terminate()
            server.wait(PATIENCE)

    def processes(self):
        """The children of Trail, by their environment, and PostgreSQL, by its lock file."""
        found = set()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if b"TRAIL_HOME=" + bytes(self.home) in (process / "environ").read_bytes().split(b"\0"):
                    found.add(int(process.name))
        with suppress(FileNotFoundError):
            found.add(int((self.home / "postgres/data/postmaster.pid").read_text().split()[0]))
        return found


@pytest.fixture(scope="module")
def trail():
    # Not under pytest's own temporary folder, which PostgreSQL's account cannot enter when tests run as root.
    folder = Path(tempfile.mkdtemp(prefix="trail-e2e-")).resolve()
    folder.chmod(0o711)
    (folder / "wiki").mkdir()
    (folder / "wiki/__init__.py").touch()  # the user's own, which must not shadow Trail's
    installation = Installation(folder)
    yield installation
    for process in installation.processes():
        os.kill(process, signal.SIGQUIT)
    shutil.rmtree(folder, ignore_errors=True)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def fetch(url, data=None, **headers):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with browser.open(Request(url, data, headers), timeout=PATIENCE) as response:
        return response.read().decode()


def test_the_demo_answers_and_serves_until_sigterm_which_leaves_nothing(trail):
    with trail.serving("demo") as (server, printed):
        assert "search runs on words alone" in printed
        assert re.search(r'\[1\] vaccine-storage\.md.*\n +"Vaccine may stay .* up to 6 hours\."', printed)
        link, url = re.search(r"((http://127\.0\.0\.1:\d+)/sign-in/\S+)", printed).groups()
        assert json.loads(fetch(f"{url}/healthz")) == {"status": "ok"}
        with httpx2.Client(trust_env=False, follow_redirects=True, timeout=PATIENCE) as browser:
            browser.get(link)
            signed_in = browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert "Larkfield Community Health" in signed_in.text
        assert len(list(trail.home.glob("metrics/*"))) == 1

        key = json.loads(trail.run("tenant", "create", "web", "--owner", "owner@example.org", "--json").stdout)[
            "api_key"
        ]

        def api(path, data=None, **headers):
            return json.loads(fetch(f"{url}/api/v1/{path}", data, Authorization=f"Bearer {key}", **headers))

        form = encode_multipart(BOUNDARY, {"file": ContentFile(PARKING.encode(), "parking.txt")})
        api("sources/", form, **{"Content-Type": MULTIPART_CONTENT})
        wait_until(lambda: api("status/")["active_jobs"] == 0)
        assert [claim["text"] for claim in api("claims/")["results"]] == [PARKING]

        assert len(trail.processes()) > 5
        server.terminate()
        assert server.wait(PATIENCE) == 0
    assert trail.processes() == set()


def test_a_killed_server_takes_its_children_along_and_the_next_command_stops_the_database(trail):
    with trail.serving("serve") as (server, _):
        server.kill()
    wait_until(lambda: len(trail.processes()) == 1)
    assert trail.run("tenant", "list").returncode == 0
    assert trail.processes() == set()


def test_commands_work_with_no_server_and_verify_finds_a_tampered_file(trail):
    content = f"# Car park\n\n{PARKING}\n"
    (trail.folder / "car-park.md").write_text(content)
    assert trail.run("tenant", "create", "local", "--owner", "owner@example.org").returncode == 0
    assert trail.run("ingest", "car-park.md", "--tenant", "local").stdout.startswith("Compiled 1 of 1 file.")
    assert f'"{PARKING}"' in trail.run("ask", "What does staff parking cost?", "--tenant", "local").stdout
    sound = trail.run("verify", "--tenant", "local")
    assert (sound.returncode, sound.stdout) == (0, "Sound: 1 revision, 1 citation, 1 event.\n")

    (stored,) = [file for file in trail.home.glob("files/*/*/*") if file.read_text() == content]
    stored.write_text(content.replace("$4", "$9"))
    unsound = trail.run("verify", "--tenant", "local")
    assert unsound.returncode == 1
    assert "car-park.md (revision 1): the stored file is not the one that was uploaded" in unsound.stderr
    assert trail.processes() == set()


WITH_SECRETS = """
from allauth.mfa.totp.internal.auth import TOTP
from django.contrib.sessions.backends.db import SessionStore
from tenants.actors import COMMAND_LINE
from tenants.llm.actions import configure
from tenants.models import Tenant, User
from tenants.scope import tenant_scope
with tenant_scope(Tenant.objects.get(slug="kept").pk):
    configure(actor=COMMAND_LINE, base_url="https://example.org/v1", compile_model="m", key="sk-1", enabled=False)
TOTP.activate(User.objects.get(email="owner@example.org"), "JBSWY3DPEHPK3PXP")
(session := SessionStore()).create()
print(session.session_key)
"""


def dumped(backup):
    """The names of its members, and its database as SQL."""
    with tarfile.open(backup) as archive:
        dump = archive.extractfile("database.dump").read()
        script = subprocess.run([postgres_binaries() / "pg_restore", "--file=-"], input=dump, capture_output=True)
        return archive.getnames(), script.stdout.decode()


def test_a_backup_holds_no_secret_unless_asked_and_restores_into_a_new_home(trail):
    (trail.folder / "gym.md").write_text("# Gym\n\nThe gym opens at 6.")
    trail.run("tenant", "create", "kept", "--owner", "owner@example.org")
    trail.run("ingest", "gym.md", "--tenant", "kept")
    code = f"from trail.runtime.startup import started\nwith started(): exec({WITH_SECRETS!r})"
    session = subprocess.check_output([sys.executable, "-P", "-c", code], **trail.options).strip()
    assert "It does not hold the secret key" in trail.run("backup", "all.tar").stdout
    assert trail.run("backup", "secrets.tar", "--with-secrets").returncode == 0
    for name, has_secrets in (("all.tar", False), ("secrets.tar", True)):
        members, script = dumped(trail.folder / name)
        assert "The gym opens at 6." in script
        assert ("secret_key" in members, session in script) == (has_secrets, has_secrets)
    assert "This database is in use" in trail.run("restore", "all.tar").stderr

    other = Installation(trail.folder, "other home")
    (trail.folder / "short.tar").write_bytes((trail.folder / "all.tar").read_bytes()[:20_000])
    assert "is cut short" in other.run("restore", "short.tar").stderr
    assert "There is nothing to back up" in other.run("backup", "nothing.tar").stderr
    restored = other.run("restore", "all.tar").stdout
    assert "kept: Sound: 1 revision, 1 citation, 1 event." in restored
    assert "The second factor of owner@example.org" in restored and "The model key of kept" in restored
    assert '"The gym opens at 6."' in other.run("ask", "When does the gym open?", "--tenant", "kept").stdout

    shutil.rmtree(other.home / "files")  # as when the command is given the wrong home
    refused = other.run("backup", "partial.tar")
    assert (refused.returncode, (trail.folder / "partial.tar").exists()) == (1, False)
    assert "files that the database names are not in" in refused.stderr
    assert "Missing: " in other.run("backup", "partial.tar", "--allow-missing").stderr
