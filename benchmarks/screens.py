"""How quickly every screen answers, with a folder of documents and 3,000 pending candidates loaded.

.venv/bin/python benchmarks/screens.py FOLDER [LATER_EDITION_OF_IT]

Each screen is fetched over HTTP from a real `trail serve`, one request at a time, as an owner. A screen that shows
one thing is fetched for the five largest things of that kind in turn. Exits with 1 if any p95 is over the target.
"""

import argparse
import io
import statistics
import sys
import time
from datetime import date
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from served import Host, scratch

from trail.runtime.startup import started

TARGET_MS = 200
PENDING = 3000
REQUESTS = 40
LARGEST = 5
TENANT = "benchmark"
GOODS = (
    "rope paint timber glass wire sand gravel chalk cement tar canvas copper nails bolts slate brick resin felt "
    "piping plaster varnish solder mortar tiles hinges cable grout putty lime steel"
).split()


def price_list(number: int, edition: int) -> bytes:
    """Every figure differs from edition to edition, and from every other, so each change is a candidate of its own."""
    lines = (f"Depot K{number} stocks {1000 * edition + at} crates of {goods}." for at, goods in enumerate(GOODS))
    return f"# Depot K{number}\n\n{' '.join(lines)}\n".encode()


def load(folders: list[Path]) -> None:
    from curation.reports.queries import status
    from sources.actions import upload
    from tenants import jobs
    from tenants.actions import create_tenant
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope
    from trail.cli.ingest import ingest_paths

    tenant = create_tenant(TENANT, owner="owner@example.org").tenant
    for folder in folders:
        ingest_paths(tenant, [folder])
    with tenant_scope(tenant.pk):
        lists = -(-(PENDING - status()["pending_candidates"]) // len(GOODS))
    for edition in (1, 2):
        with tenant_scope(tenant.pk):
            for number in range(lists):
                file, day = io.BytesIO(price_list(number, edition)), date(2020 + edition, 1, 1)
                upload(f"depots/{number}.md", file, actor=COMMAND_LINE, effective_on=day)
        while jobs.run_next():
            pass


def addresses() -> dict[str, list[str]]:
    """By the name of the screen. A question is put with a POST, and stands here after a space."""
    from django.db.models import Count, F, Func, IntegerField
    from django.db.models.functions import Length

    from curation.models import Candidate, Changeset
    from sources.models import Revision
    from wiki.clocks import Moment, in_force, live_pages
    from wiki.models import Event

    def largest(rows: Any, size: Any, column: str) -> list[Any]:
        return list(rows.annotate(bulk=size).order_by("-bulk", "pk").values_list(column, flat=True)[:LARGEST])

    items = Func(F("payload"), function="jsonb_array_length", output_field=IntegerField())
    pending = Candidate.objects.filter(status="pending")
    pages = largest(live_pages(Moment.at()), Count("evidence"), "slug")
    hubs = largest(live_pages(Moment.at()), Count("backlinks"), "slug")
    revisions = largest(Revision.objects, Length("text"), "pk")
    sources = list(Revision.objects.filter(pk__in=revisions).values_list("source", flat=True))
    changesets = largest(Changeset.objects.filter(candidates__status="pending"), Count("candidates"), "pk")
    changesets += largest(pending, items, "changeset")
    changes = pending.filter(payload__0__action="replace").order_by("pk").values_list("pk", flat=True)[:LARGEST]
    claims = list(
        in_force(Moment.at()).filter(page__slug__in=pages).values_list("claim__anchor", "wording__text")[:200:10]
    )
    questions = [" ".join(text.split()[:8]) + "?" for _, text in claims]
    of_many = {
        "pages/{}/": pages + hubs,
        "pages/{}/?valid_on=2099-01-01": pages,
        "pages/{}/mentions/": hubs,
        "pages/{}/backlinks/": hubs,
        "pages/{}/history/": pages + hubs,
        "pages/{}/compare/?before=2000-01-01": pages,
        "pages/{}/edit/": pages,
        "claims/{}/": [anchor for anchor, _ in claims],
        "claims/{}/edit/": [anchor for anchor, _ in claims],
        "log/{}/": largest(Event.objects, Length("markdown"), "sequence"),
        "search/?{}": [urlencode({"q": question}) for question in questions],
        "search/suggestions/?{}": [urlencode({"q": question[:14]}) for question in questions],
        "answers/ {}": questions,
        "answers/{}/": ["LATEST"],
        "sources/{}/": sources,
        "sources/{}/retraction/": sources,
        "revisions/{}/": revisions,
        "revisions/{}/text/?start=900&end=990": revisions,
        "report/?source={}": sources,
        "changesets/{}/": changesets,
        "candidates/{}/": largest(pending, items, "pk"),
        "candidates/{}/items/0/": changes,
        "candidates/{}/items/0/echoes/": changes,
    }
    single = """health/ flagged/?flag=stale pages/ ask/ graph/ graph/data/ log/ sources/ report/ review/
        review/?kind=supersede&page=3 review/decided/?all review/overtaken/ findings/ policy/ policy/history/"""
    found = {"(front page)": [""], **{path: [path] for path in single.split()}}
    return found | {path.replace("{}", "…"): [path.format(one) for one in some] for path, some in of_many.items()}


def measure(host: Host) -> bool:
    from django.test import Client

    from curation.reports.queries import status
    from tenants.models import Tenant
    from tenants.scope import tenant_scope
    from wiki.models import Answer, Claim

    tenant, client, token = Tenant.objects.get(slug=TENANT), Client(), "t" * 32
    client.force_login(tenant.memberships.get().user)
    headers = {"Cookie": f"sessionid={client.cookies['sessionid'].value}; csrftoken={token}", "X-CSRFToken": token}
    with tenant_scope(tenant.pk):
        screens = addresses()
        print(f"{Claim.objects.count():,} claims, {status()['pending_candidates']:,} pending candidates.\n")

    def milliseconds(address: str) -> float:
        if "LATEST" in address:
            with tenant_scope(tenant.pk):
                address = address.replace("LATEST", str(Answer.objects.latest("pk").pk))
        path, _, question = address.partition(" ")
        form = urlencode({"question": question}).encode() if question else None
        start = time.perf_counter()
        with opener.open(Request(f"{url}/t/{TENANT}/{path}", form, headers)) as response:
            assert f"/t/{TENANT}/" in response.url and response.read()
        return 1000 * (time.perf_counter() - start)

    opener, slowest = build_opener(ProxyHandler({})), 0.0
    print(f"{'screen':44}{'median':>8}{'p95':>8}  ms")
    with host.serving() as url:
        for name, found in screens.items():
            times = [milliseconds(address) for address in islice(cycle(found), 4 + REQUESTS)][4:]  # warmed up
            slowest = max(slowest, p95 := statistics.quantiles(times, n=20, method="inclusive")[-1])
            print(f"{name:44}{statistics.median(times):8.0f}{p95:8.0f}{'  over' * (p95 > TARGET_MS)}", flush=True)
    print(f"\nThe slowest p95 is {slowest:.0f} ms. The target is {TARGET_MS} ms.")
    return slowest <= TARGET_MS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--home", type=Path, help="keep the loaded wiki here, and load nothing if it is there already")
    options = parser.parse_args()
    with scratch() as folder:
        host = Host(options.home.resolve() if options.home else folder / "home")
        with host.entered(), started(embeddings=True):
            from tenants.models import Tenant

            if not Tenant.objects.filter(slug=TENANT).exists():
                load(options.folders)
            sys.exit(not measure(host))
