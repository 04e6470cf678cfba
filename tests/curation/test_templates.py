"""Many sources from one template disagree in the same clauses. The work must grow in step with their number."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tenants import jobs
from tests.curation.test_imports import import_
from wiki.models import Event, Relation

CONTRACT = """# Services agreement {n}

The Supplier must perform the Services with reasonable skill and care.

The notice period is {days} days. The monthly fee is £{fee}.
"""


def contracts(count):
    return {f"contract-{n}.md": CONTRACT.format(n=n, days=10 + n, fee=500 + n) for n in range(count)}


def work_of(team, count):
    with CaptureQueriesContext(connection) as queries:
        import_(team, contracts(count))
    with team.scope():
        return len(queries), Relation.objects.count(), Event.objects.count()


@pytest.mark.parametrize("preset", ["balanced", "automatic"])
def test_three_times_the_contracts_cost_about_three_times_the_work(new_team, preset):
    few, many = work_of(new_team(preset), 12), work_of(new_team(preset), 36)
    assert all(large <= 4.5 * small for small, large in zip(few, many, strict=True)), (few, many)


def test_an_import_whose_time_is_up_hands_over_and_ends_the_same(new_team, monkeypatch):
    unhurried, hurried = new_team(), new_team()
    import_(unhurried, contracts(6))
    monkeypatch.setattr("curation.planning.desk.TURN_SECONDS", 0)
    for name, text in contracts(6).items():
        hurried.submit(name, text)
    while not hurried.claims():
        jobs.run_next(hurried.tenant.pk)
    assert len(hurried.claims("notice period")) == 1
    hurried.work()
    assert hurried.quotes() == unhurried.quotes()
