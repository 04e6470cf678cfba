"""Import 10,000 sources beside 100 other tenants, and compare the last tenth of the sources with the first.

.venv/bin/python benchmarks/scale.py HOME QUESTION_SET...

The first tenth is timed in a wiki of its own, just before the last, since a shared machine's speed drifts.
--prepare stops short of both. Run again without it, on a copy of that HOME, to time them without the long wait.
benchmarks/scale_reading.py then measures reading in the same HOME.
"""

import argparse
import io
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import large_corpus
import processes
from question_sets import QuestionSet
from served import Api, Host, wait_until

from tenants.batches import batched
from trail.runtime.startup import started

OTHER_TENANTS = 100
SMALL, LARGE = "small", "large"
ROLES = {"sandbox": "reader", "gunicorn": "web", "workers": "worker"}


def add_other_tenants(files: Iterator[tuple[str, bytes]]) -> None:
    from sources.actions import upload
    from tenants.actions import create_tenant
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope

    for number, (name, content) in enumerate(islice(files, OTHER_TENANTS)):
        with tenant_scope(create_tenant(f"other-{number}", owner="other@example.org").tenant.pk):
            upload(name, io.BytesIO(content), actor=COMMAND_LINE)


@contextmanager
def watching_memory(host: Host) -> Iterator[dict[str, list[float]]]:
    """Every second, the most that any one process of each kind holds, in MB."""
    samples: dict[str, list[float]] = defaultdict(list)
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            roles = dict.fromkeys(processes.postgres(host.home), "PostgreSQL")
            for pid in processes.family(host.server.pid):
                roles[pid] = next((role for word, role in ROLES.items() if word in processes.command(pid)), "serve")
            for role in set(roles.values()):
                samples[role].append(max(processes.megabytes(pid) for pid in roles if roles[pid] == role))

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def sizes(slug: str) -> tuple[int, int, int]:
    """The tenant's claims, and the bytes of the whole database and of its log of pages."""
    from tenants.models import Tenant
    from tenants.scope import tenant_scope
    from tenants.sql import rows
    from wiki.models import Claim

    with tenant_scope(Tenant.objects.get(slug=slug).pk):
        stored = rows("SELECT pg_database_size(current_database()), pg_total_relation_size('wiki_event')", [])
        return Claim.objects.count(), *stored[0]


def timed_import(host: Host, api: Api, slug: str, files: list[tuple[str, bytes]], label: str) -> float:
    before = sizes(slug)
    with watching_memory(host) as samples:
        seconds = api.seconds_to_import(dict(files))
    claims, stored, logged = (after - earlier for after, earlier in zip(sizes(slug), before, strict=True))
    print(
        f"{label}: {len(files):,} sources and {claims:,} claims in {seconds:.0f} s. "
        f"{stored / claims / 1000:.1f} kB a claim, {logged / claims / 1000:.1f} of them in the log. Peak MB: "
        + ", ".join(f"{role} {max(found):.0f}" for role, found in sorted(samples.items()))
    )
    tenths = batched(samples["worker"], len(samples["worker"]) // 10 + 1)
    print("  The largest worker, in each tenth of that time:", *(f"{max(part):.0f}" for part in tenths), flush=True)
    return seconds


def main(home: Path, sets: list[QuestionSet], total: int, *, timed: bool = True) -> None:
    corpus, tenth = large_corpus.sources(sets), total // 10
    files = list(islice(corpus, total))
    with (host := Host(home)).entered(), started(embeddings=True):
        from tenants.actions import create_key
        from tenants.jobs import ACTIVE
        from tenants.models import Job, Role, Tenant

        if is_new := not Tenant.objects.exists():
            host.tenant(SMALL), host.tenant(LARGE)
            add_other_tenants(corpus)
        keys = [create_key(Tenant.objects.get(slug=slug).memberships.get(), Role.ADMIN) for slug in (SMALL, LARGE)]
        with host.serving() as url:
            Api(url, host.tenant(f"warm-{Tenant.objects.count()}")).warm_up()
            wait_until(lambda: not Job.objects.filter(status__in=ACTIVE).exists())
            small, large = (Api(url, key) for key in keys)
            if is_new:
                timed_import(host, large, LARGE, files[:-tenth], "All but the last tenth")
            if timed:
                first = timed_import(host, small, SMALL, files[:tenth], "Into an empty wiki")
                last = timed_import(host, large, LARGE, files[-tenth:], "The last tenth")
                print(f"The last tenth took {last / first:.2f} times as long as the first.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("sets", nargs="+", type=lambda folder: QuestionSet(Path(folder)))
    parser.add_argument("--sources", type=int, default=10_000)
    parser.add_argument("--prepare", action="store_true")
    options = parser.parse_args()
    main(options.home.resolve(), options.sets, options.sources, timed=not options.prepare)
