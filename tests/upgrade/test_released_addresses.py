"""0.1 kept web addresses in a table of their own. Its kept backup and export have none, so these add some."""

import json
import subprocess
import sys
import tarfile
from ipaddress import ip_network
from pathlib import Path
from zipfile import ZipFile

import pytest
from psycopg.types.json import Jsonb

from curation.connectors.connections import disconnect
from curation.models import Connection
from tenants.actors import TRAIL
from tests.databases import outside_database
from tests.llm.loopback import serving
from tests.trail.test_end_to_end import Installation
from tests.trail.test_leaving import imported
from trail.transfer.exporting import MANIFEST

RELEASE = Path(__file__).parent / "8793bf8"
OUTLINE = {"digest": "d", "heading": "Alder Road", "words": 900, "is_web_page": False, "signs": []}
FETCHED = {
    "id": 1,
    "url": "http://127.0.0.1/clinic",
    "name": "alder-road-clinic.md",
    "source_id": 1,
    "every_hours": 48,
    "compile": False,
    "added_by": "owner@example.org (key 1)",
    "checked_at": "2099-01-01T00:00:00+00:00",
    "error": "",
    "failing_since": None,
    "in_doubt": False,
    "accept_next": False,
    "last_good": OUTLINE,
    "validators": {"If-None-Match": '"7"'},
}
NEVER_FETCHED = FETCHED | {"id": 5, "url": "http://127.0.0.1/gone", "name": "", "source_id": None, "last_good": {}}
NEVER_FETCHED |= {"error": "The server answered with status 404.", "failing_since": FETCHED["checked_at"]}
FILES = [{"id": pk, "source_id": pk, "folder": "/notes", "sha256": "0" * 64, "is_gone": False} for pk in (1, 2)]
LOAD_UNMIGRATED = """
import pathlib, sys
from trail.runtime.startup import started
with started(migrate=False):
    from tenants.isolation import as_owner
    from trail.runtime import dumps
    with as_owner():
        dumps.load(dump := pathlib.Path(sys.argv[1]), dumps.programs_to_load(dump))
"""


def export_with(tables, path):
    with ZipFile(RELEASE / "export.zip") as released, ZipFile(path, "w") as written:
        manifest = json.loads(released.read(MANIFEST))
        manifest["rows"] |= {label: len(rows) for label, rows in tables.items()}
        added = {f"tables/{label}.jsonl": "\n".join(map(json.dumps, rows)) for label, rows in tables.items()}
        added[MANIFEST] = json.dumps(manifest)
        for name in released.namelist():
            written.writestr(name, added.get(name) or released.read(name))
    return path


def test_an_exported_address_goes_on_from_its_last_fetch(database, words_alone, settings, tmp_path):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    asked = []

    def respond(handler):
        asked.append(handler.headers["If-None-Match"])
        handler.begin(200, Content_Type="text/plain")
        handler.wfile.write(b"Back soon.")

    with serving(respond) as url:
        tables = {"curation.WebAddress": [FETCHED | {"url": url}, NEVER_FETCHED], "curation.SyncedFile": FILES}
        team = imported(export_with(tables, tmp_path / "export.zip"))
        fetched, failing = sorted(team.all("urls/"), key=lambda address: address["id"])
        assert (fetched["every_hours"], fetched["compile"], failing["source"]) == (48, False, None)
        assert team.get(f"sources/{fetched['source']}/")["name"] == FETCHED["name"] and "404" in failing["error"]
        team.post(f"urls/{fetched['id']}/fetch/")
    assert asked == ['"7"'] and team.get(f"urls/{fetched['id']}/")["in_doubt"]
    assert [(each["kind"], each["file_count"]) for each in team.all("connections/")] == [("folder", 1)]
    with team.scope():
        for address in Connection.addresses():
            disconnect(address, actor=TRAIL)


@pytest.mark.slow
def test_a_stored_address_keeps_its_id_its_schedule_and_its_queued_fetch(database, tmp_path):
    with outside_database() as outside, tarfile.open(RELEASE / "backup.tar") as backup:
        trail, run = Installation(tmp_path, DATABASE_URL=outside.url), outside.superuser.execute
        (tmp_path / "dump").write_bytes(backup.extractfile("database.dump").read())
        subprocess.run([sys.executable, "-c", LOAD_UNMIGRATED, "dump"], check=True, **trail.options)
        for table, rows in {"curation_webaddress": [FETCHED, NEVER_FETCHED], "curation_syncedfile": FILES}.items():
            owned = Jsonb([row | {"tenant_id": 1} for row in rows])
            run(f"INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, %s)", [owned])
            run(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")
        run(
            "UPDATE tenants_job SET name = 'curation.mirrors.fetching.fetch', lane = 'fetch', target = 5 "
            "WHERE id = (SELECT min(id) FROM tenants_job)"
        )
        migrated = trail.run("tenant", "list")
        assert migrated.returncode == 0, migrated.stderr
        columns = "id, path, source_id, adder_id, (next_at - checked_at)::text"
        assert run(f"SELECT {columns} FROM curation_connection WHERE kind = 'address' ORDER BY id").fetchall() == [
            (1, FETCHED["name"], 1, 1, "2 days"),
            (5, "", None, 1, "01:00:00"),
        ]
        files = "curation_syncedfile AS file JOIN curation_connection AS feeder ON feeder.id = connection_id"
        memos = run(f"SELECT kind, memo::text FROM {files} ORDER BY file.source_id").fetchall()
        assert [(kind, json.loads(memo)) for kind, memo in memos] == [
            ("address", {"outline": OUTLINE, "validators": FETCHED["validators"]}),
            ("folder", {}),
        ]
        fetches = run("SELECT name, target FROM tenants_job WHERE lane = 'fetch'").fetchall()
        assert fetches == [("curation.connectors.syncing.sync", 5)]
