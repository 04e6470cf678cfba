import json
import time
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from tenants.errors import Refusal
from trail.cli.common import POLL_SECONDS, json_option, say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant


@click.command()
@tenant_option
@json_option
def lint(slug: str, as_json: bool) -> None:
    """Check the wiki for what is stale, missing or contradictory, and print the open findings."""
    with working_in(slug, embeddings=True) as tenant:
        run_lint(tenant)
        print_findings(tenant, as_json=as_json)


def run_lint(tenant: "Tenant") -> None:
    """This process does the work, unless a worker gets there first."""
    from curation.lint.running import request_run, runs
    from tenants import jobs
    from tenants.scope import tenant_scope

    with tenant_scope(tenant.pk):
        request_run()
        job = runs().latest("id")
    while job.status in jobs.ACTIVE:
        if not jobs.run_next(tenant.pk):
            time.sleep(POLL_SECONDS)
        with tenant_scope(tenant.pk):
            job = runs().latest("id")
    if job.status == job.Status.FAILED:
        raise Refusal(f"Lint stopped on an error ({job.error}). The log has the details.")


def print_findings(tenant: "Tenant", *, as_json: bool) -> None:
    from rest_framework.utils.encoders import JSONEncoder

    from curation.api.serializers import FindingSerializer
    from curation.findings import open_findings
    from curation.models import Finding
    from tenants.scope import tenant_scope

    with tenant_scope(tenant.pk):
        found = sorted(open_findings().order_by("id"), key=lambda finding: Finding.Kind.values.index(finding.kind))
        if as_json:
            say(json.dumps(FindingSerializer(found, many=True).data, cls=JSONEncoder))
            return
    for finding in found:
        say(f"{finding.kind}: {finding.summary}")
    fixes = sum(bool(finding.candidate_id) for finding in found)
    say(counted(len(found), "open finding") + (f", {fixes:,} with a fix waiting for review." if fixes else "."))
