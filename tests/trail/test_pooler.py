"""Trail behind a real PgBouncer in transaction mode, on a database that is laid out as a hosted one."""

import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psycopg
import pytest

from tests.databases import outside_database
from tests.trail.test_end_to_end import Installation, wait_until

pytestmark = pytest.mark.slow

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
NO_PGBOUNCER = "PgBouncer is not installed, so Trail is not tried behind a pooler"
SESSIONS = 3  # far fewer than Trail's connections, so that they change hands all the time
CONFIGURATION = """
[databases]
pooled = host={database.host} port={database.port} dbname={database.name}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = {sessions}
server_round_robin = 1
"""
WITHOUT_A_SCOPE = """
from django.db import transaction
from tenants.scope import tenant_scope
from tenants.sql import rows
from trail.runtime.startup import started

with started():
    from wiki.models import Claim

    seen = []
    for _ in range(10):
        seen += [len(rows("SELECT id FROM wiki_claim", [])), len(list(Claim.objects.iterator()))]
        with transaction.atomic():
            seen.append(len(list(Claim.objects.iterator())))
        with tenant_scope(1):
            transaction.on_commit(lambda: seen.append(Claim.objects.count()))
            inside = len(list(Claim.objects.iterator()))
    print(len(seen), set(seen), inside)
"""
SECRETS = {"alder": "The safe's code is 1111.", "birch": "The safe's code is 2222."}


@contextmanager
def pgbouncer(database, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "users").write_text(f'"{database.name}" "{database.password}"\n')
    text = CONFIGURATION.format(database=database, port=port, folder=folder, sessions=SESSIONS)
    (folder / "pgbouncer.ini").write_text(text)
    account = []
    if os.geteuid() == 0:  # it refuses to run as root, and must be able to reach the server's socket
        owner = Path(database.host).stat().st_uid if database.host.startswith("/") else pwd.getpwnam("nobody").pw_uid
        account = ["--user", pwd.getpwuid(owner).pw_name]
    url = f"postgresql://{database.name}@127.0.0.1:{port}/pooled"

    def answers():
        with suppress(psycopg.OperationalError), psycopg.connect(url, options=""):
            return True
        return process.poll() is not None

    with subprocess.Popen([PGBOUNCER, "--quiet", *account, folder / "pgbouncer.ini"]) as process:
        try:
            wait_until(answers)
            yield url
        finally:
            process.kill()


@pytest.fixture(scope="module")
def trail(database):
    """It has two tenants, made by commands that started at once on an empty database."""
    if not PGBOUNCER:
        (pytest.fail if os.environ.get("TRAIL_REQUIRE_PGBOUNCER") else pytest.skip)(NO_PGBOUNCER)
    with tempfile.TemporaryDirectory(prefix="trail-pooler-") as name:
        (folder := Path(name)).chmod(0o755)
        with outside_database(vector_schema="extensions") as database, pgbouncer(database, folder) as url:
            trail = Installation(folder, DATABASE_URL=url, PGOPTIONS="", TRAIL_EMBEDDING_MODEL="")

            def create(slug):
                made = trail.run("tenant", "create", slug, "--owner", f"{slug}@example.org", "--json")
                assert made.returncode == 0, made.stderr
                return json.loads(made.stdout)["api_key"]

            with ThreadPoolExecutor() as commands:
                trail.keys = dict(zip(SECRETS, commands.map(create, SECRETS), strict=True))
            trail.database, trail.url = database, url
            yield trail


@pytest.fixture(scope="module")
def clients(trail):
    with trail.serving("serve") as (_, printed):
        url = printed.partition("Serving on ")[2].partition(". Ctrl-C")[0]
        options = {"base_url": f"{url}/api/v1/", "trust_env": False, "timeout": 120}
        clients = {
            slug: httpx2.Client(headers={"Authorization": f"Bearer {key}"}, **options)
            for slug, key in trail.keys.items()
        }
        for number in range(3):  # jobs, which meet at each tenant's lock
            for slug, client in clients.items():
                client.post("sources/", files={"file": (f"safe-{number}.md", f"# Safe\n\n{SECRETS[slug]}")})
        wait_until(lambda: not any(client.get("status/").json()["active_jobs"] for client in clients.values()))
        yield clients


def test_concurrent_requests_of_two_tenants_see_only_their_own(clients):
    def seen(slug):
        listed = clients[slug].get("claims/")
        answer = clients[slug].post("ask/", json={"question": "What is the safe's code?"})
        assert listed.is_success and answer.is_success, (listed.text, answer.text)
        return slug, tuple(claim["text"] for claim in listed.json()["results"] + answer.json()["evidence"])

    for slug in list(SECRETS) * 3:  # A first question loads the models, and must not hold every session meanwhile.
        seen(slug)
    with ThreadPoolExecutor(8) as askers:
        found = set(askers.map(seen, list(SECRETS) * 40))
    assert found == {(slug, (secret, secret)) for slug, secret in SECRETS.items()}


def test_jobs_end_well_and_no_lock_is_left_with_a_session(trail, clients):
    for slug, client in clients.items():
        assert [source["status"] for source in client.get("sources/").json()["results"]] == ["compiled"] * 3
        assert trail.run("verify", "--tenant", slug).stdout.startswith("Sound: 3 revisions, 3 citations")
    held = "SELECT FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND state = 'idle'"
    assert trail.database.superuser.execute(f"{held} AND datname = current_database()").fetchall() == []


def test_nothing_is_seen_outside_a_scope_whatever_another_client_left_in_the_sessions(trail, clients):
    with psycopg.connect(trail.url, autocommit=True, options="", prepare_threshold=None) as other:
        for _ in range(5 * SESSIONS):
            other.execute("SET ROLE NONE; SET trail.tenant = 1")
    done = subprocess.run([sys.executable, "-P", "-c", WITHOUT_A_SCOPE], capture_output=True, **trail.options)
    assert done.stdout == "40 {0} 1\n", done.stderr


def test_a_backup_asks_for_the_direct_address(trail):
    refused = trail.run("backup", "all.tar")
    assert (refused.returncode, "set it to the database's direct address" in refused.stderr) == (1, True)
    direct = Installation(trail.folder, DATABASE_URL=trail.database.url)
    assert direct.run("backup", "all.tar").returncode == 0


def test_trail_does_not_start_with_a_role_that_the_wall_does_not_bind(trail):
    role = f"{trail.database.name}_app"
    trail.database.superuser.execute(f"ALTER ROLE {role} BYPASSRLS")
    refused = trail.run("tenant", "list")
    trail.database.superuser.execute(f"ALTER ROLE {role} NOBYPASSRLS")
    assert f"Row-level security does not bind the role {role}" in refused.stderr
