"""How a tenant fares while one neighbour imports 200 contracts and another's model hangs.

.venv/bin/python benchmarks/fairness.py
"""

import io
import statistics
import sys
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, cycle
from pathlib import Path

from contracts import contracts
from served import Api, Host, scratch, wait_until

import trail

SAMPLE = Path(trail.__file__).with_name("sample") / "documents"
FEW, MANY = 20, 200
IDLE_ROUNDS = 5
ASKERS = 10
QUESTIONS = [
    "How long do we keep patient records?",
    "How long may vaccine stay in a transport cool box?",
    "When must expense claims be submitted?",
    "Who chairs the Medicines Committee?",
    "How do I report an incident?",
    "What should I do in a power cut?",
]
MOST_UPLOAD_SECONDS, MOST_SLOWER, MOST_GROWTH = 10, 3, 15

numbers = count(1)


@dataclass
class Timings:
    uploads: list[float] = field(default_factory=list)
    questions: list[float] = field(default_factory=list)

    def take_a_round(self, api: Api) -> None:
        """One upload, until it is published, and then each question."""
        began, number = time.monotonic(), next(numbers)
        source = api.upload(f"note-{number}.md", f"# Note {number}\n\nRoom {number} opens at 8 am.".encode())
        wait_until(lambda: api.call("GET", f"sources/{source['id']}/")["status"] == "compiled", 0.1)
        self.uploads.append(time.monotonic() - began)
        for question in QUESTIONS:
            began = time.monotonic()
            api.call("POST", "ask/", json={"question": question})
            self.questions.append(time.monotonic() - began)

    @property
    def median(self) -> float:
        return statistics.median(self.questions)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.questions, n=20, method="inclusive")[-1]

    def __str__(self) -> str:
        return (
            f"{len(self.uploads)} uploads, median {statistics.median(self.uploads):.2f} s, "
            f"worst {max(self.uploads):.2f} s; {len(self.questions)} questions, "
            f"median {1000 * self.median:.0f} ms, p95 {1000 * self.p95:.0f} ms"
        )


def archive(size: int) -> dict[str, bytes]:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for name, text in contracts(size).items():
            zipped.writestr(name, text)
    return {"contracts.zip": content.getvalue()}


@contextmanager
def hanging_model(api: Api) -> Iterator[list[str]]:
    """The tenant's endpoint never answers, while it uploads and ten of its staff ask. Yields the calls that hang."""
    ended, calls = threading.Event(), []

    class Silent(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            calls.append(self.path)
            ended.wait()

    def keep_asking() -> None:
        for question in cycle(QUESTIONS):
            api.call("POST", "ask/", json={"question": question})
            if ended.wait(5):
                return

    with ThreadingHTTPServer(("127.0.0.1", 0), Silent) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        api.call("PATCH", "model/", json={"base_url": f"http://127.0.0.1:{model.server_port}/v1", "compile_model": "m"})
        for number in range(5):
            api.upload(f"memo-{number}.md", f"# Memo {number}\n\nGate {number} is locked at night.".encode())
        askers = [threading.Timer(number / 2, keep_asking) for number in range(ASKERS)]
        for asker in askers:
            asker.start()
        try:
            wait_until(lambda: len(calls) > 1, patience=60)
            yield calls
        finally:
            ended.set()
            for asker in askers:
                asker.join()
            model.shutdown()


def main() -> None:
    with scratch() as folder:
        host = Host(folder / "home", TRAIL_ALLOWED_NETWORKS="127.0.0.1/32")
        with host.serving() as url:
            slugs = ("few", "many", "importing", "hanging", "third")
            few, many, importing, hanging, third = (Api(url, host.tenant(slug, "balanced")) for slug in slugs)
            for api in (hanging, third):
                api.warm_up()
                api.seconds_to_import({path.name: path.read_bytes() for path in SAMPLE.iterdir()})

            small, large = few.seconds_to_import(archive(FEW)), many.seconds_to_import(archive(MANY))
            print(f"{FEW} contracts: {small:.1f} s. {MANY} contracts: {large:.1f} s, {large / small:.1f} times as long")

            idle, busy = Timings(), Timings()
            for _ in range(IDLE_ROUNDS):
                idle.take_a_round(third)
            with hanging_model(hanging) as calls:
                importing.upload(*archive(MANY).popitem())
                while importing.active_jobs():
                    busy.take_a_round(third)
                print(f"Idle: {idle}\nBeside the import and {len(calls)} hanging calls: {busy}")
    slower = busy.median / idle.median, busy.p95 / idle.p95
    print("Questions took {:.1f} times as long at the median, and {:.1f} times at p95".format(*slower))
    if large > MOST_GROWTH * small or max(busy.uploads) > MOST_UPLOAD_SECONDS or max(slower) > MOST_SLOWER:
        sys.exit("An aim was missed.")


if __name__ == "__main__":
    main()
