"""Work waits while something that it needs is down, and goes on when it is back."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.db import connection
from django.db.models.functions import Now
from django.utils import timezone
from django_q.models import OrmQ

from tenants import jobs
from tenants.errors import Outage
from tenants.models import Job
from tests.tenants.test_jobs import crash, enqueue, states, store, stored
from trail.runtime.environment import file_storage


def meet_twelve_outages(job):
    if job.attempts <= 12:
        raise Outage("It is down.")
    store(job)


def waits_between_attempts(team):
    waits = []
    while jobs.run_next(team.tenant.pk) and (job := team.tenant.jobs.filter(status="queued").first()):
        waits.append((job.not_before - job.started_at).total_seconds())
        team.tenant.jobs.update(not_before=Now())
    return waits


def are_at_least(waits, least):
    return all(wait >= floor for wait, floor in zip(waits, least, strict=True))


def test_outages_lengthen_the_wait_and_use_up_no_attempts(team):
    enqueue(team, meet_twelve_outages)
    waits = waits_between_attempts(team)
    assert are_at_least(waits, [1, 2, 4, 8, 16, 32, 64, *[120] * 5]) and max(waits) < 240
    assert states(team) == [("done", 13, "")]


def test_an_error_is_tried_again_after_a_wait(team, monkeypatch):
    monkeypatch.setattr(jobs, "WAITS_AFTER_ERRORS", (20, 100))
    enqueue(team, crash)
    assert are_at_least(waits_between_attempts(team), [20, 100])
    assert states(team) == [("failed", 3, "ValueError")]


def test_a_waiting_job_keeps_its_lane_and_is_woken_when_it_is_due(team):
    Job.objects.all().delete()  # other tests' leftovers
    for target, lane in enumerate(["one", "one", "two"]):
        enqueue(team, store if target else meet_twelve_outages, target, lane=lane)
    team.tenant.jobs.filter(target=0).update(attempts=11, outages=11)
    team.work()
    assert stored(team) == ["job 2, attempt 1"]
    team.tenant.jobs.update(not_before=timezone.now())
    OrmQ.objects.all().delete()
    jobs.tend()
    assert OrmQ.objects.count() == 1
    team.work()
    assert stored(team)[1:] == ["job 0, attempt 13", "job 1, attempt 1"]


class Bucket(BaseHTTPRequestHandler):
    """As much of S3 as Trail's uploads use. Like some real servers, it refuses checksums that it did not ask for."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if any("checksum" in name.lower() for name in self.headers):
            return self.reply(400)
        if not self.server.is_down:
            self.server.files[self.path] = body
        return self.reply(200)

    def do_GET(self):
        self.reply(200 if self.path in self.server.files else 404, self.server.files.get(self.path, b""))

    do_HEAD = do_GET

    def reply(self, status, body=b""):
        self.send_response(503 if self.server.is_down else status)
        self.send_header("Content-Length", str(len(body := b"" if self.server.is_down else body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def bucket(settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        server.files, server.is_down = {}, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {
            "TRAIL_S3_URL": "s3://trail",
            "TRAIL_S3_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
        settings.STORAGES = settings.STORAGES | {"default": file_storage()}
        yield server
        server.shutdown()


def test_an_upload_outlasts_an_outage_of_the_bucket(bucket, team):
    source = team.submit("gym.md", "The gym opens at 6.").json()
    bucket.is_down = True
    for _ in range(5):
        team.tenant.jobs.update(not_before=None)
        assert jobs.run_next(team.tenant.pk)
    waiting = team.get(f"sources/{source['id']}/")
    assert waiting["status"] == "queued"

    refused = team.submit("pool.md", "The pool opens at 7.")
    assert (refused.status_code, refused["Retry-After"]) == (507, "5")
    assert team.send("get", f"revisions/{waiting['revisions'][0]['id']}/original/").status_code == 503

    bucket.is_down = False
    team.tenant.jobs.update(not_before=None)
    team.work()
    assert team.quotes() == ["The gym opens at 6."]


def test_a_screen_says_that_the_database_is_down(team, monkeypatch):
    member = team.browser()
    monkeypatch.setattr("trail.views.usage", lambda tenant: lose_the_session())
    response = member.get(f"/t/{team.slug}/settings/")
    assert (response.status_code, "The database does not answer" in response.text) == (503, True)


def lose_the_session():
    connection.connection.close()
    connection.cursor()
