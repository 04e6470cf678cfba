"""How many decisions a new edition of some documents takes under the `balanced` policy, and in what order.

    .venv/bin/python benchmarks/review_load.py OLD_FOLDER NEW_FOLDER

Each folder is named by its edition's date.
"""

import sys
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

from scratch import scratch_tenant, work_off


def upload_edition(tenant: int, folder: Path) -> None:
    from sources.actions import upload
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope

    for path in sorted(folder.iterdir()):
        with tenant_scope(tenant), path.open("rb") as file:
            upload(path.name, file, actor=COMMAND_LINE, effective_on=date.fromisoformat(folder.name))
    work_off()


def report(tenant: int, old: Path, new: Path) -> None:
    from curation.findings import open_findings
    from curation.models import Candidate, Policy, Preset, Status
    from curation.operations import Replace, rivals_of
    from tenants.scope import tenant_scope

    for preset, folder in ((Preset.AUTOMATIC, old), (Preset.BALANCED, new)):
        with tenant_scope(tenant):
            Policy.objects.update_or_create(defaults={"preset": preset})
        upload_edition(tenant, folder)
    with tenant_scope(tenant):
        waiting = list(Candidate.objects.filter(status=Status.PENDING).order_by("rank", "id"))
        findings = Counter(open_findings().values_list("kind", flat=True))
    changes_a_value = defaultdict(list)
    for candidate in waiting:
        operations = candidate.operations
        changes_a_value[candidate.changeset_id].append(
            any(isinstance(op, Replace) or rivals_of(op) for op in operations)
        )
    late = sum(shown != sorted(shown, reverse=True) for shown in changes_a_value.values())
    print(f"{len(waiting)} decisions in {len(changes_a_value)} changesets:", dict(Counter(c.kind for c in waiting)))
    print("Operations:", dict(Counter(op.action for c in waiting for op in c.operations)))
    print(f"{late} changesets show a changed value after something else. Findings: {dict(findings)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with scratch_tenant(embeddings=False) as scratch:
        report(scratch, *map(Path, sys.argv[1:]))
