"""No request or job runs without end, and no tenant's requests fill a web process."""

import threading
from contextlib import ExitStack, suppress
from io import BytesIO

import pytest
from django.db import connection

from sources.models import Source
from tenants import deadlines, jobs, turns
from tenants.errors import Busy
from tenants.scope import lock
from tenants.sql import rows
from tests.tenants.test_jobs import enqueue, states, stored
from tests.trail.test_end_to_end import wait_until


def spin(*_):
    Source.objects.create(name="half done")
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


def sleep_in_the_database(*_):
    Source.objects.create(name="half done")
    rows("SELECT pg_sleep(3600)", [])


def spin_in_a_job(job):
    with jobs.finishing(job):
        spin()


@pytest.mark.parametrize("work", [spin, sleep_in_the_database])
def test_a_request_that_never_ends_is_stopped_and_leaves_nothing(team, settings, monkeypatch, work):
    settings.REQUEST_SECONDS = 0.5
    with monkeypatch.context() as patch:
        patch.setattr("curation.api.sources.show_sources", work)
        response = team.submit("gym.md", "The gym opens at 6.")
    settings.REQUEST_SECONDS = 60
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "took longer than a request may" in response.json()["detail"]
    assert team.all("sources/") == []


def test_a_job_that_never_ends_fails_once_and_leaves_nothing(team, settings):
    settings.JOB_SECONDS = 0.3
    enqueue(team, spin_in_a_job)
    team.work()
    assert (states(team), stored(team)) == ([("failed", 1, "TimeIsUp")], [])


def test_a_wait_for_a_lock_ends_with_the_deadline(team):
    taken, done = threading.Event(), threading.Event()

    def hold():
        with team.scope():
            lock("wiki")
            taken.set()
            done.wait()
        connection.close()

    (holder := threading.Thread(target=hold)).start()
    taken.wait()
    with pytest.raises(deadlines.TimeIsUp), deadlines.within(0.1), team.scope():
        lock("wiki")
    done.set()
    holder.join()


def test_the_clock_can_be_stopped_and_a_longer_time_allowed(database):
    with deadlines.within(0.2), deadlines.stopped_clock():
        assert rows("SELECT 1 FROM pg_sleep(0.6)", []) == [(1,)]
    with deadlines.within(0.2):
        deadlines.allow(600)
        assert rows("SELECT 2 FROM pg_sleep(0.6)", []) == [(2,)]


def test_a_chunked_body_is_refused_as_it_passes_the_limit(team, monkeypatch):
    monkeypatch.setattr("trail.bodies.MAX_REQUEST_BYTES", 2**20)
    body = BytesIO(b" " * 2**22)
    chunked = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": body, "wsgi.input_terminated": True}
    response = team.client.generic("POST", "/api/v1/ask/", **chunked)
    assert (response.status_code, response.json()) == (413, {"detail": "A request may hold at most 1 MB."})
    assert body.tell() < 2**21


@pytest.fixture
def process(monkeypatch):
    """The turns of a web process in which nobody waits for long."""
    monkeypatch.setattr(turns, "WAIT_SECONDS", 0)
    monkeypatch.setattr(turns, "_turns", turns.Turns())
    return turns._turns


def fill(process, stack, tenant):
    """How many requests of the tenant can start."""
    started = 0
    with suppress(Busy):
        while True:
            stack.enter_context(process.turn(tenant))
            started += 1
    return started


def test_greedy_tenants_leave_places_for_those_that_have_none(database, process):
    with ExitStack() as running:
        assert [fill(process, running, tenant) for tenant in range(7)] == [4, 4, 1, 1, 1, 1, 0]
    assert fill(process, ExitStack(), 6) == 4


def test_a_busy_tenant_is_told_to_come_again_and_its_neighbour_is_served(new_team, process):
    busy, neighbour = new_team(), new_team()
    member = busy.browser()
    with ExitStack() as running:
        fill(process, running, busy.tenant.pk)
        refused = busy.send("get", "me/")
        assert (refused.status_code, refused["Retry-After"]) == (429, "5")
        assert member.get(f"/t/{busy.slug}/settings/").status_code == 429
        assert neighbour.send("get", "me/").status_code == 200
    assert busy.send("get", "me/").status_code == 200


def test_requests_that_wait_start_in_their_order_and_a_full_line_refuses(database, process, monkeypatch):
    monkeypatch.setattr(turns, "WAIT_SECONDS", 600)
    monkeypatch.setattr(turns, "TENANT_RUNNING", 1)
    monkeypatch.setattr(turns, "TENANT_WAITING", 3)
    order = []

    def ask(number):
        with process.turn(1):
            order.append(number)

    waiting = [threading.Thread(target=ask, args=[number]) for number in range(3)]
    with process.turn(1):
        for number, thread in enumerate(waiting, 1):
            thread.start()
            wait_until(lambda number=number: len(process._lines.get(1, ())) == number)
        with pytest.raises(Busy):
            ask(3)
    for thread in waiting:
        thread.join()
    assert order == [0, 1, 2]
