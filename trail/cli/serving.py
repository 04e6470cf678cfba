import logging
import socket
from pathlib import Path

from curation.models import Candidate, Kind, Status
from curation.rebuild.tasks import start_due_rebuilds
from curation.review.actions import approve
from sources.models import Source
from sources.readers.sandbox import confinement
from tenants import jobs
from tenants.actions import create_tenant
from tenants.actors import Actor
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli import reading, tenancy
from trail.cli.ingesting import ingest
from trail.cli.output import say
from trail.runtime import schedules
from trail.runtime.services import Services, running
from trail.runtime.web import WebServer

SAMPLE = Path(__file__).parent.parent / "sample"
DEMO = "demo"
DEMO_EDITOR = Actor("trail demo")
DEMO_QUESTION = "How long may vaccine stay in a transport cool box?"

log = logging.getLogger(__name__)


def serve(host: str, listener: socket.socket, *, with_demo: bool, server: WebServer | None = None) -> None:
    _prepare_work()
    with running(host, listener, server=server) as services:
        if with_demo:
            _show_demo(services)
        say(f"Serving on {services.url}. Ctrl-C stops everything.")
        services.wait(jobs.tend)


def serve_web(host: str, listener: socket.socket, *, server: WebServer | None = None) -> None:
    with running(host, listener, workers=False, server=server) as services:
        log.info("Serving on %s", services.url)
        services.wait()


def work() -> None:
    _prepare_work()
    with running("", None) as services:
        log.info("Working")
        services.wait(jobs.tend)


def _prepare_work() -> None:
    jobs.schedule_sweep()
    schedules.install()
    start_due_rebuilds()
    if warning := confinement.warning():
        log.warning(warning)


def _show_demo(services: Services) -> None:
    tenant = Tenant.objects.filter(slug=DEMO).first()
    tenant = tenant or create_tenant(DEMO, owner="demo@example.org", name="Larkfield Community Health").tenant
    with tenant_scope(tenant.pk):
        finished = Candidate.objects.filter(decided_by=DEMO_EDITOR.name).exists()
        revised = Source.objects.filter(revisions__number__gt=1).exists()
    if not finished:
        # A run that was cut short goes on from where it stopped: a first edition must not follow the second.
        for folder in ("revised",) if revised else ("documents", "revised"):
            ingest(tenant, [SAMPLE / folder], revise=True, check_workers=services.check)
        _approve_all_but_contradictions(tenant)
        say("Approved the amendment and the second edition. The contradiction waits for you in the review queue.")
    say(f"\n{DEMO_QUESTION}\n")
    reading.ask(tenant, DEMO_QUESTION)
    say(f"\nSign in (the link works once): {tenancy.sign_in_link(DEMO, None, services.url)}\n")


def _approve_all_but_contradictions(tenant: Tenant) -> None:
    with tenant_scope(tenant.pk):
        waiting = Candidate.objects.filter(status=Status.PENDING).exclude(kind=Kind.CONTRADICTION).order_by("id")
        while candidate := waiting.first():
            approve(candidate.pk, actor=DEMO_EDITOR)
