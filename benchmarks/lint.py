"""Compile a folder and lint it twice: the findings by kind, the time, and what the second run added.

.venv/bin/python benchmarks/lint.py FOLDER [--show]
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from scratch import scratch_tenant


def measure(tenant_id: int, folder: Path, *, show: bool) -> None:
    from curation.findings import open_findings
    from curation.models import Candidate, Finding
    from tenants.models import Tenant
    from tenants.scope import tenant_scope
    from trail.cli.ingest import ingest_paths
    from trail.cli.lint import run_lint
    from wiki.models import Event

    def rows() -> dict[str, set[int]]:
        with tenant_scope(tenant_id):
            tables = {"findings": Finding.objects, "candidates": Candidate.objects, "events": Event.objects}
            return {name: set(table.values_list("pk", flat=True)) for name, table in tables.items()}

    tenant = Tenant.objects.get(pk=tenant_id)
    ingest_paths(tenant, [folder])
    for run in ("First", "Second"):
        before, began, cpu = rows(), time.perf_counter(), time.process_time()
        run_lint(tenant)
        seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
        added = ", ".join(f"{len(ids - before[name])} {name}" for name, ids in rows().items())
        print(f"{run} run: {seconds:.1f} s, of which {cpu:.1f} s of CPU outside the database. It added {added}.")
    with tenant_scope(tenant_id):
        found = list(open_findings().order_by("kind", "id").values_list("kind", "summary"))
    for kind, count in Counter(kind for kind, _ in found).items():
        print(f"{count:5} {kind}")
    for kind, summary in found if show else ():
        print(f"{kind}: {summary}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print every finding")
    arguments = parser.parse_args()
    with scratch_tenant(embeddings=False) as tenant_id:  # only a gap is checked by meaning, and nobody asks here
        measure(tenant_id, arguments.folder, show=arguments.show)
