"""What must hold after the drill. Each check yields what is wrong."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterator

from drill_clients import STUCK_SECONDS, Clients, Upload
from served import Api, Host


def failures(host: Host, url: str, key: str, clients: Clients) -> Iterator[str]:
    api = Api(url, key)
    if stuck := finish(api):
        yield stuck
        return
    yield from _acknowledged(api, clients)
    yield from _applied_once()
    print(host.run("verify", "--tenant", "drilled"))
    yield from _against_a_clean_compile(api, Api(url, host.tenant("clean")), clients.uploads)


def finish(api: Api) -> str:
    """Let the jobs end, and approve what is left."""
    deadline = time.monotonic() + STUCK_SECONDS
    while (status := api.call("GET", "status/"))["active_jobs"] or status["pending_candidates"]:
        if time.monotonic() > deadline:
            return f"Work is stuck: {status}"
        time.sleep(0.3)
        for candidate in api.all("candidates/?status=pending"):
            api.http.post(f"candidates/{candidate['id']}/approve/")  # an earlier one may have overtaken it
    return f"Jobs failed: {_failed_jobs()}" if status["failed_jobs"] else ""


def _failed_jobs() -> str:
    from django.db import connection

    from tenants.models import Job

    connection.close()
    failed = Counter(Job.objects.filter(status=Job.Status.FAILED).values_list("name", "error", "attempts"))
    return "; ".join(f"{n} × {name}, with {error} on attempt {attempt}" for (name, error, attempt), n in failed.items())


def _acknowledged(api: Api, clients: Clients) -> Iterator[str]:
    revisions = {revision["id"]: revision for source in api.all("sources/") for revision in source["revisions"]}
    for upload in clients.uploads:
        revision = revisions.pop(upload.revision, {})
        if (revision.get("status"), revision.get("sha256")) != ("compiled", hashlib.sha256(upload.content).hexdigest()):
            yield f"The upload of {upload.name} was acknowledged, and is now {revision or 'gone'}."
    if revisions:
        yield f"Revisions {sorted(revisions)} were stored twice."
    approved = {candidate["id"] for candidate in api.all("candidates/?status=approved")}
    if lost := set(clients.approvals) - approved:
        yield f"The approvals of {sorted(lost)} were acknowledged, and are gone."


def _applied_once() -> Iterator[str]:
    from django.db import connection

    from curation.models import Candidate, Status
    from tenants.models import Tenant
    from tenants.scope import tenant_scope
    from wiki.models import Evidence

    connection.close()
    with tenant_scope(Tenant.objects.get(slug="drilled").pk):
        standing = Counter(Evidence.objects.filter(closed_at=None).values_list("revision", "start", "valid_from"))
        if twice := [place for place, times in standing.items() if times > 1]:
            yield f"{len(twice)} quotes were published twice."
        for candidate in Candidate.objects.filter(status=Status.APPROVED):
            if not candidate.applied_at or candidate.applied != len(candidate.payload):
                yield f"Candidate {candidate.pk} has {candidate.applied} of {len(candidate.payload)} parts applied."


def _against_a_clean_compile(api: Api, clean: Api, uploads: list[Upload]) -> Iterator[str]:
    for upload in {upload.name: upload for upload in uploads}.values():
        fields = {"name": upload.name, "effective_on": upload.effective_on}
        clean.call("POST", "sources/", data=fields, files={"file": upload.content})
    clean.wait()
    drilled, expected = (
        {(c["source"], c["quote"], *claim["flags"]) for claim in each.all("claims/") for c in claim["citations"]}
        for each in (api, clean)
    )
    print(f"{len(drilled):,} quotes are in force, and {len(drilled ^ expected)} differ from a clean compile.")
    yield from (f"Only after the drill: {quote}" for quote in sorted(drilled - expected)[:5])
    yield from (f"Only in a clean compile: {quote}" for quote in sorted(expected - drilled)[:5])
