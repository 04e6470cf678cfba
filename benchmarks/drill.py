"""The fault drill: kill Trail's processes at random moments of imports and approvals, then check that nothing is lost.

.venv/bin/python benchmarks/drill.py [--kills 50] [--seed 1]

It starts a `trail serve` of its own, and harms nothing else. Linux only. Exits with 1 if any check fails.
"""

import argparse
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice

import httpx2
import processes
from drill_checks import failures
from drill_clients import STUCK_SECONDS, Clients
from drill_deliveries import Deliveries
from drill_syncs import Syncs
from served import Host, free_port, scratch, wait_until

from trail.runtime.startup import started

VARIABLES = {"TRAIL_LEASE_SECONDS": "4", "TRAIL_ALLOWED_NETWORKS": "127.0.0.1/32"}
FULL_SECONDS = 90  # It ends at the first refusal. On a busy machine the uploader may long be waiting for its backlog.
# Bytes that a file may reach. Under one page, the limit would cut off PostgreSQL's rewrite of its control file in the
# middle, which needs no new space and so is no fault of a full disk.
FULL, UNLIMITED = {"file storage": "40", "database's storage": "8192"}, "unlimited"


class Drill:
    def __init__(self, host: Host, chance: random.Random, servers: ExitStack) -> None:
        self.host, self.chance, self.servers, self.port = host, chance, servers, free_port()
        self.url = servers.enter_context(host.serving(port=self.port))
        self.done: Counter[str] = Counter()

    def everything(self) -> list[int]:
        return [*processes.family(self.host.server.pid), *processes.postgres(self.host.home)]

    def victims(self, kind: str) -> list[int]:
        """There are none while any service is starting again."""
        server = self.host.server.pid
        workers, web = processes.service(server, "workers"), processes.service(server, "gunicorn")
        database = processes.postgres(self.host.home)
        if not (workers[1:] and web[1:] and database[1:]):
            return []
        return {
            "one worker process": [self.chance.choice(workers[1:])],
            "PostgreSQL": database,
            "the web server": web,
            "all workers": workers,
            "one PostgreSQL process": [self.chance.choice(database[1:])],
            "one web process": [self.chance.choice(web[1:])],
            "everything": self.everything(),
        }[kind]

    def kill(self, kind: str) -> None:
        for pid in wait_until(lambda: self.victims(kind), patience=STUCK_SECONDS):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.done[f"killed {kind}"] += 1
        if kind == "everything":
            self.servers.close()
            self.servers.enter_context(self.host.serving(port=self.port))

    def fill(self, what: str, clients: Clients) -> None:
        """No file of theirs can grow, as on a full disk, until a client has been refused for it or time is up."""
        clients.await_progress()
        wait_until(lambda: self.victims("PostgreSQL"), patience=STUCK_SECONDS)
        cause = "507" if what == "file storage" else "503"
        refused, deadline = clients.refusals[cause], time.monotonic() + FULL_SECONDS
        full: set[int] = set()

        def writers() -> set[int]:
            return set(self.victims("the web server")[1:] if what == "file storage" else self.victims("PostgreSQL"))

        while clients.refusals[cause] == refused and time.monotonic() < deadline:
            newcomers = writers() - full  # such as one that replaces the last victim
            processes.limit_files(newcomers, FULL[what])
            full |= newcomers
            time.sleep(0.1)
        wait_until(self.lift_limits, 0, STUCK_SECONDS)
        self.done[f"filled the {what}" + ", and nothing was refused" * (clients.refusals[cause] == refused)] += 1

    def lift_limits(self) -> bool:
        """True once there are none. A process that is forked meanwhile inherits its parent's."""
        processes.limit_files(limited := processes.with_limited_files(self.everything()), UNLIMITED)
        return not limited

    def deliver_twice(self) -> None:
        from django.db import DatabaseError, connection
        from django_q.models import OrmQ

        from tenants import jobs

        with suppress(DatabaseError):
            connection.close()
            jobs.wake()
            tasks = OrmQ.objects.order_by("-id")[:5]
            copies = OrmQ.objects.bulk_create(OrmQ(key=t.key, payload=t.payload, lock=t.lock) for t in tasks)
            self.done["delivered a task twice"] += len(copies)

    def await_recovery(self) -> None:
        def is_healthy() -> bool:
            if self.host.server.poll() is not None:
                sys.exit(f"trail serve gave up:\n{self.host.log.read_text()[-3000:]}")
            with suppress(httpx2.HTTPError):
                return httpx2.get(f"{self.url}/healthz", trust_env=False).is_success
            return False

        wait_until(is_healthy, patience=STUCK_SECONDS)

    @contextmanager
    def explaining(self, clients: Clients) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            error.add_note(f"Done: {dict(self.done)}\nRefused: {dict(clients.refusals)}")
            error.add_note(self.host.log.read_text()[-3000:])
            raise


KINDS = (
    "one worker process",
    "PostgreSQL",
    "the web server",
    "all workers",
    "one PostgreSQL process",
    "one web process",
    "everything",
)


def run(kills: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    with (
        scratch() as root,
        Deliveries(random.Random(seed)) as deliveries,
        (host := Host(root / "home", **VARIABLES | deliveries.variables)).entered(),
        ExitStack() as stack,
    ):
        stack.enter_context(started())
        key = host.tenant("drilled", policy="balanced")
        drill = Drill(host, chance, stack.enter_context(ExitStack()))
        deliveries.subscribe(drill.url, key)
        syncs = stack.enter_context(Syncs(host, drill.url, random.Random(seed)))
        with Clients(drill.url, key, random.Random(seed)) as clients, drill.explaining(clients):
            for number, kind in enumerate(islice(cycle(KINDS), kills)):
                clients.await_progress()
                drill.deliver_twice()
                time.sleep(chance.uniform(0, 1))
                syncs.await_a_sync()
                deliveries.await_one_in_flight(clients)
                drill.kill(kind)
                deliveries.release()
                drill.await_recovery()
                if number % 10 in (0, 5):
                    drill.fill("file storage" if number % 10 == 0 else "database's storage", clients)
                    drill.await_recovery()
        print(*(f"{times:4} × {what}" for what, times in sorted(drill.done.items())), sep="\n")
        print(f"Acknowledged: {len(clients.uploads)} uploads and {len(clients.approvals)} approvals.")
        print("Refused or cut off:", ", ".join(f"{n} × {why}" for why, n in sorted(clients.refusals.items())))
        return [*syncs.failures(), *failures(host, drill.url, key, clients), *deliveries.failures()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = run(options.kills, options.seed)
    sys.exit("\n".join(["FAILED", *found]) if found else print("Passed."))
