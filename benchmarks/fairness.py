"""How long one tenant's single upload takes while another's 2,000 files wait in the queue.

.venv/bin/python benchmarks/fairness.py
"""

import statistics
import time

from served import Api, Host, scratch, wait_until

FILES = 2000
TRIES = 5


def seconds_for_one(api: Api, number: int) -> float:
    began = time.monotonic()
    source = api.upload(f"note-{number}.md", f"# Note {number}\n\nRoom {number} opens at 8 am.".encode())
    wait_until(lambda: api.call("GET", f"sources/{source['id']}/")["status"] == "compiled", 0.05)
    return time.monotonic() - began


def report(when: str, seconds: list[float]) -> None:
    print(f"One upload, {when}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


def main() -> None:
    with scratch() as folder:
        host = Host(folder / "home")
        workers = Host(host.home)
        workers.log = folder / "workers.log"
        with host.serving("web") as url:  # with no workers yet, so that the whole import is waiting
            large, small = Api(url, host.tenant("large")), Api(url, host.tenant("small"))
            with workers.working():
                report("on an idle server", [seconds_for_one(small, number) for number in range(TRIES + 2)][2:])
                small.wait()
            for number in range(FILES):
                rules = " ".join(f"Depot {number} keeps part P{number}-{part} in bay {part}." for part in range(30))
                large.upload(f"depot-{number}.md", f"# Depot {number}\n\n{rules}".encode())
            with workers.working():
                wait_until(lambda: large.active_jobs() < FILES - 5)
                report("during the import", [seconds_for_one(small, 100 + number) for number in range(TRIES)])
                print(f"The import still had {large.active_jobs():,} jobs waiting.")


if __name__ == "__main__":
    main()
