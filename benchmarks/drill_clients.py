"""The drill's users: one uploads and revises without pause, and one approves. Each notes what was acknowledged."""

import random
import threading
import time
from collections import Counter
from datetime import date, timedelta
from typing import Any, NamedTuple, Self

import httpx2
from served import Api, wait_until

STUCK_SECONDS = 180
BACKLOG = 12  # jobs, past which the uploader waits
GOODS = "rope paint timber glass wire sand gravel chalk cement canvas".split()
SITES = "Alderby Brindle Corwick Dunmoor Elsham".split()


class Upload(NamedTuple):
    name: str
    content: bytes
    effective_on: str
    revision: int = 0


def edition(depot: int, number: int, chance: random.Random) -> Upload:
    """It shares one claim with every other depot, and one that some of them state differently."""
    stock = (f"Depot K{depot} stocks {chance.choice([10, 10, 20])} crates of {goods}." for goods in GOODS)
    lines = [line for line in stock if chance.random() < 0.9]
    if depot % 4 == 0:
        lines.append(f"{chance.choice(SITES)} Wharf has {chance.choice([3, 3, 4])} cranes.")
    text = f"# Depot K{depot}\n\n{' '.join(lines)}\n\nAll deliveries are booked in Voyagent.\n"
    return Upload(f"depots/{depot}.md", text.encode(), str(date(2020, 1, 1) + timedelta(days=30 * number)))


class Clients:
    def __init__(self, url: str, key: str, chance: random.Random) -> None:
        self.http, self.chance = Api(url, key).http, chance
        self.http.timeout = httpx2.Timeout(60)
        self.uploads: list[Upload] = []
        self.approvals: list[int] = []
        self.refusals: Counter[str] = Counter()
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._upload, self._approve)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        self._stopping.set()
        if not error:
            wait_until(lambda: not any(thread.is_alive() for thread in self._threads), patience=STUCK_SECONDS)

    def await_progress(self) -> None:
        """Until the workers are at work, so that the next fault falls on something."""
        wanted = len(self.uploads) + 3
        wait_until(lambda: len(self.uploads) >= wanted, 0.05, STUCK_SECONDS)

    def _upload(self) -> None:
        editions: Counter[int] = Counter()
        while not self._stopping.is_set():
            if not (status := self._send("GET", "status/")) or status["active_jobs"] > BACKLOG:
                time.sleep(0.1)
                continue
            depot = self.chance.randrange(len(editions)) if editions and self.chance.random() < 0.3 else len(editions)
            editions[depot] += 1
            upload = edition(depot, editions[depot], self.chance)
            form = {
                "data": {"name": upload.name, "effective_on": upload.effective_on},
                "files": {"file": upload.content},
            }
            while not (source := self._send("POST", "sources/", **form)):  # it may or may not have arrived
                time.sleep(0.2)
            self.uploads.append(upload._replace(revision=source["revisions"][-1]["id"]))

    def _approve(self) -> None:
        while not self._stopping.wait(0.1):
            waiting = self._send("GET", "candidates/?status=pending&page_size=1")
            for candidate in waiting["results"] if waiting else ():
                if self._send("POST", f"candidates/{candidate['id']}/approve/"):
                    self.approvals.append(candidate["id"])

    def _send(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self.http.request(method, path, **options)
        except httpx2.HTTPError:
            self.refusals["no reply"] += 1
            return None
        if response.is_error:
            self.refusals[str(response.status_code)] += 1
            return None
        return response.json()
