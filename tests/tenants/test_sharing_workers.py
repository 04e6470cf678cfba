"""No tenant holds every worker of a host, and neither do outside services that hang."""

import pytest

from tenants.claiming import Crew
from tenants.models import Job
from tests.tenants.test_jobs import claim, enqueue, store

CREW = Crew("this host", 3)


@pytest.fixture
def queue_for(new_team):
    Job.objects.all().delete()  # other tests' leftovers

    def queue_for(count, **options):
        team = new_team()
        for target in range(count):
            enqueue(team, store, target, lane=f"lane {target}", **options)
        return team.tenant.pk

    yield queue_for
    Job.objects.all().delete()


def claim_all(crew=CREW):
    return list(iter(lambda: claim(crew=crew), None))


def tenants(claimed):
    return [job.tenant_id for job in claimed]


def test_an_import_leaves_a_worker_for_whoever_comes_next(queue_for):
    importing = queue_for(10)
    running = claim_all()
    assert tenants(running) == [importing, importing]
    second = queue_for(10)
    assert tenants(claim_all()) == [second]
    store(running[0])
    assert claim_all() == []  # each has one now, and the third stays free
    third = queue_for(1)
    assert tenants(claim_all()) == [third]


def test_hanging_endpoints_never_hold_the_last_worker(queue_for):
    first = queue_for(3, calls_out=True)
    assert tenants(claim_all()) == [first]
    second, _ = queue_for(3, calls_out=True), queue_for(3, calls_out=True)
    assert tenants(claim_all()) == [second]
    plain = queue_for(1)
    assert tenants(claim_all()) == [plain]


def test_each_host_keeps_a_worker_of_its_own_free(queue_for):
    queue_for(10)
    assert [len(claim_all(crew)) for crew in (CREW, Crew("another host", 5))] == [2, 4]
