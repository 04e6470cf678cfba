import json
import time

from rest_framework.utils.encoders import JSONEncoder

from curation.api.serializers import FindingSerializer
from curation.findings import open_findings
from curation.lint.running import request_run, runs
from curation.models import Finding
from tenants import jobs
from tenants.errors import Refusal
from tenants.models import Job, Tenant
from tenants.scope import tenant_scope
from trail.cli.ingesting import POLL_SECONDS
from trail.cli.output import counted, say


def lint(tenant: Tenant, *, as_json: bool) -> None:
    run_lint(tenant)
    with tenant_scope(tenant.pk):
        found = sorted(open_findings().order_by("id"), key=lambda finding: Finding.Kind.values.index(finding.kind))
        if as_json:
            say(json.dumps(FindingSerializer(found, many=True).data, cls=JSONEncoder))
            return
    for finding in found:
        say(f"{finding.kind}: {finding.summary}")
    fixes = sum(bool(finding.candidate_id) for finding in found)
    say(counted(len(found), "open finding") + (f", {fixes:,} with a fix waiting for review." if fixes else "."))


def run_lint(tenant: Tenant) -> None:
    """This process does the work, unless a worker gets there first."""
    with tenant_scope(tenant.pk):
        request_run()
        job = runs().latest("id")
    while job.status in jobs.ACTIVE:
        if not jobs.run_next(tenant.pk):
            time.sleep(POLL_SECONDS)
        with tenant_scope(tenant.pk):
            job = runs().latest("id")
    if job.status == Job.Status.FAILED:
        raise Refusal(f"Lint stopped on an error ({job.error}). The log has the details.")
