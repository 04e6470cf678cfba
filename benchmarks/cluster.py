"""Two web and two worker hosts that share only PostgreSQL and an S3 bucket, against one process on its own.

It then erases a source, restores a backup, moves the tenant to another Trail, and deletes it. It exits 1 on any fault.

    micromamba create -p ./seaweedfs -c conda-forge seaweedfs
    .venv/bin/python benchmarks/cluster.py FOLDER --weed ./seaweedfs/bin/weed
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3
import psycopg
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from served import Api, Host, background, free_port, scratch, wait_until

from trail.runtime import downloads, postgres

BUCKET = "trail"
PHRASE = "Quillon Vexmoor"
PRIVATE = f"# Case notes\n\n{PHRASE} asked for leave in March. The travel card of {PHRASE} was withdrawn."


@contextmanager
def bucket(weed: str, folder: Path) -> Iterator[tuple[Any, dict[str, str]]]:
    """A client, and the variables that lead Trail to it."""
    folder.mkdir()
    key, secret, port = secrets.token_hex(8), secrets.token_hex(16), free_port()
    identity = {"name": "trail", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = [f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
    command = [
        *(weed, "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", *ports),
        *("-master.volumeSizeLimitMB=64", "-volume.max=40", "-volume.preStopSeconds=0", "-s3", f"-s3.port={port}"),
        *(f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0", f"-s3.config={folder / 's3.json'}"),
        *(f"-s3.localSocket={folder}/s3.sock", f"-filer.localSocket={folder}/filer.sock"),
    ]
    endpoint = f"http://127.0.0.1:{port}"
    client = boto3.client(
        "s3", endpoint_url=endpoint, aws_access_key_id=key, aws_secret_access_key=secret, config=Config(proxies={})
    )

    def is_made() -> bool:
        if process.poll() is not None:
            sys.exit((folder / "log").read_text())
        with suppress(BotoCoreError, ClientError):
            return bool(client.create_bucket(Bucket=BUCKET))
        return False

    with background(command, folder / "log", cwd=folder) as process:
        wait_until(is_made)
        access = {"AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": secret}
        yield client, {"TRAIL_S3_URL": f"s3://{BUCKET}/files", "TRAIL_S3_ENDPOINT": endpoint, **access}


@contextmanager
def database(home: Path) -> Iterator[str]:
    """Prepared as docs/operating.md says: its owner is no superuser."""
    os.environ["TRAIL_HOME"] = str(home)
    os.environ.pop("DATABASE_URL", None)
    with postgres.database() as url:
        with psycopg.connect(url, autocommit=True) as server:
            server.execute("CREATE ROLE shared LOGIN CREATEROLE")
            server.execute("CREATE DATABASE shared OWNER shared")
        with psycopg.connect(url, dbname="shared", autocommit=True) as server:
            server.execute("CREATE EXTENSION vector")
        yield f"postgresql://shared@{url.partition('@')[2].rpartition('/')[0]}/shared"


def check(what: str, holds: object) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - began:.1f} s", flush=True)


def quotes(api: Api) -> set[tuple[str, str, bool]]:
    claims = api.all("claims/")
    return {(c["source"], c["quote"], "disputed" in claim["flags"]) for claim in claims for c in claim["citations"]}


def objects(client: Any) -> list[str]:
    pages = client.get_paginator("list_objects_v2").paginate(Bucket=BUCKET)
    return [found["Key"] for page in pages for found in page.get("Contents", ()) if not found["Key"].endswith("/")]


def places_of_phrase(client: Any, url: str) -> set[str]:
    dump = subprocess.run([downloads.postgres_binaries() / "pg_dump", url], capture_output=True, check=True).stdout
    stored = b"".join(client.get_object(Bucket=BUCKET, Key=key)["Body"].read() for key in objects(client))
    word = PHRASE.split()[1].lower().encode()
    return {place for place, content in (("dump", dump), ("bucket", stored)) if word in content.lower()}


def main(documents: Path, weed: str) -> None:
    files = sorted(path for path in documents.rglob("[!.]*") if path.is_file())
    with scratch() as folder, ExitStack() as running:
        client, variables = running.enter_context(bucket(weed, folder / "seaweedfs"))
        variables["DATABASE_URL"] = url = running.enter_context(database(folder / "database"))
        variables |= {"TRAIL_SECRET_KEY": secrets.token_urlsafe(50), "TRAIL_WORKERS": "1", "TRAIL_WEB_PROCESSES": "1"}
        operator, *hosts = (Host(folder / name, **variables) for name in ("operator", "web1", "web2", "job1", "job2"))
        key = operator.tenant("acme")
        apis = [Api(running.enter_context(host.serving("web")), key) for host in hosts[:2]]
        for host in hosts[2:]:
            running.enter_context(host.working())

        with timed(f"Uploading and compiling {len(files)} files"):
            for turn, path in enumerate(files):
                apis[turn % 2].upload(path.relative_to(documents).as_posix(), path.read_bytes())
            apis[0].wait()
        check("no job failed", not apis[1].call("GET", "status/")["failed_jobs"])
        shares = [host.log.read_text().count("compile_revision") for host in hosts[2:]]
        check(f"both workers compiled: {shares}", all(shares))
        check("the bucket has every file", len(objects(client)) == len(files))
        check("no home has any", not list(folder.glob("*/files/*")))
        print(operator.run("verify", "--tenant", "acme"))

        alone = Host(folder / "alone")
        alone_key = alone.tenant("alone")
        alone.run("ingest", str(documents), "--tenant", "alone")
        with alone.serving("web") as address:
            expected = quotes(Api(address, alone_key))
        check(f"the same {len(expected):,} quotes and disputes as one process gives", quotes(apis[1]) == expected)

        private = apis[0].upload("cases/notes.md", PRIVATE.encode())
        apis[0].wait()
        check("a phrase is in the dump and the bucket", places_of_phrase(client, url) == {"dump", "bucket"})
        largest = max(apis[0].all("sources/"), key=lambda source: len(source["pages"]))
        for source in (private, largest):
            with timed(f"Erasing {source['name']}"):
                apis[1].call("POST", f"sources/{source['id']}/erase/", json={"confirm": source["name"]})
            apis[0].wait()
        check("after its erasure, it is in neither", not places_of_phrase(client, url))
        check("nor in any log", not any(PHRASE in host.log.read_text() for host in hosts))
        print(sound := operator.run("verify", "--tenant", "acme"))

        with timed("Backing up"):
            operator.run("backup", str(folder / "all.tar"))
        with timed("Restoring into a new home, and verifying"):
            check("the restored backup verifies", sound in Host(folder / "new").run("restore", str(folder / "all.tar")))
        with timed("Exporting"):
            operator.run("export", str(folder / "acme.zip"), "--tenant", "acme")
        with timed(f"Importing {(folder / 'acme.zip').stat().st_size / 2**20:.0f} MB beside another tenant"):
            alone.run("import", str(folder / "acme.zip"))
        check("the import verifies", alone.run("verify", "--tenant", "acme") == sound)
        with timed("Deleting the tenant"):
            operator.run("tenant", "delete", "acme", "--confirm", "acme", "--now")
        check("the bucket is empty", not objects(client))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--weed", default="weed", help="SeaweedFS's program")
    arguments = parser.parse_args()
    main(
        arguments.folder,
        str(Path(shutil.which(arguments.weed) or sys.exit(f"There is no {arguments.weed}.")).absolute()),
    )
