"""What `trail demo` does once it serves: compile the sample, ask a question, and print a link to sign in with."""

from pathlib import Path
from typing import TYPE_CHECKING

from trail.cli.ask import print_answer
from trail.cli.common import say
from trail.cli.ingest import ingest_paths
from trail.cli.tenant import sign_in_link

if TYPE_CHECKING:
    from tenants.models import Tenant
    from trail.runtime.services import Services

SAMPLE = Path(__file__).parent.parent / "sample"
DEMO = "demo"
DEMO_EDITOR = "trail demo"
DEMO_QUESTION = "How long may vaccine stay in a transport cool box?"


def show_demo(services: "Services") -> None:
    from curation.models import Candidate
    from sources.models import Source
    from tenants.actions import create_tenant
    from tenants.models import Tenant
    from tenants.scope import tenant_scope

    tenant = Tenant.objects.filter(slug=DEMO).first()
    tenant = tenant or create_tenant(DEMO, owner="demo@example.org", name="Larkfield Community Health").tenant
    with tenant_scope(tenant.pk):
        finished = Candidate.objects.filter(decided_by=DEMO_EDITOR).exists()
        revised = Source.objects.filter(revisions__number__gt=1).exists()
    if not finished:
        # A run that was cut short goes on from where it stopped: a first edition must not follow the second.
        for folder in ("revised",) if revised else ("documents", "revised"):
            ingest_paths(tenant, [SAMPLE / folder], revise=True, check_workers=services.check)
        _approve_all_but_contradictions(tenant)
        say("Approved the amendment and the second edition. The contradiction waits for you in the review queue.")
    say(f"\n{DEMO_QUESTION}\n")
    print_answer(tenant, DEMO_QUESTION)
    say(f"\nSign in (the link works once): {sign_in_link(DEMO, None, services.url)}\n")


def _approve_all_but_contradictions(tenant: "Tenant") -> None:
    from curation.models import Candidate, Kind, Status
    from curation.review.actions import approve
    from tenants.actors import Actor
    from tenants.scope import tenant_scope

    with tenant_scope(tenant.pk):
        waiting = Candidate.objects.filter(status=Status.PENDING).exclude(kind=Kind.CONTRADICTION).order_by("id")
        while candidate := waiting.first():
            approve(candidate.pk, actor=Actor(DEMO_EDITOR))
