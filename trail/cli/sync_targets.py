"""Where `trail sync` sends a folder: this machine's database, or the API of a Trail elsewhere."""

import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

import httpx2

from curation.connectors.places.base import Interrupted, Listing
from curation.connectors.plans import MAX_COMPARED, Contents, Plan
from tenants.errors import Refusal
from tenants.outbound import retry_after
from trail.cli.ingest import wait_for_jobs

if TYPE_CHECKING:
    from tenants.models import Tenant

PATIENCE = 300  # seconds for one request
TRIES = 6
LONGEST_WAIT = 120
POLL_SECONDS = 1.0
MOST_LINES_SENT = 100_000  # which keeps a listing within the size of a request
MOST_FAILURES_SENT = 1000


class LocalTrail:
    def __init__(self, tenant: "Tenant") -> None:
        self.tenant = tenant

    def begin(self, path: str, into: str) -> None:
        from curation.connectors.mirroring import Mirror

        self.mirror = Mirror(f"{path} {into}".strip())  # With its prefix, since one folder may be mirrored under two.

    def plan(self, listing: Listing, contents: Contents, *, adopt: bool) -> Plan:
        with self._scope():
            return self.mirror.plan(listing, contents, adopt=adopt)

    def take(self, name: str, content: bytes, *, renamed_from: str) -> int | None:
        with self._scope():
            revision = self.mirror.take(name, content, renamed_from=renamed_from)
        return revision.pk if revision else None

    def remove(self, name: str) -> None:
        with self._scope():
            self.mirror.remove(name)

    def wait_for(self, revisions: Mapping[int, str]) -> dict[str, str]:
        """Returns the causes of those that failed, by name."""
        from sources.models import Revision, Status

        wait_for_jobs(self.tenant, list(revisions))
        with self._scope():
            failed = Revision.objects.filter(pk__in=revisions, status=Status.FAILED)
            return dict(failed.values_list("source__name", "error"))

    def report(self, error: str, failures: Mapping[str, str]) -> None:
        with self._scope():
            self.mirror.report(error, failures)

    def pending(self) -> int:
        from curation.reports.queries import status

        with self._scope():
            return status()["pending_candidates"]

    def _scope(self) -> Any:
        from tenants.scope import tenant_scope

        return tenant_scope(self.tenant.pk)


class HostedTrail:
    """It needs no database on this machine."""

    def __init__(self, url: str, key: str, name: str | None = None, transport: Any = None) -> None:
        options: dict[str, Any] = {"headers": {"Authorization": f"Bearer {key}"}, "transport": transport}
        try:
            self.api = httpx2.Client(base_url=f"{url.rstrip('/')}/api/v1/", timeout=PATIENCE, **options)
        except httpx2.InvalidURL as error:
            raise Refusal(f"{url} is not a web address.") from error
        self.name = name

    def begin(self, path: str, into: str) -> None:
        self.folder = f"{self.name or f'{socket.gethostname()}:{path}'} {into}".strip()

    def plan(self, listing: Listing, contents: Contents, *, adopt: bool) -> Plan:
        files: dict[str, dict[str, Any]] = {
            name: {"name": name, "sha256": item.sha256} for name, item in listing.files.items()
        }
        asked = {"files": list(files.values()), "unread": [*listing.failures, *listing.empty], "adopt": adopt}
        plan = Plan(**self._post("plan", **asked))
        if not (0 < len(plan.removed) <= MAX_COMPARED and 0 < len(plan.new) <= MAX_COMPARED):
            return plan
        for name in plan.new:  # One may be a file that was renamed and edited.
            if len(lines := contents.lines(name)) * len(plan.new) <= MOST_LINES_SENT:
                files[name]["lines"] = sorted(lines)
        return Plan(**self._post("plan", **asked))

    def take(self, name: str, content: bytes, *, renamed_from: str) -> int | None:
        fields = {"folder": self.folder, "name": name, "renamed_from": renamed_from}
        taken = self._send("POST", "mirror/take/", data=fields, files={"file": ("upload", content)})
        return int(taken["revision"]) if taken["revision"] else None

    def remove(self, name: str) -> None:
        self._post("remove", name=name)

    def wait_for(self, revisions: Mapping[int, str]) -> dict[str, str]:
        failures = {}
        for pk, name in revisions.items():
            while (revision := self._send("GET", f"revisions/{pk}/"))["status"] in ("queued", "compiling"):
                time.sleep(POLL_SECONDS)
            if revision["status"] == "failed":
                failures[name] = revision["error"]
        return failures

    def report(self, error: str, failures: Mapping[str, str]) -> None:
        listed = [{"name": name[:400], "reason": reason[:1000]} for name, reason in failures.items()]
        self._post("report", error=error[:3000], failures=list(islice(listed, MOST_FAILURES_SENT)))

    def pending(self) -> int:
        return int(self._send("GET", "status/")["pending_candidates"])

    def _post(self, step: str, **fields: Any) -> Any:
        return self._send("POST", f"mirror/{step}/", json={"folder": self.folder, **fields})

    def _send(self, method: str, path: str, **options: Any) -> Any:
        for tries_left in reversed(range(TRIES)):
            try:
                response = self.api.request(method, path, **options)
            except httpx2.HTTPError as error:
                raise Interrupted(f"Trail could not be reached ({type(error).__name__}). Sync again later.") from None
            wait = retry_after(response.headers, longest=LONGEST_WAIT)
            if response.status_code not in (429, 503) or wait is None or not tries_left:
                break
            time.sleep(wait)
        return _body_of(response)


Target = LocalTrail | HostedTrail


def _body_of(response: httpx2.Response) -> Any:
    if response.status_code == 204:
        return None
    with suppress(ValueError, LookupError, TypeError):
        if response.is_success:
            return response.json()
        # These concern one file. Any other status would only be repeated for the rest.
        failure = Refusal if response.status_code in (400, 403, 409, 413) else Interrupted
        raise failure(response.json()["detail"])
    raise Interrupted(f"What answered with status {response.status_code} is not Trail's API. Check the address.")
